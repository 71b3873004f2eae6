package launch_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/chromedp"

	"github.com/roombrowser/roombrowser/internal/launch"
	"github.com/roombrowser/roombrowser/internal/launch/launchtest"
)

func start(t *testing.T, profile string) *launch.Process {
	t.Helper()
	p, err := launch.Start(t.Context(), launchtest.TestOptions(profile))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		p.Kill()
		_ = p.Transport.Close()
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

func TestSessionCookiesOutliveWindowsAndChromeButTabsDoNot(t *testing.T) {
	profile := t.TempDir()
	first := start(t, profile)
	window := openWindow(t, first, "about:blank")
	call(t, first.Transport, "Storage.setCookies", `{"cookies":[{"name":"session","value":"marker","url":"http://shop.localhost/"}]}`)
	call(t, first.Transport, "Target.closeTarget", `{"targetId":"`+window+`"}`)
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
