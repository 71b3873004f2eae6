package run

import (
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/consent"
	"github.com/roombrowser/roombrowser/internal/judge/site"
)

// Audience is the run as its audience knows it: the methods in this file.
func (r *Run) Audience() watch.Run { return audience{r} }

type audience struct{ *Run }

func (a audience) Answer(reply api.Reply) error { return a.Reply(reply) }

// Owner is the member whose run this is.
func (r *Run) Owner() string { return r.owner.Member }

// State returns what an audience shows, and a channel that closes when that may have changed.
func (r *Run) State() (watch.State, <-chan struct{}) {
	changed := r.life.changes()
	return r.secrets.inState(r.state()), changed
}

func (r *Run) state() watch.State {
	device := r.settings.device()
	state := watch.State{
		Title: fence.Clip(r.tabs.Title(), 200), Width: device.Width, Height: device.Height,
		Pauses: r.questions.open(), Controller: r.questions.now().Driver, Steps: r.steps.all(), Ended: r.life.Err() != nil,
	}
	state.Recording = r.recorder.isOn()
	state.Picker, state.Copied = r.relay.popups.picker(), r.relay.popups.copied()
	if state.Options = state.Picker.Labels(); len(state.Pauses) > 0 {
		state.Pause = &state.Pauses[0]
	}
	tab := r.tabs.Current()
	if tab == nil {
		state.Crashed = len(state.Steps) > 0 && !state.Ended
		return state
	}
	now := tab.Now()
	if state.URL, state.OwnerURL = r.pages.publicAddress(tab), site.Redact(now.URL); now.Dialog != nil {
		state.Dialog = new(watch.Dialog(*now.Dialog))
	}
	state.Private = r.pages.isHidden() // last, so that it covers all of the above
	return state
}

// Frames calls show with the current frame and each later one, until stop is called.
func (r *Run) Frames(show func(watch.Frame)) (stop func()) { return r.screencast.watch(show) }

// SetController gives control to a member, or with "" back to the agent.
func (r *Run) SetController(member string) { r.relay.handTo(consent.Drives{Member: member}) }

// LoseController ends control because its holder's connection has gone. That answers nothing.
func (r *Run) LoseController() { r.relay.handTo(consent.Drives{Lost: true}) }

// Record turns on or off the making of steps from what the owner does. On also gives them control.
func (r *Run) Record(on bool) { r.relay.record(on) }

// RecordUntilHandedBack is Record for an owner who may be at Chrome's own window, so that a lost connection does not end it.
func (r *Run) RecordUntilHandedBack() {
	r.recorder.stand(true)
	r.Record(true)
}

// Input queues the controller's input.
func (r *Run) Input(in watch.Input) { r.relay.input(in) }

// Reply is the owner's answer to a pause.
func (r *Run) Reply(reply api.Reply) error { return r.questions.answer(reply) }

// Answer is Reply with the scope once.
func (r *Run) Answer(id string, approve bool, text string) error {
	return r.Reply(api.Reply{ID: id, Approve: approve, Text: text})
}

// Stop pauses the agent until the owner answers.
func (r *Run) Stop() {
	if r.life.Err() == nil {
		r.questions.stop(false)
	}
}
