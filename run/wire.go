package run

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/browser/tabs"
	"github.com/roombrowser/roombrowser/internal/consent"
	facts "github.com/roombrowser/roombrowser/internal/judge/card"
	"github.com/roombrowser/roombrowser/internal/judge/guard"
	"github.com/roombrowser/roombrowser/internal/record/journal"
)

const (
	// afterglow is how long after its answer a step still answers for what the page sends.
	afterglow = 1500 * time.Millisecond

	// savingAfterglow is longer, since an editor may check or format its document before it sends it.
	savingAfterglow = 5 * time.Second

	// membersAfterglow is longer, since nothing waits for the page to settle after a member's input.
	membersAfterglow = 30 * time.Second
)

// errCaught interrupts a step whose request or confirm() is being held.
var errCaught = errors.New("something that the step set off waits for the owner")

// wire is the second net. It ties each request and confirm() to the step that caused it, and has it judged.
type wire struct {
	life      *life
	tabs      *tabs.Set
	sites     *sites
	pages     *pages
	questions *questions
	secrets   secrets

	habits habits

	mu      sync.Mutex
	watched watched
	earlier watched // the step before a wait, which goes on answering for the page
}

// watched is the latest step, and for how long it answers for the page.
type watched struct {
	*attempt
	documents map[*chrome.Tab]int     // what each tab showed as it began
	interrupt context.CancelCauseFunc // set while it is under way
	done      chan struct{}           // closes when it no longer is
	until     time.Time
	dialog    bool  // a native dialog interrupted it
	refusal   error // the policy stopped its navigation
}

func (w watched) isOn() bool { return w.interrupt != nil || time.Now().Before(w.until) }

// isActing reports whether a step of the agent's that gives input is under way.
func (w watched) isActing() bool { return w.interrupt != nil && !w.onlyLoads }

// caused reports whether the step answers for what a document of a tab does now. The next document acts by itself.
func (w watched) caused(tab *chrome.Tab, document int) bool {
	return w.isOn() && !w.onlyLoads && w.documents[tab] == document
}

func (w *wire) now() watched { return guarded(&w.mu, func() watched { return w.watched }) }

// answering is what is watched for a document of a tab.
func (w *wire) answering(tab *chrome.Tab, document int) watched {
	return guarded(&w.mu, func() watched {
		if w.earlier.caused(tab, document) {
			return w.earlier
		}
		return w.watched
	})
}

// change changes what is watched, if that is still a.
func (w *wire) change(a *attempt, change func(*watched)) {
	locked(&w.mu, func() {
		for _, kept := range []*watched{&w.watched, &w.earlier} {
			if a != nil && kept.attempt != nil && kept.id == a.id {
				change(kept)
			}
		}
	})
}

