package launch_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/chromedp"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/launch"
	"github.com/roombrowser/roombrowser/internal/testkit/launchtest"
)

func start(t *testing.T, profile string) *launch.Process {
	t.Helper()
	return startWith(t, launchtest.TestOptions(profile))
}

func startWith(t *testing.T, o launch.Options) *launch.Process {
	t.Helper()
	p, err := launch.Start(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = p.Transport.Close()
		<-p.Done()
	})
	return p
}

// call sends one command to the browser and returns its result as JSON.
func call(t *testing.T, transport chromedp.Transport, method, params string) string {
	t.Helper()
	if err := transport.Write(t.Context(), &cdproto.Message{ID: 7, Method: cdproto.MethodType(method), Params: []byte(params)}); err != nil {
		t.Fatal(err)
	}
	var reply cdproto.Message
	for reply.ID != 7 {
		if err := transport.Read(t.Context(), &reply); err != nil {
			t.Fatalf("%s: %v", method, err)
		}
	}
	if reply.Error != nil {
		t.Fatalf("%s: %v", method, reply.Error)
	}
	return string(reply.Result)
}

func openWindow(t *testing.T, p *launch.Process, url string) (id string) {
	t.Helper()
	var made struct{ TargetID string }
	if err := json.Unmarshal([]byte(call(t, p.Transport, "Target.createTarget", `{"newWindow":true,"url":"`+url+`"}`)), &made); err != nil {
		t.Fatal(err)
	}
	return made.TargetID
}

// closeWindow also leaves Chrome time for what it does after its last window, of which it gives no sign.
func closeWindow(t *testing.T, p *launch.Process, id string) {
	t.Helper()
	call(t, p.Transport, "Target.closeTarget", `{"targetId":"`+id+`"}`)
	for strings.Contains(call(t, p.Transport, "Target.getTargets", `{}`), id) {
		time.Sleep(10 * time.Millisecond)
	}
	time.Sleep(500 * time.Millisecond)
}

func TestSessionCookiesOutliveWindowsAndChromeButTabsDoNot(t *testing.T) {
	profile := t.TempDir()
	first := start(t, profile)
	window := openWindow(t, first, "about:blank")
	call(t, first.Transport, "Storage.setCookies", `{"cookies":[{"name":"session","value":"marker","url":"http://shop.localhost/"}]}`)
	closeWindow(t, first, window)
	openWindow(t, first, "data:text/html,left-open")
	// Closing the pipe is all that happens when this program is killed.
	if err := first.Transport.Close(); err != nil {
		t.Fatal(err)
	}

	second := start(t, profile) // at once: it has to wait for the first to let go
	<-first.Done()
	openWindow(t, second, "about:blank")
	if cookies := call(t, second.Transport, "Storage.getCookies", `{}`); !strings.Contains(cookies, "marker") {
		t.Errorf("the session cookie is gone: %s", cookies)
	}
	if targets := call(t, second.Transport, "Target.getTargets", `{"filter":[{"type":"page"}]}`); strings.Count(targets, `"targetId"`) != 1 {
		t.Errorf("want only the window that was asked for, got %s", targets)
	}
	if second.Warning != "" {
		t.Errorf("the same Chrome drew a warning: %s", second.Warning)
	}
}

// script writes a shell script that stands in for Chrome.
func script(t *testing.T, body string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "my chrome")
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantGone(t *testing.T, err error, phrases ...string) {
	t.Helper()
	if api.CodeOf(err) != api.BrowserGone {
		t.Fatalf("want browser_gone, got %v", err)
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			t.Errorf("%q is missing from: %v", phrase, err)
		}
	}
}

func TestFailedStartNamesThePathAndTheCause(t *testing.T) {
	for name, c := range map[string]struct{ path, cause string }{
		"missing":     {"/nonexistent/chrome", "no such file"},
		"a folder":    {t.TempDir(), "is a directory"},
		"last words":  {script(t, `echo '[1:2:0101/0.1:FATAL:zygote.cc:9] No usable sandbox!' >&2; exit 3`), "exit status 3, saying: No usable sandbox!"},
		"not Chrome":  {script(t, `true`), "exit status 0"},
		"bare Chrome": {"no-such-chrome", "not found"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := launch.Start(t.Context(), launch.Options{Path: c.path, Profile: t.TempDir()})
			wantGone(t, err, c.path, c.cause)
		})
	}
}

