package run

import (
	"context"
	"errors"
	"slices"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/browser/tabs"
	"github.com/roombrowser/roombrowser/internal/consent"
	"github.com/roombrowser/roombrowser/internal/judge/guard"
	"github.com/roombrowser/roombrowser/internal/judge/site"
	"github.com/roombrowser/roombrowser/view"
)

// Act does a step and those that follow it, and answers what changed.
func (r *Run) Act(ctx context.Context, who api.Caller, args api.ActArgs) api.Answer {
	return r.serve(ctx, who, func(ctx context.Context, c *call) error {
		steps := append([]api.Step{args.Step}, args.Then...)
		if len(args.Then) > api.MaxBatch {
			return api.Errorf(api.Limit, "then holds at most %d steps. Send the rest in another call.", api.MaxBatch)
		}
		if err := args.Check(); err != nil {
			return err
		}
		c.confirmed = args.Confirmed // a repeat may begin again from the batch's first step, so it counts for any of them
		done, err := c.batch(ctx, steps)
		if len(steps) > 1 {
			c.head.Done = &done
		}
		if c.page == nil && slices.Contains([]api.Code{api.NoSuchElement, api.Covered, api.NoEffect}, api.CodeOf(err)) {
			var unseen error // the page says why, and saves the agent a look
			if c.page, unseen = c.look(ctx, view.Extent{Parts: 1}); errors.Is(unseen, errPaused) {
				return unseen
			} else if unseen != nil {
				c.page = nil
			}
		}
		switch {
		case errors.Is(err, errPaused):
		case c.page != nil:
			c.show(r.reader.Changes(c.page))
			if _, fit := fence.Part(c.lines, fence.Room, 1); fit < len(c.lines) { // eval's values came first
				c.lines = c.lines[:fit]
				r.news.remark(cutToFit)
			}
		case err == nil || errors.Is(err, errDialog):
			c.head.Diff = true
		}
		return err
	})
}

// batch does steps until one pauses or fails, or leads to a document that the next was not written for.
func (c *call) batch(ctx context.Context, steps []api.Step) (done int, err error) {
	for i, step := range steps {
		c.index, c.page, c.did, c.more, c.elsewhere = i, nil, false, i < len(steps)-1, false
		if err := step.Check(); err != nil {
			return done, err
		}
		var unused string
		c.step, unused = step.Used()
		c.news.remark(unused)
		tab, document := c.tabs.Current(), 0
		if tab != nil {
			document = tab.Now().Document
		}
		if err = c.take(ctx, c.step); c.did {
			done++
		}
		if errors.Is(err, errDialog) && c.more && steps[i+1].Action == api.Dialog {
			continue
		}
		if err != nil || !c.more {
			return done, err
		}
		if moved := c.elsewhere || tab == nil || c.tabs.Current() != tab || tab.Now().Document != document; moved && !fitsAnyPage(steps, i+1) {
			c.news.remark("The rest was not done, since this is another page. A step goes on into one if it has what.")
			return done, nil
		}
	}
	return done, nil
}

// fitsAnyPage reports whether a batch's next step may be taken in a document that the agent has not seen.
// A wait presses nothing, so it may too, in a batch that looks ahead.
func fitsAnyPage(steps []api.Step, next int) bool {
	describes := func(step api.Step) bool {
		used, _ := step.Used()
		return used.What != ""
	}
	return describes(steps[next]) || steps[next].Action == api.Wait && slices.ContainsFunc(steps, describes)
}

// mayStep says why the agent may not do a step now, if so.
func (c *call) mayStep() error {
	if err := c.questions.pauseAt(isStop); err != nil {
		return err
	}
	switch driver := c.questions.now().Driver; {
	case driver != consent.Agent:
		return api.Errorf(api.PersonDriving, "%s has taken over the page. Use the action wait until they hand it back.", driver)
	case c.steps.count() >= maxSteps:
		return api.Errorf(api.Limit, "A run has at most %d steps. Call browser_close, then browser_open for a new run.", maxSteps)
	}
	return nil
}

// take takes one step.
func (c *call) take(ctx context.Context, step api.Step) error {
	c.secrets.learn(step.Typed(), step.Caption)
	if step.Action == api.Wait {
		return c.wait(ctx, step)
	}
	if err := c.mayStep(); err != nil {
		return err
	}
	whole := ctx
	ctx, cancel := context.WithTimeout(whole, pageWait)
	defer cancel()
	if handled, err := c.repeat(ctx, step); handled {
		return err
	}
	if step.Action != api.Dialog {
		c.dropHeld()
	}
	if step.What != "" {
		var err error
		if step.Element, err = c.numberOf(whole, step); err != nil {
			return err
		}
		// The wait for the target has its own limit, and takes none of the step's time.
		ctx, cancel = context.WithTimeout(whole, pageWait)
		defer cancel()
	}
	tab, err := c.tabs.Need()
	if err != nil {
		return err
	}
	if step.Action == api.Dialog {
		return c.answerDialog(ctx, tab, step)
	}
	if err := c.mayReach(ctx, tab, step); err != nil {
		return err
	}
	switch {
	case act.IsInput(step.Action):
		return c.input(ctx, tab, step)
	case step.Action == api.Ask:
		return c.ask(step)
	case step.Action == api.NewTab:
		if err := c.admit(site.Parse(step.Typed())); err != nil {
			return err
		}
	}
	c.questions.apply(consent.Moved{})
	a := newAttempt(step, nil, guard.Step{Action: step.Action, URL: tab.Now().URL})
	if step.Action == api.Eval {
		return c.eval(ctx, tab, a)
	}
	a.do = func(ctx context.Context) error { return c.tabs.Do(ctx, step) }
	return c.perform(ctx, a)
}

// dropHeld ends what an earlier step left held before the page is asked anything, since that may block it.
func (c *call) dropHeld() {
	if c.questions.now().Has(func(q consent.Question) bool {
		return q.For == consent.Agent && len(q.Holds) > 0 && (q.Told || !q.Late)
	}) {
		c.questions.apply(consent.Moved{})
	}
}

var errDialogOpen = api.Errorf(api.DialogOpen, "A native dialog is open. Answer it first, with the action dialog.")

// mayReach judges the page before a step touches it. A step that only leaves the page needs no judgement.
func (c *call) mayReach(ctx context.Context, tab *chrome.Tab, step api.Step) error {
	state := tab.Now()
	if tabs.IsCommand(step.Action) {
		if state.Dialog != nil && c.pages.isCleared(tab) && step.Action != api.CloseTab {
			return errDialogOpen
		}
		return nil
	}
	// A numbered control belongs to a document that has been judged. A sign-in that came up over it would cover it.
	if step.Element > 0 && step.Action != api.Press && !state.Blocked && c.pages.isCleared(tab) {
		return nil
	}
	_, err := c.look(ctx, glimpse)
	if errors.Is(err, errDialog) {
		return errDialogOpen
	}
	return err
}
