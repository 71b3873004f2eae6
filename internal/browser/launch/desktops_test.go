package launch

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
)

func TestWindowsBrowsersAreKeptFromStartingAnew(t *testing.T) {
	for _, c := range []struct {
		goos, path string
		want       []string
	}{
		{"linux", "/opt/microsoft/msedge/msedge", nil},
		{"windows", `C:\Program Files\Google\Chrome\Application\chrome.exe`, []string{"--do-not-de-elevate"}},
		{"windows", `C:\Program Files (x86)\Microsoft\Edge\Application\MSEDGE.EXE`, []string{"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"}},
	} {
		if got := stayingFlags(c.goos, c.path); !slices.Equal(got, c.want) {
			t.Errorf("%s: %q, want %q", c.path, got, c.want)
		}
	}
}

func TestEdgeIsFoundWithTheFewVariablesOfAnMCPHost(t *testing.T) {
	env := map[string]string{"SystemDrive": "E:"}
	const want = `E:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe`
	if got := candidates("windows", func(name string) string { return env[name] }); !slices.Contains(got, want) {
		t.Errorf("%s is not among %q", want, got)
	}
}

func TestEverySystemHasItsEverydayProfiles(t *testing.T) {
	env := map[string]string{"HOME": "/me", "LocalAppData": `C:\Me\Local`}
	for goos, want := range map[string]string{
		"linux":   "/me/.config/google-chrome",
		"darwin":  "/me/Library/Application Support/Google/Chrome",
		"windows": `C:\Me\Local\Microsoft\Edge\User Data`,
	} {
		if got := everydayProfiles(goos, func(name string) string { return env[name] }); !slices.Contains(got, want) {
			t.Errorf("%s: %s is not among %q", goos, want, got)
		}
	}
}

func TestAnEverydayChromeIsFoundByItsProfile(t *testing.T) {
	port := httptest.NewServer(http.NotFoundHandler())
	defer port.Close()
	u, _ := url.Parse(port.URL)
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	if socket, err := lookUp(t.Context(), *u); err == nil {
		t.Errorf("with no profile, it found %s", socket)
	}
	profiles := everydayProfiles(runtime.GOOS, os.Getenv)
	for i, text := range []string{u.Port() + "\r\n/devtools/browser/mine", "1\n/devtools/browser/another", u.Port()} {
		_ = os.MkdirAll(profiles[i], 0o700)
		if err := os.WriteFile(filepath.Join(profiles[i], "DevToolsActivePort"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if socket, err := lookUp(t.Context(), *u); socket != "ws://"+u.Host+"/devtools/browser/mine" {
		t.Errorf("it found %q, %v", socket, err)
	}
}
