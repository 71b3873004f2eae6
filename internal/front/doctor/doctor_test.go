package doctor

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/engine/home"
	"github.com/roombrowser/roombrowser/internal/engine/link"
	"github.com/roombrowser/roombrowser/internal/testkit/launchtest"
)

func examine(t *testing.T, dir string, browser api.Browser) Report {
	t.Helper()
	return Examine(t.Context(), home.Home(dir), api.Caller{Browser: browser}, link.New(home.Home(dir), browser))
}

func want(t *testing.T, report Report, ready bool, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if report.Ready != ready || !strings.Contains(report.String(), phrase) {
			t.Errorf("want ready to be %v, and %q, in:\n%s", ready, phrase, report)
		}
	}
}

func program(t *testing.T, dir, name, body string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+body), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAWorkingMachineIsReadyAndLeftAsItWas(t *testing.T) {
	dir, o := t.TempDir(), launchtest.TestOptions("")
	want(t, examine(t, dir, api.Browser{Path: o.Path, Args: o.Args, Headless: true}), true, "runs headless", "ok       fonts", "ok       ffmpeg", "Not running")
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("the home now holds %v", left)
	}
}

func TestEachLackComesWithItsMend(t *testing.T) {
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	program(t, bin, "pacman", "")
	broken := program(t, bin, "chrome", `echo "error while loading shared libraries: libnss3.so" >&2; exit 127`)
	want(t, examine(t, t.TempDir(), api.Browser{Path: broken}), false, "libnss3.so", "pacman -S chromium", "pacman -S ffmpeg")

	program(t, bin, "ffmpeg", "echo ' V....D mpeg4 '")
	want(t, examine(t, filepath.Join(broken, "home"), api.Browser{Path: "/nonexistent/chrome"}), false,
		"cannot be made", "--home", "no program /nonexistent/chrome", "no libx264")
}
