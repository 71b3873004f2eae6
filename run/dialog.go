package run

import (
	"context"
	"errors"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/consent"
	"github.com/roombrowser/roombrowser/internal/judge/guard"
	"github.com/roombrowser/roombrowser/internal/record/journal"
)

// answerDialog answers a dialog that needs no approval by itself. What accepting it leads to is judged like any step.
func (c *call) answerDialog(ctx context.Context, tab *chrome.Tab, step api.Step) error {
	dialog := tab.Now().Dialog
	if dialog == nil {
		return api.Errorf(api.NoEffect, "No native dialog is open. A dialog that the page draws has controls: click one.")
	}
	if err := c.obstacle(ctx, tab); !errors.Is(err, errDialog) && (*step.Accept || dialog.Kind == chrome.Credentials) {
		return err
	}
	evidence := guard.Step{Action: step.Action, URL: tab.Now().URL}
	if *step.Accept && dialog.Kind != "beforeunload" {
		evidence.Control = guard.Control{Role: "button", Name: "OK", Dialog: dialog.Message}
	}
	a := newAttempt(step, nil, evidence)
	a.entry.Dialog = &journal.Dialog{Kind: dialog.Kind, Message: c.secrets.brief(dialog.Message, 300), Typed: oneLine(c.secrets.hide(step.Typed()), 80)}
	var allowed bool
	asks := dialog.Kind == "prompt" || dialog.Kind == chrome.Confirm // a confirm() that is not held, such as one that the owner left open
	if before := c.wire.now(); before.dialog && !before.onlyLoads {  // the dialog only interrupted the step before, which goes on now
		if allowed = before.entry.ApprovedBy != ""; allowed {
			a.id = before.id
		}
		if !asks {
			a.evidence = before.evidence
		}
	}
	if !asks || !*step.Accept || allowed {
		c.questions.apply(consent.Moved{})
	} else if err := c.mayDo(ctx, tab, a); err != nil {
		return err
	}
	a.do = func(context.Context) error {
		text := dialog.Default
		if step.Text != nil {
			text = *step.Text
		}
		tab.Answer(*step.Accept, "", text)
		return nil
	}
	return c.perform(ctx, a)
}

func (c *call) dialogLines(dialog *chrome.Dialog) []string {
	texts := c.secrets.inPageText(dialog.Message, dialog.Default) // before they are cut short
	line := "Dialog (" + dialog.Kind + "): " + fence.Quote(fence.Clip(texts[0], 1000))
	if dialog.Default != "" {
		line += " = " + fence.Quote(fence.Clip(texts[1], 200))
	}
	return []string{line}
}
