// Package home lays out the private folder that holds profiles, keys and journals.
// It only names paths: whoever writes to one makes its folder, with mode 0700.
package home

import (
	"os"
	"path/filepath"

	"github.com/roombrowser/roombrowser/internal/api"
)

// Home is the absolute path of a home. Names passed to its methods have been through api.Name.
type Home string

// Find returns the home at dir, or with "" the one in the user's configuration folder.
func Find(dir string) (Home, error) {
	if dir == "" {
		config, err := os.UserConfigDir()
		if err != nil {
			return "", api.Errorf(api.BadInput, "There is no usual place for roombrowser's home (%v). Name a folder with --home.", err)
		}
		dir = filepath.Join(config, "roombrowser")
	}
	dir, err := filepath.Abs(dir)
	return Home(dir), err
}

func (h Home) join(parts ...string) string {
	return filepath.Join(string(h), filepath.Join(parts...))
}

// Engine is the folder of the engine's socket, locks, state and logs.
func (h Home) Engine() string { return h.join("engine") }

// State is the file in which the engine keeps its port.
func (h Home) State() string { return h.join("engine", "state.json") }

// Log is the engine's log.
func (h Home) Log() string { return h.join("engine", "engine.log") }

// Crashes is a background engine's stderr: why it could not start, or the trace of a crash.
func (h Home) Crashes() string { return h.join("engine", "crash.log") }

// Members is the folder of the members' invitations, keys and tokens.
func (h Home) Members() string { return h.join("members") }

// Permissions is the file of the members' permissions that outlast a run.
func (h Home) Permissions() string { return h.join("permissions.json") }

// Profiles is the folder that has a folder of Chrome profiles for each member.
func (h Home) Profiles() string { return h.join("profiles") }

// DefaultProfile is the name of the profile that a member uses without --profile.
const DefaultProfile = "default"

// Profile is the folder of one Chrome profile.
func (h Home) Profile(member, name string) string { return h.join("profiles", member, name) }

// Bundles is the folder of the members' saved sign-ins.
func (h Home) Bundles() string { return h.join("bundles") }

// BundleKey is the key to the bundles. It lies apart from them, so that a copy of their folder opens nothing.
func (h Home) BundleKey() string { return h.join("keys", "bundles.key") }

// Journals is the folder that has a folder for each open run.
func (h Home) Journals() string { return h.join("journals") }

// Shares is the folder that says which replay each shared link leads to.
func (h Home) Shares() string { return h.join("shares") }

// Chat holds what `roombrowser chat` has sent and heard.
func (h Home) Chat() string { return h.join("chat") }

// Scratch is a folder that each new engine empties. It holds the ephemeral profiles.
func (h Home) Scratch() string { return h.join("scratch") }

// Workspace is the background engine's workspace.
func (h Home) Workspace() string { return h.join("workspace") }
