package chrome

import (
	"bytes"
	"context"
	"fmt"
	"image/jpeg"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/serviceworker"
	"github.com/chromedp/cdproto/target"

	"github.com/roombrowser/roombrowser/internal/testkit/launchtest"
)

// patience is long because tests share their cores. Nothing that works waits for it.
const patience = 20 * time.Second

var shared *Browser

func TestMain(m *testing.M) {
	profile, err := os.MkdirTemp("", "roombrowser-test-")
	if err == nil {
		shared, err = Launch(context.Background(), launchtest.TestOptions(profile))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	code := m.Run()
	shared.Close()
	_ = os.RemoveAll(profile)
	os.Exit(code)
}

// watcher lets every request through, and passes on those that send something, and downloads.
type watcher struct {
	sent      chan *Request
	downloads chan *Download
	loaded    chan struct{}
	once      sync.Once
}

func (*watcher) Attached(*Tab, *Session)      {}
func (*watcher) Opened(*Tab) bool             { return true }
func (*watcher) Ended(*Tab, bool)             {}
func (w *watcher) Navigated(*Tab, bool)       { w.once.Do(func() { close(w.loaded) }) }
func (*watcher) Asked(*Tab, Dialog) bool      { return true }
func (*watcher) Changed(*Tab)                 {}
func (*watcher) Signal(*Tab, string)          {}
func (w *watcher) Downloading(file *Download) { w.downloads <- file }

func (w *watcher) Request(r *Request) {
	if r.Method != http.MethodGet {
		w.sent <- r
	}
	r.Continue()
}

// open shows an empty page, on a site whose /js?source=… is that script.
func open(t *testing.T) (*Tab, *watcher) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if r.URL.Path == "/js" {
			w.Header().Set("Content-Type", "text/javascript")
			_, _ = io.WriteString(w, r.FormValue("source"))
		}
	}))
	t.Cleanup(site.Close)
	w := &watcher{sent: make(chan *Request, 8), downloads: make(chan *Download, 1), loaded: make(chan struct{})}
	tab, err := shared.OpenTab(t.Context(), &Setup{Device: Desktop, Events: w})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(tab.Close)
	Send(tab.session, page.Navigate, page.NavigateParams{URL: site.URL})
	next(t, w.loaded, "the page")
	return tab, w
}

func evaluate(t *testing.T, tab *Tab, expression string) (runtime.EvaluateResult, error) {
	const helpers = "var js = (source) => '/js?source=' + encodeURIComponent(source);"
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	return Do(ctx, tab, runtime.Evaluate, runtime.EvaluateParams{Expression: helpers + expression, ReturnByValue: new(true), AwaitPromise: new(true)})
}

func next[T any](t *testing.T, from <-chan T, what string) (got T) {
	t.Helper()
	select {
	case got = <-from:
	case <-time.After(patience):
		t.Fatalf("%s never came", what)
	}
	return got
}

func TestAnUnreadableReplyFailsOnlyItsCommand(t *testing.T) {
	tab, _ := open(t)
	if _, err := evaluate(t, tab, `({"\ud800": 1, "\ud801": 2})`); err == nil {
		t.Error("two keys of half an emoji were read")
	}
	if _, err := evaluate(t, tab, `1`); err != nil {
		t.Error(err)
	}
}

func TestASharedWorkersRequestGoesToTheTabThatActed(t *testing.T) {
	tab, w := open(t)
	elsewhere, _ := open(t)
	tab.BeginStep()
	elsewhere.BeginStep()
	ended := make(chan bool, 2)
	defer On(shared.session, target.DetachedFromTarget, func(target.EventDetachedFromTarget) { ended <- true })()
	for range 2 { // Chrome takes the second for the first, restarted
		const start = `new SharedWorker(js("fetch('/pay', {method: 'POST'}).then(() => close())")); 0`
		if _, err := evaluate(t, tab, start); err != nil {
			t.Fatal(err)
		}
		if r := next(t, w.sent, "the request"); r.Tab != tab {
			t.Errorf("%s went to another tab", r.URL)
		}
		next(t, ended, "the worker's end")
	}
}

