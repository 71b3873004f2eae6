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
	if a.plan != nil && !a.answered.Load() { // taking the pictures gave a person a moment to step in
		if err := c.mayStep(); err != nil {
			return err
		}
	}
	var early *shot
	var given bool
	caught, err := c.wire.watch(ctx, a, func(ctx context.Context) error {
		if a.plan != nil {
			defer a.plan.HoldChoosers()()
		}
		if err := a.do(ctx); err != nil && !movedOn(err) {
			return err
		}
		var err error
		given = true
		early, err = c.settle(ctx, a.plan)
		return err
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
	case err == nil || errors.Is(err, errCaught):
	case given && a.entry.ApprovedBy+a.entry.Permission != "": // the owner must find what their word was spent on
		return errors.Join(err, c.record(a, nil))
	default:
		return err
	}
	if err = c.conclude(ctx, a, early); caught && c.did { // the step has happened, and what followed from it is held
		c.questions.awaitGathered(ctx)
		return cmp.Or(c.questions.pauseAt(isUnheard), err)
	}
	return err
}

// conclude reads the page after a step, while its picture is taken, and records the step. shot is nil unless that picture has been begun.
func (c *call) conclude(ctx context.Context, a *attempt, shot *shot) error {
	tab, err := c.tabs.Need()
	if err != nil {
		return errors.Join(err, c.record(a, nil))
	}
	if !shot.isOf(tab) {
		shot = c.pictures.shootStep(tab, a.plan)
	}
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
	entry := a.entry
	entry.Dialog = cmp.Or(entry.Dialog, a.accepted.Load())
	entry, err := c.steps.add(entry)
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
// It begins the step's picture at the first lull, so that Chrome draws it while the page is read. early is nil if the page changed after that.
func (c *call) settle(ctx context.Context, plan *act.Plan) (early *shot, err error) {
	for tab := c.tabs.Current(); tab != nil; tab = c.tabs.Current() { // with none, the look that follows says so
		var atLull func()
		if plan != nil && c.pictures.mayBeginEarly(tab) {
			atLull = func() { early = c.pictures.shootStep(tab, plan) }
		}
		settled, err := act.SettleAhead(ctx, tab, plan, atLull)
		if c.head.Loading = settled.Loading; !settled.AtLull {
			early = nil
		}
		if err == nil && plan != nil {
			err = plan.Verify(ctx)
		}
		if err != nil && !movedOn(err) {
			return nil, err
		}
		if c.tabs.Current() == tab && !tab.Now().Ended {
			c.downloads.awaitNew(ctx)
			return early, nil
		}
	}
	return nil, nil
}
