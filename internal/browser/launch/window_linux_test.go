package launch_test

import (
	"bufio"
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/roombrowser/roombrowser/internal/browser/launch"
	"github.com/roombrowser/roombrowser/internal/testkit/launchtest"
)

// display starts an X server with no screen, and returns what ends it. DISPLAY goes on naming it.
func display(t *testing.T) (end func()) {
	t.Helper()
	xvfb := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp")
	stdout, err := xvfb.StdoutPipe()
	if err == nil {
		err = xvfb.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	end = sync.OnceFunc(func() {
		_ = xvfb.Process.Signal(syscall.SIGTERM)
		_ = xvfb.Wait()
	})
	t.Cleanup(end)
	number, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(number))
	t.Setenv("WAYLAND_DISPLAY", "")
	t.Setenv("XDG_SESSION_TYPE", "x11")
	return end
}

// forgetDisplay takes DISPLAY away as an MCP host does. Only a stand-in for the user's service manager still knows it.
func forgetDisplay(t *testing.T) {
	t.Helper()
	bin := t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, "systemctl"), []byte("#!/bin/sh\necho LANG=C\necho DISPLAY="+os.Getenv("DISPLAY")), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	t.Setenv("DISPLAY", "")
	t.Setenv("SSH_CONNECTION", "")
}

func TestPlainSignInLastsIntoVisibleAndHeadlessRuns(t *testing.T) {
	endDisplay := display(t)
	ctx, signedIn := context.WithCancel(t.Context())
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("session"); err == nil {
			signedIn() // as Ctrl-C does
			return
		}
		http.SetCookie(w, &http.Cookie{Name: "session", Value: "marker"})
		http.Redirect(w, r, "/home", http.StatusFound)
	}))
	defer site.Close()
	forgetDisplay(t)
	o := launchtest.TestOptions(t.TempDir())
	o.Headless = false
	if err := launch.Plain(ctx, o, site.URL); err != nil {
		t.Fatal(err)
	}

	for _, wantHeadless := range []bool{false, true} {
		p := startWith(t, o)
		if p.Headless != wantHeadless || strings.Contains(p.NoWindow, "does not answer") != wantHeadless {
			t.Errorf("headless is %v (%s), want %v", p.Headless, p.NoWindow, wantHeadless)
		}
		// The last window's end must take neither Chrome nor the session with it.
		closeWindow(t, p, openWindow(t, p, "about:blank"))
		if cookies := call(t, p.Transport, "Storage.getCookies", `{}`); !strings.Contains(cookies, "marker") {
			t.Errorf("headless %v: the sign-in is gone: %s", p.Headless, cookies)
		}
		_ = p.Transport.Close()
		<-p.Done()
		endDisplay()
	}
	wantGone(t, launch.Plain(t.Context(), o, site.URL), "no display", "live view")
}
