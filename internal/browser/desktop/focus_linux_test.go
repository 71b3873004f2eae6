package desktop_test

import (
	"encoding/binary"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/testkit/launchtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for end := time.Now().Add(20 * time.Second); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("never happened: %s", what)
		}
	}
}

func TestChromeLeavesTheFocusWithThePersonsWork(t *testing.T) {
	launchtest.Display(t)
	x := must(xgb.NewConn()) // first, or the server would reset between clients
	defer x.Close()
	manager := exec.Command("openbox", "--sm-disable")
	if err := manager.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = manager.Process.Kill(); _ = manager.Wait() }()
	screen := xproto.Setup(x).DefaultScreen(x)
	property := func(of xproto.Window, name string) []uint32 {
		atom := must(xproto.InternAtom(x, false, uint16(len(name)), name).Reply()).Atom
		value := must(xproto.GetProperty(x, false, of, atom, xproto.AtomAny, 0, 100).Reply()).Value
		numbers := make([]uint32, len(value)/4)
		must(binary.Decode(value, binary.LittleEndian, numbers))
		return numbers
	}
	eventually(t, "the window manager's start", func() bool { return len(property(screen.Root, "_NET_WORKAREA")) > 0 })
	work := must(xproto.NewWindowId(x))
	xproto.CreateWindow(x, 0, work, screen.Root, 0, 0, 300, 200, 0, xproto.WindowClassInputOutput, 0, 0, nil)
	atWork := func() bool { return slices.Contains(property(screen.Root, "_NET_ACTIVE_WINDOW"), uint32(work)) }
	eventually(t, "the focus at work", func() bool {
		xproto.MapWindow(x, work) // Openbox can miss a request that comes while it starts
		return atWork()
	})

	loads := make(chan string, 16)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, `<link rel=icon href=data:,><style>body { margin: 0 } body > * { display: block; height: 50px; width: 200px }</style>
			<button onclick="fetch('/pressed')">Press</button><a href=/tab target=_blank>Tab</a><button onclick="window.open('/popup', '', 'width=300')">Popup</button>
			<script>if (location.pathname == '/') requestAnimationFrame(() => requestAnimationFrame(() => fetch('/shown')))</script>`)
		if r.URL.Path != "/" {
			loads <- r.URL.Path
		}
	}))
	defer site.Close()
	options := launchtest.TestOptions(t.TempDir())
	options.Headless = false
	launchtest.ForgetDisplay(t)
	b := must(chrome.Launch(t.Context(), options))
	defer b.Close()
	tab := must(b.NewTab(t.Context()))
	must(chrome.Do(t.Context(), tab, page.Navigate, page.NavigateParams{URL: site.URL}))
	<-loads
	click := func(y float64) func() {
		return func() {
			for _, kind := range []input.DispatchMouseEventType{"mousePressed", "mouseReleased"} {
				must(chrome.Do(t.Context(), tab, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: kind, X: 20, Y: y, Button: "left", ClickCount: 1}))
			}
			eventually(t, "the click's effect", func() bool { return len(loads) > 0 })
			<-loads
		}
	}
	free := func() bool { // for the person to click into
		for _, window := range property(screen.Root, "_NET_CLIENT_LIST") {
			if hints := property(xproto.Window(window), "WM_HINTS"); len(hints) > 1 && hints[0]&1 != 0 && hints[1] == 0 {
				return false
			}
		}
		return true
	}
	for _, step := range []struct {
		name string
		do   func()
	}{
		{"a click", click(25)},
		{"a link to a new tab", click(75)},
		{"a switch of tabs", func() { must(chrome.Do(t.Context(), tab, page.BringToFront, struct{}{})) }},
		{"a popup", click(125)},
	} {
		step.do()
		if eventually(t, "Chrome's windows being free again", free); !atWork() {
			t.Fatalf("%s took the focus", step.name)
		}
	}
}
