package chrome

import (
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/chromedp/cdproto/browser"
)

// MaxDownload is the size at which a download is cancelled.
const MaxDownload = 2 << 30

// Download is a download that has ended.
type Download struct {
	Name string // the site's suggestion
	Path string // on the machine that Chrome runs on
	Ours bool   // the file is ours to move; else it is in the person's own download folder
	Err  error
}

type download struct {
	tab  *Tab
	name string
	err  error
}

// ExpectDownload says that the page has asked for a download, so that Busy waits for it to begin.
func (t *Tab) ExpectDownload() {
	t.update(func() {
		if t.downloads == 0 {
			t.traffic.pending[downloadActivity] = &activity{until: time.Now().Add(loadWait)}
		}
	})
}

func (b *Browser) downloadBegan(e browser.EventDownloadWillBegin) {
	for _, tab := range b.Tabs() {
		if tab.Frame(string(e.FrameID)) == nil || tab.setup.Events == nil {
			continue
		}
		keeper, state := tab, tab.Now()
		if tab.opener != nil && (state.Document == 0 || state.URL == e.URL) { // it was opened only for the file
			keeper = tab.opener
			go tab.Close()
		}
		keeper.update(func() { keeper.downloads++ })
		if keeper == tab {
			tab.update(func() {
				delete(tab.traffic.pending, navigationOf(e.FrameID))
				delete(tab.traffic.pending, downloadActivity)
			})
		}
		b.mu.Lock()
		b.downloads[e.GUID] = &download{tab: keeper, name: e.SuggestedFilename, err: errors.New("it broke off")}
		b.mu.Unlock()
	}
}

func (b *Browser) downloadMoved(e browser.EventDownloadProgress) {
	b.mu.Lock()
	defer b.mu.Unlock()
	d := b.downloads[e.GUID]
	if d == nil {
		return
	}
	if e.State == "inProgress" {
		if max(e.TotalBytes, e.ReceivedBytes) > MaxDownload {
			d.err = fmt.Errorf("it is larger than %d GiB", MaxDownload>>30)
			Send(b.session, browser.CancelDownload, browser.CancelDownloadParams{GUID: e.GUID})
		}
		return
	}
	delete(b.downloads, e.GUID)
	if e.State == "completed" {
		d.err = nil
	}
	if e.FilePath == "" && b.incoming != "" { // Chrome does not promise the path, but names the file by its GUID
		e.FilePath = filepath.Join(b.incoming, e.GUID)
	}
	if e.FilePath == "" && d.err == nil {
		d.err = errors.New("this Chrome does not say where it put the file; look in its download folder")
	}
	go func() {
		d.tab.setup.Events.Downloaded(Download{Name: d.name, Path: e.FilePath, Ours: !b.Attached(), Err: d.err})
		d.tab.update(func() { d.tab.downloads-- })
	}()
}
