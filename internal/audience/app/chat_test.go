package app_test

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/gorilla/websocket"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/testkit/launchtest"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

var pictures = flag.String("pictures", "", "a folder for screenshots of the App: light and dark, narrow and wide")

func TestMain(m *testing.M) { producttest.Main(m) }

type object = map[string]any

// hostScript is testdata/host.js with the packages that it imports, which make installs at their pinned versions.
var hostScript = sync.OnceValues(func() ([]byte, error) {
	said, err := exec.Command("make", "-s", "--no-print-directory", "-C", "../../..", "js-tools").CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("make js-tools: %w\n%s", err, said)
	}
	lines := strings.Split(strings.TrimSpace(string(said)), "\n")
	modules := filepath.Join(lines[len(lines)-1], "node_modules")
	bundle := exec.Command(filepath.Join(modules, ".bin", "esbuild"), "--bundle", "--log-level=error", "testdata/host.js")
	bundle.Env, bundle.Stderr = append(os.Environ(), "NODE_PATH="+modules), os.Stderr
	return bundle.Output()
})

const hostPage = `<meta name=viewport content="width=device-width"><title>Chat</title><style>
body { margin: 12px } iframe { display: block; width: 100%; height: var(--height, 150px); margin-bottom: 12px; border: 0; border-radius: 12px; outline: 1px solid #8886 }
.fullscreen iframe { position: fixed; inset: 0; height: 100%; border-radius: 0 }</style><body><script src=/host.js></script>`

// A chat is an MCP host in a real Chromium, with `roombrowser mcp` behind it. The test is both its model and its person.
type chat struct {
	t   *testing.T
	tab *chrome.Tab
	run string
}

func openChat(t *testing.T, p *producttest.Product) *chat {
	t.Helper()
	script, err := hostScript()
	if err != nil {
		t.Fatal(err)
	}
	address, mux := producttest.Site(t, map[string]string{"/": hostPage})
	mux.HandleFunc("/host.js", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(script) })
	mux.HandleFunc("/stdio", joinStdio(t, p.Command("mcp")))
	browser, err := chrome.Launch(t.Context(), launchtest.TestOptions(t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(browser.Close)
	c := &chat{t: t}
	if c.tab, err = browser.OpenTab(t.Context(), &chrome.Setup{Device: chrome.Device{Name: "chat", Width: usual, Height: tall, Density: 1}}); err != nil {
		t.Fatal(err)
	}
	c.do("Page.navigate", object{"url": address})
	c.hostUntil("window.model")
	t.Cleanup(chrome.On(c.tab.Session(), runtime.ConsoleAPICalled, func(e runtime.EventConsoleAPICalled) {
		if e.Type == "error" {
			t.Errorf("in the chat: %s", e.Args[0].Value)
		}
	}))
	c.do("Runtime.enable", nil)
	return c
}

// joinStdio starts the server, and carries its lines over a websocket.
func joinStdio(t *testing.T, server *exec.Cmd) http.HandlerFunc {
	in, _ := server.StdinPipe() // these fail only after Start
	out, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = server.Process.Kill(), server.Wait() })
	return func(w http.ResponseWriter, r *http.Request) {
		socket, err := new(websocket.Upgrader).Upgrade(w, r, nil)
		if err != nil {
			return
		}
		defer socket.Close()
		go func() {
			for lines := bufio.NewReader(out); ; {
				if line, err := lines.ReadBytes('\n'); err != nil || socket.WriteMessage(websocket.TextMessage, line) != nil {
					return
				}
			}
		}()
		for _, message, err := socket.ReadMessage(); err == nil; _, message, err = socket.ReadMessage() {
			fmt.Fprintf(in, "%s\n", message)
		}
	}
}

func (c *chat) do(method string, params object) {
	c.t.Helper()
	if err := c.tab.Session().Call(c.t.Context(), method, params, nil); err != nil {
		c.t.Fatal(err)
	}
}

// host is the awaited value of an expression in the host's page.
func host[T any](c *chat, format string, args ...any) (value T) {
	c.t.Helper()
	got, err := cdp.Call(c.t.Context(), c.tab.Session(), runtime.Evaluate, runtime.EvaluateParams{Expression: fmt.Sprintf(format, args...), ReturnByValue: new(true), AwaitPromise: new(true)})
	if err != nil || got.ExceptionDetails != nil {
		c.t.Fatalf("%s: %v %v", format, err, got.ExceptionDetails)
	}
	_ = json.Unmarshal(got.Result.Value, &value) // undefined leaves it zero
	return value
}

func (c *chat) hostUntil(expression string) {
	c.t.Helper()
	producttest.Eventually(c.t, expression, func() bool { return host[bool](c, "!!(%s)", expression) })
}

// model makes a call as the model does, and insists on an outcome: ok, or the kind of a pause or an error.
func (c *chat) model(want any, verb string, args object) (answer api.Answer) {
	c.t.Helper()
	if verb != "open" {
		args["run"] = c.run
	}
	encoded, _ := json.Marshal(args)
	text := host[string](c, "model('browser_%s', %s)", verb, encoded)
	head, rest, _ := strings.Cut(text, "\n")
	if err := json.Unmarshal([]byte(head), &answer.Head); err != nil || want != answer.Head.Status && want != answer.Head.Pause && want != answer.Head.Error {
		c.t.Fatalf("%s: want %s, got:\n%s", verb, want, text)
	}
	if answer.Page = rest; verb == "open" {
		c.run = answer.Head.Run
	}
	return answer
}

