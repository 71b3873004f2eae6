package act

import (
	"cmp"
	"runtime"
	"strings"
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
	carrying *carrying // while the left button is held
	pickers
}

// Move sends one mouse, wheel, key or text message. Its reply is nil if there is nothing more to wait for.
func (h *Hand) Move(tab *chrome.Tab, in watch.Input) *chrome.Reply {
	h.noteInput(in)
	device, scale := tab.Device(), cmp.Or(h.Scale, 1)
	mouse := input.DispatchMouseEventParams{X: in.X * float64(device.Width) / scale, Y: in.Y * float64(device.Height) / scale, Modifiers: int64(in.Modifiers)}
	switch in.Type {
	case "text":
		return chrome.Start(tab.Session(), input.InsertText, input.InsertTextParams{Text: in.Text})
	case "key":
		stroke := personsKey(in)
		if command := stroke.copying(); command != "" && in.Action != "up" {
			return chrome.Start(tab.Session(), input.DispatchKeyEvent, input.DispatchKeyEventParams{
				Type: "rawKeyDown", Modifiers: stroke.modifiers, Key: stroke.Key.Key, Code: stroke.Code, WindowsVirtualKeyCode: stroke.Windows, Commands: []string{command},
			})
		}
		return stroke.send(tab, in.Action != "up")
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
		switch {
		case h.carrying == nil && in.Action == "down" && button == "left":
			h.carrying = beginCarrying(tab)
		case h.carrying == nil || in.Action == "down":
		case in.Action == "up" || h.carrying.tab != tab:
			h.carrying.end(mouse)
			h.carrying = nil
		default:
			h.carrying.move(mouse)
			return nil
		}
	default:
		return nil
	}
	return chrome.Start(tab.Session(), input.DispatchMouseEvent, mouse)
}

// LetGo releases a button that is still held, away from every control, so that it clicks nothing. It forgets an open picker.
func (h *Hand) LetGo(tab *chrome.Tab) {
	h.Rest()
	h.open, h.suggest = nil, false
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
	if stroke.usesClipboard() && stroke.copying() == "" { // it would paste from the machine that Chrome runs on, not the viewer's
		return keystroke{Key: kb.Key{Key: "Unidentified"}}
	}
	return stroke
}

// copying names the edit with which the keystroke copies, if it does.
func (k keystroke) copying() string {
	switch key := strings.ToLower(k.Key.Key); {
	case !k.usesClipboard() || k.modifiers&alt != 0:
		return ""
	case key == "c", key == "copy", key == "insert" && k.modifiers == control:
		return "copy"
	case key == "x", key == "cut", key == "delete":
		return "cut"
	}
	return ""
}
