package member

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/roombrowser/roombrowser/internal/atomicfile"
)

const (
	formatVersion   = 1
	pairingsVersion = 1
)

type file struct {
	Version     int         `json:"version"`
	Credentials credentials `json:"credentials"`
}

func load(path string) (credentials, error) {
	var stored file
	found, err := read(path, &stored, &stored.Version, formatVersion)
	switch {
	case !found:
		return credentials{}, err
	case err == nil && stored.Credentials == nil:
		return nil, damaged(path)
	}
	return stored.Credentials, err
}

func save(path string, all credentials) error {
	return write(path, file{Version: formatVersion, Credentials: all})
}

// read decodes the file at path, if there is one, into stored. version points to that one's field.
func read(path string, stored any, version *int, newest int) (found bool, err error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, fmt.Errorf("reading the members' keys: %w", err)
	}
	// An editor may have added a byte order mark. A newer format may not decode, yet still gives its version.
	err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), stored)
	if *version > newest {
		return true, fmt.Errorf("%s was written by a newer roombrowser (format %d): upgrade this one", path, *version)
	}
	if err != nil || *version < 1 {
		return true, damaged(path)
	}
	return true, nil
}

func damaged(path string) error {
	return fmt.Errorf("%s is damaged: restore it, or delete it and give out new invitations, tokens or pairing codes", path)
}

func write(path string, stored any) error {
	data, err := json.MarshalIndent(stored, "", "\t")
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err == nil {
		err = atomicfile.Write(path, data, 0o600)
	}
	if err != nil {
		return fmt.Errorf("saving the members' keys: %w", err)
	}
	return nil
}
