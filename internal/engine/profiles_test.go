package engine_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

// accountSite signs in at /in, and shows at /who what a visitor brings. Its second origin sets no cookie.
func accountSite(t *testing.T) (shop, app string) {
	t.Helper()
	base, mux := producttest.Site(t, map[string]string{
		"/store": `Stored<script>localStorage.who = 'local-marker'; sessionStorage.who = 'session-marker'</script>`,
	})
	mux.HandleFunc("/in", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "who", Value: "cookie-marker", HttpOnly: true})
		http.Redirect(w, r, "/store", http.StatusFound)
	})
	mux.HandleFunc("/who", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "<!doctype html>Brings "+r.Header.Get("Cookie")+` <script>document.write(localStorage.who, ' ', sessionStorage.who)</script>`)
	})
	return strings.Replace(base, "127.0.0.1", "shop.localhost", 1), strings.Replace(base, "127.0.0.1", "app.shop.localhost", 1)
}

func wantOutput(t *testing.T, p *producttest.Product, code int, phrase string, args ...string) {
	t.Helper()
	if got := p.Run(args...); got.Code != code || !strings.Contains(got.Stdout+got.Stderr, phrase) {
		t.Errorf("%s: want exit code %d and %q, got %+v", strings.Join(args, " "), code, phrase, got)
	}
}

func TestSignInsMoveBetweenProfilesAsABundle(t *testing.T) {
	p := producttest.New(t)
	shop, app := accountSite(t)
	p.OK("open", app+"/store", "--profile", "Work")
	p.OK("close")
	p.OK("open", shop+"/in", "--profile", "work")
	wantOutput(t, p, 0, "1 cookie, local storage of 2 origins, session storage of 1 origin", "auth", "save", "Shop", "--site", "shop.localhost", "--profile", "work")
	wantOutput(t, p, 4, "nothing was saved", "auth", "save", "shop", "--site", "other.localhost", "--profile", "work")
	wantOutput(t, p, 4, "no profile named never", "auth", "save", "shop", "--site", "shop.localhost", "--profile", "never")
	if list := p.OK("auth", "list"); !strings.Contains(list, "shop.localhost") || strings.Contains(list, "marker") {
		t.Errorf("the list is:\n%s", list)
	}

	wantOutput(t, p, 3, "in use", "profiles", "delete", "work")
	wantOutput(t, p, 0, "Kept work", "profiles", "prune", "--days", "0")
	wantOutput(t, p, 3, "in use", "sign-in", shop, "--profile", "work")
	p.OK("close")
	wantOutput(t, p, 0, "No further profile", "profiles", "prune")
	wantOutput(t, p, 0, "Deleted", "profiles", "delete", "work")
	wantOutput(t, p, 4, "no profile named work", "profiles", "delete", "work")

	wantOutput(t, p, 0, "Brings who=cookie-marker local-marker session-marker", "open", shop+"/who", "--ephemeral", "--auth", "shop")
	wantOutput(t, p, 0, "Saved again (shop.localhost): 1 cookie", "auth", "save", "again", "--site", "shop.localhost", "--ephemeral")
	p.OK("close")
	wantOutput(t, p, 4, "no --ephemeral run", "auth", "save", "again", "--site", "shop.localhost", "--ephemeral")

	wantOutput(t, p, 4, "no bundle named nothing", "open", shop+"/who", "--auth", "nothing")
	wantOutput(t, p, 0, "open the run with --auth", "auth", "load", "shop")
	wantOutput(t, p, 0, "Brings local-marker undefined", "open", app+"/who")
	if left, _ := os.ReadDir(p.Home.Scratch()); len(left) > 0 {
		t.Errorf("a deleted or ephemeral profile is left: %v", left)
	}
}

func TestProfileCommandsRefuseWhatCannotWork(t *testing.T) {
	p := producttest.Shared(t)
	file := filepath.Join(p.Workspace, "shop.age")
	if err := os.WriteFile(file, []byte("text"), 0o600); err != nil {
		t.Fatal(err)
	}
	wantOutput(t, p, 2, "--endpoint", "auth", "load", "shop", "--endpoint", "http://127.0.0.1:1")
	wantOutput(t, p, 2, "--endpoint", "sign-in", "http://shop.localhost", "--endpoint", "http://127.0.0.1:1")
	wantOutput(t, p, 2, "http or https", "sign-in", "file:///tmp")
	wantOutput(t, p, 2, "not a profile name", "profiles", "delete", "../keys")
	wantOutput(t, p, 2, "ROOMBROWSER_PASSPHRASE", "auth", "import", file)
	wantOutput(t, p, 4, "no file", "auth", "import", "missing.age")
	wantOutput(t, p, 4, "no bundle", "auth", "export", "missing", file)
}
