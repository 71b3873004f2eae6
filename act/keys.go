package act

import (
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
)

// The modifiers, as the protocol and the live view count them.
const (
	alt int64 = 1 << iota
	control
	meta
	shift
)

var modifierNames = []struct {
	bit  int64
	code int64  // on Windows
	name string // the DOM's
}{
	{control, 17, "Control"},
	{alt, 18, "Alt"},
	{meta, 91, "Meta"},
	{shift, 16, "Shift"},
}

var keyAliases = map[string]string{
	"return": "enter", "esc": "escape", "del": "delete", "spacebar": "space", "pgup": "pageup", "pgdn": "pagedown",
	"up": "arrowup", "down": "arrowdown", "left": "arrowleft", "right": "arrowright", "plus": "+",
}

// namedKeys finds a key by its DOM name or code, in lower case.
var namedKeys = sync.OnceValue(func() map[string]*kb.Key {
	keys := map[string]*kb.Key{}
	for _, key := range kb.Keys {
		if !key.Shift {
			keys[strings.ToLower(key.Code)] = key
		}
	}
	for _, key := range kb.Keys {
		if name := strings.ToLower(key.Key); utf8.RuneCountInString(name) > 1 && keys[name] == nil {
			keys[name] = key
		}
	}
	delete(keys, "")
	return keys
})

// keystroke is a key with the modifiers that are held for it.
type keystroke struct {
	kb.Key
	modifiers int64
}

// strokeOf is the keystroke that types a character.
func strokeOf(r rune) keystroke {
	key := kb.Keys[r]
	if key == nil || !key.Print {
		return keystroke{Key: kb.Key{Key: string(r), Text: string(r), Print: true}}
	}
	if key.Shift {
		return keystroke{*key, shift}
	}
	return keystroke{Key: *key}
}

// parseKey reads a name such as Enter, a, Control+Shift+k or Control++.
func parseKey(text string) (keystroke, error) {
	unknown := api.Errorf(api.BadInput, "Unknown key %.40q. Use one name, such as Enter, Tab, Escape, ArrowDown, a or Control+a. To enter text, use type.", text)
	name, modifiers := text, int64(0)
	for {
		held, rest, found := strings.Cut(name, "+")
		if !found || held == "" {
			break
		}
		bit, _ := parseModifiers(held)
		if bit == 0 {
			return keystroke{}, unknown
		}
		name, modifiers = rest, modifiers|bit
	}
	if name != " " {
		name = strings.TrimSpace(name)
	}
	if alias := keyAliases[strings.ToLower(name)]; alias != "" {
		name = alias
	}
	var stroke keystroke
	switch r, size := utf8.DecodeRuneInString(name); {
	case size == len(name) && r != utf8.RuneError && unicode.IsPrint(r):
		if modifiers&shift != 0 {
			r = unicode.ToUpper(r)
		} else if modifiers != 0 {
			r = unicode.ToLower(r) // Control+A is how people write Control+a
		}
		stroke = strokeOf(r)
	case namedKeys()[strings.ToLower(name)] != nil:
		stroke.Key = *namedKeys()[strings.ToLower(name)]
	default:
		return keystroke{}, unknown
	}
	stroke.modifiers |= modifiers
	if stroke.usesClipboard() {
		return keystroke{}, api.Errorf(api.BadInput, "Clipboard keys are refused, since the clipboard is the person's own. Use type to enter text.")
	}
	return stroke, nil
}

// parseModifiers reads the keys to hold with the mouse, such as Shift+Alt.
func parseModifiers(text string) (modifiers int64, ok bool) {
	names, ok := api.Modifiers(text)
	for _, m := range modifierNames {
		if slices.Contains(names, m.name) {
			modifiers |= m.bit
		}
	}
	return modifiers, ok
}

// hold presses the modifiers' own keys, which some pages follow in place of a click's flags, until release is called.
func hold(tab *chrome.Tab, modifiers int64) (release func()) {
	set := func(down bool) {
		for _, m := range modifierNames {
			if modifiers&m.bit != 0 {
				key := keystroke{Key: kb.Key{Key: m.name, Code: m.name + "Left", Windows: m.code}}
				if down {
					key.modifiers = modifiers
				}
				key.send(tab, down)
			}
		}
	}
	set(true)
	return func() { set(false) }
}

// String is the keystroke's one spelling.
func (k keystroke) String() string {
	var parts []string
	for _, m := range modifierNames {
		if k.modifiers&m.bit != 0 {
			parts = append(parts, m.name)
		}
	}
	return strings.Join(append(parts, k.Key.Key), "+")
}

func (k keystroke) isShortcut() bool { return k.modifiers&(control|meta) != 0 }

func (k keystroke) usesClipboard() bool {
	switch strings.ToLower(k.Key.Key) {
	case "c", "v", "x":
		return k.isShortcut()
	case "insert":
		return k.modifiers != 0
	case "delete":
		return k.modifiers == shift
	case "copy", "cut", "paste":
		return true
	}
	return false
}

// writes reports whether the keystroke puts a character into a field.
func (k keystroke) writes() bool {
	return k.Text != "" && !k.isShortcut() && k.Key.Key != "Enter" && k.Key.Key != "Tab"
}

// command names the edit that a shortcut means. On macOS the system, and not the page, maps keys to edits.
func (k keystroke) command() []string {
	if runtime.GOOS != "darwin" || !k.isShortcut() {
		return nil
	}
	return map[string][]string{"a": {"selectAll"}, "z": {"undo"}, "Z": {"redo"}, "y": {"redo"}}[k.Key.Key]
}

// send presses or releases the key.
func (k keystroke) send(tab *chrome.Tab, down bool) *chrome.Reply {
	params := input.DispatchKeyEventParams{Type: "keyUp", Modifiers: k.modifiers, Key: k.Key.Key, Code: k.Code, WindowsVirtualKeyCode: k.Windows}
	if down {
		params.Type, params.Commands = "rawKeyDown", k.command()
		if k.Text != "" && !k.isShortcut() {
			params.Type, params.Text, params.UnmodifiedText = "keyDown", k.Text, k.Text
		}
	}
	return chrome.Start(tab.Session(), input.DispatchKeyEvent, params)
}

// strike presses and releases the key.
func (k keystroke) strike(tab *chrome.Tab) *chrome.Reply {
	k.send(tab, true)
	return k.send(tab, false)
}

func named(name string) keystroke { return keystroke{Key: *namedKeys()[name]} }

// selectAll is the shortcut of the system that Chrome runs on.
func selectAll() keystroke {
	stroke := strokeOf('a')
	if stroke.modifiers = control; runtime.GOOS == "darwin" {
		stroke.modifiers = meta
	}
	return stroke
}
