package launch

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
)

// Find returns the absolute path of the named program or, with no name, of the first Chrome,
// Chromium or Edge on this machine.
func Find(name string) (string, error) {
	if name != "" {
		path, err := lookPath(name)
		if err != nil {
			return "", api.Errorf(api.BrowserGone, "Chrome (%s) cannot start: %v. Correct --chrome or ROOMBROWSER_CHROME, or leave it out to use the installed one.", name, rootCause(err))
		}
		return path, nil
	}
	tried := candidates(runtime.GOOS, os.Getenv)
	for _, candidate := range tried {
		if path, err := lookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", api.Errorf(api.BrowserGone, "No Chrome, Chromium or Edge was found (tried %s). Install one (`roombrowser doctor` says how), or name yours with --chrome.", strings.Join(tried, ", "))
}

func lookPath(name string) (string, error) {
	path, err := exec.LookPath(inBundle(name))
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

// inBundle is the program inside a macOS application, which is what people name there.
func inBundle(name string) string {
	if app, ok := strings.CutSuffix(filepath.Base(name), ".app"); ok {
		return filepath.Join(name, "Contents", "MacOS", app)
	}
	return name
}

// rootCause drops the wrappers that would repeat the path.
func rootCause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

// candidates lists the usual names and places, best first.
func candidates(goos string, getenv func(string) string) []string {
	var list []string
	switch goos {
	case "darwin":
		for _, app := range []string{"Google Chrome.app", "Chromium.app", "Microsoft Edge.app"} {
			list = append(list, "/Applications/"+app, getenv("HOME")+"/Applications/"+app)
		}
	case "windows":
		// MCP hosts pass on few variables, and not the one for the folder that Edge is in.
		drive := cmp.Or(getenv("SystemDrive"), "C:")
		folders := []string{cmp.Or(getenv("ProgramFiles"), drive+`\Program Files`), cmp.Or(getenv("ProgramFiles(x86)"), drive+`\Program Files (x86)`), getenv("LocalAppData")}
		for _, program := range []string{`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
			for _, folder := range folders {
				if folder != "" {
					list = append(list, folder+`\`+program)
				}
			}
		}
	default:
		// The absolute paths serve MCP clients that start us with a bare PATH.
		list = []string{
			"google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "microsoft-edge", "microsoft-edge-stable",
			"/opt/google/chrome/chrome", "/usr/bin/chromium", "/snap/bin/chromium", "/opt/microsoft/msedge/msedge",
		}
	}
	return list
}
