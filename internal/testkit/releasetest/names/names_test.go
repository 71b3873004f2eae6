package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestReleasedNamesStand(t *testing.T) {
	today, err := list(t.Context(), "../../../..")
	if err != nil {
		t.Fatal(err)
	}
	releases, _ := filepath.Glob("../testdata/*/names.txt")
	if len(releases) == 0 {
		t.Fatal("no release's names were found")
	}
	for _, release := range releases {
		released, err := os.ReadFile(release)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(released)) {
			if line = strings.TrimSpace(line); !slices.Contains(today, line) {
				t.Errorf("%s had this, which has changed or gone: %s", filepath.Base(filepath.Dir(release)), line)
			}
		}
	}
}
