package run

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/runtime"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/chrome"
	"github.com/roombrowser/roombrowser/internal/fence"
	"github.com/roombrowser/roombrowser/internal/guard"
)

// input aims a step at its control, judges it, and does it if it may be done.
func (r *Run) input(ctx context.Context, c *call, tab *chrome.Tab, step api.Step, confirmed bool) error {
	aimed := step
	if step.Action == api.Upload {
		var err error
		if aimed.File, err = r.uploadPath(step.File); err != nil {
			return err
		}
	}
	plan, err := act.Prepare(ctx, tab, r.reader, aimed, func() { r.awaitPicture(ctx) })
	if err != nil {
		return err
	}
	if plan.Secret && !r.isOwnServer(plan.Evidence.URL) {
		r.update(func() { r.raise(r.secretQuestion(plan)) })
		return errPaused
	}
	d := deed{entry: entryOf(step, plan), watch: watchOf(step, plan.Evidence), plan: plan, do: plan.Do}
	d.watch.plan = plan
	if control := d.entry.Control; control != nil {
		apart := r.reader.Apart(step.Element)
		control.Under, control.Nth = apart.Under, apart.Nth
	}
	if err := r.judge(ctx, c, &d, confirmed); err != nil {
		return err
	}
	return r.perform(ctx, c, d)
}

// judge is the first net. It lets a step go on if it is harmless, or if its approval is there to be spent.
func (r *Run) judge(ctx context.Context, c *call, d *deed, confirmed bool) (err error) {
	w := d.watch
	destination := webAddress(destinationOf(w.evidence))
	if destination != nil && r.isBlocked(destination) {
		return errBlockedSite
	}
	var leaving string
	r.locked(func() {
		w.evidence.Title = r.title()
		if destination != nil {
			leaving = r.foreignSite(destination.String())
		}
	})
	var q *question
	trusted := r.isTrusted(w.evidence.URL)
	switch verdict := guard.Before(w.evidence); {
	case w.step.Action == api.Upload && !trusted:
		q = newQuestion(api.Uploading, fmt.Sprintf("May the agent give this site the file %q?", w.step.File))
	case verdict.Pause && !trusted:
		q = irreversibleQuestion(verdict.Why)
	case leaving != "":
		q = leavingQuestion(leaving, "")
	case !trusted && c.who.Advisor != nil && mayCommit(w.step.Action) && r.advised(ctx, c, w):
		q = irreversibleQuestion("the room's model thinks that it cannot be undone")
	}
	r.update(func() {
		if q == nil {
			r.dropQuestion()
			return
		}
		q.site = leaving
		r.describeStep(q, w)
		if _, err = r.require(q, c.who, confirmed); err == nil {
			w.approved, d.entry.ApprovedBy = true, r.owner.Member
		}
	})
	return err
}

func mayCommit(action string) bool {
	return action != api.Hover && action != api.Scroll && action != api.Type
}

// advised asks the room's model about a step. A step that it has paused is not put to it again: it might change its mind.
func (r *Run) advised(ctx context.Context, c *call, w *stepWatch) bool {
	var again bool
	r.locked(func() { _, again = r.askedAt[w.key()] })
	description, _ := json.Marshal(w.evidence) // plain data always encodes
	return again || c.who.Advisor.Irreversible(ctx, string(description))
}

// destinationOf is where a step's link or form leads, if it follows one.
func destinationOf(step guard.Step) string {
	control := step.Control
	clicks := step.Action == api.Click || step.Action == api.DoubleClick
	switch enter := step.Key == "Enter"; {
	case control.Href != "" && (clicks || enter):
		return control.Href
	case control.Form == nil:
	case control.Submits && (clicks || enter || step.Key == " "), enter && control.Tag == "input":
		return cmp.Or(step.Submitter.Form, control.Form).Action
	}
	return ""
}

// answerDialog answers a dialog that needs no approval by itself. What accepting it leads to is judged like any step.
func (r *Run) answerDialog(ctx context.Context, c *call, tab *chrome.Tab, step api.Step, confirmed bool) error {
	dialog := tab.Now().Dialog
	if dialog == nil {
		return api.Errorf(api.NoEffect, "No native dialog is open. A dialog that the page draws has controls: click one.")
	}
	if err := r.obstacle(tab); !errors.Is(err, errDialog) && (*step.Accept || dialog.Kind == chrome.Credentials) {
		return err
	}
	evidence := guard.Step{Action: step.Action, URL: tab.Now().URL}
	if *step.Accept && dialog.Kind != "beforeunload" {
		evidence.Control = guard.Control{Role: "button", Name: "OK", Dialog: dialog.Message}
	}
	d := deed{entry: entryOf(step, nil), watch: watchOf(step, evidence)}
	r.locked(func() { // the dialog only interrupted the step before, which goes on now
		if before := r.watching; before != nil && before.interrupted {
			d.watch.approved = before.approved
			if dialog.Kind != "prompt" {
				d.watch.evidence = before.evidence
			}
		}
	})
	if dialog.Kind == "prompt" && *step.Accept && !d.watch.approved {
		if err := r.judge(ctx, c, &d, confirmed); err != nil {
			return err
		}
	} else {
		r.update(r.dropQuestion)
	}
	d.do = func(context.Context) error {
		text := dialog.Default
		if step.Text != nil {
			text = *step.Text
		}
		tab.Answer(*step.Accept, "", text)
		return nil
	}
	return r.perform(ctx, c, d)
}

// maxValue is how many characters of an expression's value an answer holds, beside the page's changes.
const maxValue = 6000

// eval evaluates an expression in the page's own world.
func (r *Run) eval(ctx context.Context, c *call, tab *chrome.Tab, d deed, expression string) error {
	if !r.owner.Policy.AllowEval {
		return api.Errorf(api.Declined, "eval is off. Use the other actions, or ask the person to start roombrowser with --allow-eval.")
	}
	value := "undefined"
	d.do = func(ctx context.Context) error {
		result, err := chrome.Do(ctx, tab, runtime.Evaluate, runtime.EvaluateParams{
			Expression: expression, ReturnByValue: new(true), AwaitPromise: new(true), UserGesture: new(true),
		})
		switch thrown := result.ExceptionDetails; {
		case err != nil:
			if _, refused := errors.AsType[*cdproto.Error](err); refused { // it navigated, or its value is no JSON
				return nil
			}
			return err
		case thrown != nil && thrown.Exception != nil:
			return &api.Error{Code: api.BadInput, Reason: "The expression threw the error below.", Page: cmp.Or(thrown.Exception.Description, string(thrown.Exception.Value))}
		}
		value = cmp.Or(string(result.Result.Value), string(result.Result.UnserializableValue), value)
		return nil
	}
	if err := r.perform(ctx, c, d); err != nil {
		return err
	}
	c.lines = append(c.lines, fence.Line("Value: "+fence.Clip(value, maxValue)))
	return nil
}
