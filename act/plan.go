// Package act gives a page real input, and knows when the page has settled.
package act

import (
	"cmp"
	"context"
	"errors"
	"slices"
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
	Missed   bool         // after Verify: the page moved under the pointer, and the press was swallowed

	tab   *chrome.Tab
	step  *api.Step // a pointer keeps Plan comparable
	kind  string    // how the control takes a value: see fieldKind
	key   keystroke // of a press; of a click or a drag, only the modifiers
	at    point     // in the main frame's pixels
	end   point     // of a drag to coordinates
	scale float64   // picture pixels for each of the page's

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
	Keys    bool `json:"keys"`  // a terminal then needs no point
	List    bool `json:"list"`  // a dropdown may then lie under its own open list
}

var reachable = needs{Enabled: true, Point: true}

var actions = map[string]action{
	api.Click:       {reachable, (*Plan).click},
	api.DoubleClick: {reachable, (*Plan).click},
	api.RightClick:  {reachable, (*Plan).click},
	api.Hover:       {needs{Point: true}, (*Plan).hover},
	api.Drag:        {reachable, (*Plan).drag},
	api.Type:        {needs{Enabled: true, Point: true, Keys: true}, (*Plan).typeText},
	api.Select:      {needs{Enabled: true, Point: true, List: true}, (*Plan).choose},
	api.Upload:      {reachable, (*Plan).upload},
	api.Press:       {needs{Enabled: true}, (*Plan).press},
	api.Scroll:      {needs{}, (*Plan).scroll},
}

// IsInput reports whether Prepare takes the action.
func IsInput(action string) bool { return actions[action].do != nil }

// NeedsEnabled reports whether the action is refused on a disabled control.
func NeedsEnabled(action string) bool { return actions[action].needs.Enabled }

// IsThere reports whether a control is still on its page, and means what it did.
func IsThere(ctx context.Context, control view.Control) (there bool) {
	return control.Frame != nil && control.Frame.Call(ctx, &there, "isThere", control.Handle) == nil && there
}

// Prepare aims a step, and presses nothing. If it must scroll, it first calls beforeScroll, which may be nil.
// The step names its control by Element, and an upload's files by absolute paths.
func Prepare(ctx context.Context, tab *chrome.Tab, reader *view.Reader, step api.Step, beforeScroll func()) (*Plan, error) {
	p := &Plan{tab: tab, step: &step, Evidence: guard.Step{Action: step.Action, Option: step.Option, URL: tab.Now().URL}}
	err := p.readKey()
	if err == nil && step.Action == api.Drag {
		err = p.aimDrop(ctx, reader)
	}
	if err != nil {
		return nil, err
	}
	found, err := p.aim(ctx, reader, beforeScroll)
	if err == nil {
		err = p.refuse(found)
	}
	if err != nil {
		return nil, err
	}
	p.Control, p.Values, p.kind, p.at, p.scale = found.control(step.Element), found.Values, found.Kind, found.Point, cmp.Or(found.Scale, 1)
	p.Box, p.Spot = found.pictured(found.Box), found.pictured(picture.Box{X: p.at.X, Y: p.at.Y})
	p.Evidence.Control, p.Evidence.Submitter = found.Evidence, found.Submitter
	p.Secret = found.Secret && (step.Action == api.Type || step.Action == api.Select || step.Action == api.Press && p.key.writes())
	if step.Action == api.Type && p.breaksByEnter() && strings.ContainsAny(step.Typed(), "\r\n") {
		p.Evidence.Key = "Enter"
	}
	if step.Action == api.Drag && p.Control.Frame != nil && p.Control.Handle == p.To.Handle { // the page gets a click
		p.Evidence.Action = api.Click
	}
	return p, nil
}

func (p *Plan) readKey() (err error) {
	switch p.step.Action {
	case api.Press:
		p.key, err = parseKey(p.step.Key)
		p.Evidence.Key = p.key.String()
	case api.Click, api.DoubleClick, api.RightClick, api.Drag:
		var ok bool
		if p.key.modifiers, ok = parseModifiers(p.step.Key); !ok {
			p.remark(p.step.Action + " did not use key, since it can only hold Control, Shift, Alt or Meta. For another key, use press.")
		}
	}
	return err
}

// aim finds what gets the step's input.
func (p *Plan) aim(ctx context.Context, reader *view.Reader, beforeScroll func()) (target, error) {
	switch step := p.step; {
	case step.Action == api.Drag && len(step.Path) > 0:
		return aimPixel(ctx, p.tab, reader, step.Path[0], step.Path[1])
	case step.Element > 0:
		wanted := actions[step.Action].needs
		wanted.Still = beforeScroll != nil
		found, err := aimNumber(ctx, p.tab, reader, step.Element, wanted)
		if !wanted.Still || api.CodeOf(err) != api.Covered {
			return found, err
		}
		beforeScroll()
		wanted.Still = false
		return aimNumber(ctx, p.tab, reader, step.Element, wanted)
	case step.What != "":
		return target{}, api.Errorf(api.BadInput, "what has yet to be located. Give its number as element.")
	case step.Action == api.Press, step.Action == api.Type, step.Action == api.Select && !step.HasPoint():
		return aimAt(ctx, p.tab, nil)
	case step.Action == api.Scroll:
		return target{}, nil
	default:
		return aimPixel(ctx, p.tab, reader, *step.X, *step.Y)
	}
}

// refuse says why a step cannot work on its target, before anybody is asked to approve it.
func (p *Plan) refuse(found target) error {
	switch step := p.step; {
	case step.Action == api.Upload && found.Kind == "file" && !found.Several && len(step.AllFiles()) > 1:
		return errOneFile
	case step.Action == api.Type && step.Element == 0 && !slices.Contains([]string{"line", "area", "rich", "code", "keys"}, found.Kind):
		return api.Errorf(api.NoEffect, "The focus is in nothing that takes text. Name the field with element or what, or click it first. For a single key, use press.")
	}
	return nil
}

// remark adds to the plan's Note.
func (p *Plan) remark(note string) { p.Note = strings.TrimSpace(p.Note + " " + note) }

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
	field, err := p.ask(ctx, "holdsText", p.step.Typed(), p.kind)
	if p.remark(notes[field.Note]); cutShort(err) {
		return nil
	}
	return err
}

// cutShort reports whether the page moved on while it was being asked something.
func cutShort(err error) bool {
	return errors.Is(err, chrome.ErrNavigated) || api.CodeOf(err) == api.NoSuchElement
}
