package act

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/input"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
)

const (
	// outcomeWait bounds the question whether a press arrived: Chrome holds it if the press began a navigation.
	outcomeWait = time.Second
)

var buttonBits = map[input.MouseButton]int64{"left": 1, "right": 2, "middle": 4}

// mouse is a tab's, with the modifiers that are held.
type mouse struct {
	tab       *chrome.Tab
	modifiers int64
}

func (p *Plan) mouse() mouse { return mouse{p.tab, p.key.modifiers} }

func (m mouse) moveTo(at point, held input.MouseButton) *chrome.Reply {
	return chrome.Start(m.tab.Session(), input.DispatchMouseEvent, input.DispatchMouseEventParams{
		Type: "mouseMoved", X: at.X, Y: at.Y, Button: held, Buttons: buttonBits[held], Modifiers: m.modifiers,
	})
}

func (m mouse) setButton(at point, button input.MouseButton, down bool, clicks int64) *chrome.Reply {
	params := input.DispatchMouseEventParams{Type: "mouseReleased", X: at.X, Y: at.Y, Button: button, ClickCount: clicks, Modifiers: m.modifiers}
	if down {
		params.Type, params.Buttons, params.Force = "mousePressed", buttonBits[button], 0.5
	}
	return chrome.Start(m.tab.Session(), input.DispatchMouseEvent, params)
}

// aimed is the plan's control with the point on it.
func (p *Plan) aimed() target {
	return target{frame: p.Control.Frame, Handle: p.Control.Handle, Point: p.at}
}

func (p *Plan) hover(ctx context.Context) error {
	return p.tab.Await(ctx, p.mouse().moveTo(p.at, "none"), nil)
}

func (p *Plan) click(ctx context.Context) error {
	if p.kind == "select" && p.step.Action == api.Click { // its popup is Chrome's own, and would swallow the next step
		p.remark("That is a dropdown: choose with the action select.")
		_, err := p.ask(ctx, "focusControl")
		return err
	}
	return p.pressOn(ctx, p.aimed()) // Verify asks where it landed
}

// clickOn clicks, and checks that the press reached the control.
func (p *Plan) clickOn(ctx context.Context, on target) error {
	if err := p.pressOn(ctx, on); err != nil {
		return err
	}
	return p.checkPress(ctx)
}

// pressOn sends a click. If the step named a control, the page script swallows a press that misses it.
func (p *Plan) pressOn(ctx context.Context, on target) error {
	button, clicks := input.MouseButton("left"), int64(1)
	switch p.step.Action {
	case api.RightClick:
		button = "right"
	case api.DoubleClick:
		clicks = 2
	}
	if p.step.Element > 0 {
		p.pressed = on.frame
		if _, err := ask(ctx, on.frame, "expectPress", on.Handle); err != nil {
			return err
		}
	}
	defer hold(p.tab, p.key.modifiers)()
	// Sent together: a move alone would wait for the next frame, but the press flushes it.
	last := p.mouse().moveTo(on.Point, "none")
	for n := range clicks {
		p.mouse().setButton(on.Point, button, true, n+1)
		last = p.mouse().setButton(on.Point, button, false, n+1)
	}
	return p.tab.Await(ctx, last, nil)
}

func (p *Plan) checkPress(ctx context.Context) error {
	frame := p.pressed
	if p.pressed = nil; frame == nil || p.tab.Navigating() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, outcomeWait)
	defer cancel()
	if press, err := ask(ctx, frame, "pressOutcome"); api.CodeOf(err) == api.Covered {
		p.Missed = press.By != ""
		return err
	}
	return nil // a page that has gone or is busy has taken the press
}

func (p *Plan) scroll(ctx context.Context) error {
	frame, handle := p.tab.Main(), any(nil)
	if p.Control.Frame != nil {
		frame, handle = p.Control.Frame, p.Control.Handle
	}
	for {
		scrolled, err := ask(ctx, frame, "scrollBox", handle, p.step.Direction)
		if inner := p.tab.Frame(scrolled.Frame); err == nil && inner != nil {
			frame = inner
			continue
		}
		if err == nil && !scrolled.Moved && frame.Parent() != nil { // a frame as tall as its content scrolls with its page
			err = frame.Parent().Call(ctx, &scrolled, "scrollPast", frame.ID(), p.step.Direction)
		}
		if !scrolled.Moved {
			p.remark("It does not scroll further that way.")
		}
		return err
	}
}

// offer passes on the first of some events, without ever blocking.
func offer[T any](to chan T, event T) {
	select {
	case to <- event:
	default:
	}
}
