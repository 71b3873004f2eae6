package replay

import (
	"context"
	"fmt"
	"image/color"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/testkit/launchtest"
	"github.com/roombrowser/roombrowser/internal/testkit/picturetest"
)

type object = map[string]any

// viewer is a person at a tab of Chrome.
type viewer struct {
	*testing.T
	ctx     context.Context
	session *chrome.Session
}

func (v viewer) call(method string, params object, result any) {
	v.Helper()
	if err := v.session.Call(v.ctx, method, params, result); err != nil {
		v.Fatal(method, err)
	}
}

func (v viewer) evaluate(expression string) any {
	var answer struct {
		Result struct {
			Value any `json:"value"`
		} `json:"result"`
	}
	// An error is a page that is still loading.
	_ = v.session.Call(v.ctx, "Runtime.evaluate", object{"expression": expression, "returnByValue": true}, &answer)
	return answer.Result.Value
}

func (v viewer) sees(expression, want string) {
	v.Helper()
	got := ""
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if got = fmt.Sprint(v.evaluate(expression)); got == want {
			return
		}
	}
	v.Fatalf("%s is %q, want %q", expression, got, want)
}

func (v viewer) press(key string) {
	v.call("Input.dispatchKeyEvent", object{"type": "rawKeyDown", "key": key}, nil)
}

func (v viewer) click(selector string) {
	at, _ := v.evaluate(fmt.Sprintf(`(r => ({x: r.x + r.width / 2, y: r.y + r.height / 2}))(document.querySelector(%q).getBoundingClientRect())`, selector)).(object)
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		v.call("Input.dispatchMouseEvent", object{"type": kind, "x": at["x"], "y": at["y"], "button": "left", "clickCount": 1}, nil)
	}
}

func (v viewer) open(address string, width int) {
	v.call("Emulation.setDeviceMetricsOverride", object{"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false}, nil)
	v.call("Page.navigate", object{"url": address}, nil)
	v.sees(`location.href + document.readyState`, address+"complete")
}

const (
	// onStage names the step and its picture, which is known by its width.
	onStage       = `count.innerText + ' ' + (picture.hidden ? absent.innerText : picture.naturalWidth)`
	listedWidths  = `[...document.images].filter(i => i.checkVisibility()).map(i => i.naturalWidth).join()`
	playerButton  = `play.ariaLabel`
	scrollsAcross = `document.documentElement.scrollWidth > innerWidth`
)

func TestTheReplayPlaysInChrome(t *testing.T) {
	shot := func(width int) func() ([]byte, error) {
		return serve(picturetest.JPEG(t, picturetest.Flat(width, 400, color.White)))
	}
	page := written(t, Run{Title: strings.Repeat("w", 90), Guide: "run 1.gif", Steps: []Step{
		{Line: "Opened", JPEG: shot(640), URL: "https://example.com/" + strings.Repeat("w", 300)},
		{Line: "Paused", Kind: Pause, Missing: "A sign-in."},
		{Line: "Scrolled", Kind: Scroll, SameAs: 1},
		{Line: `Clicked "<i>Pay</i>"`, ApprovedBy: "mai", JPEG: shot(648)},
	}})
	// The header does to a page what a frame's sandbox attribute does.
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "sandbox "+r.URL.RawQuery)
		_, _ = io.WriteString(w, page)
	}))
	defer site.Close()

	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	browser, err := chrome.Launch(ctx, launchtest.TestOptions(t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	defer browser.Close()
	tab, err := browser.NewTab(ctx)
	if err != nil {
		t.Fatal(err)
	}
	v := viewer{t, ctx, tab.Session()}

	v.open(site.URL+"/?allow-scripts", 1280)
	v.sees(onStage, "1 / 4 640")
	v.sees(`document.querySelector('.guide').getAttribute('href')`, "run%201.gif")
	v.press("ArrowRight")
	v.sees(onStage, "2 / 4 A sign-in.")
	v.press("End")
	v.sees(onStage, "4 / 4 648")
	v.sees(`caption.innerText.split(/\s+/).join(' ')`, `4 Clicked "<i>Pay</i>" Agent Approved by mai`)
	v.click("#step-3 a")
	v.sees(onStage, "3 / 4 640")
	v.sees(`caption.innerText.includes('same as step 1')`, "true")
	v.click("#play")
	v.sees(onStage+"+"+playerButton, "4 / 4 648Play")
	v.sees(`play.click(), [count.innerText, play.ariaLabel, (play.click(), play.ariaLabel)].join()`, "1 / 4,Pause,Play")

	v.call("Emulation.setEmulatedMedia", object{"media": "print"}, nil)
	v.sees(listedWidths, "640,648")
	v.call("Emulation.setEmulatedMedia", object{"media": ""}, nil)

	v.open(site.URL+"/phone?allow-scripts#step-4", 360)
	v.sees(onStage, "4 / 4 648")
	v.sees(scrollsAcross, "false")

	v.open(site.URL+"/no-scripts", 360)
	v.sees(listedWidths, "640,648")
	v.sees(scrollsAcross, "false")
}
