// Package act gives a page real input, and knows when the page has settled.
package act

import (
	"cmp"
	"context"
	_ "embed" // for the page scripts
	"errors"
	"strings"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/chrome"
	"github.com/roombrowser/roombrowser/internal/guard"
	"github.com/roombrowser/roombrowser/internal/picture"
	"github.com/roombrowser/roombrowser/view"
)

var (
	//go:embed quiet.js
	quietJS string
	//go:embed aim.js
	aimJS string
	//go:embed fields.js
	fieldsJS string
	//go:embed scroll.js
	scrollJS string
	//go:embed downloads.js
	downloadsJS string
)

// Script is what a tab must run in each document to be acted on, after view's isolated script.
func Script() string { return quietJS + aimJS + fieldsJS + scrollJS + downloadsJS }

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

type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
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

// target is what the page functions return: a problem, or what they found.
type target struct {
	Problem, By string
	Frame       string // the answer lies in this frame
	Point       point

	Handle              view.Handle
	Name, Values, Kind  string
	Evidence, Submitter guard.Control
	Secret              bool
	Box                 picture.Box
	Scale               float64 // picture pixels for each of the page's

	Filled, Searchable, Moved bool

	frame *chrome.Frame
}

func (t target) control(number int) view.Control {
	if t.Handle.ID == 0 {
		return view.Control{}
	}
	return view.Control{Number: number, Role: t.Evidence.Role, Name: t.Name, Frame: t.frame, Handle: t.Handle}
}

func (t target) pictured(b picture.Box) picture.Box {
	scale := cmp.Or(t.Scale, 1)
	return picture.Box{X: b.X * scale, Y: b.Y * scale, Width: b.Width * scale, Height: b.Height * scale}
}

// moveTo says where the target's point lies in the main frame. Its box goes along.
func (t *target) moveTo(at point) {
	t.Box.X, t.Box.Y, t.Point = t.Box.X+at.X-t.Point.X, t.Box.Y+at.Y-t.Point.Y, at
}

func ask(ctx context.Context, frame *chrome.Frame, function string, args ...any) (target, error) {
	t := target{frame: frame}
	err := frame.Call(ctx, &t, function, args...)
	if errors.Is(err, chrome.ErrNavigated) {
		t.Problem, err = "gone", nil
	}
	if problem, ok := problems[t.Problem]; ok && err == nil {
		if t.By != "" {
			problem.Page += t.By
		} else {
			problem.Page = ""
		}
		return t, &problem
	}
	return t, err
}

// problems are the errors that page functions can name. Page leads in the site's words.
var problems = map[string]api.Error{
	"gone":      {Code: api.NoSuchElement, Reason: "That control has gone, or now means something else. Use a number from the latest answer, or call browser_view."},
	"disabled":  {Code: api.NoEffect, Reason: "That control is disabled. Something else on the page must come first."},
	"readonly":  {Code: api.NoEffect, Reason: "That field is read-only. Click it, or use select: it may open a picker."},
	"unfocused": {Code: api.NoEffect, Reason: "That control does not take the keyboard's focus. Click it instead."},
	"format":    {Code: api.BadInput, Reason: "That field takes ISO text: 2027-03-04, 14:30, 2027-03-04T14:30, 2027-03, 2027-W09, or #ff8800 for a colour."},
	"lost":      {Code: api.NoEffect, Reason: "The field did not keep the text as typed. See what it holds, and type it in the form that it wants."},
	"covered":   {Code: api.Covered, Reason: "Something else would get the input. Close or answer what covers the control, then try again.", Page: "Covered by: "},
	"option":    {Code: api.NoSuchElement, Reason: "No single option fits. Choose one by its whole label.", Page: "Options: "},
}

// coverWait gives a spinner or a fading overlay time to go.
const coverWait = 600 * time.Millisecond

func aimNumber(ctx context.Context, tab *chrome.Tab, reader *view.Reader, number int, wanted needs) (target, error) {
	control, ok := reader.Control(number)
	if !ok || control.Frame.Tab() != tab {
		return target{}, api.Errorf(api.NoSuchElement, "This page has no control %d. Use a number from the latest answer, or call browser_view.", number)
	}
	return aimHandle(ctx, control.Frame, control.Handle, wanted)
}

func aimHandle(ctx context.Context, frame *chrome.Frame, handle view.Handle, wanted needs) (target, error) {
	for end := time.Now().Add(coverWait); ; wanted.Centre = true {
		found, err := ask(ctx, frame, "aim", handle, wanted)
		if err == nil && wanted.Point {
			var at point
			at, err = outOfFrames(ctx, frame, found.Point)
			found.moveTo(at)
		}
		if api.CodeOf(err) != api.Covered || wanted.Still || wanted.Centre && time.Now().After(end) {
			return found, err
		}
	}
}

// outOfFrames carries a frame's point to the main frame, and checks that nothing covers it on the way.
func outOfFrames(ctx context.Context, frame *chrome.Frame, at point) (point, error) {
	for parent := frame.Parent(); parent != nil; frame, parent = parent, parent.Parent() {
		outer, err := ask(ctx, parent, "throughFrame", frame.ID(), at)
		if err != nil {
			return at, err
		}
		at = outer.Point
	}
	return at, nil
}

// aimPixel aims at a pixel of the page's picture.
func aimPixel(ctx context.Context, tab *chrome.Tab, reader *view.Reader, x, y float64) (target, error) {
	if d := tab.Device(); x < 0 || y < 0 || x >= float64(d.Width) || y >= float64(d.Height) {
		return target{}, api.Errorf(api.BadInput, "x and y must lie in the viewport, which is %d×%d. Scroll first.", d.Width, d.Height)
	}
	glance, err := reader.Glance(ctx, tab)
	if err != nil {
		return target{}, err
	}
	scale := cmp.Or(glance.Scale, 1)
	at := point{x / scale, y / scale}
	found, err := aimAt(ctx, tab, &at)
	found.moveTo(at)
	found.Scale = scale
	return found, err
}

// aimAt finds what is at a point, or with nil what has the focus, in whichever frame.
func aimAt(ctx context.Context, tab *chrome.Tab, at *point) (target, error) {
	for frame := tab.Main(); ; {
		found, err := ask(ctx, frame, "aimAt", at)
		if frame = tab.Frame(found.Frame); err != nil || frame == nil {
			return found, err
		}
		if at != nil {
			at = &found.Point
		}
	}
}
