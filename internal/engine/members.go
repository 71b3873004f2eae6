package engine

import (
	"context"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/engine/link"
)

// handleMemberCalls gives out and ends credentials. The log says whose, and never holds one.
func (e *Engine) handleMemberCalls(s *link.Server) {
	for call, issue := range map[link.Call[link.Nothing, string]]func(name string) (string, error){
		link.Invite:    e.invite,
		link.Token:     e.members.Token,
		link.HostToken: e.members.HostToken,

		link.PairingCode: e.members.PairingCode,
	} {
		link.Handle(s, call, func(_ context.Context, who api.Caller, _ link.Nothing) (string, error) {
			secret, err := issue(who.Member)
			if err == nil {
				e.log.Info("issued", "kind", call, "name", who.Member)
			}
			return secret, err
		})
	}
	link.Handle(s, link.LendToken, func(context.Context, api.Caller, link.Nothing) (link.Loan, error) {
		return link.Loan{Server: localURL(e.network), Token: e.members.Lend()}, nil
	})
	link.Handle(s, link.Revoke, func(_ context.Context, who api.Caller, _ link.Nothing) (int, error) {
		ended, err := e.members.Revoke(who.Member)
		if err == nil {
			e.log.Info("revoked", "name", who.Member, "credentials", ended)
		}
		return ended, err
	})
}
