package run

import (
	"context"
	"slices"
	"time"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/judge/guard"
)

const (
	maxQueuedInput = 1024            // past it, a controller's input is dropped
	inputWait      = 2 * time.Second // for the page to take one input

	// handOver is queued behind a controller's last input.
	handOver = "hand over"
)

type personsInput struct {
	watch.Input
	member string
}

// Input queues the controller's input.
func (r *Run) Input(in watch.Input) {
	r.locked(func() { r.enqueue(personsInput{in, r.control.member}) })
}

func (r *Run) enqueue(in personsInput) {
	select {
	case r.inputs <- in:
	default:
	}
}

// relayInput passes people's input to the current tab, in order, for as long as the run lives.
func (r *Run) relayInput() {
	var hand act.Hand
	var pressed bool // since the options were last listed
	for {
		select {
		case <-r.life.Done():
			return
		case in := <-r.inputs:
			tab, err := r.tab()
			if err != nil {
				continue
			}
			ctx, cancel := context.WithTimeout(r.life, inputWait)
			r.relay(ctx, &hand, tab, in)
			if pressed = pressed || in.Action == "up"; pressed && len(r.inputs) == 0 && !tab.Navigating() {
				pressed = false
				r.offerOptions(hand.Options(ctx, tab))
			}
			cancel()
		}
	}
}

// relay passes on one input. A person sees for themselves when one has no effect.
func (r *Run) relay(ctx context.Context, hand *act.Hand, tab *chrome.Tab, in personsInput) {
	r.locked(func() { hand.Scale = r.audience.scale })
	switch {
	case in.Type == "focus":
		tab.Raise()
	case in.Type == handOver:
		hand.LetGo(tab)
	case in.member != r.owner.Member && !r.watchGuest(ctx, tab, in):
	case in.Type == "dialog":
		tab.Answer(in.Accept, in.User, in.Text)
	case in.Type == api.Back, in.Type == api.Forward, in.Type == api.Reload:
		_ = commands[in.Type](r, ctx, api.Step{Action: in.Type})
		r.offerOptions(nil)
	case in.Type == "choose":
		_ = hand.Choose(ctx, tab, in.Index)
		r.offerOptions(nil)
	default:
		// A click must arrive before the keys that follow it: they take different ways into a frame.
		if reply := hand.Move(tab, in.Input); reply != nil && in.Action == "up" {
			_ = tab.Await(ctx, reply, nil)
		}
	}
}

// offerOptions shows the controller the options of an open native select, whose popup is in no frame.
func (r *Run) offerOptions(options []string) {
	var same bool
	if r.locked(func() { same = r.control.member == "" || slices.Equal(options, r.control.options) }); !same {
		r.update(func() { r.control.options = options })
	}
}

// watchGuest has the wire watched for the input of a member who is not the owner, and says whether it may go on.
// The watch outlasts their control, or handing back at once would get a request past the owner.
func (r *Run) watchGuest(ctx context.Context, tab *chrome.Tab, in personsInput) (allowed bool) {
	r.locked(func() {
		overtaken := r.control.member == r.owner.Member                                       // it would now pass for the owner's own
		confirming := in.Type == "dialog" && r.question.isOpen() && r.question.confirm != nil // the agent's confirm() is the owner's to answer
		allowed = in.member != "" && !overtaken && !confirming && (!r.isPrivate() || in.Type == api.Back)
	})
	if !allowed || in.Action == "move" || in.Type == "wheel" {
		return allowed
	}
	w := &stepWatch{evidence: guard.Step{Action: "person", URL: tab.Now().URL}, byPerson: true}
	if step, ok := stepOf(in.Input, tab.Device()); ok {
		if plan, err := act.Prepare(ctx, tab, r.reader, step, nil); err == nil {
			w.step, w.evidence, w.plan = step, plan.Evidence, plan
		}
	}
	w.until, w.documents = time.Now().Add(2*afterglow), map[*chrome.Tab]int{tab: tab.Now().Document}
	r.locked(func() {
		if before := r.watching; w.plan == nil && before.caused(tab) && before.byPerson && !before.approved {
			before.until = w.until // the press before it says more
		} else {
			r.watching = w
		}
	})
	return true
}

// stepOf is the step that an input amounts to, if it can press a control.
func stepOf(in watch.Input, device chrome.Device) (step api.Step, ok bool) {
	if in.Type == "mouse" {
		return api.Step{Action: api.Click, X: new(in.X * float64(device.Width)), Y: new(in.Y * float64(device.Height))}, in.Action == "down"
	}
	return api.Step{Action: api.Press, Key: in.Key}, in.Action == "down" && (in.Key == "Enter" || in.Key == "Delete")
}
