package run

import (
	"context"
	"reflect"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/consent"
	"github.com/roombrowser/roombrowser/internal/record/journal"
)

// isUnheard reports whether a question came up since the agent's last answer.
func isUnheard(q consent.Question) bool { return q.For == consent.Agent && q.IsOpen() && !q.Told }

// repeat handles a step that repeats one whose input has already been given: its request or confirm() is held,
// or it led off the run's sites. Such a repeat gives no input. Any other step is not handled here.
func (c *call) repeat(ctx context.Context, step api.Step) (handled bool, err error) {
	c.questions.awaitGathered(ctx)
	if err := c.questions.pauseAt(func(q consent.Question) bool { return isUnheard(q) || q.Kind == api.Asked }); err != nil {
		return true, err
	}
	var again bool // the step has happened, and is not a new one that only met the question
	p := c.questions.find(func(q consent.Question, k *card) bool {
		if !q.Told || q.For != consent.Agent || !q.Caught && !q.IsWithheld() {
			return false
		}
		met := c.isSame(step, k.met.step, nil)
		again = met && k.met.done || k.attempt != nil && c.isSame(step, k.attempt.step, k.attempt.plan) || q.Confirm && step.Action == api.Dialog && *step.Accept
		switch {
		case q.IsWithheld(), q.Phase == consent.Released:
			return c.confirmed && (again || met || k.attempt == nil)
		case q.Late && q.IsOpen():
			return again || met || c.confirmed
		}
		return again
	})
	if p == nil {
		return false, nil
	}
	ruling := c.questions.apply(consent.Repeated{ID: p.question.ID, Word: c.word()})
	switch {
	case ruling.err != nil:
		return true, ruling.err
	case !ruling.approved: // it has just been withdrawn
		return false, nil
	case len(ruling.held) > 0:
		rest := p.card.attempt.rest(func(ctx context.Context) error { return letGo(ruling.held)(ctx) })
		if rest.entry.ApprovedBy = c.owner.Member; p.question.Confirm {
			rest.entry.Dialog = &journal.Dialog{Kind: "confirm", Message: c.secrets.brief(p.card.message, 300)}
		}
		return true, c.perform(ctx, rest)
	case !again && (!p.question.IsWithheld() || step.What != ""):
		return false, nil
	case !again:
		c.news.remark("The step was not done, since it was meant for the page before. This is the page now.")
	}
	c.elsewhere = p.question.IsWithheld()
	err = c.lookSettled(ctx)
	c.did = again && err == nil
	return true, err
}

// isSame reports whether a step repeats an earlier one, whose control may have another number by now, or has been located.
func (c *call) isSame(step, earlier api.Step, plan *act.Plan) bool {
	if control, ok := c.reader.Control(step.Element); ok && plan != nil && control.Handle == plan.Control.Handle || step.What != "" && step.What == earlier.What {
		step.Element, step.What = earlier.Element, earlier.What
	}
	step.Caption = earlier.Caption
	return reflect.DeepEqual(step, earlier)
}
