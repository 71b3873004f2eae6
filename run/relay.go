package run

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/browser/tabs"
	"github.com/roombrowser/roombrowser/internal/consent"
	"github.com/roombrowser/roombrowser/internal/record/journal"
)

const (
	maxQueuedInput = 1024            // past it, a controller's input is dropped
	inputWait      = 2 * time.Second // for the page to take one input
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

	jobs chan func(context.Context, *chrome.Tab)

	// Only the relay's goroutine uses these.
	hand    act.Hand
	members *members
	pressed bool // since the options were last listed

	handing  sync.Mutex // control changes hands one at a time
	takeover int        // its step, whose picture is taken when it ends

	mu      sync.Mutex
	options []string // of the native select that the controller has opened
}

func newRelay(r *Run) *relay {
	y := &relay{
		life: r.life, tabs: r.tabs, steps: r.steps, pictures: r.pictures, screencast: r.screencast, wire: r.wire, questions: r.questions,
		jobs: make(chan func(context.Context, *chrome.Tab), maxQueuedInput+consent.MaxQuestions),
		members: &members{
			net: firstNet{tabs: r.tabs, sites: r.sites, questions: r.questions}, reader: r.reader, pages: r.pages, wire: r.wire,
			questions: r.questions, steps: r.steps, masks: r.masks, pictures: r.pictures,
		},
	}
	r.life.spawn(y.serve)
	return y
}

func (y *relay) serve() {
	for {
		select {
		case <-y.life.Done():
			return
		case job := <-y.jobs:
			if tab := y.tabs.Current(); tab != nil {
				_ = y.life.contain(func() { y.do(job, tab) })
			}
		}
	}
}

func (y *relay) do(job func(context.Context, *chrome.Tab), tab *chrome.Tab) {
	ctx, cancel := context.WithTimeout(y.life, inputWait)
	defer cancel()
	y.hand.Scale = y.screencast.frameScale()
	if job(ctx, tab); y.pressed && len(y.jobs) == 0 && !tab.Navigating() {
		y.pressed = false
		y.offer(y.hand.Options(ctx, tab))
	}
}

func (y *relay) enqueue(job func(context.Context, *chrome.Tab)) {
	select {
	case y.jobs <- job:
	default:
	}
}

// handTo changes who drives, and makes a step of a takeover.
func (y *relay) handTo(change consent.Drives) {
	y.handing.Lock()
	defer y.handing.Unlock()
	if y.questions.now().Driver == change.Member || y.life.Err() != nil {
		return
	}
	y.offer(nil)
	y.enqueue(func(_ context.Context, tab *chrome.Tab) { y.hand.LetGo(tab) })
	if y.takeover > 0 {
		y.pictures.takeSettled(y.takeover, nil)
	}
	y.takeover = 0
	y.questions.apply(change)
	if member := change.Member; member != consent.Agent && y.steps.count() < maxSteps {
		if entry, err := y.steps.add(journal.Step{Kind: journal.Takeover, By: member, Line: member + " took over"}); err == nil {
			y.takeover = entry.N
		}
	}
}

// input queues one input of the controller's. The owner's counts at once, before any answer that they send next.
func (y *relay) input(in watch.Input) {
	state := y.questions.now()
	if len(y.jobs) >= maxQueuedInput {
		return
	}
	if state.Driver == state.Owner && reachesPage(in) {
		if y.wire.forget(); in.Type != "dialog" || !state.Has(holdsConfirm) { // their answer to that ends its question by itself
			y.questions.apply(consent.Acted{Member: state.Owner})
		}
	}
	y.enqueue(func(ctx context.Context, tab *chrome.Tab) {
		if in.Type == "focus" {
			tab.Raise()
		} else if state.Driver == state.Owner || y.members.admit(ctx, tab, state.Driver, in) {
			y.pass(ctx, tab, in)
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
	y.pressed = y.pressed || in.Action == "up"
	switch in.Type {
	case "dialog":
		tab.Answer(in.Accept, in.User, in.Text)
	case api.Back, api.Forward, api.Reload:
		_ = y.tabs.Do(ctx, api.Step{Action: in.Type})
		y.offer(nil)
	case "choose":
		_ = y.hand.Choose(ctx, tab, in.Index)
		y.offer(nil)
	default:
		// A click must arrive before the keys that follow it: they take different ways into a frame.
		if reply := y.hand.Move(tab, in); reply != nil && in.Action == "up" {
			_ = tab.Await(ctx, reply, nil)
		}
	}
}

// offer shows the controller the options of an open native select, whose popup is in no frame.
func (y *relay) offer(options []string) {
	if y.questions.now().Driver == consent.Agent {
		options = nil
	}
	if !slices.Equal(options, y.offered()) {
		locked(&y.mu, func() { y.options = options })
		y.life.tell()
	}
}

func (y *relay) offered() []string { return guarded(&y.mu, func() []string { return y.options }) }

func holdsConfirm(q consent.Question) bool { return q.Confirm && len(q.Holds) > 0 }

// reachesPage reports whether an input may change the page. Looking around does not: pointing, scrolling,
// a modifier alone, or letting go of what was pressed.
func reachesPage(in watch.Input) bool {
	switch in.Type {
	case "wheel", "focus":
		return false
	case "mouse":
		return in.Action == "down"
	case "key":
		return in.Action != "up" && !slices.Contains([]string{"Shift", "Control", "Alt", "Meta"}, in.Key)
	}
	return true
}
