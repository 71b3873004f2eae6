package engine

import (
	"context"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/engine/link"
)

// handleRecordCalls serves `roombrowser record`.
func (e *Engine) handleRecordCalls(s *link.Server) {
	link.Handle(s, link.Record, e.record)
	link.Handle(s, link.Follow, e.follow)
}

func (e *Engine) record(_ context.Context, who api.Caller, _ link.Nothing) (link.Recording, error) {
	h, err := e.runs.enter(who, "")
	if err != nil {
		return link.Recording{}, err
	}
	defer e.runs.leave(h)
	invitation, err := e.inviteOwner(h)
	if err != nil {
		return link.Recording{}, err
	}
	h.RecordUntilHandedBack()
	return link.Recording{Invitation: invitation, Window: !h.lease.headless()}, nil
}

func (e *Engine) follow(ctx context.Context, who api.Caller, known int) (progress link.Progress, err error) {
	h, err := e.runs.enter(who, "")
	if err != nil {
		return progress, err
	}
	defer e.runs.leave(h)
	for {
		state, changed := h.State()
		for _, step := range state.Steps[min(max(known, 0), len(state.Steps)):] {
			progress.Lines = append(progress.Lines, step.Line)
		}
		if progress.Over = state.Controller != h.owner.Member || state.Crashed || state.Ended; progress.Over || progress.Lines != nil {
			return progress, nil
		}
		select {
		case <-changed:
		case <-e.activity.stopping:
			return progress, errStopping
		case <-ctx.Done():
			h.SetController("") // or a command that was killed would keep its run open for good
			return progress, ctx.Err()
		}
	}
}
