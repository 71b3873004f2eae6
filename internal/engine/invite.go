package engine

import (
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/audience/live"
)

// invite makes a member's link to the live view, which lands on the list of their runs.
func (e *Engine) invite(member string) (string, error) { return e.invitationLink(member, "") }

// inviteOwner makes one that lands on a run, for its owner.
func (e *Engine) inviteOwner(h *held) (string, error) {
	return e.invitationLink(h.owner.Member, h.token)
}

// inviteTo makes one that lands on that run of theirs or, with "", on the list of them.
func (e *Engine) inviteTo(member, run string) (string, error) {
	if run == "" {
		return e.invite(member)
	}
	h, err := e.owned(api.Caller{Member: member}, run)
	if err != nil {
		return "", err
	}
	return e.inviteOwner(h)
}

func (e *Engine) invitationLink(member, liveToken string) (string, error) {
	code, err := e.members.Invite(member)
	if err != nil {
		return "", err
	}
	return live.InviteURL(e.url, code, liveToken), nil
}
