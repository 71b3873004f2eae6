package chrome

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/chromedp/cdproto/browser"
)

// MaxDownload is the size at which a download is cancelled.
const MaxDownload = 2 << 30

var errTooLarge = fmt.Errorf("it is larger than %d GiB", MaxDownload>>30)

// cancelWait is for Chrome to hear that a download is cancelled, before the connection to it may close.
const cancelWait = 3 * time.Second

// Download is a download that has begun. Whoever is told of it must call Read.
type Download struct {
	Name string // the site's suggestion

	browser *Browser
	tab     *Tab
	guid    string
	ended   chan struct{}

	// The connection's reader sets these before it closes ended.
	path string // on Chrome's disk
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
		onlyForIt := tab.opener != nil && (state.Document == 0 || state.URL == e.URL)
		if onlyForIt {
			keeper = tab.opener
		}
		d := &Download{Name: e.SuggestedFilename, browser: b, tab: keeper, guid: e.GUID, ended: make(chan struct{}), err: errors.New("it broke off")}
		b.mu.Lock()
		b.downloads[e.GUID] = d
		b.mu.Unlock()
		keeper.update(func() { keeper.downloads++ })
		keeper.setup.Events.Downloading(d) // before the step that waits for it may end
		if onlyForIt {
			go tab.Close()
			continue
		}
		tab.update(func() {
			delete(tab.traffic.pending, navigationOf(e.FrameID))
			delete(tab.traffic.pending, downloadActivity)
		})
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
			d.err = errTooLarge
			Send(b.session, browser.CancelDownload, browser.CancelDownloadParams{GUID: e.GUID})
		}
		return
	}
	delete(b.downloads, e.GUID)
	if d.path = e.FilePath; e.State == "completed" {
		d.err = nil
	}
	if d.path == "" && b.incoming != "" { // Chrome does not promise the path, but names the file by its GUID
		d.path = filepath.Join(b.incoming, e.GUID)
	}
	if d.path == "" && d.err == nil {
		d.err = errors.New("this Chrome does not say where it put the file; look in its download folder")
	}
	close(d.ended)
}

// Read waits for the download's end and gives its content to use. If ctx ends first, the download is cancelled.
// One that is whole is read in any case.
func (d *Download) Read(ctx context.Context, use func(io.Reader) error) error {
	defer d.tab.update(func() { d.tab.downloads-- })
	if err := d.await(ctx); err != nil {
		return err
	}
	if d.browser.Attached() { // its path may mean another file here, or none
		return d.browser.readFile(context.WithoutCancel(ctx), d.path, use)
	}
	defer os.Remove(d.path)
	file, err := os.Open(d.path)
	if err != nil {
		return err
	}
	defer file.Close()
	return use(file)
}

func (d *Download) await(ctx context.Context) error {
	select {
	case <-d.ended:
	case <-d.browser.Done():
	case <-ctx.Done():
	}
	select {
	case <-d.ended:
		return d.err
	case <-d.browser.Done():
		return errors.New("its Chrome ended")
	default:
	}
	cancelling, stop := context.WithTimeout(context.WithoutCancel(ctx), cancelWait)
	defer stop()
	_ = Start(d.browser.session, browser.CancelDownload, browser.CancelDownloadParams{GUID: d.guid}).Wait(cancelling, nil) // it may have ended just now
	return ctx.Err()
}
