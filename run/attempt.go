package run

import (
	"context"
	"encoding/json"
	"sync/atomic"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/consent"
	"github.com/roombrowser/roombrowser/internal/judge/guard"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/view"
)

// An attempt is one step on its way through judging, consent, acting and the record.
type attempt struct {
	id       consent.StepID // 0 for what the page does by itself
	by       string         // a member, or consent.Agent
	step     api.Step
	plan     *act.Plan // nil for a step without input
	evidence guard.Step
	entry    journal.Step // its record, for when it has happened
	before   *shot        // the page on which it is taken
	do       func(context.Context) error

	onlyLoads bool // it loads a page or waits, so the page answers for what it sends
	ordered   bool // the owner wrote it into a procedure, so nothing that it sends is held

	answered atomic.Bool  // the agent will not repeat it for what is caught from now on
	recorded atomic.Int64 // the number of its step in the journal

	accepted atomic.Pointer[journal.Dialog] // the confirm() that its approval or permission answered
}

var lastAttempt atomic.Int64

func newAttempt(step api.Step, plan *act.Plan, evidence guard.Step) *attempt {
	return &attempt{id: consent.StepID(lastAttempt.Add(1)), step: step, plan: plan, evidence: evidence, entry: entryOf(step, plan)}
}

// loading is an attempt that presses nothing.
func loading(entry journal.Step, do func(context.Context) error) *attempt {
	a := &attempt{id: consent.StepID(lastAttempt.Add(1)), entry: entry, do: do, onlyLoads: true}
	a.answered.Store(true)
	return a
}

// pagesOwn stands for what a tab does when no step answers for it.
func pagesOwn(tab *chrome.Tab, by string) *attempt {
	a := &attempt{by: by, evidence: guard.Step{Action: "person", URL: tab.Now().URL}}
	a.answered.Store(true)
	return a
}

// rest is the part of a that was held: the same step, which goes on with do.
func (a *attempt) rest(do func(context.Context) error) *attempt {
	rest := &attempt{id: a.id, by: a.by, step: a.step, plan: a.plan, evidence: a.evidence, entry: a.entry, before: a.before, do: do}
	rest.answered.Store(true)
	rest.accepted.Store(a.accepted.Load())
	return rest
}

func (a *attempt) control() view.Control {
	if a == nil || a.plan == nil {
		return view.Control{}
	}
	return a.plan.Control
}

// content says what the step would do and send, whatever number its control has.
func (a *attempt) content() string {
	step, control := a.step, a.evidence.Control
	step.Element, step.What, step.To, step.Caption = 0, "", 0, ""
	if a.control().Frame != nil && step.Action != api.Drag {
		step.X, step.Y = nil, nil
	}
	parts := []any{originOf(a.evidence.URL), step, control.Role, control.Name, control.Href, control.Form, a.evidence.Drop.Name}
	if a.plan == nil {
		parts = append(parts, control.Dialog)
	} else {
		parts = append(parts, a.plan.To.Name, a.plan.To.Handle, a.plan.Values)
	}
	content, _ := json.Marshal(parts) // plain data always encodes
	return string(content)
}
