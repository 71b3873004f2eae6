package run

import (
	"context"
	"errors"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/judge/guard"
)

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

func dialogLines(dialog *chrome.Dialog) []string {
	line := "Dialog (" + dialog.Kind + "): " + fence.Quote(fence.Clip(dialog.Message, 1000))
	if dialog.Default != "" {
		line += " = " + fence.Quote(fence.Clip(dialog.Default, 200))
	}
	return []string{line}
}

// Asked accepts the confirm() of an approved step, and holds any other for the owner.
func (e events) Asked(tab *chrome.Tab, dialog chrome.Dialog) (accept bool) {
	e.update(func() {
		if e.tabs.index(tab) >= 0 && e.tabs.current != nil && !e.tabs.current.Now().Blocked {
			e.tabs.current = tab // the dialog may stop its opener's page too
		}
		w := e.watching
		if dialog.Kind != chrome.Confirm || e.control.member != "" || e.isPrivate() || e.isTrusted(tab.Now().URL) {
			return
		}
		if !w.caused(tab) {
			w = &stepWatch{step: api.Step{Action: api.Dialog, Accept: new(true)}, evidence: guard.Step{URL: tab.Now().URL}}
		}
		if accept = w.approved; accept || e.foreignSite(tab.Now().URL) != "" {
			return
		}
		q := irreversibleQuestion("the page asks for confirmation")
		q.confirm, q.message = tab, dialog.Message
		e.describeStep(q, w)
		e.raise(q)
	})
	return accept
}

// Changed drops the question about a confirm() that a person has answered in the page.
func (e events) Changed(tab *chrome.Tab) {
	e.update(func() {
		if q := e.question; q != nil && q.confirm == tab && q.confirmOpened == (tab.Now().Dialog == nil) {
			if q.confirmOpened {
				q.confirm = nil
				e.dropQuestion()
			}
			q.confirmOpened = true
		}
	})
}
