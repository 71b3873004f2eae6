package run

import (
	"context"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/browser/tabs"
	"github.com/roombrowser/roombrowser/internal/consent"
)

const (
	maxQueuedInput = 1024            // past it, a controller's input is dropped
	inputWait      = 2 * time.Second // for the page to take one input
	filesWait      = 2 * time.Minute // for a controller's files to reach a Chrome on another machine

	// pickerLag is how long after a press a picker is looked for again, since a script may open or close one by itself.
	pickerLag = 400 * time.Millisecond
)

// relay passes people's input to the current tab, in order, for as long as the run lives.
type relay struct {
	life       *life
	tabs       *tabs.Set
	steps      *steps
	pictures   *pictures
	screencast *screencast
	wire       *wire
	questions  *questions
	popups     *popups
	recorder   *recorder

	jobs chan func(context.Context, *chrome.Tab)

	// Only the relay's goroutine uses these.
	hand    act.Hand
	members *members
	pressed bool // since the open picker was last looked for

	handing  sync.Mutex  // control changes hands one at a time
	takeover int         // its step, whose picture is taken when it ends
	touched  atomic.Bool // the page has had input since it began
}

func newRelay(r *Run) *relay {
	y := &relay{
		life: r.life, tabs: r.tabs, steps: r.steps, pictures: r.pictures, screencast: r.screencast, wire: r.wire, questions: r.questions,
		recorder: r.recorder, popups: &popups{life: r.life, questions: r.questions, secrets: r.secrets, folder: filepath.Join(r.config.Journal.Dir(), "given")},
		jobs: make(chan func(context.Context, *chrome.Tab), maxQueuedInput+consent.MaxQuestions),
		members: &members{
			net: firstNet{tabs: r.tabs, sites: r.sites, questions: r.questions}, reader: r.reader, pages: r.pages, wire: r.wire,
			questions: r.questions, steps: r.steps, masks: r.masks, pictures: r.pictures,
		},
	}
	y.members.popups = y.popups
	r.life.spawn(y.serve)
	return y
}

func (y *relay) serve() {
	var again <-chan time.Time
	for {
		job := y.findPicker
		select {
		case <-y.life.Done():
			return
		case job = <-y.jobs:
		case <-again:
		}
		if tab := y.tabs.Current(); tab != nil {
			_ = y.life.contain(func() { y.do(job, tab) })
		}
		if y.pressed || y.popups.picker() != nil {
			again, y.pressed = time.After(pickerLag), false
		}
	}
}

func (y *relay) do(job func(context.Context, *chrome.Tab), tab *chrome.Tab) {
	ctx, cancel := context.WithTimeout(y.life, inputWait)
	defer cancel()
	y.hand.Scale = y.screencast.frameScale()
	job(ctx, tab)
}

func (y *relay) findPicker(ctx context.Context, tab *chrome.Tab) {
	if y.questions.now().Driver != consent.Agent {
		y.popups.offer(y.hand.Picker(ctx, tab))
		y.pressed = y.pressed || y.hand.MayHavePicker() && !tab.Navigating()
	}
}

func (y *relay) enqueue(job func(context.Context, *chrome.Tab)) {
	select {
	case y.jobs <- job:
	default:
	}
}

// input queues one input of the controller's. The owner's counts at once, before any answer that they send next.
func (y *relay) input(in watch.Input) {
	state := y.questions.now()
	if len(y.jobs) >= maxQueuedInput {
		return
	}
	if state.Driver == state.Owner && reachesPage(in) {
		y.touched.Store(true)
		if y.wire.forget(); in.Type != "dialog" || !state.Has(holdsConfirm) { // their answer to that ends its question by itself
			y.questions.apply(consent.Acted{Member: state.Owner})
		}
	}
	y.enqueue(func(ctx context.Context, tab *chrome.Tab) {
		switch {
		case in.Type == "focus":
			tab.Raise()
			y.hand.Rest()
		case state.Driver == state.Owner || y.members.admit(ctx, tab, state.Driver, in):
			y.pass(ctx, tab, in)
		case in.Type == "choose" || in.Type == "pick":
			y.pass(ctx, tab, watch.Input{Type: "pick"}) // it closes, with nothing chosen
		}
	})
}

// give queues a member's step that the owner has approved.
func (y *relay) give(k *card) {
	y.enqueue(func(_ context.Context, tab *chrome.Tab) {
		ctx, cancel := context.WithTimeout(y.life, pageWait)
		defer cancel()
		y.members.give(ctx, tab, k)
	})
}

// pass gives the page one input. A person sees for themselves when one has no effect.
func (y *relay) pass(ctx context.Context, tab *chrome.Tab, in watch.Input) {
	if !tab.Navigating() {
		y.hand.Attend(ctx, tab, func() { y.enqueue(y.findPicker) }, y.popups.copy)
	}
	var reply *chrome.Reply
	switch in.Type {
	case "dialog":
		if dialog := tab.Now().Dialog; dialog != nil && dialog.Kind == chrome.Credentials {
			y.steps.secrets.learnPassword(in.Text)
		}
		tab.Answer(in.Accept, in.User, in.Text)
	case api.Back, api.Forward, api.Reload:
		_ = y.tabs.Do(ctx, api.Step{Action: in.Type})
	case "choose", "pick":
		if in.Files != nil {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(y.life, filesWait)
			defer cancel()
		}
		_ = y.hand.Pick(ctx, tab, in)
	default:
		if reply = y.hand.Move(tab, in); in.Action != "up" && in.Type != "text" {
			return
		}
	}
	if reply != nil { // a click must arrive before the keys that follow it: they take different ways into a frame
		_ = tab.Await(ctx, reply, nil)
	}
	if y.pressed = true; len(y.jobs) == 0 || in.Type == "mouse" { // a calendar must be shut before it takes those keys
		y.findPicker(ctx, tab)
	}
}

func holdsConfirm(q consent.Question) bool { return q.Confirm && len(q.Holds) > 0 }

// reachesPage reports whether an input may change the page. Looking around does not: pointing, scrolling,
// a modifier alone, or letting go of what was pressed.
func reachesPage(in watch.Input) bool {
	switch in.Type {
	case "wheel", "focus":
		return false
	case "pick":
		return in.Value != nil || in.Files != nil
	case "mouse":
		return in.Action == "down"
	case "key":
		return in.Action != "up" && !slices.Contains([]string{"Shift", "Control", "Alt", "Meta"}, in.Key)
	}
	return true
}
