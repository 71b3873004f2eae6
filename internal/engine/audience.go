package engine

import "github.com/roombrowser/roombrowser/internal/api/watch"

// Audience is the run as people know it. For them it ends when its records can be opened, and not when it is
// only put aside for the next engine.
func (h *held) Audience() watch.Run { return audience{h.Run.Audience(), h} }

type audience struct {
	watch.Run
	held *held
}

// ending is what a run that has left the engine's list leaves to its audience.
type ending struct {
	done          chan struct{}
	replay, guide string // set before done closes
}

func (a audience) State() (watch.State, <-chan struct{}) {
	state, changed := a.Run.State()
	if !state.Ended {
		return state, changed
	}
	select {
	case <-a.held.ending.done:
		state.Replay, state.Guide = a.held.ending.replay, a.held.ending.guide
		return state, changed
	default:
		state.Ended = false
		return state, a.held.ending.done
	}
}

// Record implements watch.Recorder.
func (a audience) Record(on bool) { a.held.Record(on) }
