package run

import (
	"context"
	"errors"
	"time"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/tabs"
	"github.com/roombrowser/roombrowser/internal/consent"
	"github.com/roombrowser/roombrowser/internal/record/video"
	"github.com/roombrowser/roombrowser/view"
)

// pageWait is how long a step or a reading may take before the page counts as frozen.
const pageWait = 17 * time.Second

// errDialog, like a pause, ends a call early and is no failure.
var errDialog = errors.New("a native dialog is open")

// A call is one of the agent's, on its way through the stages. Its methods are those stages.
type call struct {
	*Run
	who       api.Caller
	confirmed bool

	// Its answer so far.
	head  api.Head
	lines []string // for the fence
	shot  []byte
	page  *view.Page // the latest reading, if nothing has happened since

	// Its latest step.
	step      api.Step
	index     int  // in the batch
	did       bool // it happened
	more      bool // further steps follow it
	elsewhere bool // it led to another page, in an earlier call
}

func (c *call) word() consent.Word { return consent.Word{Confirmed: c.confirmed, Turn: c.who.Turn} }

func (r *Run) takeTurn(ctx context.Context) error {
	select {
	case r.turn <- struct{}{}:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if r.life.Err() != nil {
		r.endTurn()
		return api.Errorf(api.UnknownRun, "That run has been closed. browser_open starts a new one.")
	}
	return nil
}

func (r *Run) endTurn() { <-r.turn }

// serve gives a call its turn, and makes the answer from how it ended.
func (r *Run) serve(ctx context.Context, who api.Caller, do func(context.Context, *call) error) api.Answer {
	c := &call{Run: r, who: who}
	if err := r.takeTurn(ctx); err != nil {
		answer := api.Failure(explain(err))
		answer.Head.Run = r.id
		return answer
	}
	defer r.endTurn()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(r.life, func() { cancel(tabs.ErrGone) })()
	r.recorder.awaitWritten(ctx)
	if who.Turn != nil {
		r.questions.apply(consent.TurnBegan{Turn: who.Turn})
	}
	var err error
	if fault := r.life.contain(func() { err = do(ctx, c) }); fault != nil {
		err = fault
	}
	r.recorder.awaitWritten(ctx) // a wait ends with the recording
	if p, paused := errors.AsType[*pause](err); paused {
		c.tell(p)
	}
	if saveErr := r.settings.reserveNumbers(r.reader.Next()); err == nil {
		err = saveErr
	}
	return c.answer(err)
}

// tell notes that the agent is about to hear of a pause, and the first time makes a step of it.
func (c *call) tell(p *pause) {
	if p.question.IsSignInPage() && c.who.SignsIn {
		return
	}
	entry, first := c.questions.told(p, meeting{step: c.step, done: c.did}, c.who.Turn)
	tab := c.tabs.Current()
	if !first || tab == nil {
		return
	}
	var plan *act.Plan
	if a := p.card.attempt; a != nil && !p.question.OfPage {
		plan = a.plan
		c.pictures.fallBackOn(a)
	}
	c.pictures.keep(entry.N, c.pictures.shootStep(tab, plan))
	if p.question.Kind == api.Asked {
		c.film.cue(video.Cue{Caption: p.card.Reason})
	}
	c.film.still(false)
}
