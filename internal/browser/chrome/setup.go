package chrome

import (
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
)

// Setup says how a tab, and every tab that it opens, is prepared.
type Setup struct {
	Device Device
	Script string // runs in our isolated world of every document, before the page's own scripts
	Hooks  string // then runs in the page's world
	Events Events // nil for a tab that nothing watches

	NoSockets []string // URL patterns to which no websocket opens. The first that fits counts, and one that starts with ! is an exception.
}

// Events is told what happens in a tab. Except for Request, its methods
// run on the connection's reader and must never wait for Chrome.
type Events interface {
	// Attached offers each session of a tab for further listening, before it runs.
	Attached(*Tab, *Session)
	// Opened offers a tab that a page opened. Unless kept, it is closed.
	Opened(*Tab) (keep bool)
	// Ended says that the tab was closed, or that it or its Chrome died.
	Ended(tab *Tab, died bool)
	// Navigated says that the tab shows a new document, or the same one under a new address.
	Navigated(tab *Tab, newDocument bool)
	// Asked offers a native dialog. Unless accepted at once, it stays open.
	Asked(*Tab, Dialog) (accept bool)
	// Changed says that a dialog has opened or closed.
	Changed(*Tab)
	// Signal passes on what Script gave to its signal function.
	Signal(tab *Tab, name string)
	// Request must continue, fail or hold a request that has not left yet.
	Request(*Request)
	// Downloading says that a download has begun.
	Downloading(*Download)
}

const (
	worldName  = "roombrowser"
	signalName = "signal"

	// Chrome keeps this much of the responses, for those who ask to see one.
	responseBuffer = 8 << 20
)

// prepare sets up a session of the tab and lets it run. The reply says that all of it has been applied.
func (t *Tab) prepare(s *Session) *Reply {
	t.followFrames(s)
	t.followNavigation(s)
	t.followTraffic(s)
	t.followDialogs(s)
	Send(s, page.Enable, page.EnableParams{})
	Send(s, runtime.Enable, cdp.Empty{})
	Send(s, network.Enable, network.EnableParams{
		MaxTotalBufferSize: new(int64(responseBuffer)), MaxResourceBufferSize: new(int64(responseBuffer / 8)), MaxPostDataSize: new(int64(1)),
	})
	t.closeSockets(s)
	t.followChannels(s)
	t.emulate(s)
	if s == t.session {
		On(s, inspector.TargetCrashed, func(inspector.EventTargetCrashed) { t.end(true) })
		Send(s, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	}
	if events := t.setup.Events; events != nil {
		intercept(s, func() *Tab { return t })
		On(s, runtime.BindingCalled, func(e runtime.EventBindingCalled) {
			if e.Name == signalName {
				events.Signal(t, e.Payload)
			}
		})
		Send(s, runtime.AddBinding, runtime.AddBindingParams{Name: signalName, ExecutionContextName: worldName})
		Send(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: t.setup.Script, WorldName: worldName})
		Send(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: t.setup.Hooks})
		events.Attached(t, s)
	}
	On(s, target.AttachedToTarget, t.childAttached)
	On(s, target.DetachedFromTarget, func(e target.EventDetachedFromTarget) { t.browser.conn.forget(e.SessionID) })
	Send(s, target.SetAutoAttach, autoAttach("iframe", "worker", "service_worker"))
	return Start(s, runtime.RunIfWaitingForDebugger, cdp.Empty{})
}

// childAttached prepares a frame from another process, or a worker.
func (t *Tab) childAttached(e target.EventAttachedToTarget) {
	s := t.browser.conn.session(e.SessionID)
	if e.TargetInfo.Type != "iframe" {
		t.workerAttached(s)
		return
	}
	t.update(func() {
		id := cdp.FrameID(e.TargetInfo.TargetID)
		t.frame(id, e.TargetInfo.ParentFrameID).moveTo(s)
		if !e.WaitingForDebugger { // a sandboxed srcdoc frame, which may have arrived before we listen
			delete(t.traffic.pending, navigationOf(id))
		}
	})
	t.prepare(s)
}

// intercept stops each request of the session before it leaves, and puts it to the tab that answers for it, if any.
// It is per session, so that a person's own tabs are never held.
func intercept(s *Session, tab func() *Tab) {
	On(s, fetch.RequestPaused, func(e fetch.EventRequestPaused) {
		if t := tab(); t != nil {
			t.paused(s, e)
		} else {
			Send(s, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
		}
	})
	On(s, fetch.AuthRequired, func(e fetch.EventAuthRequired) {
		if t := tab(); t != nil {
			t.challenged(s, e)
		} else {
			Send(s, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: e.RequestID, AuthChallengeResponse: &fetch.AuthChallengeResponse{Response: "Default"}})
		}
	})
	patterns := []*fetch.RequestPattern{{URLPattern: "*"}, {URLPattern: "*", ResourceType: network.ResourceTypeDocument, RequestStage: fetch.RequestStageResponse}}
	Send(s, fetch.Enable, fetch.EnableParams{Patterns: patterns, HandleAuthRequests: new(true)})
}
