// Package profile lists and removes the Chrome profiles in a home, and remembers where each has been.
// Whether a profile is in use is for the engine to know.
package profile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/engine/home"
)

// Info describes a profile.
type Info struct {
	Name  string    `json:"name"`
	Path  string    `json:"path"`
	Bytes int64     `json:"bytes"`
	Used  time.Time `json:"last_used"`
	InUse bool      `json:"in_use"`
}

// List describes a member's profiles, by name. It leaves InUse to the caller.
func List(h home.Home, member string) ([]Info, error) {
	entries, err := os.ReadDir(filepath.Join(h.Profiles(), member))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	list := []Info{}
	for _, entry := range entries {
		if entry.IsDir() {
			list = append(list, measure(entry.Name(), h.Profile(member, entry.Name())))
		}
	}
	return list, nil
}

// measure takes the newest write as the last use.
func measure(name, dir string) Info {
	p := Info{Name: name, Path: dir}
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // a running Chrome removes files all the time
		}
		if info, err := entry.Info(); err == nil {
			p.Bytes += info.Size()
			if written := info.ModTime().Truncate(time.Second); written.After(p.Used) {
				p.Used = written
			}
		}
		return nil
	})
	return p
}

// Check answers not_found unless the member has that profile.
func Check(h home.Home, member, name string) error {
	_, err := os.Stat(h.Profile(member, name))
	if errors.Is(err, fs.ErrNotExist) {
		return api.Errorf(api.NotFound, "%s has no profile named %s. See: roombrowser profiles list", member, name)
	}
	return err
}

// Delete removes a profile. It goes to the scratch folder first, so that no half of it can be
// left under its name, and because Windows refuses that move while a Chrome has it open.
func Delete(h home.Home, member, name string) error {
	if err := os.MkdirAll(h.Scratch(), 0o700); err != nil {
		return err
	}
	doomed := filepath.Join(h.Scratch(), "deleted-"+rand.Text())
	if err := os.Rename(h.Profile(member, name), doomed); err != nil {
		return err
	}
	return os.RemoveAll(doomed)
}
