package chrome

import (
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/runtime"
)

// sharedWorker is the type of target that belongs to an origin, so that only the browser's session is offered it.
const sharedWorker = "shared_worker"

// workerAttached prepares a worker of the tab, which can send a page's requests for it.
func (t *Tab) workerAttached(s *Session) {
	if t.setup.Events != nil {
		intercept(s, func() *Tab { return t })
	}
	run := func() { Send(s, runtime.RunIfWaitingForDebugger, cdp.Empty{}) }
	// A service worker that stopped keeps its session, and waits again when it restarts.
	On(s, inspector.TargetReloadedAfterCrash, func(inspector.EventTargetReloadedAfterCrash) { run() })
	run()
}

// sharedWorkerAttached does the same for a worker that tabs share. In a person's Chrome it may be only theirs.
func (b *Browser) sharedWorkerAttached(s *Session, script string) {
	tab := func() *Tab { return b.lastActedOn(script) }
	if b.Attached() && tab() == nil {
		b.letGo(s)
		return
	}
	intercept(s, tab)
	// Chrome calls its end a crash, and would keep the session for ever in case it starts again.
	On(s, inspector.TargetCrashed, func(inspector.EventTargetCrashed) { b.letGo(s) })
	Send(s, runtime.RunIfWaitingForDebugger, cdp.Empty{})
}

// lastActedOn is the watched tab with the latest step, of those that have a frame of the address's origin, or nil.
// Chrome does not say for which of them a shared worker sends a request.
func (b *Browser) lastActedOn(address string) (last *Tab) {
	address = strings.TrimPrefix(address, "blob:")
	var latest time.Time
	for _, t := range b.Tabs() {
		t.mu.Lock()
		for _, f := range t.frames {
			if t.setup.Events != nil && strings.HasPrefix(address, f.origin+"/") && (last == nil || t.traffic.stepped.After(latest)) {
				last, latest = t, t.traffic.stepped
			}
		}
		t.mu.Unlock()
	}
	return last
}
