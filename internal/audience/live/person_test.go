package live

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/testkit/launchtest"
)

var pictures = flag.String("pictures", "", "a folder for screenshots of the live view, light and dark")

// Screens that people have.
var (
	Laptop = chrome.Device{Name: "laptop", Width: 1440, Height: 860, Density: 1}
	Phone  = chrome.Device{Name: "phone", Width: 390, Height: 760, Density: 2, Mobile: true}
)

type object = map[string]any

// PeoplesChrome is the browser in which people open the live view.
func PeoplesChrome(t *testing.T) *chrome.Browser {
	t.Helper()
	browser, err := chrome.Launch(t.Context(), launchtest.TestOptions(t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(browser.Close)
	return browser
}

// A Person uses the live view's own page with real input. An exception or a breach of its policy fails the test.
type Person struct {
	t     *testing.T
	tab   *chrome.Tab
	stamp float64 // the time that input bears, if not the present
}

// Visit opens a link in a new tab.
func Visit(t *testing.T, browser *chrome.Browser, screen chrome.Device, link string) *Person {
	t.Helper()
	tab, err := browser.OpenTab(t.Context(), &chrome.Setup{Device: screen})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(tab.Close)
	t.Cleanup(chrome.On(tab.Session(), runtime.ExceptionThrown, func(e runtime.EventExceptionThrown) {
		t.Errorf("the page threw %s", must(json.Marshal(e.ExceptionDetails)))
	}))
	t.Cleanup(chrome.On(tab.Session(), cdplog.EntryAdded, func(e cdplog.EventEntryAdded) {
		if e.Entry.Source == "security" {
			t.Error(e.Entry.Text)
		}
	}))
	p := &Person{t: t, tab: tab}
	p.do("Runtime.enable", nil)
	p.do("Log.enable", nil)
	p.do("Page.navigate", object{"url": link})
	return p
}

func (p *Person) do(method string, params object) {
	p.t.Helper()
	if p.stamp != 0 {
		params["timestamp"] = p.stamp
	}
	if err := p.tab.Session().Call(p.t.Context(), method, params, nil); err != nil {
		p.t.Fatal(err)
	}
}

// await waits until the expression is truthy, across navigations, and decodes it into result.
func (p *Person) await(expression string, result any) {
	p.t.Helper()
	eventually(p.t, expression, func() bool {
		answer, err := cdp.Call(p.t.Context(), p.tab.Session(), runtime.Evaluate, runtime.EvaluateParams{Expression: "(" + expression + ") || null", ReturnByValue: new(true)})
		return err == nil && answer.ExceptionDetails == nil && string(answer.Result.Value) != "null" && json.Unmarshal(answer.Result.Value, result) == nil
	})
}

// Until waits until the expression holds in the page.
func (p *Person) Until(expression string) {
	p.t.Helper()
	p.await(expression, new(any))
}

// Reads waits until each text shows.
func (p *Person) Reads(texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		p.Until(fmt.Sprintf("document.body.innerText.includes(%q)", text))
	}
}

// SeesColour waits until the frame's bottom corner is about that colour.
func (p *Person) SeesColour(r, g, b int) {
	p.t.Helper()
	p.Until(fmt.Sprintf(`(c => [%d, %d, %d].every((want, i) => Math.abs(want - c.getContext('2d').getImageData(4, c.height - 4, 1, 1).data[i]) < 12))(document.querySelector('canvas'))`, r, g, b))
}

type point struct{ X, Y float64 }

// onFrame is where the page's pixel x, y is on this person's screen.
func (p *Person) onFrame(x, y float64) (at point) {
	p.t.Helper()
	p.await(fmt.Sprintf(`(c => (c.scrollIntoView({block: 'nearest'}), r => ({X: r.x + %f / c.width * r.width, Y: r.y + %f / c.height * r.height}))(c.getBoundingClientRect()))(document.querySelector('canvas'))`, x, y), &at)
	return at
}

// Press clicks or taps the button with that label, once it is on screen with nothing over it.
func (p *Person) Press(label string) {
	p.t.Helper()
	p.click(p.button(label))
}

// PressTwice is a double click or tap. Both halves bear one time, so that a busy machine cannot part them.
func (p *Person) PressTwice(label string) {
	p.t.Helper()
	at := p.button(label)
	p.stamp = float64(time.Now().UnixMilli()) / 1000
	p.click(at)
	p.click(at)
	p.stamp = 0
}

func (p *Person) button(label string) (at point) {
	p.t.Helper()
	p.await(fmt.Sprintf(`[...document.querySelectorAll('button:enabled')].filter(b => !document.body.ariaBusy && (b.ariaLabel ?? b.innerText) == %q).map(b => {
		const r = b.getBoundingClientRect(), X = r.x + r.width / 2, Y = r.y + r.height / 2;
		return b.contains(document.elementFromPoint(X, Y)) && {X, Y};
	}).find(Boolean)`, label), &at)
	return at
}

// ChooseFile answers the browser's own file chooser.
func (p *Person) ChooseFile(path string) {
	p.t.Helper()
	field := must(cdp.Call(p.t.Context(), p.tab.Session(), runtime.Evaluate, runtime.EvaluateParams{Expression: "document.querySelector('[type=file]')"}))
	p.do("DOM.setFileInputFiles", object{"objectId": field.Result.ObjectID, "files": []string{path}})
}

// Paste puts text in at the focus.
func (p *Person) Paste(text string) {
	p.t.Helper()
	p.do("Input.insertText", object{"text": text})
}

// ClickFrame clicks or taps the run's page at its own x, y.
func (p *Person) ClickFrame(x, y float64) {
	p.t.Helper()
	p.click(p.onFrame(x, y))
}

func (p *Person) click(at point) {
	p.t.Helper()
	if p.tab.Device().Mobile {
		p.touch("touchStart", at)
		p.touch("touchEnd")
		return
	}
	p.mouse("mousePressed", at)
	p.mouse("mouseReleased", at)
}

func (p *Person) mouse(kind string, at point) {
	p.t.Helper()
	p.do("Input.dispatchMouseEvent", object{"type": kind, "x": at.X, "y": at.Y, "button": "left", "clickCount": 1})
}

func (p *Person) touch(kind string, fingers ...point) {
	p.t.Helper()
	points := []object{}
	for _, at := range fingers {
		points = append(points, object{"x": at.X, "y": at.Y})
	}
	p.do("Input.dispatchTouchEvent", object{"type": kind, "touchPoints": points})
}

// Type presses a key for each character.
func (p *Person) Type(text string) {
	p.t.Helper()
	for key := range strings.SplitSeq(text, "") {
		p.key(object{"key": key, "text": key})
	}
}

// Key presses Backspace, Enter, Escape, Tab or ArrowDown.
func (p *Person) Key(name string) {
	p.t.Helper()
	p.key(object{
		"key": name, "code": name, "text": map[string]string{"Enter": "\r"}[name],
		"windowsVirtualKeyCode": map[string]int{"Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, "ArrowDown": 40}[name],
	})
}

func (p *Person) key(event object) {
	p.t.Helper()
	for _, kind := range []string{"keyDown", "keyUp"} {
		event["type"] = kind
		p.do("Input.dispatchKeyEvent", event)
	}
}

// Look checks that the page fits the screen's width, and with -pictures saves it for a look.
func (p *Person) Look(name string) {
	p.t.Helper()
	p.Until(fmt.Sprintf("document.documentElement.scrollWidth <= %d", p.tab.Device().Width))
	if *pictures == "" {
		return
	}
	for _, scheme := range []string{"dark", "light"} {
		p.do("Emulation.setEmulatedMedia", object{"features": []object{{"name": "prefers-color-scheme", "value": scheme}}})
		png := must(p.tab.Capture(p.t.Context(), page.CaptureScreenshotParams{}))
		if err := os.WriteFile(filepath.Join(*pictures, name+"-"+p.tab.Device().Name+"-"+scheme+".png"), png, 0o600); err != nil {
			p.t.Fatal(err)
		}
	}
}

// Fill types into the run's field at x, y. On a phone, a tap on the page's own field raises the keyboard.
func (p *Person) Fill(x, y float64, text string) {
	p.t.Helper()
	p.ClickFrame(x, y)
	if p.tab.Device().Mobile {
		p.Until("document.getElementById('keys').focus() ?? true")
	}
	p.Type(text)
}
