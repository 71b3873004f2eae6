package run

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/consent"
	"github.com/roombrowser/roombrowser/internal/record/journal"
)

// questions is the run's one way to consent. It feeds the state machine, keeps what that knows only by id
// (each question's card, each held request), and does its effects.
//
// Effects are done under its lock, which keeps them in order. So no part calls it while holding its own.
type questions struct {
	config Config
	life   *life
	sites  *sites
	steps  *steps
	news   *news
	hooks  hooks

	state atomic.Pointer[consent.State]

	mu       sync.Mutex
	cards    map[string]*card
	holds    map[consent.Hold]*hold
	lastHold consent.Hold
}

// hooks reach the parts that themselves depend on questions. None waits.
type hooks struct {
	picture  func(step int, of *attempt)
	released func(*attempt)
	dropped  func(*chrome.Request)
	give     func(*card)
}

// A hold is a request, or a tab's confirm(), that waits for the owner.
type hold struct {
	card     *card
	request  *chrome.Request
	confirm  *chrome.Tab
	opened   bool        // the confirm() has been seen open
	released atomic.Bool // the confirm() was accepted
}

// A ruling is what consent made of an event, for whoever brought it.
type ruling struct {
	err        error // a *pause, a refusal, or why an answer does not count
	approved   bool
	permission string
	card       *card   // of the question that was got past
	held       []*hold // to release with the step
}

// errPaused is what every pause is, for errors.Is.
var errPaused = errors.New("a person must speak")

// A pause ends a call with a question.
type pause struct {
	question consent.Question
	card     *card
}

func (*pause) Error() string        { return errPaused.Error() }
func (*pause) Is(target error) bool { return target == errPaused }

func newQuestions(config Config, life *life, sites *sites, steps *steps, news *news) *questions {
	qs := &questions{config: config, life: life, sites: sites, steps: steps, news: news, cards: map[string]*card{}, holds: map[consent.Hold]*hold{}}
	owner := config.Journal.Header().Caller
	qs.state.Store(&consent.State{Owner: owner.Member, Policy: owner.Policy})
	return qs
}

// now is the state of consent. It takes no lock.
func (qs *questions) now() *consent.State { return qs.state.Load() }

// apply tells consent of an event, with the card of any question that it may raise.
func (qs *questions) apply(event consent.Event, cards ...*card) ruling {
	return guarded(&qs.mu, func() ruling { return qs.applyLocked(event, cards...) })
}

func (qs *questions) applyLocked(event consent.Event, cards ...*card) (r ruling) {
	for _, k := range cards {
		qs.cards[k.ID] = k
	}
	before := qs.now()
	state, effects := consent.Apply(*before, event)
	qs.state.Store(&state)
	for _, effect := range effects {
		qs.do(effect, &r)
	}
	maps.DeleteFunc(qs.cards, func(id string, _ *card) bool {
		return !state.Has(func(q consent.Question) bool { return q.ID == id })
	})
	if len(before.Questions)+len(effects) > 0 || before.Driver != state.Driver {
		qs.life.tell()
	}
	return r
}

func (qs *questions) standing() consent.Standing {
	standing := consent.Standing{Now: time.Now()}
	if qs.config.Permissions != nil {
		standing.Permissions = qs.config.Permissions.List(qs.now().Owner)
	}
	return standing
}

// judged puts a step that the first net has stopped.
func (qs *questions) judged(k *card, word consent.Word) ruling {
	return qs.apply(consent.Judged{Question: k.question, Word: word, Standing: qs.standing()}, k)
}

// caught puts what the second net has stopped, and reports whether it now waits. If not, it has been released or dropped.
func (qs *questions) caught(h *hold) (waits bool) {
	standing := qs.standing()
	qs.mu.Lock()
	defer qs.mu.Unlock()
	qs.lastHold++
	id, q := qs.lastHold, h.card.question
	q.Late, q.Confirm, qs.holds[id] = h.card.attempt.answered.Load(), h.confirm != nil, h
	if h.request != nil { // only now, since it lets its step settle, after which it would count as late
		h.request.Hold()
	}
	if qs.life.Err() != nil {
		qs.drop(id)
		return false
	}
	qs.applyLocked(consent.Caught{Hold: id, Question: q, Standing: standing}, h.card)
	return qs.holds[id] != nil
}

