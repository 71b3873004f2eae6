package act

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/judge/guard"
	"github.com/roombrowser/roombrowser/internal/record/picture"
	"github.com/roombrowser/roombrowser/view"
)

type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// target is what the page functions return: a problem, or what they found.
type target struct {
	Problem, By string
	Note        string // one of notes
	Hover       *point // where the pointer must be for the control to show
	Frame       string // the answer lies in this frame
	Point       point

	Handle              view.Handle
	Name, Values, Kind  string
	Evidence, Submitter guard.Control
	Secret              bool
	Box                 picture.Box
	Scale               float64 // picture pixels for each of the page's

	Filled, Paced, Several, Searchable, Empty, Moved bool
	Value                                            float64 // of a slider

	frame *chrome.Frame
}

func (t target) control(number int) view.Control {
	if t.Handle.ID == 0 {
		return view.Control{}
	}
	return view.Control{Number: number, Role: t.Evidence.Role, Name: t.Name, Frame: t.frame, Handle: t.Handle}
}

func (t target) pictured(b picture.Box) picture.Box { return b.Scaled(cmp.Or(t.Scale, 1)) }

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
	"hidden":    {Code: api.Covered, Reason: "That control is out of sight, and neither scrolling nor pointing at its row shows it. Open the menu or panel that holds it."},
	"slider":    {Code: api.NoEffect, Reason: "That slider does not say its value. Move it with press and the arrow keys, or with drag."},
	"tie":       {Code: api.NoSuchElement, Reason: "Several options have that label. Put its group before it, as they are listed.", Page: "Options: "},
	"option":    {Code: api.NoSuchElement, Reason: "No single option fits. Choose one by its whole label.", Page: "Options: "},
}

// notes are the remarks that page functions can name.
var notes = map[string]string{
	"passed": "The field is empty again: the page took the text as it came. See the answer, or a screenshot, for what it did with it.",
	"joined": "The editor did not keep the line breaks. Type each line with no target, and press Enter between them.",
	"twins":  "Several options have that label, and the first was chosen.",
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
		if found.Hover != nil && pointAt(ctx, frame, *found.Hover) == nil {
			inPlace := wanted
			inPlace.Still = true // a scroll would take the row from under the pointer
			found, err = ask(ctx, frame, "aim", handle, inPlace)
		}
		if err == nil && wanted.Point && (found.Kind != "keys" || !wanted.Keys) {
			var at point
			at, err = outOfFrames(ctx, frame, found.Point)
			found.moveTo(at)
		}
		if api.CodeOf(err) != api.Covered || wanted.Still || wanted.Centre && time.Now().After(end) {
			return found, err
		}
	}
}

// pointAt moves the pointer to a frame's point, and lets the page react.
func pointAt(ctx context.Context, frame *chrome.Frame, at point) error {
	at, err := outOfFrames(ctx, frame, at)
	if err == nil {
		err = frame.Tab().Await(ctx, mouse{tab: frame.Tab()}.moveTo(at, "none"), nil)
	}
	if err != nil {
		return err
	}
	return frame.Call(ctx, nil, "nextFrame")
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
	if err := inViewport(tab, "x and y", x, y); err != nil {
		return target{}, err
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

func inViewport(tab *chrome.Tab, what string, x, y float64) error {
	if d := tab.Device(); x < 0 || y < 0 || x >= float64(d.Width) || y >= float64(d.Height) {
		return api.Errorf(api.BadInput, "%s must lie in the viewport, which is %d×%d. Scroll first.", what, d.Width, d.Height)
	}
	return nil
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
