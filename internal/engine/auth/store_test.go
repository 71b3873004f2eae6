package auth

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"filippo.io/age"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/engine/home"
	"github.com/roombrowser/roombrowser/internal/testkit/propertytest"
)

// version1 is a bundle as the first release stores it. It must open for good.
const version1 = `{"kind":"roombrowser.auth","version":1,"name":"shop","saved":"2026-12-01T10:00:00Z","sites":["example.com"],
"cookies":[{"name":"id","value":"cookie-marker","domain":".example.com","path":"/","secure":true,"partition":"https://example.org"}],
"local_storage":{"https://app.example.com":[["token","storage-marker"]]},"session_storage":{}}`

func sample() *Bundle { return must(decode([]byte(version1))) }

func wantSealed(t *testing.T, path string) {
	t.Helper()
	if mode := must(os.Stat(path)).Mode().Perm(); mode != 0o600 || bytes.Contains(must(os.ReadFile(path)), []byte("marker")) {
		t.Errorf("%s has the mode %v, or shows a value", path, mode)
	}
}

func wantError(t *testing.T, err error, code api.Code, phrase string) {
	t.Helper()
	if err == nil || api.CodeOf(err) != code || !strings.Contains(err.Error(), phrase) || strings.Contains(err.Error(), "marker") {
		t.Errorf("want %s with %q and no value, got %v", code, phrase, err)
	}
}

func TestStoreKeepsBundlesSealedAndApart(t *testing.T) {
	s := Store{home.Home(t.TempDir()), "ann"}
	var first sync.WaitGroup // each would make the key
	for i := range 8 {
		first.Go(func() {
			b := sample()
			b.Name = fmt.Sprint("shop", i)
			must(s.Put(b))
		})
	}
	first.Wait()
	if must(s.Put(sample())) || !must(s.Put(sample())) {
		t.Error("only the second Put replaces")
	}
	wantSealed(t, s.path("shop"))
	wantSealed(t, s.Home.BundleKey())
	if diff := cmp.Diff(sample(), must(s.Get("shop"))); diff != "" {
		t.Error(diff)
	}
	_, err := Store{s.Home, "bob"}.Get("shop")
	wantError(t, err, api.NotFound, "auth list")

	if err := os.Truncate(s.path("shop"), 300); err != nil {
		t.Fatal(err)
	}
	list := must(s.List())
	for _, summary := range list {
		if damaged := summary.Notes != nil; damaged != (summary.Name == "shop") || len(list) != 9 {
			t.Errorf("among %d: %+v", len(list), summary)
		}
	}
	if err := s.Delete("shop"); err != nil {
		t.Fatal(err)
	}
	wantError(t, s.Delete("shop"), api.NotFound, "shop")
}

func TestImportExplainsEveryBadFile(t *testing.T) {
	cheap := must(age.NewScryptRecipient("right"))
	cheap.SetWorkFactor(2)
	path := filepath.Join(t.TempDir(), "shop.age")
	if err := os.WriteFile(path, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if err := seal(path, sample(), cheap); err != nil {
		t.Fatal(err)
	}
	wantSealed(t, path)
	if diff := cmp.Diff(sample(), must(Import(path, "right"))); diff != "" {
		t.Error(diff)
	}
	_, err := Import(path, "wrong")
	wantError(t, err, api.BadInput, "passphrase is wrong")
	wantError(t, sample().Export(path, ""), api.BadInput, "empty")

	whole := must(os.ReadFile(path))
	importing := func(content []byte) error {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := Import(path, "right")
		return err
	}
	wantError(t, importing([]byte(version1)), api.BadInput, "not an age file")
	wantError(t, importing(whole[:len(whole)-1]), api.BadInput, "cut short")
	wantError(t, importing(bytes.Replace(whole, []byte(" 2\n"), []byte(" 30\n"), 1)), api.BadInput, "not an age file")
	propertytest.Check(t, func(r *rapid.T) {
		damaged := bytes.Clone(whole)
		damaged[rapid.IntRange(0, len(whole)-1).Draw(r, "at")] ^= 0x80
		if err := importing(damaged); api.CodeOf(err) != api.BadInput {
			r.Fatalf("a changed byte gave %v", err)
		}
	})
}

func TestDecodeRefusesWhatIsNotOurs(t *testing.T) {
	for _, c := range []struct{ old, new, phrase string }{
		{`"version":1,"name":"shop"`, `"version":2,"name":{}`, "newer"},
		{`roombrowser.auth`, `other`, "no roombrowser bundle"},
		{`"shop"`, `"../shop"`, "not as"},
		{`["example.com"]`, `[]`, "not as"},
		{`".example.com"`, `".example.net"`, "not as"},
		{`https://app.example.com`, `https://example.net`, "not as"},
		{`https://app.example.com`, `file://example.com`, "not as"},
		{`[["token","storage-marker"]]`, `{"a":1}`, "not as"},
	} {
		_, err := decode([]byte(strings.Replace(version1, c.old, c.new, 1)))
		wantError(t, err, api.BadInput, c.phrase)
	}
	if summary := must(json.Marshal(sample().Summary())); bytes.Contains(summary, []byte("marker")) {
		t.Errorf("the summary shows a value: %s", summary)
	}
}

func TestWhichCookiesASiteCovers(t *testing.T) {
	for _, c := range []struct {
		typed, domain string
		want          bool
	}{
		{"example.com", "example.com", true},
		{" HTTPS://www.Example.com:8443/login ", "api.example.com", true},
		{"example.com", "notexample.com", false},
		{"app.example.com", ".example.com", true},
		{"app.example.com", "example.com", false},
		{"app.example.com", "mail.example.com", false},
		{"github.io", "someone.github.io", false},
		{"localhost:3000", "shop.localhost", false},
		{"bücher.example", "xn--bcher-kva.example", true},
		{"[::1]:3000", "[::1]", true},
		{"example.com", "", false},
	} {
		if got := must(ParseSites([]string{c.typed})).coverCookie(Cookie{Domain: c.domain}); got != c.want {
			t.Errorf("--site %q covers %q: %v", c.typed, c.domain, got)
		}
	}
	_, err := ParseSites([]string{"two words"})
	wantError(t, err, api.BadInput, "--site cannot take")
	_, err = ParseSites([]string{" "})
	wantError(t, err, api.BadInput, "--site example.com")
}
