package act

import (
	"cmp"
	"context"
	"runtime"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"

	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
)

// Hand passes a person's mouse and keys on to a tab. One goroutine uses it.
type Hand struct {
	Scale float64 // picture pixels for each of the page's; 0 means 1

	held     input.MouseButton
	dropdown target // the native select whose popup is open
}

// Move sends one mouse, wheel, key or text message. Its reply is nil for any other.
func (h *Hand) Move(tab *chrome.Tab, in watch.Input) *chrome.Reply {
	device, scale := tab.Device(), cmp.Or(h.Scale, 1)
	mouse := input.DispatchMouseEventParams{X: in.X * float64(device.Width) / scale, Y: in.Y * float64(device.Height) / scale, Modifiers: int64(in.Modifiers)}
	switch in.Type {
	case "text":
		return chrome.Start(tab.Session(), input.InsertText, input.InsertTextParams{Text: in.Text})
	case "key":
		return personsKey(in).send(tab, in.Action != "up")
	case "wheel":
		mouse.Type, mouse.DeltaX, mouse.DeltaY = "mouseWheel", in.DeltaX, in.DeltaY
		// Chrome wants both deltas, and the protocol's type leaves out a zero.
		mouse.DeltaX, mouse.DeltaY = cmp.Or(mouse.DeltaX, 1e-9), cmp.Or(mouse.DeltaY, 1e-9)
	case "mouse":
		button := input.MouseButton(cmp.Or(in.Button, "left"))
		switch in.Action {
		case "down":
			h.held, mouse.Type, mouse.Button, mouse.ClickCount = button, "mousePressed", button, int64(max(in.Clicks, 1))
		case "up":
			h.held, mouse.Type, mouse.Button, mouse.ClickCount = "", "mouseReleased", button, int64(max(in.Clicks, 1))
		default:
			mouse.Type, mouse.Button = "mouseMoved", h.held
		}
		mouse.Buttons = buttonBits[h.held]
	default:
		return nil
	}
	return chrome.Start(tab.Session(), input.DispatchMouseEvent, mouse)
}

// LetGo releases a button that is still held, away from every control, so that it clicks nothing.
func (h *Hand) LetGo(tab *chrome.Tab) {
	if h.held != "" {
		h.Move(tab, watch.Input{Type: "mouse", Action: "up", Button: string(h.held), X: -1, Y: -1})
	}
}

// personsKey is the keystroke for a viewer's key message, which may name only its key or only its code.
func personsKey(in watch.Input) keystroke {
	stroke, err := parseKey(cmp.Or(in.Code, in.Key))
	if err != nil || utf8.RuneCountInString(in.Key) > 1 {
		stroke, _ = parseKey(in.Key) // an unknown key still goes by its name
	}
	stroke.modifiers, stroke.Code = int64(in.Modifiers), cmp.Or(in.Code, stroke.Code)
	if in.Key != "" {
		stroke.Key.Key = in.Key
	}
	switch {
	case in.Text != "":
		stroke.Text = in.Text
		if stroke.modifiers&(control|alt) == control|alt { // AltGr
			stroke.modifiers &^= control | alt
		}
	case utf8.RuneCountInString(in.Key) == 1:
		stroke.Text = in.Key
	}
	if stroke.modifiers&meta != 0 && runtime.GOOS != "darwin" && utf8.RuneCountInString(in.Key) == 1 { // a Mac's Command+A
		stroke.modifiers = stroke.modifiers&^meta | control
	}
	if stroke.usesClipboard() { // the clipboard is that of the machine that Chrome runs on, not the viewer's
		return keystroke{Key: kb.Key{Key: "Unidentified"}}
	}
	return stroke
}

// Options lists the options of the native select whose popup is open, if one is.
func (h *Hand) Options(ctx context.Context, tab *chrome.Tab) []string {
	for _, frame := range tab.Frames() {
		var open struct {
			target
			Options []string
		}
		if frame.Call(ctx, &open, "openSelect") == nil && open.Options != nil {
			h.dropdown = target{frame: frame, Handle: open.Handle}
			return open.Options
		}
	}
	h.dropdown = target{}
	return nil
}

// Choose picks one of the Options, and closes the popup.
func (h *Hand) Choose(ctx context.Context, tab *chrome.Tab, index int) error {
	if h.dropdown.frame == nil {
		return nil
	}
	if err := tab.Await(ctx, named("escape").strike(tab), nil); err != nil {
		return err
	}
	_, err := ask(ctx, h.dropdown.frame, "chooseNative", h.dropdown.Handle, index)
	return err
}
