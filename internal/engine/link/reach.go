package link

import (
	"context"
	"errors"

	"github.com/roombrowser/roombrowser/internal/api"
)

// The calls of api.Reacher.
const (
	Invitation Call[string, string]           = "invitation"
	Summon     Call[string, Nothing]          = "summon"
	Outcome    Call[api.PauseOf, api.Outcome] = "outcome"
	AppKey     Call[string, string]           = "app-key"
	Poll       Call[api.Poll, api.Polled]     = "poll"
)

// Invitation implements api.Reacher.
func (c *Client) Invitation(ctx context.Context, who api.Caller, run string) (string, error) {
	return Invitation.Do(ctx, c, who, run)
}

// Summon implements api.Reacher.
func (c *Client) Summon(ctx context.Context, who api.Caller, run string) error {
	_, err := Summon.DoIfRunning(ctx, c, who, run)
	return err
}

// Outcome implements api.Reacher.
func (c *Client) Outcome(ctx context.Context, who api.Caller, pause api.PauseOf) (api.Outcome, error) {
	return Outcome.DoIfRunning(ctx, c, who, pause)
}

// AppKey implements api.Reacher.
func (c *Client) AppKey(ctx context.Context, who api.Caller, run string) (string, error) {
	return AppKey.Do(ctx, c, who, run)
}

// Poll implements api.Reacher. An App that is scrolled to in an old chat starts no engine.
func (c *Client) Poll(ctx context.Context, who api.Caller, poll api.Poll) (api.Polled, error) {
	polled, err := Poll.DoIfRunning(ctx, c, who, poll)
	if errors.Is(err, ErrNotRunning) {
		err = api.Errorf(api.UnknownRun, "The engine has stopped. This view ends with it, and browser_open starts another.")
	}
	return polled, err
}