func TestAServiceWorkerRunsAgainAfterItStopped(t *testing.T) {
	tab, w := open(t)
	const register = `navigator.serviceWorker.register(js("onmessage = () => fetch('/pay', {method: 'POST'})"))
		.then(() => navigator.serviceWorker.ready).then((ready) => { window.worker = ready.active })`
	if _, err := evaluate(t, tab, register); err != nil {
		t.Fatal(err)
	}
	Send(tab.session, serviceworker.Enable, cdp.Empty{})
	if _, err := Do(t.Context(), tab, serviceworker.StopAllWorkers, cdp.Empty{}); err != nil {
		t.Fatal(err)
	}
	if _, err := evaluate(t, tab, `worker.postMessage(1)`); err != nil {
		t.Fatal(err)
	}
	next(t, w.sent, "the request")
}

func TestAStepDoesNotWaitForAWorkersScript(t *testing.T) {
	tab, _ := open(t)
	tab.BeginStep()
	const start = `Promise.all([new Worker(js("postMessage(1)")), new SharedWorker(js("onconnect = (e) => e.ports[0].postMessage(1)")).port]
		.map((worker) => new Promise((running) => { worker.onmessage = () => running() })))`
	if _, err := evaluate(t, tab, start); err != nil {
		t.Fatal(err)
	}
	tab.update(func() {
		for _, a := range tab.traffic.pending {
			if a.address != "" {
				t.Errorf("it waits for %s", a.address)
			}
		}
	})
}

func TestADownloadIsFoundWithoutItsPath(t *testing.T) {
	tab, w := open(t)
	pathless := &Browser{process: shared.process, incoming: shared.incoming, tabs: map[target.ID]*Tab{tab.id: tab}, downloads: map[string]*Download{}}
	defer On(shared.session, browser.DownloadWillBegin, pathless.downloadBegan)()
	defer On(shared.session, browser.DownloadProgress, func(e browser.EventDownloadProgress) {
		e.FilePath = ""
		pathless.downloadMoved(e)
	})()
	if _, err := evaluate(t, tab, `Object.assign(document.createElement('a'), {href: js('content'), download: 'a.txt'}).click()`); err != nil {
		t.Fatal(err)
	}
	for range 2 { // as told with the path, and without
		file := next(t, w.downloads, "the download")
		next(t, file.ended, "its end")
		if content, err := os.ReadFile(file.path); string(content) != "content" {
			t.Errorf("%+v: %q, %v", file, content, err)
		}
	}
}

func TestACancelledOpenLeavesNoWindow(t *testing.T) {
	made, closed := make(chan target.ID, 64), make(chan target.ID, 64)
	discover := target.SetDiscoverTargetsParams{Discover: true, Filter: target.Filter{{Type: "page"}}}
	if _, err := cdp.Call(t.Context(), shared.session, target.SetDiscoverTargets, discover); err != nil {
		t.Fatal(err)
	}
	defer On(shared.session, target.TargetCreated, func(e target.EventTargetCreated) { made <- e.TargetInfo.TargetID })()
	defer On(shared.session, target.TargetDestroyed, func(e target.EventTargetDestroyed) { closed <- e.TargetID })()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := shared.OpenTab(ctx, &Setup{Device: Desktop}); err == nil {
		t.Fatal("it opened")
	}
	for window := next(t, made, "the window"); next(t, closed, "the window's end") != window; {
		t.Log("an earlier test's tab closed")
	}
}

func TestNoFrameShowsTheZoomOfAnEnlargedPicture(t *testing.T) {
	tab, _ := open(t)
	if _, err := evaluate(t, tab, `document.body.innerHTML = '<div style="position: fixed; inset: 0 auto 0 0; width: 400px; background: #000"></div>'`); err != nil {
		t.Fatal(err)
	}
	frames := make(chan []byte, 100)
	defer tab.Screencast(func(frame []byte, _ time.Time) { frames <- frame })()
	for range 4 {
		if _, err := tab.Enlarged(t.Context(), "jpeg", 1.5); err != nil {
			t.Fatal(err)
		}
		for more := true; more; more = len(frames) > 0 {
			img, err := jpeg.Decode(bytes.NewReader(next(t, frames, "a frame after the picture")))
			if err != nil {
				t.Fatal(err)
			}
			if red, _, _, _ := img.At(500, 100).RGBA(); red < 0x8000 {
				t.Fatal("the box reaches further than it is wide")
			}
		}
	}
}
