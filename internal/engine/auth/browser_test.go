package auth

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/testkit/launchtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newChrome(t *testing.T) *chrome.Browser {
	t.Helper()
	b := must(chrome.Launch(t.Context(), launchtest.TestOptions(t.TempDir())))
	t.Cleanup(b.Close)
	return b
}

// visit opens address, and returns the value of an expression there.
func visit(t *testing.T, tab *chrome.Tab, address, expression string) (value string) {
	t.Helper()
	if err := navigate(t.Context(), tab, address); err != nil {
		t.Fatal(err)
	}
	if err := evaluate(t.Context(), tab, "(async () => String("+expression+"))()", &value); err != nil {
		t.Fatal(err)
	}
	return value
}

// signIn stores what is awkward to carry, and leaves a service worker that would ask the site.
const signIn = `[
	localStorage.setItem('length', 'lone \ud800 </script> \u2028'), localStorage.setItem('__proto__', 'p'),
	sessionStorage.setItem('tab', 'session-marker'),
	await navigator.serviceWorker.register('/worker.js').then(({ installing: worker }) => new Promise((activated) => {
		worker.onstatechange = () => worker.state === 'activated' && activated();
	})),
]`

func TestBundleCarriesOnlyItsSitesAndAsksThemNothing(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/worker.js" { // which Chrome checks for updates when it likes
			w.Header().Set("Content-Type", "text/javascript")
			_, _ = io.WriteString(w, `onfetch = (event) => event.respondWith(fetch(event.request))`)
			return
		}
		requests.Add(1)
		if r.URL.Path == "/in" {
			w.Header()["Set-Cookie"] = []string{
				"session=1; HttpOnly; SameSite=Strict",
				"lasting=2; Max-Age=9999; Domain=" + strings.Split(r.Host, ":")[0] + "; Path=/account",
				"__Host-chip=3; Secure; Partitioned; SameSite=None; Path=/",
			}
		}
		_, _ = io.WriteString(w, emptyPage)
	}))
	defer server.Close()
	at := func(host string) string { return strings.Replace(server.URL, "127.0.0.1", host, 1) }
	shop, app, other := at("shop.localhost"), at("app.shop.localhost"), at("other.localhost")

	here := newChrome(t)
	tab := must(here.NewTab(t.Context()))
	visit(t, tab, app, `localStorage.only = 'no cookie here'`)
	visit(t, tab, other+"/in", signIn)
	visit(t, tab, shop+"/in", signIn)
	before := requests.Load()

	if _, _, err := Capture(t.Context(), here, "none", Sites{"unknown.localhost"}, nil); api.CodeOf(err) != api.NotFound {
		t.Errorf("a site with nothing: %v", err)
	}
	// Chrome refuses port 1, and that is no fault.
	saved, notes, err := Capture(t.Context(), here, "shop", Sites{"shop.localhost", "unknown.localhost"}, []string{app, other, "http://shop.localhost:1"})
	if err != nil || len(notes) != 1 || !strings.Contains(notes[0], "nothing of unknown.localhost") {
		t.Fatal(err, notes)
	}
	stored := must(json.Marshal(saved))
	if got, want := saved.Summary().Holds(), "3 cookies, local storage of 2 origins, session storage of 1 origin"; got != want || strings.Contains(string(stored), "other.localhost") {
		t.Errorf("it holds %s, want %s: %s", got, want, stored)
	}
	if !slices.ContainsFunc(saved.Cookies, func(c Cookie) bool { return c.Partition != "" }) {
		t.Errorf("no cookie is partitioned: %+v", saved.Cookies)
	}

	there := newChrome(t)
	bundle := must(decode(stored))
	bundle.Cookies = append(bundle.Cookies,
		Cookie{Name: "session", Value: "stale", Domain: "shop.localhost", Path: "/", Expires: 1},
		Cookie{Name: "bad;name", Domain: "shop.localhost"})
	if notes := must(bundle.Load(t.Context(), there)); len(notes) != 2 {
		t.Errorf("want notes on an expired and a refused cookie, got %q", notes)
	}
	if sent := requests.Load() - before; sent != 0 {
		t.Errorf("saving and loading sent the site %d requests", sent)
	}
	cookies, _, err := readCookies(t.Context(), there, Sites{"shop.localhost", "other.localhost"})
	byName := cmpopts.SortSlices(func(a, b Cookie) bool { return a.Name < b.Name })
	if diff := cmp.Diff(saved.Cookies, cookies, byName, cmpopts.EquateApprox(0, 1)); diff != "" || err != nil {
		t.Errorf("cookies (-saved +loaded): %v\n%s", err, diff)
	}

	tab = must(there.NewTab(t.Context()))
	if err := bundle.Seed(t.Context(), tab); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct{ address, expression, want string }{
		{other, `localStorage.length + sessionStorage.length`, "0"},
		{app, `localStorage.only + sessionStorage.length`, "no cookie here0"},
		{shop, `[localStorage.getItem('length') === 'lone \ud800 </script> \u2028', localStorage.getItem('__proto__'), sessionStorage.tab, sessionStorage.clear()]`, "true,p,session-marker,"},
		{shop + "/signed-out", `sessionStorage.length`, "0"},
	} {
		if got := visit(t, tab, step.address, step.expression); got != step.want {
			t.Errorf("at %s, %s is %q, want %q", step.address, step.expression, got, step.want)
		}
	}
	if notes := bundle.LoadSessions(t.Context(), there); notes != nil || visit(t, tab, shop, `sessionStorage.tab`) != "session-marker" {
		t.Errorf("the open tab did not get its session storage: %q", notes)
	}
}
