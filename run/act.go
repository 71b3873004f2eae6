package run

import (
	"context"
	"errors"
	"slices"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/judge/guard"
	"github.com/roombrowser/roombrowser/internal/judge/site"
	"github.com/roombrowser/roombrowser/view"
)

// maxSteps is as many as a replay holds.
const maxSteps = 1000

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
		done, err := r.batch(ctx, c, steps, args.Confirmed)
		if len(steps) > 1 {
			c.head.Done = &done
		}
		if c.page == nil && slices.Contains([]api.Code{api.NoSuchElement, api.Covered, api.NoEffect}, api.CodeOf(err)) {
			var unseen error // the page says why, and saves the agent a look
			if c.page, unseen = r.look(ctx, view.Extent{Parts: 1}); errors.Is(unseen, errPaused) {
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
				r.locked(func() { r.remark("The answer was cut to fit. browser_view gives the page.") })
			}
		case err == nil || errors.Is(err, errDialog):
			c.head.Diff = true
		}
		return err
	})
}

// batch does steps until one pauses, fails or leads to another document.
func (r *Run) batch(ctx context.Context, c *call, steps []api.Step, confirmed bool) (done int, err error) {
	for i, step := range steps {
		c.page, c.did, c.more = nil, false, i < len(steps)-1
		tab, err := r.tab()
		if err == nil {
			err = step.Check()
		}
		if err != nil {
			return done, err
		}
		document := tab.Now().Document
		// The repeat of a batch may begin again from its first step, so any of them may be the one that was confirmed.
		if err = r.step(ctx, c, step, confirmed); c.did {
			done++
		}
		if errors.Is(err, errDialog) && c.more && steps[i+1].Action == api.Dialog {
			continue
		}
		if now, _ := r.tab(); err != nil || now != tab || tab.Now().Document != document {
			return done, err
		}
	}
	return done, nil
}

// mayStep says why the agent may not do a step now, if so.
func (r *Run) mayStep() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.control.member != "":
		return api.Errorf(api.PersonDriving, "%s has taken over the page. Use the action wait until they hand it back.", r.control.member)
	case len(r.story) >= maxSteps:
		return api.Errorf(api.Limit, "A run has at most %d steps. Call browser_close, then browser_open for a new run.", maxSteps)
	}
	return nil
}

// commands are the actions that send no input to a control.
var commands = map[string]func(*Run, context.Context, api.Step) error{
	api.Back:     (*Run).travel,
	api.Forward:  (*Run).travel,
	api.Reload:   (*Run).reload,
	api.Tab:      (*Run).switchTab,
	api.NewTab:   (*Run).newTab,
	api.CloseTab: (*Run).closeTab,
}

func (r *Run) step(ctx context.Context, c *call, step api.Step, confirmed bool) error {
	if step.Action == api.Wait {
		return r.wait(ctx, c, step)
	}
	if err := r.mayStep(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, pageWait)
	defer cancel()
	if repeated, err := r.repeat(ctx, c, step, confirmed); repeated || err != nil {
		return err
	}
	tab, err := r.tab()
	if err != nil {
		return err
	}
	if step.Action == api.Dialog {
		return r.answerDialog(ctx, c, tab, step, confirmed)
	}
	if err := r.mayReach(ctx, tab, step); err != nil {
		return err
	}
	if act.IsInput(step.Action) {
		return r.input(ctx, c, tab, step, confirmed)
	}
	if step.Action == api.NewTab {
		address := site.Parse(step.Typed())
		if address == nil {
			return errBadAddress
		}
		if err := r.admit(c, address, confirmed); err != nil {
			return err
		}
	}
	r.update(r.dropQuestion)
	d := deed{entry: entryOf(step, nil), watch: watchOf(step, guard.Step{Action: step.Action, URL: tab.Now().URL})}
	switch step.Action {
	case api.Ask:
		return r.ask(step)
	case api.Eval:
		return r.eval(ctx, c, tab, d, step.Typed())
	}
	d.do = func(ctx context.Context) error { return commands[step.Action](r, ctx, step) }
	return r.perform(ctx, c, d)
}

var errDialogOpen = api.Errorf(api.DialogOpen, "A native dialog is open. Answer it first, with the action dialog.")

// mayReach judges the page before a step touches it. A step that only leaves the page needs no judgement.
func (r *Run) mayReach(ctx context.Context, tab *chrome.Tab, step api.Step) error {
	state := tab.Now()
	if commands[step.Action] != nil {
		if state.Dialog != nil && r.isCleared(tab) && step.Action != api.CloseTab {
			return errDialogOpen
		}
		return nil
	}
	// A numbered control belongs to a document that has been judged. A sign-in that came up over it would cover it.
	if step.Element > 0 && step.Action != api.Press && !state.Blocked && r.isCleared(tab) {
		return nil
	}
	_, err := r.look(ctx, glimpse)
	if errors.Is(err, errDialog) {
		return errDialogOpen
	}
	return err
}
