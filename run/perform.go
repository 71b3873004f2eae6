package run

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/view"
)

// deed is a step that has been allowed.
type deed struct {
	entry journal.Step
	watch *stepWatch
	plan  *act.Plan // nil for a step without input
	do    func(context.Context) error
}

// errCaught interrupts a step whose request or confirm() is being held.
var errCaught = errors.New("something that the step set off waits for the owner")

// perform does a step with the wire watched, lets the page settle, judges and reads it, and records the step.
func (r *Run) perform(ctx context.Context, c *call, d deed) error {
	r.awaitPicture(ctx)
	r.stageDeed(ctx, &d)
	err := r.underWatch(ctx, d.watch, func(ctx context.Context) error {
		if d.plan != nil {
			defer d.plan.HoldChoosers()()
		}
		if err := d.do(ctx); err != nil && !movedOn(err) {
			return err
		}
		return r.settle(ctx, c, d.plan)
	})
	var caught bool
	r.locked(func() {
		caught = r.question != nil && r.question.watch == d.watch && r.question.isCaught()
		if caught {
			r.question.entry = d.entry
		}
		if d.plan != nil {
			r.remark(d.plan.Note)
		}
		err, r.news.refusal = cmp.Or(r.news.refusal, err), nil
	})
	switch {
	case caught:
		return errPaused
	case errors.Is(err, context.DeadlineExceeded):
		r.stopLoading()
		return errors.Join(err, r.record(d.entry, nil))
	case err != nil && !errors.Is(err, errCaught):
		return err
	}
	return r.conclude(ctx, c, d)
}

// conclude reads the page after a step, while its picture is taken, and records the step.
func (r *Run) conclude(ctx context.Context, c *call, d deed) error {
	tab, err := r.tab()
	if err != nil {
		return errors.Join(err, r.record(d.entry, nil))
	}
	shot := r.shootStep(tab, d.plan)
	page, err := r.look(context.WithoutCancel(ctx), view.Extent{Parts: 1, Unseen: c.more})
	if now, gone := r.tab(); gone == nil && (now != tab || now.Now().Document != shot.document) {
		shot = r.shootStep(now, d.plan)
	}
	if err == nil {
		c.page = page
	}
	c.did = err == nil || errors.Is(err, errPaused) || errors.Is(err, errDialog)
	return cmp.Or(r.record(d.entry, shot), err)
}

// settle waits for the current tab, and then for the one that takes its place if the step opened or closed a tab.
func (r *Run) settle(ctx context.Context, c *call, plan *act.Plan) error {
	for {
		tab, err := r.tab()
		if err != nil {
			return nil // the look that follows says so
		}
		c.head.Loading, err = act.Settle(ctx, tab, plan)
		if err == nil && plan != nil {
			err = plan.Verify(ctx)
		}
		if err != nil && !movedOn(err) {
			return err
		}
		if now, _ := r.tab(); now == tab && !tab.Now().Ended {
			r.awaitDownloads(ctx, tab)
			return nil
		}
	}
}

// afterglow is how long after its answer a step still answers for what the page sends.
const afterglow = 1500 * time.Millisecond

// underWatch runs a step while its requests are judged. A request that is held cancels the step's context.
func (r *Run) underWatch(ctx context.Context, w *stepWatch, step func(context.Context) error) error {
	ctx, interrupt := context.WithCancelCause(ctx)
	defer interrupt(nil)
	r.locked(func() {
		w.interrupt, w.documents, r.watching, r.news.refusal = interrupt, map[*chrome.Tab]int{}, w, nil
		for _, tab := range r.tabs.open {
			tab.BeginStep()
			w.documents[tab.Tab] = tab.Now().Document
		}
	})
	defer r.locked(func() {
		w.interrupt, w.until = nil, time.Now().Add(afterglow)
		for _, tab := range r.tabs.open {
			tab.EndStep()
			w.interrupted = w.interrupted || tab.Now().Dialog != nil
		}
	})
	return step(ctx)
}
