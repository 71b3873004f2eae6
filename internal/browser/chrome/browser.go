package chrome

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/launch"
)

// closeWait is how long Chrome gets to write its cookies and quit before it is killed.
const closeWait = 10 * time.Second

// Browser is a Chrome that we launched or attached to. It touches only the tabs that it opened, and theirs.
type Browser struct {
	conn     *conn
	session  *Session
	process  *launch.Process // nil when attached
	version  browser.GetVersionResult
	incoming string // where Chrome saves downloads, if it is ours

	disk struct {
		sync.Mutex
		known, shared bool
	}

	mu        sync.Mutex
	tabs      map[target.ID]*Tab
	claimed   map[target.ID]bool // made by createTarget, which attaches to them itself
	downloads map[string]*Download
}

// Launch starts a Chrome of our own. ctx bounds only the start.
func Launch(ctx context.Context, options launch.Options) (*Browser, error) {
	process, err := launch.Start(ctx, options)
	if err != nil {
		return nil, err
	}
	// Chrome saves under a name of its own here, and the run moves the file to its workspace.
	incoming := filepath.Join(options.Profile, "roombrowser-downloads")
	_ = os.RemoveAll(incoming) // halves left by a crash
	b, err := connect(ctx, process.Transport, process, browser.SetDownloadBehaviorParams{Behavior: "allowAndName", DownloadPath: incoming})
	if err != nil {
		process.Kill()
		return nil, api.Errorf(api.BrowserGone, "Chrome quit as it started (%v). Its last words: %s. Run `roombrowser doctor`.", err, process.LastWords())
	}
	return b, nil
}

// Attach connects to a running Chrome.
func Attach(ctx context.Context, endpoint string) (*Browser, error) {
	transport, err := launch.Dial(ctx, endpoint)
	if err != nil {
		return nil, err
	}
	b, err := connect(ctx, transport, nil, browser.SetDownloadBehaviorParams{Behavior: "default"})
	if err != nil {
		return nil, api.Errorf(api.BrowserGone, "The endpoint did not answer as a Chrome does (%v). Check --endpoint.", err)
	}
	b.chooseDownloadFolder(ctx)
	return b, nil
}

func connect(ctx context.Context, transport chromedp.Transport, process *launch.Process, saving browser.SetDownloadBehaviorParams) (*Browser, error) {
	c := newConn(transport)
	b := &Browser{
		conn: c, session: c.session(""), process: process, incoming: saving.DownloadPath,
		tabs: map[target.ID]*Tab{}, claimed: map[target.ID]bool{}, downloads: map[string]*Download{},
	}
	On(b.session, target.AttachedToTarget, b.attached)
	On(b.session, target.DetachedFromTarget, b.detached)
	On(b.session, browser.DownloadWillBegin, b.downloadBegan)
	On(b.session, browser.DownloadProgress, b.downloadMoved)
	go c.write()
	go func() {
		c.read()
		for _, tab := range b.Tabs() {
			tab.end(true)
		}
	}()

	saving.EventsEnabled = new(true)
	Send(b.session, browser.SetDownloadBehavior, saving)
	Send(b.session, target.SetAutoAttach, autoAttach("page", sharedWorker))
	if err := Start(b.session, browser.GetVersion, cdp.Empty{}).Wait(ctx, &b.version); err != nil {
		_ = transport.Close()
		return nil, err
	}
	b.keepFocus(ctx)
	return b, nil
}

// autoAttach makes new targets of these types wait until we let them run.
func autoAttach(types ...string) target.SetAutoAttachParams {
	params := target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true)}
	for _, kind := range types {
		params.Filter = append(params.Filter, target.Filter{{Type: kind}}...)
	}
	return params
}

// attached adopts a tab that one of ours opened, or a worker that they share, and lets go of any other at once.
func (b *Browser) attached(e target.EventAttachedToTarget) {
	b.mu.Lock()
	opener, claimed := b.tabs[e.TargetInfo.OpenerID], b.claimed[e.TargetInfo.TargetID]
	b.mu.Unlock()
	if claimed && !e.WaitingForDebugger {
		return
	}
	session := b.conn.session(e.SessionID)
	switch {
	case e.TargetInfo.Type == sharedWorker:
		b.sharedWorkerAttached(session, e.TargetInfo.URL)
	case opener != nil:
		opener.adopt(b.newTab(e.TargetInfo.TargetID, session, opener.setup, opener))
	default:
		b.letGo(session)
	}
}

