// Package permission keeps the permissions that outlast a run, in one file.
package permission

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/atomicfile"
)

const formatVersion = 1

type file struct {
	Version     int              `json:"version"`
	Permissions []api.Permission `json:"permissions"`
}

// Store reads its file for each question, so a file that is deleted or damaged grants nothing from that moment.
type Store struct {
	path string
	mu   sync.Mutex // held from reading the file to writing it
}

// At returns the store of a file, which need not exist.
func At(path string) *Store { return &Store{path: path} }

// All returns every member's permissions that have not expired, oldest first.
func (s *Store) All() ([]api.Permission, error) {
	data, err := os.ReadFile(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, api.Errorf(api.Internal, "The permissions cannot be read (%v), so none holds. Make the file readable, or delete it.", err)
	}
	var stored file
	// An editor may have added a byte order mark. A newer format may not decode, yet still gives its version.
	err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &stored)
	if stored.Version > formatVersion {
		return nil, api.Errorf(api.Internal, "%s was written by a newer roombrowser (format %d), so no permission in it holds. Upgrade this one.", s.path, stored.Version)
	}
	if err != nil || stored.Version < 1 || slices.ContainsFunc(stored.Permissions, isMalformed) {
		return nil, api.Errorf(api.Internal, "%s is damaged, so no permission in it holds. Restore it or delete it.", s.path)
	}
	now := time.Now()
	return slices.DeleteFunc(stored.Permissions, func(p api.Permission) bool { return !now.Before(p.Expires) }), nil
}

// isMalformed reports whether no answer can have given p.
func isMalformed(p api.Permission) bool {
	return p.ID == "" || p.Member == "" || p.Scope != api.Always || !slices.Contains(p.Scopes(), api.Always) ||
		p.Expires.IsZero() || p.Expires.Sub(p.Given) > api.AlwaysLasts+time.Minute
}

// Of returns one member's permissions.
func (s *Store) Of(member string) ([]api.Permission, error) {
	all, err := s.All()
	return slices.DeleteFunc(all, func(p api.Permission) bool { return p.Member != member }), err
}

// List is Of for a run, to which a file that cannot be read grants nothing.
func (s *Store) List(member string) []api.Permission {
	own, _ := s.Of(member)
	return own
}

// Add stores a permission, in place of the member's earlier one for the same change.
func (s *Store) Add(added api.Permission) error {
	_, err := s.replace(func(p api.Permission) bool { return p.Member == added.Member && p.Change == added.Change }, added)
	return err
}

// Revoke ends the permissions that are wanted, and says how many.
func (s *Store) Revoke(wanted func(api.Permission) bool) (int, error) { return s.replace(wanted) }

func (s *Store) replace(old func(api.Permission) bool, with ...api.Permission) (removed int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	all, err := s.All()
	if err != nil {
		return 0, err
	}
	kept := slices.DeleteFunc(slices.Clone(all), old)
	if removed = len(all) - len(kept); removed+len(with) == 0 {
		return 0, nil
	}
	data, err := json.MarshalIndent(file{Version: formatVersion, Permissions: append(kept, with...)}, "", "\t")
	if err == nil {
		err = atomicfile.Write(s.path, data, 0o600)
	}
	if err != nil {
		return 0, api.Errorf(api.Internal, "The permissions cannot be saved (%v), and are as they were. Free some space, and try again.", err)
	}
	return removed, nil
}
