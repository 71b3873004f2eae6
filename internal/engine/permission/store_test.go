package permission

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
)

func given(id, member, like string, ago time.Duration) api.Permission {
	at := time.Now().Add(-ago)
	change := api.Change{Origin: "https://example.com", Harm: api.HarmSave, Like: like}
	return api.Permission{ID: id, Member: member, Change: change, Scope: api.Always, Given: at, Expires: at.Add(api.AlwaysLasts)}
}

func ids(list []api.Permission) (all string) {
	for _, p := range list {
		all += p.ID
	}
	return all
}

func TestPermissionsAreTheirMembersUntilRevokedReplacedOrExpired(t *testing.T) {
	path := filepath.Join(t.TempDir(), "permissions.json")
	for _, p := range []api.Permission{
		given("a", "maya", "PUT /a", 0), given("b", "maya", "PUT /b", 0), given("c", "omar", "PUT /a", 0),
		given("d", "maya", "PUT /a", 0), given("e", "maya", "PUT /e", api.AlwaysLasts+time.Hour),
	} {
		if err := At(path).Add(p); err != nil {
			t.Fatal(err)
		}
	}
	store := At(path)
	if got := ids(store.List("maya")); got != "bd" {
		t.Errorf("maya has %q, want bd", got)
	}
	if n, err := store.Revoke(func(p api.Permission) bool { return p.Member == "maya" }); n != 2 || err != nil {
		t.Errorf("revoked %d: %v", n, err)
	}
	if all, _ := store.All(); ids(all) != "c" {
		t.Errorf("%q are left, want c", ids(all))
	}
}

func TestAFileThatCannotBeTrustedGrantsNothingAndIsLeftAlone(t *testing.T) {
	const sample = `{"version": 1, "permissions": [{"id": "a", "member": "maya", "origin": "https://example.com", "harm": "save",
		"like": "PUT /notes/*", "scope": "always", "given": "2126-01-01T00:00:00Z", "expires": "2126-01-31T00:00:00Z"}]}`
	for content, problem := range map[string]string{
		sample: "",
		"\uFEFF" + strings.ReplaceAll(sample, "\n", "\r\n"): "",
		sample[:80]: "damaged",
		"":          "damaged",
		"{}":        "damaged",
		strings.Replace(sample, `"save"`, `"pay"`, 1):              "damaged",
		strings.Replace(sample, `"always"`, `"ever"`, 1):           "damaged",
		strings.Replace(sample, "2126-01-31", "2127-01-31", 1):     "damaged",
		strings.Replace(sample, `"expires"`, `"x"`, 1):             "damaged",
		strings.Replace(sample, `"version": 1`, `"version": 2`, 1): "newer",
	} {
		path := filepath.Join(t.TempDir(), "permissions.json")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		store := At(path)
		if got := ids(store.List("maya")); (got == "a") != (problem == "") {
			t.Errorf("%s grants %q", content, got)
		}
		if problem == "" {
			continue
		}
		if err := store.Add(given("b", "maya", "PUT /b", 0)); err == nil || !strings.Contains(err.Error(), problem) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v, want %q", content, err, problem)
		}
		if now, _ := os.ReadFile(path); string(now) != content {
			t.Errorf("%s was written over", content)
		}
	}
}