// answer takes the owner's answer.
func (qs *questions) answer(reply api.Reply) error {
	if len(reply.Text) > api.MaxReply {
		return api.Errorf(api.BadInput, "An answer's text is at most %d bytes, and the question is still open. Shorten it.", api.MaxReply)
	}
	reply.Text = qs.steps.secrets.inReply(reply.Text)
	return qs.apply(consent.Answered{Reply: reply, PermissionID: "perm_" + rand.Text()[:10], Now: time.Now()}).err
}

// stop pauses the agent until the owner answers. With again, an earlier engine has recorded that.
func (qs *questions) stop(again bool) {
	k := newCard(api.Stopped, "You have stopped the agent. It does nothing more until you let it go on.")
	k.recorded = again
	qs.apply(consent.Stopped{ID: k.ID}, k)
}

// dialogChanged notices a held confirm() that a person has answered in the page.
func (qs *questions) dialogChanged(tab *chrome.Tab) {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	open := tab.Now().Dialog != nil
	for _, q := range qs.now().Questions {
		for _, id := range q.Holds {
			switch h := qs.holds[id]; {
			case h == nil || h.confirm != tab:
			case open:
				h.opened = true
			case h.opened:
				h.confirm = nil
				qs.applyLocked(consent.Abandoned{ID: q.ID})
			}
		}
	}
}

// find returns the oldest question that is wanted, with its card, or nil.
func (qs *questions) find(wanted func(consent.Question, *card) bool) *pause {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	for _, q := range qs.now().Questions {
		if k := qs.cards[q.ID]; wanted(q, k) {
			return &pause{question: q, card: k}
		}
	}
	return nil
}

// pauseAt is the pause of the oldest question that is wanted, or nil.
func (qs *questions) pauseAt(wanted func(consent.Question) bool) error {
	if p := qs.find(func(q consent.Question, _ *card) bool { return wanted(q) }); p != nil {
		return p
	}
	return nil
}

// open lists what the owner is shown.
func (qs *questions) open() (pauses []watch.Pause) {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	for _, q := range qs.now().Questions {
		if q.IsOpen() {
			pauses = append(pauses, qs.cards[q.ID].Pause)
		}
	}
	return pauses
}

// awaitGathered waits the moment until what has just been caught is on a card.
func (qs *questions) awaitGathered(ctx context.Context) {
	for changed := qs.life.changes(); ctx.Err() == nil && qs.life.Err() == nil; changed = qs.life.changes() {
		if !qs.now().Has(func(q consent.Question) bool { return q.Phase == consent.Gathering }) {
			return
		}
		await(ctx, changed)
	}
}

// heldOf ends the time in which an attempt's own call answers for what it sets off, and returns the pause of that, or nil.
func (qs *questions) heldOf(ctx context.Context, a *attempt) error {
	ofIt := func(q consent.Question) bool { return q.Step == a.id && q.Caught && !q.Late }
	locked(&qs.mu, func() { a.answered.Store(true) })
	if !qs.now().Has(ofIt) {
		return nil
	}
	qs.awaitGathered(context.WithoutCancel(ctx))
	return qs.pauseAt(ofIt)
}

// told notes that a call is answered with a pause. It returns the pause's step if that has just been recorded.
func (qs *questions) told(p *pause, met meeting, turn *api.Turn) (entry journal.Step, first bool) {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	if met.step.Action != "" {
		p.card.met = met
	}
	qs.applyLocked(consent.Told{ID: p.question.ID, Turn: turn})
	return qs.recordPause(p.question, p.card)
}
