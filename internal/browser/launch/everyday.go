package launch

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// From version 144 a person can turn on debugging in their everyday Chrome. Its port then answers
// no lookup, and the websocket's address is only in a file of the profile.

// everydayProfiles lists the folders in which each browser keeps its person's profiles.
func everydayProfiles(goos string, getenv func(string) string) []string {
	base, suffix := cmp.Or(getenv("XDG_CONFIG_HOME"), getenv("HOME")+"/.config")+"/", ""
	names := []string{"google-chrome", "google-chrome-beta", "google-chrome-unstable", "chromium", "microsoft-edge"}
	var folders []string
	switch goos {
	case "darwin":
		base = getenv("HOME") + "/Library/Application Support/"
		names = []string{"Google/Chrome", "Google/Chrome Beta", "Google/Chrome Dev", "Google/Chrome Canary", "Chromium", "Microsoft Edge"}
	case "windows":
		base, suffix = getenv("LocalAppData")+`\`, `\User Data`
		names = []string{`Google\Chrome`, `Google\Chrome Beta`, `Google\Chrome Dev`, `Google\Chrome SxS`, "Chromium", `Microsoft\Edge`}
	default:
		folders = []string{getenv("HOME") + "/snap/chromium/common/chromium"}
	}
	for _, name := range names {
		folders = append(folders, base+name+suffix)
	}
	return folders
}

// everydaySocket is the websocket's path of the Chrome that last took that port, or "".
func everydaySocket(profiles []string, port string) (path string) {
	var newest int64
	for _, profile := range profiles {
		file := filepath.Join(profile, "DevToolsActivePort")
		text, _ := os.ReadFile(file) // most profiles have none
		info, err := os.Stat(file)
		if lines := strings.Fields(string(text)); err == nil && len(lines) == 2 && lines[0] == port && strings.HasPrefix(lines[1], "/") && info.ModTime().UnixNano() > newest {
			path, newest = lines[1], info.ModTime().UnixNano()
		}
	}
	return path
}
