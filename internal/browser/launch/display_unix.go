//go:build unix

package launch

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// desktopVariables lead to a desktop's screen and to its key store, with which Chrome encrypts cookies.
var desktopVariables = []string{
	"DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "XDG_CURRENT_DESKTOP", "KDE_SESSION_VERSION", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR",
}

// FindDisplay reports whether a window could be shown here. MCP hosts on Linux start a server without
// DISPLAY, so it then looks for the user's desktop, and sets this process's variables as they are there.
func FindDisplay() bool {
	if runtime.GOOS == "darwin" || namesDisplay(os.Getenv) {
		return true
	}
	if os.Getenv("SSH_CONNECTION") != "" { // the person is not at this machine's screen
		return false
	}
	home, _ := os.UserHomeDir() // without one, no file is found in it
	m := machine{home: home, runtime: cmp.Or(os.Getenv("XDG_RUNTIME_DIR"), fmt.Sprint("/run/user/", os.Getuid())), tmp: "/tmp"}
	for name, value := range m.desktop() {
		_ = os.Setenv(name, value) // the name is a valid one
	}
	return namesDisplay(os.Getenv)
}

func namesDisplay(get func(string) string) bool { return get("DISPLAY")+get("WAYLAND_DISPLAY") != "" }

// A machine has the folders in which a desktop leaves its traces.
type machine struct{ home, runtime, tmp string }

// desktop has the variables of the user's desktop session, if there is one.
func (m machine) desktop() map[string]string {
	for _, look := range []func() map[string]string{m.askSystemd, m.findSockets} {
		if found := look(); namesDisplay(func(name string) string { return found[name] }) {
			return found
		}
	}
	return nil
}

// askSystemd serves GNOME, KDE and most others, which give their variables to the user's service manager.
func (m machine) askSystemd() map[string]string {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	ask := exec.CommandContext(ctx, "systemctl", "--user", "show-environment")
	ask.Env = append(os.Environ(), "XDG_RUNTIME_DIR="+m.runtime)
	lines, _ := ask.Output() // a machine without it has no lines
	found := map[string]string{}
	for line := range strings.SplitSeq(string(lines), "\n") {
		if name, value, _ := strings.Cut(line, "="); slices.Contains(desktopVariables, name) {
			found[name] = value
		}
	}
	return found
}

// findSockets serves the rest. An X server counts only with a key for it: one without is a build's, on no screen.
func (m machine) findSockets() map[string]string {
	found := map[string]string{}
	if socket := usable(filepath.Join(m.runtime, "wayland-[0-9]")); socket != "" {
		found["WAYLAND_DISPLAY"], found["XDG_RUNTIME_DIR"], found["XDG_SESSION_TYPE"] = filepath.Base(socket), m.runtime, "wayland"
	}
	key := usable(filepath.Join(m.runtime, "gdm/Xauthority"), filepath.Join(m.runtime, "xauth_*"), filepath.Join(m.home, ".Xauthority"))
	if socket := usable(filepath.Join(m.tmp, ".X11-unix/X[0-9]")); socket != "" && key != "" {
		found["DISPLAY"], found["XAUTHORITY"] = ":"+socket[len(socket)-1:], key
	}
	return found
}

// usable is the first match that is the user's own, or else the first that is root's, who runs some X servers.
// Another user's socket could be there to read the screen.
func usable(patterns ...string) string {
	for _, owner := range []int{os.Getuid(), 0} {
		for _, pattern := range patterns {
			paths, _ := filepath.Glob(pattern) // a bad pattern matches nothing
			if i := slices.IndexFunc(paths, func(path string) bool { return isOwnedBy(path, owner) }); i >= 0 {
				return paths[i]
			}
		}
	}
	return ""
}

func isOwnedBy(path string, user int) bool {
	var stat syscall.Stat_t
	return syscall.Lstat(path, &stat) == nil && int(stat.Uid) == user
}
