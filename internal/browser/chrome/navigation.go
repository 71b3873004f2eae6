package chrome

import (
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
)

const (
	// A navigation or popup that a page asked for and Chrome has not begun by then is not coming: a mailto link, a blocked popup.
	beginWait = 700 * time.Millisecond

	mainFrameWait  = time.Minute // longer than any step, whose own deadline decides
	childFrameWait = 4 * time.Second
)

func navigationOf(frame cdp.FrameID) requestID { return requestID("navigation " + frame) }

// expect notes that a frame is about to navigate, and why. The caller holds the lock.
func (t *Tab) expect(frame cdp.FrameID, reason page.ClientNavigationReason) {
	t.traffic.pending[navigationOf(frame)] = &activity{frame: frame, until: time.Now().Add(beginWait), reason: reason}
}

func (t *Tab) followNavigation(s *Session) {
	On(s, page.FrameRequestedNavigation, func(e page.EventFrameRequestedNavigation) {
		t.update(func() {
			if e.Disposition == "currentTab" {
				t.expect(e.FrameID, e.Reason)
			}
		})
	})
	On(s, page.FrameStartedNavigating, func(e page.EventFrameStartedNavigating) {
		t.update(func() { t.began(e.FrameID) })
	})
	On(s, page.FrameStoppedLoading, func(e page.EventFrameStoppedLoading) {
		t.update(func() {
			// The old document's load may end after the next navigation has been asked for.
			if a := t.traffic.pending[navigationOf(e.FrameID)]; a != nil && a.begun {
				delete(t.traffic.pending, navigationOf(e.FrameID))
			}
		})
	})
	On(s, page.WindowOpen, func(page.EventWindowOpen) {
		t.update(func() { t.traffic.pending[popupActivity] = &activity{until: time.Now().Add(beginWait)} })
	})
	On(s, page.FrameNavigated, func(e page.EventFrameNavigated) {
		t.update(func() { t.committed(e.Frame) })
		t.announce(e.Frame.ID, true)
	})
	On(s, page.NavigatedWithinDocument, func(e page.EventNavigatedWithinDocument) {
		t.update(func() {
			if e.NavigationType != "historyApi" {
				delete(t.traffic.pending, navigationOf(e.FrameID))
			}
			if e.FrameID == t.mainID() {
				t.state.URL = e.URL
			}
		})
		t.announce(e.FrameID, false)
	})
}

// began notes that Chrome is loading a frame's next document. The caller holds the lock.
func (t *Tab) began(frame cdp.FrameID) {
	if t.traffic.pending[navigationOf(frame)] == nil {
		t.expect(frame, "")
	}
	a, wait := t.traffic.pending[navigationOf(frame)], childFrameWait
	if frame == t.mainID() {
		wait = mainFrameWait
	}
	a.begun, a.until = true, time.Now().Add(wait)
}

// committed notes a frame's new document. The caller holds the lock.
func (t *Tab) committed(frame *cdp.Frame) {
	t.dropInside(frame.ID)
	if f := t.frames[frame.ID]; f != nil {
		f.origin = frame.SecurityOrigin
	}
	if frame.ID != t.mainID() {
		return
	}
	t.state.Document++
	t.state.URL, t.state.Status, t.state.Failure = frame.URL+frame.URLFragment, t.statuses[frame.LoaderID], ""
	if frame.UnreachableURL != "" {
		t.state.URL, t.state.Failure = frame.UnreachableURL, t.traffic.lastFailure
	}
	clear(t.statuses)
	t.traffic.loading = true
}

func (t *Tab) announce(frame cdp.FrameID, newDocument bool) {
	if frame == t.mainID() && t.setup.Events != nil {
		t.setup.Events.Navigated(t, newDocument)
	}
}

// Expect says that a command is about to navigate the tab, so that Busy knows before Chrome tells.
func (t *Tab) Expect() { t.update(func() { t.expect(t.mainID(), "") }) }

// Navigating reports whether the tab is on its way to another document. Until it arrives, Chrome holds calls into the page.
func (t *Tab) Navigating() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	a := t.traffic.pending[navigationOf(t.mainID())]
	return a != nil && time.Now().Before(a.until)
}
