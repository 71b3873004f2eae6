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

const formatVersion = 1

type file struct {
	Version     int         `json:"version"`
	Credentials credentials `json:"credentials"`
}

func load(path string) (credentials, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return credentials{}, nil
	}
	if err != nil {
		return nil, fmt.Errorf("reading the members' keys: %w", err)
	}
	var stored file
	// An editor may have added a byte order mark. A newer format may not decode, yet still gives its version.
	err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &stored)
	if stored.Version > formatVersion {
		return nil, fmt.Errorf("%s was written by a newer roombrowser (format %d): upgrade this one", path, stored.Version)
	}
	if err != nil || stored.Version < 1 || stored.Credentials == nil {
		return nil, fmt.Errorf("%s is damaged: restore it, or delete it and give out new invitations and tokens", path)
	}
	return stored.Credentials, nil
}

func save(path string, all credentials) error {
	data, err := json.MarshalIndent(file{Version: formatVersion, Credentials: all}, "", "\t")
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
