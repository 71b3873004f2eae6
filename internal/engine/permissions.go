package engine

import (
	"context"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/engine/link"
)

// permissions are all that a member has given: the stored ones, and those of their open runs.
type permissions struct{ *Engine }

func (e permissions) runsOf(member string) []*held {
	return e.runs.where(func(h *held) bool { return h.owner.Member == member })
}

// List returns those of the runs even with an error.
func (e permissions) List(member string) ([]api.Permission, error) {
	all, err := e.stored.Of(member)
	for _, h := range e.runsOf(member) {
		all = append(all, h.Permissions()...)
	}
	return all, err
}

// Revoke ends the member's permission with that id, or with "" all of theirs.
func (e permissions) Revoke(member, id string) (ended int, err error) {
	wanted := func(p api.Permission) bool { return p.Member == member && (id == "" || p.ID == id) }
	for _, h := range e.runsOf(member) {
		ended += h.RevokePermissions(wanted)
	}
	if id == "" || ended == 0 {
		stored, err := e.stored.Revoke(wanted)
		if ended += stored; err != nil {
			return ended, err
		}
	}
	if id != "" && ended == 0 {
		return 0, api.Errorf(api.NotFound, "%s has no permission %.40q. It may have ended. `roombrowser permissions list` names those that hold.", member, id)
	}
	e.log.Info("revoked", "name", member, "permissions", ended)
	return ended, nil
}

func (e permissions) handleCalls(s *link.Server) {
	link.Handle(s, link.Permissions, func(_ context.Context, who api.Caller, _ link.Nothing) ([]api.Permission, error) {
		return e.List(who.Member)
	})
	link.Handle(s, link.RevokePermission, func(_ context.Context, who api.Caller, id string) (int, error) {
		return e.Revoke(who.Member, id)
	})
}
