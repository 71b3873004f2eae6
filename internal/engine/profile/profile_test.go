package profile

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/engine/home"
)

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestDeleteTakesOneProfileOfOneMember(t *testing.T) {
	h := home.Home(t.TempDir())
	for _, dir := range []string{h.Profile("ann", "work"), h.Profile("ann", "play"), h.Profile("bob", "work")} {
		write(t, filepath.Join(dir, "Default", "Cookies"), "12345")
	}
	write(t, h.Profile("ann", ".DS_Store"), "")
	if err := Delete(h, "ann", "work"); err != nil {
		t.Fatal(err)
	}
	if list, err := List(h, "ann"); err != nil || len(list) != 1 || list[0].Name != "play" || list[0].Bytes < 5 || list[0].Used.IsZero() {
		t.Errorf("left are %+v, %v", list, err)
	}
	if gone, kept := Check(h, "ann", "work"), Check(h, "bob", "work"); api.CodeOf(gone) != api.NotFound || kept != nil {
		t.Errorf("the deleted one: %v; the other member's: %v", gone, kept)
	}
	if left, _ := os.ReadDir(h.Scratch()); len(left) > 0 {
		t.Errorf("the scratch folder still holds %v", left)
	}
}

func TestOriginsForgetTheOldestFirst(t *testing.T) {
	dir := t.TempDir()
	full := origins{Version: 1}
	for i := range maxOrigins {
		full.Origins = append(full.Origins, fmt.Sprint("https://", i))
	}
	data, _ := json.Marshal(full)
	write(t, filepath.Join(dir, originsFile), string(data))
	for _, origin := range []string{"https://0", "https://new", "https://new"} {
		if err := Remember(dir, origin); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := Origins(dir); err != nil || !slices.Equal(got, append(full.Origins[2:], "https://0", "https://new")) {
		t.Errorf("got %d origins that end in %q, %v", len(got), got[max(0, len(got)-3):], err)
	}
}

func TestOriginsOfANewerReleaseAreLeftAlone(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, originsFile), `{"version":2,"origins":{}}`)
	if err := Remember(dir, "https://example.com"); err == nil {
		t.Error("the newer list was overwritten")
	}
	write(t, filepath.Join(dir, originsFile), `{"vers`)
	if err := Remember(dir, "https://example.com"); err != nil {
		t.Errorf("a damaged list is in the way: %v", err)
	}
}
