// Package launchtest holds the settings with which tests start Chrome.
package launchtest

import (
	"os"

	"github.com/roombrowser/roombrowser/internal/browser/launch"
)

// TestOptions starts a headless Chrome on profile that makes no request of its own and can reach
// only loopback. ROOMBROWSER_CHROME chooses the program.
func TestOptions(profile string) launch.Options {
	return launch.Options{
		Path:     os.Getenv("ROOMBROWSER_CHROME"),
		Headless: true,
		Profile:  profile,
		Args: []string{
			"--disable-background-networking",
			"--disable-component-update",
			"--disable-sync",
			"--disable-quic",
			"--no-proxy-server",
			"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.*, EXCLUDE ::1",
			// A test's profile holds nothing real, and a key store would ask the developer for a password.
			"--password-store=basic",
			"--use-mock-keychain",
		},
	}
}
