package toolstest

import (
	"context"

	"github.com/roombrowser/roombrowser/internal/api"
)

// What the Service gives a front for the owner alone.
const (
	Invitation = "http://engine.test/invite/code"
	AppKey     = "the-app-key"
)

// Invitation implements api.Reacher.
func (s *Service) Invitation(context.Context, api.Caller, string) (string, error) {
	return Invitation, nil
}

// Summon implements api.Reacher.
func (s *Service) Summon(context.Context, api.Caller, string) error {
	s.Summons.Add(1)
	return nil
}

// Outcome implements api.Reacher.
func (s *Service) Outcome(ctx context.Context, _ api.Caller, _ api.PauseOf) (api.Outcome, error) {
	select {
	case outcome := <-s.Elsewhere:
		return outcome, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// AppKey implements api.Reacher.
func (s *Service) AppKey(context.Context, api.Caller, string) (string, error) { return AppKey, nil }

// Poll implements api.Reacher.
func (s *Service) Poll(_ context.Context, who api.Caller, poll api.Poll) (api.Polled, error) {
	s.note(who, poll)
	return api.Polled{Frame: []byte("a frame")}, nil
}
