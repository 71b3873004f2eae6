package launch

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestADesktopIsFoundByItsSockets(t *testing.T) {
	for files, want := range map[string]map[string]string{
		"":                                       {},
		"tmp/.X11-unix/X0":                       {}, // a build's, with no key
		"home/.Xauthority":                       {}, // left by ssh -X
		"tmp/.X11-unix/X99 home/.Xauthority":     {},
		"tmp/.X11-unix/X0 home/.Xauthority":      {"DISPLAY": ":0", "XAUTHORITY": "home/.Xauthority"},
		"tmp/.X11-unix/X1 run/gdm/Xauthority":    {"DISPLAY": ":1", "XAUTHORITY": "run/gdm/Xauthority"},
		"run/wayland-1.lock run/wayland-1 run/x": {"WAYLAND_DISPLAY": "wayland-1", "XDG_RUNTIME_DIR": "run", "XDG_SESSION_TYPE": "wayland"},
	} {
		t.Chdir(t.TempDir())
		for file := range strings.FieldsSeq(files) {
			if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, nil, 0o600)); err != nil {
				t.Fatal(err)
			}
		}
		if got := (machine{home: "home", runtime: "run", tmp: "tmp"}).findSockets(); !maps.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", files, got, want)
		}
	}
}
