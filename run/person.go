package run

import (
	"context"
	"slices"
	"time"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/chrome"
	"github.com/roombrowser/roombrowser/internal/journal"
	"github.com/roombrowser/roombrowser/internal/site"
	"github.com/roombrowser/roombrowser/internal/watch"
	"github.com/roombrowser/roombrowser/view"
)

const (
	maxQueuedInput = 1024            // past it, a controller's input is dropped
	inputWait      = 2 * time.Second // for the page to take one input
)

// control is a person's takeover.
type control struct {
	member  string   // "" when the agent drives
	step    int      // the takeover's, whose picture is taken when it ends
	options []string // of the native select that they have opened
}

type personsInput struct {
	watch.Input
	member string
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

// pictureTakeover pictures the page as the person left it. The caller holds the lock.
func (r *Run) pictureTakeover(n int) {
	tab, earlier := r.tabs.current, r.album.stored
	taking, stored := &shot{taken: make(chan struct{})}, make(chan struct{})
	if tab == nil || !r.spawn(func() {
		defer close(stored)
		ctx, cancel := context.WithTimeout(r.life, pictureWait)
		defer cancel()
		_, _ = act.Settle(ctx, tab, nil)
		s := r.shoot(tab, view.Control{})
		_, _, _ = r.survey(ctx, tab, glimpse) // a page that could not be judged is not pictured
		var missing string
		r.locked(func() { missing = r.whyUnpictured() })
		<-s.taken
		close(taking.taken)
		if earlier != nil {
			<-earlier
		}
		r.storePicture(n, s, missing, false)
	}) {
		return
	}
	r.album.latest, r.album.stored = taking, stored
}

// Input queues the controller's input.
func (r *Run) Input(in watch.Input) {
	r.mu.Lock()
	defer r.mu.Unlock()
	select {
	case r.inputs <- personsInput{in, r.control.member}:
	default:
	}
}

// relayInput passes people's input to the current tab, in order, for as long as the run lives.
func (r *Run) relayInput() {
	var hand act.Hand
	for {
		select {
		case <-r.life.Done():
			return
		case in := <-r.inputs:
			if tab, err := r.tab(); err == nil && (in.member != "" || in.Type == "focus") {
				ctx, cancel := context.WithTimeout(r.life, inputWait)
				r.relay(ctx, &hand, tab, in)
				cancel()
			}
		}
	}
}

// relay passes on one input. A person sees for themselves when one has no effect.
func (r *Run) relay(ctx context.Context, hand *act.Hand, tab *chrome.Tab, in personsInput) {
	if in.member != r.owner.Member && !r.watchGuest(ctx, tab, in) {
		return
	}
	r.locked(func() { hand.Scale = r.audience.scale })
	switch in.Type {
	case "focus":
		tab.Raise()
	case "dialog":
		tab.Answer(in.Accept, in.User, in.Text)
	case api.Back, api.Forward, api.Reload:
		_ = commands[in.Type](r, ctx, api.Step{Action: in.Type})
	case "choose":
		_ = hand.Choose(ctx, tab, in.Index)
		r.update(func() { r.control.options = nil })
	default:
		reply := hand.Move(tab, in.Input)
		if reply == nil || in.Action != "up" {
			return
		}
		// A click must arrive before the keys that follow it: they take different ways into a frame.
		if _ = tab.Await(ctx, reply, nil); len(r.inputs) > 0 || tab.Navigating() {
			return
		}
		options := hand.Options(ctx, tab)
		var same bool
		if r.locked(func() { same = slices.Equal(options, r.control.options) }); !same {
			r.update(func() { r.control.options = options })
		}
	}
}

// watchGuest has the wire watched for the input of a member who is not the owner, and says whether it may go on.
func (r *Run) watchGuest(ctx context.Context, tab *chrome.Tab, in personsInput) (allowed bool) {
	var holding bool
	r.locked(func() {
		allowed = !r.isPrivate()
		holding = r.question.isOpen() && r.question.confirm != nil
	})
	if !allowed || in.Type == "dialog" && holding { // the agent's confirm() is the owner's to answer
		return false
	}
	device := tab.Device()
	step := api.Step{Action: api.Press, Key: in.Key}
	if in.Type == "mouse" {
		step = api.Step{Action: api.Click, X: new(in.X * float64(device.Width)), Y: new(in.Y * float64(device.Height))}
	}
	if in.Action != "down" || in.Type == "key" && in.Key != "Enter" && in.Key != "Delete" {
		return true
	}
	if plan, err := act.Prepare(ctx, tab, r.reader, step); err == nil {
		w := &stepWatch{step: step, evidence: plan.Evidence, plan: plan, byPerson: true, until: time.Now().Add(2 * afterglow)}
		w.documents = map[*chrome.Tab]int{tab: tab.Now().Document}
		r.locked(func() { r.watching = w })
	}
	return true
}
