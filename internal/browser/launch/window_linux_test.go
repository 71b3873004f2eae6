package launch_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/roombrowser/roombrowser/internal/browser/launch"
	"github.com/roombrowser/roombrowser/internal/testkit/launchtest"
)

func TestPlainSignInLastsIntoVisibleAndHeadlessRuns(t *testing.T) {
	endDisplay := launchtest.Display(t)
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
	launchtest.ForgetDisplay(t)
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
