package launch

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestFlagsWeakenNothing(t *testing.T) {
	flags := strings.Join(automatedFlags(Options{Profile: "p"}), " ")
	for _, weakening := range []string{
		"remote-debugging-port", "password-store", "mock-keychain", "popup-blocking", "site-isolation", "site-per-process",
		"web-security", "certificate", "safebrowsing", "component-update", "enable-automation",
	} {
		if strings.Contains(flags, weakening) {
			t.Errorf("%s is among: %s", weakening, flags)
		}
	}
	if strings.Contains(flags, "--no-sandbox") != (os.Geteuid() == 0) {
		t.Errorf("the sandbox must be off for root alone: %s", flags)
	}
}

func TestListFlagsAreMerged(t *testing.T) {
	got := mergeLists([]string{"--disable-features=A,B", "--lang=de", "--enable-features=C", "--disable-features=D"})
	if want := []string{"--lang=de", "--disable-features=A,B,D", "--enable-features=C"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPreferencesKeepThePersonsOwn(t *testing.T) {
	file := filepath.Join(t.TempDir(), "Preferences")
	if err := os.WriteFile(file, []byte(`{"profile":{"name":"Mine","exit_type":"Crashed"},"plugins":7,"stamp":13400000000000000001}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := setPreferences(file); err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile(file)
	for _, want := range []string{`"name":"Mine"`, `"exit_type":"Normal"`, `"plugins":{"always_open_pdf_externally":true}`, `13400000000000000001`} {
		if !strings.Contains(string(got), want) {
			t.Errorf("%s is missing from %s", want, got)
		}
	}
}

func TestOnlyAnotherOrOlderChromeDrawsAWarning(t *testing.T) {
	for name, c := range map[string]struct {
		last maker
		warn bool
	}{
		"the same":       {maker{1, "/a", "Chrome/150.0"}, false},
		"upgraded":       {maker{1, "/a", "Chrome/99.0"}, false},
		"downgraded":     {maker{1, "/a", "Chrome/151.0"}, true},
		"another":        {maker{1, "/b", "Chrome/150.0"}, true},
		"a newer format": {maker{2, "/a", "Chrome/150.0"}, true},
	} {
		dir := t.TempDir()
		data, _ := json.Marshal(c.last)
		if err := os.WriteFile(filepath.Join(dir, makerFile), data, 0o600); err != nil {
			t.Fatal(err)
		}
		if warning := noteMaker(dir, "/a", "Chrome/150.0"); (warning != "") != c.warn {
			t.Errorf("%s: the warning is %q", name, warning)
		}
	}
}

func TestEverySystemHasItsPlaces(t *testing.T) {
	env := map[string]string{"HOME": "/Users/me", "ProgramFiles(x86)": `D:\Programs`}
	for goos, want := range map[string]string{
		"linux":   "microsoft-edge",
		"darwin":  "/Users/me/Applications/Chromium.app",
		"windows": `D:\Programs\Microsoft\Edge\Application\msedge.exe`,
	} {
		if got := candidates(goos, func(name string) string { return env[name] }); !slices.Contains(got, want) {
			t.Errorf("%s: %s is not among %q", goos, want, got)
		}
	}
	if got, want := inBundle("/Applications/Google Chrome.app/"), "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLastWordsSkipTheNoise(t *testing.T) {
	log := `[7:9:0101/1.2:ERROR:dbus/bus.cc:408] Failed to connect to the bus
[7:7:0101/1.3:INFO:CONSOLE:1] "what a page logged"
[7:7:0101/1.4:FATAL:zygote_host.cc:132] No usable sandbox! Update your kernel.
#0 0x55d5 base::debug::CollectStackTrace()
  r8: 0000000000000000  r9: 00007ffc0c8f3b10
[end of stack trace]
`
	if got, want := lastWords(log), "No usable sandbox! Update your kernel"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
