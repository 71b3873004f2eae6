package chrome

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
)

// ErrBlocked says that the page cannot answer: a native dialog is open, or its navigation is being held.
var ErrBlocked = errors.New("the page is waiting for an answer")

// tabCloseWait covers Chrome's own patience with a frozen page's unload handlers.
const tabCloseWait = 3 * time.Second

// Tab is one tab with its frames.
type Tab struct {
	browser *Browser
	id      target.ID
	session *Session
	setup   *Setup
	opener  *Tab

	capturing sync.RWMutex // two scaled captures at once shrink the page

	mu        sync.Mutex
	changed   chan struct{}
	state     State
	frames    map[cdp.FrameID]*Frame
	dialog    *openDialog
	holding   int // navigations of the main frame that are held
	statuses  map[cdp.LoaderID]int
	traffic   traffic
	cast      screencast
	zoomed    bool // see isZoomed
	downloads int  // begun and not yet handed over
}

// State is what is known about a tab without asking its page.
type State struct {
	URL      string
	Document int    // counts the documents that the tab has shown
	Status   int    // the document's HTTP status
	Failure  string // why the document could not be loaded, as Chrome's net error
	Dialog   *Dialog
	Blocked  bool // calls into the page answer ErrBlocked
	Ended    bool
}

func (b *Browser) newTab(id target.ID, session *Session, setup *Setup, opener *Tab) *Tab {
	t := &Tab{
		browser: b, id: id, session: session, setup: setup, opener: opener,
		changed: make(chan struct{}), state: State{URL: "about:blank"},
		frames: map[cdp.FrameID]*Frame{}, statuses: map[cdp.LoaderID]int{},
		traffic: traffic{pending: map[network.RequestID]*activity{}, recent: map[string]*activity{}},
	}
	t.frame(cdp.FrameID(id), "").session = session
	b.mu.Lock()
	defer b.mu.Unlock()
	b.tabs[id] = t
	return t
}

// adopt prepares a tab that this one opened. It inherits the step that is under way.
func (t *Tab) adopt(child *Tab) {
	t.update(func() {
		child.traffic.stepping, child.traffic.stepped = t.traffic.stepping, t.traffic.stepped
		delete(t.traffic.pending, popupActivity)
	})
	child.update(func() { child.expect(child.mainID(), "") })
	if t.setup.Events != nil && !t.setup.Events.Opened(child) {
		Send(t.browser.session, target.CloseTarget, target.CloseTargetParams{TargetID: child.id})
	}
	child.prepare(child.session)
}

// update changes the tab under its lock, and wakes those who wait.
func (t *Tab) update(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
	close(t.changed)
	t.changed = make(chan struct{})
}

// State returns the state now, and a channel that closes when anything about the tab next changes.
func (t *Tab) State() (State, <-chan struct{}) {
	t.mu.Lock()
	defer t.mu.Unlock()
	state := t.state
	if t.dialog != nil {
		state.Dialog = &t.dialog.Dialog
	}
	state.Blocked = t.dialog != nil || t.holding > 0
	return state, t.changed
}

// Now is the state now.
func (t *Tab) Now() State {
	state, _ := t.State()
	return state
}

// Await waits for the reply to a command that needs the page. Such a command would hang
// while the page is blocked, so Await answers ErrBlocked then.
func (t *Tab) Await(ctx context.Context, reply *Reply, result any) error {
	return t.awaitUnless(ctx, reply, result, func() bool { return false })
}

// awaitUnless is Await that ends well once a change of the tab has made the reply needless.
func (t *Tab) awaitUnless(ctx context.Context, reply *Reply, result any, needless func() bool) error {
	for {
		state, changed := t.State()
		switch {
		case state.Ended:
			return ErrGone
		case state.Blocked:
			return ErrBlocked
		case needless():
			return nil
		}
		if woken, err := reply.waitUnless(ctx, result, changed); !woken {
			return err
		}
	}
}

// Do sends a command to the tab and awaits its result.
func Do[P, R any](ctx context.Context, t *Tab, command cdp.Command[P, R], params P) (R, error) {
	var result R
	err := t.Await(ctx, Start(t.session, command, params), &result)
	return result, err
}

func (t *Tab) end(died bool) {
	var already bool
	t.update(func() { already, t.state.Ended = t.state.Ended, true })
	if already {
		return
	}
	if died { // a crashed tab stays open, as a sad face
		Send(t.browser.session, target.CloseTarget, target.CloseTargetParams{TargetID: t.id})
	}
	for _, frame := range t.Frames() {
		t.browser.conn.forget(frame.Session().id)
	}
	t.browser.mu.Lock()
	delete(t.browser.tabs, t.id)
	t.browser.mu.Unlock()
	if t.setup.Events != nil {
		t.setup.Events.Ended(t, died)
	}
}

// Close closes the tab without a leave-page prompt, and waits until it has gone.
func (t *Tab) Close() {
	Send(t.browser.session, target.CloseTarget, target.CloseTargetParams{TargetID: t.id})
	select {
	case <-t.session.gone:
	case <-t.browser.Done():
	case <-time.After(tabCloseWait):
	}
	t.end(false)
}

// Raise brings the tab to the front of its window.
func (t *Tab) Raise() { Send(t.session, page.BringToFront, cdp.Empty{}) }

// ID is Chrome's name for the tab.
func (t *Tab) ID() target.ID { return t.id }

// Session is the session of the tab's main frame.
func (t *Tab) Session() *Session { return t.session }

// Browser is the Chrome that holds the tab.
func (t *Tab) Browser() *Browser { return t.browser }

// Opener is the tab whose page opened this one, or nil.
func (t *Tab) Opener() *Tab { return t.opener }

// Device is the device that the tab poses as.
func (t *Tab) Device() Device { return t.setup.Device }

func (t *Tab) mainID() cdp.FrameID { return cdp.FrameID(t.id) }
