package run

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/atomicfile"
)

// files reads and writes the run's workspace.
type files struct{ workspace string }

// uploadPath finds a file to upload. Links are followed first, so that none leads out of the workspace or to a hidden file.
func (f *files) uploadPath(name string) (string, error) {
	refusal := api.Errorf(api.BadInput, "file must name a file inside the workspace, with no part of its path starting with a dot. Put it there first.")
	workspace, err := filepath.EvalSymlinks(f.workspace)
	if err != nil {
		return "", refusal
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(workspace, name)
	}
	resolved, err := filepath.EvalSymlinks(name)
	if err != nil {
		return "", refusal
	}
	inside, err := filepath.Rel(workspace, resolved)
	hidden := func(part string) bool { return strings.HasPrefix(part, ".") }
	if err != nil || slices.ContainsFunc(strings.Split(filepath.ToSlash(inside), "/"), hidden) || hidden(filepath.Base(name)) {
		return "", refusal
	}
	if info, err := os.Stat(resolved); err != nil || !info.Mode().IsRegular() {
		return "", refusal
	}
	return resolved, nil
}

// saveFile writes a new file in a folder of the workspace, whole or not at all and never over another, and returns its path there.
func (f *files) saveFile(folder, name string, content io.Reader) (string, error) {
	root, err := os.OpenRoot(f.workspace)
	if err != nil {
		return "", err
	}
	defer root.Close()
	if err := root.MkdirAll(folder, 0o755); err != nil {
		return "", err
	}
	partial := path.Join(folder, atomicfile.ScratchName())
	file, err := root.Create(partial)
	if err != nil {
		return "", err
	}
	defer root.Remove(partial) //nolint:errcheck // it is gone if the copy succeeded
	_, err = io.Copy(file, content)
	if err = errors.Join(err, file.Close()); err != nil {
		return "", err
	}
	stem, extension := plainName(name)
	for n := 1; ; n++ {
		saved := path.Join(folder, stem+extension)
		if n > 1 {
			saved = path.Join(folder, fmt.Sprintf("%s-%d%s", stem, n, extension))
		}
		// An empty file takes the name first, or the rename might replace what another run saved a moment ago.
		// A hard link would do both in one move, but many disks have none.
		taken, err := root.OpenFile(saved, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return "", err
		}
		if err = errors.Join(taken.Close(), root.Rename(partial, saved)); err != nil {
			_ = root.Remove(saved)
		}
		return saved, err
	}
}

// plainName makes a site's name for a file fit for a path and for the head: short, visible, and of letters, digits and a few marks.
func plainName(name string) (stem, extension string) {
	plain := func(text string, most int) string {
		text = strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || strings.ContainsRune("-_.()", r) {
				return r
			}
			return '_'
		}, text)
		runes := []rune(text)
		return string(runes[:min(len(runes), most)])
	}
	extension = path.Ext(name)
	stem = cmp.Or(strings.Trim(plain(strings.TrimSuffix(name, extension), 50), "._-"), "download")
	if windowsDevice.MatchString(stem) {
		stem = "download-" + stem
	}
	return stem, strings.TrimSuffix(plain(extension, 12), ".")
}

// windowsDevice matches the names that no file can have on Windows, or on a disk that it shares.
var windowsDevice = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
