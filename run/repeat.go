package run

import (
	"context"
	"errors"
	"reflect"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/view"
)

// repeat handles a step that repeats one whose input has already been sent: its request or confirm() is held,
// or it led off the run's sites. Such a repeat sends no input. Any other step drops what is held.
func (r *Run) repeat(ctx context.Context, c *call, step api.Step, confirmed bool) (repeated bool, err error) {
	var q *question
	r.update(func() {
		q = r.question
		switch {
		case q == nil:
		case q.isOpen() && (!q.told || q.Kind == api.Asked): // raised since the last answer, or the page is the person's
			repeated, err = true, errPaused
		case q.withheld && confirmed && r.repeats(q, step), (q.isCaught() || q.wasCaught) && r.repeats(q, step):
			repeated = true
			_, err = r.require(q, c.who, confirmed)
		case q.isCaught() && (step.Action != api.Dialog || q.confirm == nil):
			r.dropQuestion()
		}
	})
	switch {
	case !repeated || err != nil:
		return repeated, err
	case q.withheld:
		c.page, err = r.look(ctx, view.Extent{Parts: 1})
		c.did = err == nil
		return true, err
	}
	w := *q.watch
	w.approved, w.unjudged = true, false
	d := deed{entry: q.entry, watch: &w, plan: w.plan, do: func(ctx context.Context) error { return release(ctx, q) }}
	if d.entry.Kind == "" { // caught after its step had been recorded
		d.entry = entryOf(w.step, w.plan)
	}
	d.entry.ApprovedBy = r.owner.Member
	return true, r.perform(ctx, c, d)
}

// repeats reports whether a step is the one that raised the question. The caller holds the lock.
func (r *Run) repeats(q *question, step api.Step) bool {
	if q.confirm != nil && step.Action == api.Dialog {
		return *step.Accept
	}
	if q.watch == nil || q.watch.step.Action == "" { // the page did it by itself, so whichever step met the pause stands for it
		return true
	}
	first := q.watch.step
	if control, ok := r.reader.Control(step.Element); ok && q.watch.plan != nil && control.Handle == q.watch.plan.Control.Handle {
		step.Element = first.Element
	}
	step.Caption = first.Caption
	return reflect.DeepEqual(step, first)
}

// release lets go of what an approved question holds.
func release(ctx context.Context, q *question) error {
	if q.confirm != nil {
		q.confirm.Answer(true, "", "")
	}
	var replies []*chrome.Reply
	for _, request := range q.held {
		replies = append(replies, request.Continue())
	}
	sent := q.confirm != nil
	for _, reply := range replies {
		err := reply.Wait(ctx, nil)
		if err != nil && !refused(err) && !errors.Is(err, chrome.ErrGone) {
			return err
		}
		sent = sent || err == nil
	}
	if !sent {
		return api.Errorf(api.NoEffect, "The page gave up on the request while it waited, so nothing was sent. Do the step again; it will need a new approval.")
	}
	return nil
}
