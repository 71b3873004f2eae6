package profile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/roombrowser/roombrowser/internal/atomicfile"
)

const (
	originsFile    = "roombrowser-origins.json"
	originsVersion = 1

	// maxOrigins bounds the file. Past it, those that were visited longest ago are forgotten.
	maxOrigins = 5000
)

type origins struct {
	Version int      `json:"version"`
	Origins []string `json:"origins"` // the newest last
}

// remembering makes runs that share a profile take turns at its file.
var remembering sync.Mutex

// Origins lists the origins that the profile in dir has visited.
func Origins(dir string) ([]string, error) {
	data, err := os.ReadFile(filepath.Join(dir, originsFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var known origins
	_ = json.Unmarshal(data, &known) // a missing or damaged list starts afresh
	if known.Version > originsVersion {
		return nil, fmt.Errorf("a newer roombrowser has used the profile %s, so upgrade this one", dir)
	}
	return known.Origins, nil
}

// Remember notes that the profile in dir has visited origin.
func Remember(dir, origin string) error {
	remembering.Lock()
	defer remembering.Unlock()
	list, err := Origins(dir)
	if err != nil || len(list) > 0 && list[len(list)-1] == origin {
		return err
	}
	list = append(slices.DeleteFunc(list, func(known string) bool { return known == origin }), origin)
	data, _ := json.Marshal(origins{originsVersion, list[max(0, len(list)-maxOrigins):]}) // plain data always encodes
	return atomicfile.Write(filepath.Join(dir, originsFile), data, 0o600)
}
