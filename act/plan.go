// Package act gives a page real input, and knows when the page has settled.
package act

import (
	"context"
	"errors"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/judge/guard"
	"github.com/roombrowser/roombrowser/internal/record/picture"
	"github.com/roombrowser/roombrowser/view"
)

// Plan is a step that has been aimed but not done, so that it can be judged first.
type Plan struct {
	Evidence guard.Step
	Control  view.Control // what gets the input; it has no Frame if nothing does
	To       view.Control // where a drag ends
	Values   string       // a digest of the values that the step could send
	Secret   bool         // it would put characters into a secret field
	Box      picture.Box  // the control, on a picture of the page
	Spot     picture.Box  // where the pointer goes, likewise; it has no size
	Note     string       // after Do: what the agent should know

	tab  *chrome.Tab
	step api.Step
	kind string // how the control takes a value: see fieldKind
	key  keystroke
	at   point // in the main frame's pixels
	end  point // of a drag to coordinates

	pressed  *chrome.Frame // where a press has yet to be checked
	choosers chan chooser
}

// action is how one action is aimed and done.
type action struct {
	needs needs
	do    func(*Plan, context.Context) error
}

// needs says what the control must be for the action.
type needs struct {
	Enabled bool `json:"enabled"`
	Point   bool `json:"point"` // in reach of the pointer
	Centre  bool `json:"centre"`
	Still   bool `json:"still"` // without scrolling
}

var reachable = needs{Enabled: true, Point: true}

var actions = map[string]action{
	api.Click:       {reachable, (*Plan).click},
	api.DoubleClick: {reachable, (*Plan).click},
	api.RightClick:  {reachable, (*Plan).click},
	api.Hover:       {needs{Point: true}, (*Plan).hover},
	api.Drag:        {reachable, (*Plan).drag},
	api.Type:        {reachable, (*Plan).typeText},
	api.Select:      {reachable, (*Plan).choose},
	api.Upload:      {reachable, (*Plan).upload},
	api.Press:       {needs{Enabled: true}, (*Plan).press},
	api.Scroll:      {needs{}, (*Plan).scroll},
}

// IsInput reports whether Prepare takes the action.
func IsInput(action string) bool { return actions[action].do != nil }

// Prepare aims a step, and sends no input. If it must scroll, it first calls beforeScroll, which may be nil.
// An upload's File must be an absolute path.
func Prepare(ctx context.Context, tab *chrome.Tab, reader *view.Reader, step api.Step, beforeScroll func()) (*Plan, error) {
	p := &Plan{tab: tab, step: step, Evidence: guard.Step{Action: step.Action, Option: step.Option, URL: tab.Now().URL}}
	var err error
	if step.Action == api.Press {
		if p.key, err = parseKey(step.Key); err != nil {
			return nil, err
		}
		p.Evidence.Key = p.key.String()
	}
	if step.Action == api.Drag {
		if err := p.aimDrop(ctx, reader); err != nil {
			return nil, err
		}
	}
	var found target
	switch {
	case step.Element > 0:
		wanted := actions[step.Action].needs
		wanted.Still = beforeScroll != nil
		if found, err = aimNumber(ctx, tab, reader, step.Element, wanted); wanted.Still && api.CodeOf(err) == api.Covered {
			beforeScroll()
			wanted.Still = false
			found, err = aimNumber(ctx, tab, reader, step.Element, wanted)
		}
	case step.Action == api.Press:
		found, err = aimAt(ctx, tab, nil)
	case step.Action != api.Scroll:
		found, err = aimPixel(ctx, tab, reader, *step.X, *step.Y)
	}
	if err != nil {
		return nil, err
	}
	p.Control, p.Values, p.kind, p.at = found.control(step.Element), found.Values, found.Kind, found.Point
	p.Box, p.Spot = found.pictured(found.Box), found.pictured(picture.Box{X: p.at.X, Y: p.at.Y})
	p.Evidence.Control, p.Evidence.Submitter = found.Evidence, found.Submitter
	p.Secret = found.Secret && (step.Action == api.Type || step.Action == api.Select || step.Action == api.Press && p.key.writes())
	if step.Action == api.Type && p.kind == "line" && strings.ContainsAny(step.Typed(), "\r\n") {
		p.Evidence.Key = "Enter"
	}
	return p, nil
}

func (p *Plan) aimDrop(ctx context.Context, reader *view.Reader) (err error) {
	var drop target
	if p.step.To > 0 {
		drop, err = aimNumber(ctx, p.tab, reader, p.step.To, needs{})
	} else {
		drop, err = aimPixel(ctx, p.tab, reader, *p.step.X, *p.step.Y)
	}
	p.To, p.end, p.Evidence.Drop = drop.control(p.step.To), drop.Point, drop.Evidence
	return err
}

// Do sends the input.
func (p *Plan) Do(ctx context.Context) error { return actions[p.step.Action].do(p, ctx) }

// ask calls a page function about the plan's control, and turns a problem that it names into an error.
func (p *Plan) ask(ctx context.Context, function string, args ...any) (target, error) {
	return ask(ctx, p.Control.Frame, function, append([]any{p.Control.Handle}, args...)...)
}

// Verify checks, once the page has settled, that a click reached its control and that typed text stayed.
func (p *Plan) Verify(ctx context.Context) error {
	if p.step.Action == api.Select && p.kind != "select" && !p.tab.Navigating() {
		p.noteOpenList(ctx)
	}
	if p.step.Action != api.Type || p.Evidence.Key != "" || p.tab.Navigating() {
		return p.checkPress(ctx)
	}
	if _, err := p.ask(ctx, "holdsText", p.step.Typed()); !cutShort(err) {
		return err
	}
	return nil
}

// cutShort reports whether the page moved on while it was being asked something.
func cutShort(err error) bool {
	return errors.Is(err, chrome.ErrNavigated) || api.CodeOf(err) == api.NoSuchElement
}
