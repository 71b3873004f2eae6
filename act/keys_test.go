package act

import (
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
)

var spellings = map[string]string{
	"Enter": "Enter", "return": "Enter", " ESC ": "Escape", "down": "ArrowDown", "Space": " ", " ": " ", "F5": "F5", "é": "é",
	"ctrl + A": "Control+a", "Cmd+Shift+k": "Meta+Shift+K", "shift+tab": "Shift+Tab", "A": "Shift+A", "Control++": "Control+Shift++",
}

func TestKeysAreReadAsPeopleWriteThem(t *testing.T) {
	for text, want := range spellings {
		if key, err := parseKey(text); err != nil || key.String() != want {
			t.Errorf("%q is %q, %v; want %q", text, key, err, want)
		}
	}
}

func TestUnknownAndClipboardKeysAreRefused(t *testing.T) {
	for _, text := range []string{"", "hello", "Hyper+a", "Control+", "Control+v", "meta+C", "Ctrl+Shift+V", "Control+KeyX", "Shift+Insert", "Shift+Delete", "Paste"} {
		if _, err := parseKey(text); api.CodeOf(err) != api.BadInput {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestAViewersKeyMayNameOnlyItsCode(t *testing.T) {
	for in, want := range map[watch.Input]string{
		{Code: "Space"}: " ", {Key: "Enter", Code: "Enter"}: "\r", {Key: "a", Code: "KeyQ", Text: "a"}: "a", {Key: "Backspace"}: "", {Key: "Dead", Code: "Quote"}: "",
	} {
		if got := personsKey(in).Text; got != want {
			t.Errorf("%+v types %q, want %q", in, got, want)
		}
	}
}

func FuzzParseKey(f *testing.F) {
	for text := range spellings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		key, err := parseKey(text)
		if err == nil && (key.usesClipboard() || key.Key.Key == "") {
			t.Errorf("%q is let through as %+v", text, key)
		}
	})
}
