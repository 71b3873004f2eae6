package engine

import (
	"context"
	"slices"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/audience/live"
	"github.com/roombrowser/roombrowser/internal/engine/link"
)

// recordedWithin is how long the step that says how a pause ended may lag behind that end.
const recordedWithin = 2 * time.Second

func (e *Engine) handleReachCalls(s *link.Server) {
	link.Handle(s, link.Invitation, e.Invitation)
	link.Handle(s, link.Outcome, e.Outcome)
	link.Handle(s, link.AppKey, e.AppKey)
	link.Handle(s, link.Poll, e.Poll)
	link.Handle(s, link.Summon, func(ctx context.Context, who api.Caller, run string) (link.Nothing, error) {
		return link.Nothing{}, e.Summon(ctx, who, run)
	})
}

// owned finds the caller's run without keeping it from being closed.
func (e *Engine) owned(who api.Caller, run string) (*held, error) {
	h, err := e.runs.enter(who, run)
	if err == nil {
		e.runs.leave(h)
	}
	return h, err
}

// Invitation implements api.Reacher.
func (e *Engine) Invitation(_ context.Context, who api.Caller, run string) (string, error) {
	h, err := e.owned(who, run)
	if err != nil {
		return "", err
	}
	return e.inviteOwner(h)
}

// Summon implements api.Reacher.
func (e *Engine) Summon(_ context.Context, who api.Caller, run string) error {
	h, err := e.owned(who, run)
	if err == nil {
		e.showOwner(who, h)
	}
	return err
}

// Outcome implements api.Reacher.
func (e *Engine) Outcome(ctx context.Context, who api.Caller, pause api.PauseOf) (api.Outcome, error) {
	h, err := e.owned(who, pause.Run)
	if err != nil {
		return "", err
	}
	var unrecorded <-chan time.Time
	for {
		state, changed := h.State()
		for _, step := range slices.Backward(state.Steps) {
			if step.Pause == pause.ID && step.Outcome != "" {
				return step.Outcome, nil
			}
		}
		open := state.Pause != nil && state.Pause.ID == pause.ID || slices.ContainsFunc(state.Pauses, func(p watch.Pause) bool { return p.ID == pause.ID })
		if !open && unrecorded == nil {
			unrecorded = time.After(recordedWithin)
		}
		select {
		case <-changed:
		case <-unrecorded:
			return api.Withdrawn, nil
		case <-e.activity.stopping:
			return "", errStopping
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

// AppKey implements api.Reacher.
func (e *Engine) AppKey(_ context.Context, who api.Caller, run string) (string, error) {
	h, err := e.owned(who, run)
	if err != nil {
		return "", err
	}
	return e.apps.Key(h.id, h.owner.Member, func() (*live.Seat, error) { return e.live.Seat(h.token, h.Audience()) }), nil
}

// Poll implements api.Reacher.
func (e *Engine) Poll(ctx context.Context, who api.Caller, poll api.Poll) (api.Polled, error) {
	return e.apps.Poll(ctx, who.Member, poll)
}
