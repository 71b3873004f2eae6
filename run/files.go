package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/judge/site"
)

const (
	downloadFolder = "downloads"
	downloadWait   = 3 * time.Second // a longer download is named by a later answer
)

// files moves files between the run's workspace and its Chrome.
type files struct {
	run     string
	owner   api.Caller
	secrets secrets
	news    *news
	saving  sync.Mutex // downloads choose their names one at a time
}

// chromeIsHere reports whether the run's Chrome sees this machine's files.
func (f *files) chromeIsHere() bool {
	if f.owner.Browser.Endpoint == "" {
		return true
	}
	u, err := url.Parse(f.owner.Browser.Endpoint)
	return err == nil && site.IsLoopback(u.Hostname())
}

// uploadPath finds a file to upload. Links are followed first, so that none leads out of the workspace or to a hidden file.
func (f *files) uploadPath(name string) (string, error) {
	if !f.chromeIsHere() {
		return "", api.Errorf(api.BadInput, "This run's Chrome is on another machine, which cannot read the workspace. Ask the person to upload the file.")
	}
	refusal := api.Errorf(api.BadInput, "file must name a file inside the workspace, with no part of its path starting with a dot. Put it there first.")
	workspace, err := filepath.EvalSymlinks(f.owner.Workspace)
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

// downloaded moves a download into the workspace.
func (f *files) downloaded(download chrome.Download) {
	if download.Ours {
		defer os.Remove(download.Path)
	}
	saved, err := "", download.Err
	if err == nil && !f.chromeIsHere() {
		err = errors.New("it stays on the machine that Chrome runs on")
	}
	if err == nil {
		saved, err = f.saveDownload(download)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err // its path holds the site's words
	}
	if err != nil {
		f.news.remark(fmt.Sprintf("A download was not saved: %v.", err))
		return
	}
	f.news.addFile(saved)
}

func (f *files) saveDownload(download chrome.Download) (string, error) {
	source, err := os.Open(download.Path)
	if err != nil {
		return "", err
	}
	defer source.Close()
	return f.saveFile(downloadFolder, f.secrets.hide(download.Name), source)
}

// saveFile writes a new file in a folder of the workspace, whole or not at all and never over another, and returns its path there.
func (f *files) saveFile(folder, name string, content io.Reader) (string, error) {
	f.saving.Lock()
	defer f.saving.Unlock()
	root, err := os.OpenRoot(f.owner.Workspace)
	if err != nil {
		return "", err
	}
	defer root.Close()
	if err := root.MkdirAll(folder, 0o755); err != nil {
		return "", err
	}
	partial := path.Join(folder, "."+f.run+".tmp")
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
		// A link, unlike a rename, refuses a name that another run took a moment ago.
		if err := root.Link(partial, saved); !errors.Is(err, fs.ErrExist) {
			return saved, err
		}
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
	return cmp.Or(strings.Trim(plain(strings.TrimSuffix(name, extension), 50), "._-"), "download"), strings.TrimSuffix(plain(extension, 12), ".")
}

// awaitDownloads waits briefly for the downloads that a step began.
func (f *files) awaitDownloads(ctx context.Context, tab *chrome.Tab) {
	ctx, cancel := context.WithTimeout(ctx, downloadWait)
	defer cancel()
	for state, changed := tab.State(); state.Downloads > 0; state, changed = tab.State() {
		if ctx.Err() != nil {
			f.news.remark("A download is still under way. A later answer names its file.")
			return
		}
		await(ctx, changed)
	}
}
