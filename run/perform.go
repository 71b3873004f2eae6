package run

import (
	"cmp"
	"context"
	"errors"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/view"
)

// perform does a step that has been allowed, with the wire watched. It lets the page settle, reads it, and records the step.
func (c *call) perform(ctx context.Context, a *attempt) error {
	c.pictures.awaitFixed(ctx)
	c.pictures.before(ctx, a)
	c.masks.hideAttempt(ctx, a)
	c.stage.clearPins()
	c.film.announce(ctx, a)
	caught, err := c.wire.watch(ctx, a, func(ctx context.Context) error {
		if a.plan != nil {
			defer a.plan.HoldChoosers()()
		}
		if err := a.do(ctx); err != nil && !movedOn(err) {
			return err
		}
		return c.settle(ctx, a.plan)
	})
	if a.plan != nil {
		c.news.remark(a.plan.Note)
	}
	switch held := c.questions.heldOf(ctx, a); {
	case held != nil:
		return held
	case errors.Is(err, context.DeadlineExceeded):
		c.tabs.StopLoading()
		return errors.Join(err, c.record(a, nil))
	case err != nil && ctx.Err() != nil: // the call was cancelled, and the input may well have been given
		return errors.Join(err, c.record(a, nil))
	case err != nil && !errors.Is(err, errCaught):
		return err
	}
	if err = c.conclude(ctx, a); caught && c.did { // the step has happened, and what followed from it is held
		c.questions.awaitGathered(ctx)
		return cmp.Or(c.questions.pauseAt(isUnheard), err)
	}
	return err
}

// conclude reads the page after a step, while its picture is taken, and records the step.
func (c *call) conclude(ctx context.Context, a *attempt) error {
	tab, err := c.tabs.Need()
	if err != nil {
		return errors.Join(err, c.record(a, nil))
	}
	shot := c.pictures.shootStep(tab, a.plan)
	page, err := c.look(context.WithoutCancel(ctx), view.Extent{Parts: 1, Unseen: c.more})
	if now := c.tabs.Current(); now != nil && (now != tab || now.Now().Document != shot.document || c.masks.knowsMoreThan(shot.secrets)) {
		shot = c.pictures.shootStep(now, a.plan)
	}
	if err == nil {
		c.page = page
	}
	c.did = err == nil || errors.Is(err, errPaused) || errors.Is(err, errDialog) || api.CodeOf(err) == api.Declined
	return cmp.Or(c.record(a, shot), err)
}

// record adds a step to the journal. Its picture, if shot is not nil, follows when it has been taken.
func (c *call) record(a *attempt, shot *shot) error {
	entry, err := c.steps.add(a.entry)
	if a.recorded.Store(int64(entry.N)); err == nil {
		c.pictures.keepBefore(entry.N, a)
		c.pictures.keep(entry.N, shot)
	}
	if shot != nil {
		c.film.still(true)
	}
	return err
}

// settle waits for the current tab, and then for the one that takes its place if the step opened or closed a tab.
func (c *call) settle(ctx context.Context, plan *act.Plan) (err error) {
	for tab := c.tabs.Current(); tab != nil; tab = c.tabs.Current() { // with none, the look that follows says so
		c.head.Loading, err = act.Settle(ctx, tab, plan)
		if err == nil && plan != nil {
			err = plan.Verify(ctx)
		}
		if err != nil && !movedOn(err) {
			return err
		}
		if c.tabs.Current() == tab && !tab.Now().Ended {
			c.downloads.awaitNew(ctx)
			return nil
		}
	}
	return nil
}