// begin reports false for a member's step while one of the agent's is under way, which would pass for theirs.
func (w *wire) begin(next watched) (begun bool) {
	next.documents = map[*chrome.Tab]int{}
	for _, tab := range w.tabs.All() {
		next.documents[tab.Tab] = tab.Now().Document
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	switch now := w.watched; {
	case next.by != consent.Agent && now.isActing():
		return false
	case next.step.Action != api.Wait:
		w.earlier = watched{}
	case now.isOn() && !now.onlyLoads:
		w.earlier = now
	}
	w.watched = next
	return true
}

// watch runs a step of the agent's while its requests are judged. One that is held cancels the step's context.
func (w *wire) watch(ctx context.Context, a *attempt, step func(context.Context) error) (caught bool, err error) {
	ctx, interrupt := context.WithCancelCause(ctx)
	defer interrupt(nil)
	for _, tab := range w.tabs.All() {
		tab.BeginStep()
	}
	done := make(chan struct{})
	defer close(done)
	w.begin(watched{attempt: a, interrupt: interrupt, done: done})
	defer func() {
		var dialog bool
		for _, tab := range w.tabs.All() {
			tab.EndStep()
			dialog = dialog || tab.Now().Dialog != nil
		}
		glow := afterglow
		if a.evidence.Saves() {
			glow = savingAfterglow
		}
		w.change(a, func(now *watched) {
			now.interrupt, now.until, now.dialog, err = nil, time.Now().Add(glow), dialog, cmp.Or(now.refusal, err)
		})
		caught = errors.Is(context.Cause(ctx), errCaught)
	}()
	return false, step(ctx)
}

// watchMember has a member's input answer for what follows. That outlasts their control,
// or handing back at once would get a request past the owner.
// It reports false while a step of the agent's is under way.
func (w *wire) watchMember(a *attempt) bool {
	a.answered.Store(true)
	return w.begin(watched{attempt: a, until: time.Now().Add(membersAfterglow)})
}

// awaitIdle waits until no step of the agent's is under way.
func (w *wire) awaitIdle(ctx context.Context) {
	if now := w.now(); now.isActing() {
		await(ctx, now.done)
	}
}

// extend has a step answer for what follows the release of its requests.
func (w *wire) extend(a *attempt) {
	w.change(a, func(now *watched) {
		if until := time.Now().Add(afterglow); until.After(now.until) {
			now.until = until
		}
	})
}

// forget ends the afterglow: from here on the page answers to its owner.
func (w *wire) forget() {
	locked(&w.mu, func() { w.watched.until, w.earlier = time.Time{}, watched{} })
}

// causeOf is the attempt that answers for a request, or nil if it is nobody's business.
func (w *wire) causeOf(request *chrome.Request) *attempt {
	now, state := w.answering(request.Tab, request.From), w.questions.now()
	ownersTurn := state.Driver == state.Owner || state.Has(func(q consent.Question) bool { return q.IsOpen() && !q.IsApproval() })
	memberDrives := state.Driver != consent.Agent && state.Driver != state.Owner
	switch {
	case request.Redirected, now.isOn() && now.ordered, state.Has(consent.Question.IsSignInPage) && now.interrupt == nil:
		return nil
	case now.caused(request.Tab, request.From):
		return now.attempt
	case !memberDrives && (!state.Policy.Strict || ownersTurn):
		return nil
	case now.isOn() && now.by == state.Driver:
		return now.attempt
	}
	return pagesOwn(request.Tab, state.Driver)
}

// isPagesOwn reports whether no person and no procedure is behind a request that no step answers for.
func (w *wire) isPagesOwn(request *chrome.Request) bool {
	now, state := w.now(), w.questions.now()
	personsTurn := state.Driver != consent.Agent || state.Has(func(q consent.Question) bool { return !q.IsApproval() })
	return !request.Redirected && !personsTurn && (!now.isOn() || !now.ordered)
}

// request decides whether a request leaves, fails or waits for the owner.
func (w *wire) request(request *chrome.Request) {
	a := w.causeOf(request) // first, since looking a name up may outlast the step
	if w.sites.blocks(request) {
		if request.Main {
			locked(&w.mu, func() { w.watched.refusal = errBlockedSite })
		}
		w.fail(request)
		return
	}
	if k := w.judge(a, request); k == nil {
		request.Continue()
	} else {
		w.hold(&hold{card: k, request: request})
	}
}

// judge returns the card of a request that needs the owner, or nil.
func (w *wire) judge(a *attempt, request *chrome.Request) (k *card) {
	if a == nil {
		if w.isPagesOwn(request) {
			w.habits.learn(request)
		}
		return nil
	}
	var leaving string
	if request.Followed {
		leaving = w.sites.foreign(request.URL)
	}
	page := cmp.Or(a.evidence.URL, request.Tab.Now().URL)
	sent, verdict := w.habits.judge(a, request, w.sites.policy.Strict)
	switch {
	case verdict.Pause && !w.sites.isTrusted(page):
		k = irreversibleCard(verdict, page)
	case leaving != "":
		k = leavingCard(leaving)
	default:
		return nil
	}
	k.question.Site, k.Request = leaving, guard.Describe(sent)
	k.Requests = []watch.Request{facts.Request(a.evidence, sent)}
	return k.about(a, request.Tab)
}

// confirm judges a confirm() that is about to open, and reports whether an approval or a permission has accepted it.
func (w *wire) confirm(tab *chrome.Tab, message string) (accepted bool) {
	now, state, address := w.answering(tab, tab.Now().Document), w.questions.now(), tab.Now().URL
	if state.Driver == state.Owner || w.pages.isPrivate() || w.sites.isTrusted(address) || w.sites.foreign(address) != "" {
		return false
	}
	a := now.attempt
	if !now.caused(tab, tab.Now().Document) {
		a = pagesOwn(tab, state.Driver)
		a.step = api.Step{Action: api.Dialog, Accept: new(true)}
	}
	asks := a.evidence
	asks.URL = address
	k := irreversibleCard(guard.Confirm(asks, message), address).about(a, tab)
	k.message = message
	h := &hold{card: k, confirm: tab}
	w.hold(h)
	if accepted = h.released.Load(); accepted {
		a.accepted.Store(&journal.Dialog{Kind: chrome.Confirm, Message: w.secrets.brief(message, 300)})
	}
	return accepted
}

func (w *wire) hold(h *hold) {
	if w.questions.caught(h) {
		w.change(h.card.attempt, func(now *watched) {
			if now.interrupt != nil {
				now.interrupt(errCaught)
			}
		})
	}
}

// fail ends a request unsent, and closes a tab that was opened only for it.
func (w *wire) fail(request *chrome.Request) {
	request.Fail()
	if tab := request.Tab; request.Main && tab.Opener() != nil && tab.Now().Document == 0 {
		w.tabs.Remove(tab, false)
		go tab.Close()
	}
}