// await waits until the expression is truthy in the App, and decodes it into result.
func (c *chat) await(expression string, result any) {
	c.t.Helper()
	producttest.Eventually(c.t, expression, func() bool {
		for _, frame := range c.tab.Frames() {
			var value json.RawMessage
			if frame.Parent() != nil && frame.Call(c.t.Context(), &value, "(() => ("+expression+") || null)") == nil && len(value) > 0 && string(value) != "null" {
				return json.Unmarshal(value, result) == nil
			}
		}
		return false
	})
}

func (c *chat) until(format string, args ...any) {
	c.t.Helper()
	c.await(fmt.Sprintf(format, args...), new(any))
}

func (c *chat) reads(texts ...string) {
	c.t.Helper()
	for _, text := range texts {
		c.until("document.body.innerText.includes(%q)", text)
	}
}

// seesColour waits until the bottom corner of the run's page is about that colour.
func (c *chat) seesColour(r, g, b int) {
	c.t.Helper()
	c.until(`(c => [%d, %d, %d].every((want, i) => Math.abs(want - c.getContext('2d').getImageData(4, c.height - 4, 1, 1).data[i]) < 12))(document.querySelector('canvas'))`, r, g, b)
}

// press clicks the button or link with that label, once nothing is over it.
func (c *chat) press(label string) {
	c.t.Helper()
	c.click(`[...document.querySelectorAll('button:enabled, a')].filter(b => !document.body.ariaBusy && (b.ariaLabel ?? b.innerText) == %q).map(b => {
		b.scrollIntoView({block: 'nearest'});
		const r = b.getBoundingClientRect(), X = r.x + r.width / 2, Y = r.y + r.height / 2;
		return b.contains(document.elementFromPoint(X, Y)) && {X, Y};
	}).find(Boolean)`, label)
}

// fill types into the field at x, y of the run's page.
func (c *chat) fill(x, y int, text string) {
	c.t.Helper()
	c.click(`(c => (r => ({X: r.x + %d / c.width * r.width, Y: r.y + %d / c.height * r.height}))(c.getBoundingClientRect()))(document.querySelector('canvas'))`, x, y)
	for key := range strings.SplitSeq(text, "") {
		event := object{"key": key, "text": key}
		if key == "\r" {
			event["key"], event["code"], event["windowsVirtualKeyCode"] = "Enter", "Enter", 13
		}
		for _, event["type"] = range []string{"keyDown", "keyUp"} {
			c.do("Input.dispatchKeyEvent", event)
		}
	}
}

// click presses the mouse at the point of the App that the expression gives.
func (c *chat) click(format string, args ...any) {
	c.t.Helper()
	type point struct{ X, Y float64 }
	var at point
	c.settle()
	c.await(fmt.Sprintf(format, args...), &at)
	corner := host[point](c, "document.querySelector('iframe').getBoundingClientRect().toJSON()")
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		c.do("Input.dispatchMouseEvent", object{"type": kind, "x": corner.X + at.X, "y": corner.Y + at.Y, "button": "left", "clickCount": 1})
	}
}

// settle waits until the App fits the room that the host gives it, and that has been drawn.
func (c *chat) settle() {
	c.t.Helper()
	c.until(`(root => Math.abs(document.body.getBoundingClientRect().height - innerHeight) <= 1 &&
		root.scrollHeight <= innerHeight + 1 && root.scrollWidth == innerWidth)(document.documentElement)`)
	host[any](c, "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
}

// The widths of chats: on a phone, in a desktop's column, and the widest.
const narrow, usual, wide, tall = 380, 760, 1200, 1100

func (c *chat) resize(width int) {
	c.t.Helper()
	c.do("Emulation.setDeviceMetricsOverride", object{"width": width, "height": tall, "deviceScaleFactor": 1, "mobile": false})
	c.until("innerWidth == %d", host[int](c, "document.querySelector('iframe').clientWidth"))
	c.settle()
}

func (c *chat) setTheme(theme string) {
	c.t.Helper()
	host[any](c, "setTheme(%q)", theme)
	c.until("(ink => %t == ink > 128)(+getComputedStyle(document.body).color.match(/\\d+/))", theme == "dark")
}

// look checks that the App follows the chat's width and theme, and with -pictures saves it for a look.
func (c *chat) look(name string) {
	c.t.Helper()
	for _, as := range []struct {
		width int
		theme string
	}{{narrow, "dark"}, {wide, "dark"}, {usual, "light"}} {
		c.setTheme(as.theme)
		if c.resize(as.width); *pictures == "" {
			continue
		}
		png, err := c.tab.Capture(c.t.Context(), page.CaptureScreenshotParams{})
		if err == nil {
			err = os.WriteFile(filepath.Join(*pictures, fmt.Sprintf("%s-%d.png", name, as.width)), png, 0o600)
		}
		if err != nil {
			c.t.Fatal(err)
		}
	}
}

// glance is a look that only -pictures takes the time for.
func (c *chat) glance(name string) {
	c.t.Helper()
	if *pictures != "" {
		c.look(name)
	}
}

// stopsPolling waits for a time without a call that is far longer than the App's gap between two.
func (c *chat) stopsPolling() {
	c.t.Helper()
	producttest.Eventually(c.t, "the end of the polls", func() bool {
		return host[bool](c, "(polls => !seen.polling && new Promise(done => setTimeout(() => done(seen.polls == polls), 700)))(seen.polls)")
	})
}
