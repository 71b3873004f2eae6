package run

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"sync"
	"time"

	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/record/journal"
)

const (
	downloadFolder = "downloads"
	downloadWait   = 3 * time.Second // a longer download is named by a later answer, or cancelled by the close
)

// downloads brings each download into the workspace, or says why it did not come. The journal knows of those
// under way, so that the next engine can tell of their loss.
type downloads struct {
	life     *life
	files    *files
	settings *settings
	secrets  secrets
	news     *news

	mu       sync.Mutex
	underWay map[*chrome.Download]bool // true until a step has waited for it
}

func newDownloads(life *life, files *files, settings *settings, secrets secrets, news *news) *downloads {
	d := &downloads{life: life, files: files, settings: settings, secrets: secrets, news: news, underWay: map[*chrome.Download]bool{}}
	for _, name := range settings.now().Downloading {
		d.ended(name, "", errors.New("the engine ended while it was under way"))
	}
	return d
}

func (d *downloads) began(download *chrome.Download) {
	locked(&d.mu, func() { d.underWay[download] = true })
	if !d.life.spawn(func() { d.save(download) }) {
		go d.save(download) // which cancels it
	}
}

func (d *downloads) save(download *chrome.Download) {
	defer d.life.tell()
	defer locked(&d.mu, func() { delete(d.underWay, download) })
	stem, extension := plainName(d.secrets.hide(download.Name))
	name, saved := stem+extension, ""
	_ = d.settings.change(func(s *journal.Setting) { s.Downloading = append(slices.Clip(s.Downloading), name) }) // the journal tries again
	err := download.Read(d.life, func(content io.Reader) (err error) {
		saved, err = d.files.saveFile(downloadFolder, name, content)
		return err
	})
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	} else if errors.Is(err, context.Canceled) {
		err = errors.New("it was still under way when the run or its engine ended")
	}
	d.ended(name, saved, err)
}

func (d *downloads) ended(name, saved string, err error) {
	if err != nil {
		d.news.relay(fmt.Sprintf("A download was not saved (%s): %v. Start it again if it is needed.", name, err))
	}
	_ = d.settings.change(func(s *journal.Setting) {
		if i := slices.Index(s.Downloading, name); i >= 0 {
			s.Downloading = slices.Delete(slices.Clone(s.Downloading), i, i+1)
		}
		if err == nil {
			s.Downloaded = append(slices.Clip(s.Downloaded), saved)
		}
	})
	if err == nil {
		d.news.addFile(saved)
	}
}

// awaitNew waits briefly for the downloads that no earlier step has waited for.
func (d *downloads) awaitNew(ctx context.Context) {
	if !d.await(ctx, func(isNew bool) bool { return isNew }) {
		d.news.remark("A download is still under way. A later answer names its file, and browser_close would cancel it.")
	}
}

// awaitAll gives those under way a last chance.
func (d *downloads) awaitAll(ctx context.Context) { d.await(ctx, func(bool) bool { return true }) }

func (d *downloads) await(ctx context.Context, counts func(isNew bool) bool) (ended bool) {
	ctx, cancel := context.WithTimeout(ctx, downloadWait)
	defer cancel()
	for {
		changed, late, left := d.life.changes(), ctx.Err() != nil, false
		locked(&d.mu, func() {
			for download, isNew := range d.underWay {
				left, d.underWay[download] = left || counts(isNew), isNew && !late
			}
		})
		if !left || late {
			return !left
		}
		await(ctx, changed)
	}
}