func TestSilentChromeIsEndedWithItsChildren(t *testing.T) {
	// The child holds a FIFO open, so the end of the FIFO is the end of the child.
	fifo := filepath.Join(t.TempDir(), "fifo")
	if out, err := exec.Command("mkfifo", fifo).CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	ctx, cancel := context.WithCancel(t.Context())
	childEnded := make(chan error)
	go func() {
		file, err := os.Open(fifo)
		cancel()
		if err == nil {
			_, err = io.ReadAll(file)
			_ = file.Close()
		}
		childEnded <- err
	}()
	_, err := launch.Start(ctx, launch.Options{Path: script(t, `sleep 900 >"`+fifo+`" & wait`), Profile: t.TempDir()})
	wantGone(t, err, "did not answer in time")
	if err := <-childEnded; err != nil {
		t.Fatal(err)
	}
}

func TestStartOvercomesWhatTheLastChromeLeft(t *testing.T) {
	profile := t.TempDir()
	if err := errors.Join(
		os.Symlink("another-host-1", filepath.Join(profile, "SingletonLock")),
		os.Mkdir(filepath.Join(profile, "Default"), 0o700),
		os.WriteFile(filepath.Join(profile, "Default", "Preferences"), []byte(`{"cut sho`), 0o600),
		os.WriteFile(filepath.Join(profile, "roombrowser-chrome.json"), []byte(`{"version":1,"path":"/opt/other","product":"Edg/140.0"}`), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	first := start(t, profile)
	if !strings.Contains(first.Warning, "Edg/140.0 (/opt/other)") {
		t.Errorf("no warning names the last Chrome: %q", first.Warning)
	}
	if !launch.InUse(profile) {
		t.Error("a profile with a running Chrome is not in use")
	}
	first.Kill()
	if launch.InUse(profile) {
		t.Error("a killed Chrome's profile is in use")
	}
	socket, _ := os.Readlink(filepath.Join(profile, "SingletonSocket"))
	if second := start(t, profile); second.Warning != "" {
		t.Errorf("the warning came twice: %s", second.Warning)
	}
	if _, err := os.Stat(filepath.Dir(socket)); err == nil {
		t.Errorf("the killed Chrome's folder is left: %s", filepath.Dir(socket))
	}
}

func TestDialTakesEverySpellingOfAPort(t *testing.T) {
	o := launchtest.TestOptions(t.TempDir())
	o.Args = append(o.Args, "--remote-debugging-port=0")
	startWith(t, o)
	var lines []string
	for end := time.Now().Add(time.Minute); len(lines) < 2 && time.Now().Before(end); time.Sleep(10 * time.Millisecond) {
		text, _ := os.ReadFile(filepath.Join(o.Profile, "DevToolsActivePort"))
		lines = strings.Fields(string(text))
	}
	port, path := lines[0], lines[1]
	var closing sync.WaitGroup // each waits a second for Chrome to say goodbye
	defer closing.Wait()
	for _, endpoint := range []string{
		"http://127.0.0.1:" + port, " HTTP://localhost:" + port + "/\n", "http://127.0.0.1:" + port + "/json/version",
		"ws://127.0.0.1:" + port, "ws://127.0.0.1:" + port + path,
	} {
		transport, err := launch.Dial(t.Context(), endpoint)
		if err != nil {
			t.Fatalf("%q: %v", endpoint, err)
		}
		if version := call(t, transport, "Browser.getVersion", `{}`); !strings.Contains(version, "product") {
			t.Errorf("%q answered %s", endpoint, version)
		}
		closing.Go(func() { _ = transport.Close() })
	}
}

func TestDialExplainsAndKeepsTheKey(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	other := httptest.NewServer(http.NotFoundHandler())
	defer other.Close()
	for _, base := range []string{closed.URL, other.URL, "ws" + strings.TrimPrefix(other.URL, "http")} {
		_, err := launch.Dial(t.Context(), base+"/?token=key-marker")
		wantGone(t, err, base, "--remote-debugging-port", "--user-data-dir")
		if strings.Contains(err.Error(), "key-marker") {
			t.Errorf("the key is in: %v", err)
		}
	}
	if _, err := launch.Dial(t.Context(), "localhost:9222"); api.CodeOf(err) != api.BadInput {
		t.Errorf("an address with no scheme: %v", err)
	}
}

func TestPlainChromeIsNotAutomated(t *testing.T) {
	args := filepath.Join(t.TempDir(), "args")
	o := launch.Options{Path: script(t, `echo "$@" >"`+args+`"`), Args: []string{"--lang=de"}, Headless: true, Profile: t.TempDir()}
	if err := launch.Plain(t.Context(), o, "https://example.com/"); err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile(args)
	if !regexp.MustCompile(`^--user-data-dir=.* --lang=de https://example.com/\n$`).Match(got) || regexp.MustCompile(`remote-debugging|headless|automation`).Match(got) {
		t.Errorf("its arguments were: %s", got)
	}
}
