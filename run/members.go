package run

import (
	"cmp"
	"context"
	"strings"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/consent"
	"github.com/roombrowser/roombrowser/internal/judge/guard"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/view"
)

// members has the input of a member who is not the owner judged like the agent's steps, by both nets.
// Only the relay's goroutine uses it.
type members struct {
	net       firstNet
	reader    *view.Reader
	pages     *pages
	wire      *wire
	questions *questions
	steps     *steps
	masks     *masks
	pictures  *pictures
	popups    *popups

	withheld string // the type of the input whose press was held back, so that its release is too
}

// admit reports whether an input of a member's may reach the page now.
func (m *members) admit(ctx context.Context, tab *chrome.Tab, member string, in watch.Input) bool {
	state := m.questions.now()
	switch {
	case member == consent.Agent, state.Driver == state.Owner: // it would now pass for the owner's own
		return false
	case in.Type == "dialog" && state.Has(holdsConfirm), m.pages.isPrivate() && in.Type != api.Back:
		return false
	case in.Action == "up" && m.withheld == in.Type:
		m.withheld = ""
		return false
	case !reachesPage(in):
		return true
	}
	a := newAttempt(api.Step{}, nil, guard.Step{Action: "person", URL: tab.Now().URL})
	if step, presses := stepOf(in, tab, m.popups.picker()); presses {
		plan, err := act.Prepare(ctx, tab, m.reader, step, nil)
		if err == nil {
			a = newAttempt(step, plan, plan.Evidence)
		} else if ctx.Err() != nil { // what could not be judged must not get past the first net
			m.withheld = in.Type
			return false
		}
	}
	if a.by = member; a.plan != nil {
		k, err := m.net.judge(ctx, tab, a)
		if k != nil && err == nil {
			m.questions.judged(k, consent.Word{})
		}
		if k != nil || err != nil {
			m.withheld = in.Type
			return false
		}
	}
	if m.wire.awaitIdle(ctx); !m.wire.watchMember(a) {
		m.withheld = in.Type
		return false
	}
	m.withheld = ""
	m.begin(ctx, a)
	return true
}

// begin tells of a step whose input follows, and records it if it presses a control.
func (m *members) begin(ctx context.Context, a *attempt) {
	m.questions.apply(consent.Acted{Member: a.by})
	control := a.control()
	if control.Frame == nil || a.plan.Secret || m.steps.count() >= maxSteps {
		return
	}
	a.entry.By, a.entry.Control = a.by, &journal.Control{Role: control.Role, Name: control.Name}
	m.pictures.before(ctx, a)
	m.masks.hideAttempt(ctx, a)
	if entry, err := m.steps.add(a.entry); err == nil {
		a.recorded.Store(int64(entry.N))
		m.pictures.takeSettled(entry.N, a)
	}
}

// give does a step that the owner has approved, if it is still the one that they were shown.
func (m *members) give(ctx context.Context, tab *chrome.Tab, approved *card) {
	m.wire.awaitIdle(ctx)
	before := approved.attempt
	plan, err := act.Prepare(ctx, tab, m.reader, m.aimAgain(ctx, tab, before), nil)
	if err != nil {
		m.questions.lapse(approved)
		return
	}
	a := newAttempt(before.step, plan, plan.Evidence)
	a.id, a.by, a.entry.ApprovedBy = before.id, before.by, m.questions.now().Owner
	now := &card{attempt: a, question: approved.question}
	if now.fit(ctx, approved) != nil || now.question.Fit != approved.question.Fit || !m.wire.watchMember(a) {
		m.questions.lapse(approved)
		return
	}
	m.begin(ctx, a)
	_ = plan.Do(ctx) // they see for themselves if it has no effect
}

// aimAgain follows the control of a click to where it is now, since the page may have been scrolled.
func (m *members) aimAgain(ctx context.Context, tab *chrome.Tab, a *attempt) api.Step {
	step, control := a.step, a.control()
	if !step.HasPoint() || control.Frame == nil || control.Frame.Call(ctx, nil, "reveal", control.Handle) != nil {
		return step
	}
	if glance, err := m.reader.Glance(ctx, tab, control); err == nil {
		step.X, step.Y = new(*step.X+glance.Boxes[0].X-a.plan.Box.X), new(*step.Y+glance.Boxes[0].Y-a.plan.Box.Y)
	}
	return step
}

// stepOf is the step that an input amounts to, if it can press a control.
func stepOf(in watch.Input, tab *chrome.Tab, picker *watch.Picker) (step api.Step, presses bool) {
	if picker != nil && picker.Kind == watch.Dropdown && (in.Type == "choose" || in.Type == "pick") {
		if in.Value != nil {
			in.Index = picker.IndexOf(*in.Value)
		}
		if in.Index < 0 || in.Index >= len(picker.Options) {
			return step, false
		}
		return api.Step{Action: api.Select, Option: picker.Options[in.Index].Label}, true
	}
	if in.Type == "mouse" {
		device := tab.Device()
		x, y := min(in.X*float64(device.Width), float64(device.Width-1)), min(in.Y*float64(device.Height), float64(device.Height-1))
		if step = (api.Step{Action: api.Click, X: &x, Y: &y}); in.Button == "right" {
			step.Action = api.RightClick
		}
		return step, true
	}
	key := map[string]string{"Enter": "Enter", "NumpadEnter": "Enter", "Delete": "Delete", "Space": "Space", " ": "Space"}
	name := cmp.Or(key[in.Key], key[in.Code])
	if in.Key == "Backspace" && in.Modifiers != 0 { // a Mac's Delete
		name = in.Key
	}
	var held strings.Builder
	for bit, modifier := range []string{"Alt+", "Control+", "Meta+", "Shift+"} {
		if in.Modifiers&(1<<bit) != 0 {
			held.WriteString(modifier)
		}
	}
	return api.Step{Action: api.Press, Key: held.String() + name}, in.Type == "key" && name != ""
}
