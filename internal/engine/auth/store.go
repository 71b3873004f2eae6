package auth

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"filippo.io/age"
	"github.com/gofrs/flock"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/atomicfile"
	"github.com/roombrowser/roombrowser/internal/engine/home"
)

const extension = ".age"

// Store is one member's bundles in a home. Names passed to it have been through api.Name.
type Store struct {
	Home   home.Home
	Member string
}

func (s Store) dir() string             { return filepath.Join(s.Home.Bundles(), s.Member) }
func (s Store) path(name string) string { return filepath.Join(s.dir(), name+extension) }

// Put keeps b under its name, and reports whether it took another's place.
func (s Store) Put(b *Bundle) (replaced bool, err error) {
	if err := os.MkdirAll(s.dir(), 0o700); err != nil {
		return false, err
	}
	key, err := s.key()
	if errors.Is(err, fs.ErrNotExist) {
		key, err = s.makeKey()
	}
	if err != nil {
		return false, err
	}
	_, err = os.Stat(s.path(b.Name))
	return err == nil, seal(s.path(b.Name), b, key.Recipient())
}

// Get returns the bundle of that name.
func (s Store) Get(name string) (*Bundle, error) {
	if _, err := os.Stat(s.path(name)); errors.Is(err, fs.ErrNotExist) {
		return nil, s.notFound(name)
	}
	var b *Bundle
	key, err := s.key()
	if err == nil {
		b, err = unseal(s.path(name), key)
	}
	if err != nil {
		return nil, api.Errorf(api.Internal, "The bundle %s cannot be read: %v. Save it again, or carry it here with `roombrowser auth export` and `import`.", name, err)
	}
	b.Name = name // its file may have been renamed
	return b, nil
}

// List describes every bundle. One that cannot be read has the reason as its note.
func (s Store) List() ([]api.BundleSummary, error) {
	entries, err := os.ReadDir(s.dir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	list := []api.BundleSummary{}
	for _, entry := range entries {
		name, ok := strings.CutSuffix(entry.Name(), extension)
		if !ok {
			continue
		}
		if b, err := s.Get(name); err != nil {
			list = append(list, api.BundleSummary{Name: name, Sites: []string{}, Notes: []string{err.Error()}})
		} else {
			list = append(list, b.Summary())
		}
	}
	return list, nil
}

// Delete removes the bundle of that name.
func (s Store) Delete(name string) error {
	err := os.Remove(s.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return s.notFound(name)
	}
	return err
}

func (s Store) notFound(name string) error {
	return api.Errorf(api.NotFound, "%s has no bundle named %s. See: roombrowser auth list", s.Member, name)
}

// key reads the home's key. The file is in age's own format, so the age command opens a bundle too.
func (s Store) key() (*age.X25519Identity, error) {
	text, err := os.ReadFile(s.Home.BundleKey())
	if err != nil {
		return nil, err
	}
	key, err := age.ParseX25519Identity(strings.TrimSpace(strings.TrimPrefix(string(text), "\uFEFF")))
	if err != nil {
		return nil, errors.New("the key " + s.Home.BundleKey() + " is damaged; restore it, or delete it and save the bundles anew")
	}
	return key, nil
}

// makeKey takes a lock, because a second key would make the first one's bundles unreadable.
func (s Store) makeKey() (*age.X25519Identity, error) {
	path := s.Home.BundleKey()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	defer lock.Close()
	if key, err := s.key(); !errors.Is(err, fs.ErrNotExist) {
		return key, err
	}
	key, err := age.GenerateX25519Identity()
	if err != nil {
		return nil, err
	}
	return key, atomicfile.Write(path, []byte(key.String()+"\n"), 0o600)
}