func (b *Browser) letGo(s *Session) {
	Send(s, runtime.RunIfWaitingForDebugger, cdp.Empty{})
	Send(b.session, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: s.id})
}

func (b *Browser) detached(e target.EventDetachedFromTarget) {
	b.conn.forget(e.SessionID)
	for _, tab := range b.Tabs() {
		if tab.session.id == e.SessionID {
			tab.end(false)
		}
	}
}

// NewTab opens a blank tab that nothing watches.
func (b *Browser) NewTab(ctx context.Context) (*Tab, error) {
	return b.OpenTab(ctx, &Setup{Device: Desktop})
}

// OpenTab opens a blank tab in a window of its own: behind another tab, input and pictures stall.
func (b *Browser) OpenTab(ctx context.Context, setup *Setup) (*Tab, error) {
	width, height := setup.Device.window()
	id, session, err := b.createTarget(ctx, target.CreateTargetParams{URL: "about:blank", NewWindow: new(true), Background: new(true), Width: width, Height: height})
	if err != nil {
		return nil, err
	}
	tab := b.newTab(id, session, setup, nil)
	if err := tab.prepare(tab.session).Wait(ctx, nil); err != nil {
		tab.Close()
		return nil, err
	}
	return tab, nil
}

// createTarget makes a page and attaches to it.
func (b *Browser) createTarget(ctx context.Context, params target.CreateTargetParams) (target.ID, *Session, error) {
	var made target.CreateTargetResult
	making := Start(b.session, target.CreateTarget, params)
	if err := making.Wait(ctx, &made); err != nil {
		if errors.Is(err, context.Cause(ctx)) {
			go b.closeWhenMade(making)
		}
		return "", nil, err
	}
	b.mu.Lock()
	b.claimed[made.TargetID] = true
	b.mu.Unlock()
	attached, err := cdp.Call(ctx, b.session, target.AttachToTarget, target.AttachToTargetParams{TargetID: made.TargetID, Flatten: new(true)})
	b.mu.Lock()
	delete(b.claimed, made.TargetID)
	b.mu.Unlock()
	if err != nil {
		Send(b.session, target.CloseTarget, target.CloseTargetParams(made))
		return "", nil, err
	}
	return made.TargetID, b.conn.session(attached.SessionID), nil
}

// closeWhenMade closes a tab that nobody waits for any more. Chrome cannot cancel a command.
func (b *Browser) closeWhenMade(making *Reply) {
	var made target.CreateTargetResult
	if making.Wait(context.Background(), &made) == nil {
		Send(b.session, target.CloseTarget, target.CloseTargetParams(made))
	}
}

// Tabs lists our open tabs.
func (b *Browser) Tabs() []*Tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Collect(maps.Values(b.tabs))
}

// Close ends a Chrome of ours gracefully, and returns once it has gone. Of an attached one it closes only our tabs.
func (b *Browser) Close() {
	defer func() { _ = b.conn.transport.Close(); <-b.conn.done }()
	if b.process == nil {
		for _, tab := range b.Tabs() {
			tab.Close()
		}
		return
	}
	Send(b.session, browser.Close, cdp.Empty{})
	select {
	case <-b.process.Done():
	case <-time.After(closeWait):
		b.process.Kill()
	}
}

// Done closes when the connection to Chrome has ended.
func (b *Browser) Done() <-chan struct{} { return b.conn.done }

// Session is the browser's own session.
func (b *Browser) Session() *Session { return b.session }

// Product is Chrome's name and version, such as Chrome/156.0.8078.73.
func (b *Browser) Product() string { return b.version.Product }

// Attached reports whether the Chrome is somebody else's.
func (b *Browser) Attached() bool { return b.process == nil }

// Headless reports whether we launched Chrome without a window.
func (b *Browser) Headless() bool { return b.process != nil && b.process.Headless }

// NoWindow says why Chrome is headless though nobody asked for that, or is "".
func (b *Browser) NoWindow() string {
	if b.process == nil {
		return ""
	}
	return b.process.NoWindow
}

// PID is the process of a Chrome that we launched, else 0.
func (b *Browser) PID() int {
	if b.process == nil {
		return 0
	}
	return b.process.PID
}

// Warning is what the owner should know about this start of Chrome, if anything.
func (b *Browser) Warning() string {
	if b.process == nil {
		return ""
	}
	return b.process.Warning
}
