// Package viewertest is a person who looks at one of our own pages in a real Chromium, with no engine.
package viewertest

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/testkit/launchtest"
)

// Object is the parameters of a protocol call.
type Object = map[string]any

// Viewer is a person at a tab.
type Viewer struct {
	t       *testing.T
	ctx     context.Context
	session *chrome.Session
}

// Start starts a Chrome, which the test's end closes.
func Start(t *testing.T) Viewer {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	browser, err := chrome.Launch(ctx, launchtest.TestOptions(t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { browser.Close() })
	tab, err := browser.NewTab(ctx)
	if err != nil {
		t.Fatal(err)
	}
	return Viewer{t, ctx, tab.Session()}
}

// In is the same viewer in a subtest.
func (v Viewer) In(t *testing.T) Viewer { return Viewer{t, v.ctx, v.session} }

// Call makes a protocol call that must succeed.
func (v Viewer) Call(method string, params Object, result any) {
	v.t.Helper()
	if err := v.session.Call(v.ctx, method, params, result); err != nil {
		v.t.Fatal(method, err)
	}
}

func (v Viewer) evaluate(expression string) any {
	var answer struct {
		Result struct {
			Value any `json:"value"`
		} `json:"result"`
	}
	// An error is a page that is still loading.
	_ = v.session.Call(v.ctx, "Runtime.evaluate", Object{"expression": expression, "returnByValue": true}, &answer)
	return answer.Result.Value
}

// Sees waits until an expression has that value.
func (v Viewer) Sees(expression, want string) {
	v.t.Helper()
	got := ""
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) { //nolint:forbidigo // a page tells of no change
		if got = fmt.Sprint(v.evaluate(expression)); got == want {
			return
		}
	}
	v.t.Fatalf("%s is %q, want %q", expression, got, want)
}

// Open loads a page in a window of that width.
func (v Viewer) Open(address string, width int) {
	v.t.Helper()
	v.Call("Emulation.setDeviceMetricsOverride", Object{"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false}, nil)
	v.Call("Page.navigate", Object{"url": address}, nil)
	v.Sees(`location.href + document.readyState`, address+"complete")
}

// Press presses a key.
func (v Viewer) Press(key string) {
	v.Call("Input.dispatchKeyEvent", Object{"type": "rawKeyDown", "key": key}, nil)
}

// Click clicks the middle of an element.
func (v Viewer) Click(selector string) {
	v.t.Helper()
	v.Drag(selector, 0.5, 0.5)
}

// Drag drags over an element, between two shares of the way from its top left corner to its bottom right one.
func (v Viewer) Drag(selector string, from, to float64) {
	v.t.Helper()
	box, found := v.evaluate(fmt.Sprintf(`(e => (e.scrollIntoView({block: 'nearest'}), e.getBoundingClientRect().toJSON()))(document.querySelector(%q))`, selector)).(Object)
	if !found {
		v.t.Fatalf("the page has no %s", selector)
	}
	mouse := func(kind string, share float64) {
		along := func(start, length string) float64 {
			a, _ := box[start].(float64)
			b, _ := box[length].(float64)
			return a + b*share
		}
		v.Call("Input.dispatchMouseEvent", Object{"type": kind, "x": along("x", "width"), "y": along("y", "height"), "button": "left", "clickCount": 1}, nil)
	}
	mouse("mousePressed", from)
	mouse("mouseMoved", to)
	mouse("mouseReleased", to)
}

// Type replaces the text of a field.
func (v Viewer) Type(selector, text string) {
	v.t.Helper()
	v.Click(selector)
	v.evaluate(`document.activeElement.select()`)
	v.Call("Input.insertText", Object{"text": text}, nil)
}
