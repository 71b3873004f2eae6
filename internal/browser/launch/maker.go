package launch

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/roombrowser/roombrowser/internal/atomicfile"
)

const (
	makerFile    = "roombrowser-chrome.json"
	makerVersion = 1
)

// maker is the Chrome that last used a profile. Another build may be unable to decrypt its cookies.
type maker struct {
	Version int    `json:"version"`
	Path    string `json:"path"`
	Product string `json:"product"`
}

// noteMaker records which Chrome uses the profile now, and returns a warning if that is news.
func noteMaker(dir, path, product string) (warning string) {
	file := filepath.Join(dir, makerFile)
	now := maker{Version: makerVersion, Path: path, Product: product}
	var last maker
	if data, err := os.ReadFile(file); err == nil && json.Unmarshal(data, &last) == nil {
		switch {
		case last == now:
			return ""
		case last.Version > makerVersion:
			return "This profile was last used by a newer roombrowser. If sign-ins are missing, upgrade this one."
		case last.Path != now.Path || now.major() < last.major():
			warning = fmt.Sprintf("This profile was last used by %s (%s) and now by %s (%s). If sign-ins are missing, sign in again or go back to the former with --chrome.",
				last.Product, last.Path, now.Product, now.Path)
		}
	}
	data, _ := json.Marshal(now)            // plain data always encodes
	_ = atomicfile.Write(file, data, 0o600) // at worst a later warning is missed
	return warning
}

func (m maker) major() (major int) {
	_, version, _ := strings.Cut(m.Product, "/")
	_, _ = fmt.Sscanf(version, "%d", &major) // 0 if there is no number
	return major
}
