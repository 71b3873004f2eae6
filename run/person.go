package run

import (
	"context"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/judge/site"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/view"
)

// control is a person's takeover.
type control struct {
	member  string   // "" when the agent drives
	step    int      // the takeover's, whose picture is taken when it ends
	options []string // of the native select that they have opened
}

// Owner is the member whose run this is.
func (r *Run) Owner() string { return r.owner.Member }

// State returns what an audience shows, and a channel that closes when that may have changed.
func (r *Run) State() (watch.State, <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	device, _ := deviceOf(r.setting.Device, r.setting.Viewport)
	state := watch.State{
		Title: r.title(), Width: device.Width, Height: device.Height, Controller: r.control.member, Options: r.control.options,
		Private: r.isPrivate() || r.judged.readable && r.judged.isOf(r.tabs.current),
		Pause:   r.waitingPause(), Steps: r.story, Ended: r.life.Err() != nil,
	}
	if r.tabs.current == nil {
		state.Crashed = len(r.story) > 0 && !state.Ended
		return state, r.changed
	}
	tab := r.tabs.current.Now()
	state.URL = site.Redact(tab.URL)
	if tab.Dialog != nil {
		state.Dialog = new(watch.Dialog(*tab.Dialog))
	}
	return state, r.changed
}

// SetController gives control to a member, or with "" back to the agent.
func (r *Run) SetController(member string) {
	r.update(func() {
		before := r.control
		if before.member == member || r.life.Err() != nil {
			return
		}
		r.control = control{member: member}
		r.enqueue(personsInput{Input: watch.Input{Type: handOver}})
		if before.step > 0 {
			r.pictureTakeover(before.step)
		}
		if q := r.question; before.member == r.owner.Member && q.isOpen() && q.Kind == api.SignIn {
			r.dropQuestion() // they have had their turn at the secret field
		}
		if member == "" || len(r.story) >= maxSteps {
			return
		}
		if entry, err := r.append(journal.Step{Kind: journal.Takeover, By: member, Line: member + " took over"}); err == nil {
			r.control.step = entry.N
		}
	})
}

// LoseController ends control because its holder's connection has gone.
func (r *Run) LoseController() { r.SetController("") }

// Stop hands the page to the owner.
func (r *Run) Stop() {
	r.update(func() { r.raise(newQuestion(api.Asked, "You have stopped the agent.")) })
}

// pictureTakeover pictures the page as the person left it. The caller holds the lock.
func (r *Run) pictureTakeover(n int) {
	tab, earlier := r.tabs.current, r.album.stored
	taking, stored := &shot{fixed: make(chan struct{})}, make(chan struct{})
	if tab == nil || !r.spawn(func() {
		defer close(stored)
		ctx, cancel := context.WithTimeout(r.life, pictureWait)
		defer cancel()
		_, _ = act.Settle(ctx, tab, nil)
		s := r.shoot(tab, view.Control{})
		_, _, _ = r.survey(ctx, tab, glimpse) // a page that could not be judged is not pictured
		var missing string
		r.locked(func() { missing = r.whyUnpictured() })
		<-s.fixed
		close(taking.fixed)
		if earlier != nil {
			<-earlier
		}
		r.storePicture(n, s, missing, false)
	}) {
		return
	}
	r.album.latest, r.album.stored = taking, stored
}
