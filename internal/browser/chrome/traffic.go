package chrome

import (
	"cmp"
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
)

// How long a step waits for each kind of thing that it set off.
const (
	requestWait = 5 * time.Second
	loadWait    = 2500 * time.Millisecond // a new document's requests, among which its long polls hide
	socketWait  = 300 * time.Millisecond  // a reply to a message on a websocket

	// A request is a poll if it follows one to the same address within pollGap, and that one
	// was a poll, or was no step's and took longPoll, or was the last of pollStreak in a row.
	pollGap    = 250 * time.Millisecond
	longPoll   = 500 * time.Millisecond
	pollStreak = 4

	maxPending = 1000 // a response that the page never reads may never finish
)

type requestID = network.RequestID

const (
	popupActivity    requestID = "popup"
	socketActivity   requestID = "socket"
	downloadActivity requestID = "download"
)

// traffic tells a step's own requests from the page's polling.
type traffic struct {
	stepping    bool
	stepped     time.Time // when the latest step began
	loading     bool      // the step has led to a new document
	pending     map[requestID]*activity
	recent      map[string]*activity // by address, the requests that ended within pollGap
	lastFailure string
	channels    channels
}

// activity is something under way that may change the page.
type activity struct {
	frame cdp.FrameID
	until time.Time // zero for a request that is not the step's

	address        string // of a request, less its query
	started, ended time.Time
	streak         int
	bodyLeft       int64 // of a small response whose length is known

	reason page.ClientNavigationReason // of a navigation
	begun  bool
}

func (t *Tab) followTraffic(s *Session) {
	finish := func(id requestID) { t.update(func() { t.traffic.finish(id) }) }
	On(s, network.RequestWillBeSent, func(e network.EventRequestWillBeSent) { t.update(func() { t.traffic.begin(e) }) })
	On(s, network.ResponseReceived, func(e network.EventResponseReceived) {
		if e.Type == network.ResourceTypeDocument && e.FrameID == t.mainID() {
			t.update(func() { t.statuses[e.LoaderID] = int(e.Response.Status) })
		}
		if e.Response.MimeType == "text/event-stream" {
			finish(e.RequestID)
		}
		t.update(func() { t.traffic.expectBody(e) })
	})
	// Chrome tells of the end of a body that the page does not read only 50 ms late.
	On(s, network.DataReceived, func(e network.EventDataReceived) {
		t.update(func() {
			if a := t.traffic.pending[e.RequestID]; a != nil && a.bodyLeft > 0 {
				if a.bodyLeft -= e.DataLength; a.bodyLeft == 0 {
					t.traffic.finish(e.RequestID)
				}
			}
		})
	})
	On(s, network.LoadingFinished, func(e network.EventLoadingFinished) { finish(e.RequestID) })
	On(s, network.LoadingFailed, func(e network.EventLoadingFailed) {
		if e.Type == network.ResourceTypeDocument && !e.Canceled {
			t.update(func() { t.traffic.lastFailure = cmp.Or(e.ErrorText, "net::ERR_FAILED") })
		}
		finish(e.RequestID)
	})
	On(s, network.WebSocketFrameSent, func(network.EventWebSocketFrameSent) {
		t.update(func() { t.traffic.pending[socketActivity] = &activity{until: time.Now().Add(socketWait)} })
	})
	On(s, network.WebSocketFrameReceived, func(network.EventWebSocketFrameReceived) { finish(socketActivity) })
}

func (tr *traffic) begin(e network.EventRequestWillBeSent) {
	switch e.Type {
	case network.ResourceTypeXHR, network.ResourceTypeFetch, network.ResourceTypeScript, network.ResourceTypeStylesheet:
	default:
		return
	}
	if e.Type == network.ResourceTypeScript && e.LoaderID == "" {
		return // a worker's script, whose end Chrome tells only to the worker
	}
	path, _, _ := strings.Cut(e.Request.URL, "?")
	a := &activity{frame: e.FrameID, address: e.Request.Method + " " + path, started: time.Now()}
	if last := tr.recent[a.address]; last != nil && time.Since(last.ended) < pollGap {
		a.streak = last.streak + 1
		if last.until.IsZero() && last.ended.Sub(last.started) > longPoll {
			a.streak = pollStreak
		}
	}
	switch {
	case !tr.stepping || a.streak >= pollStreak:
	case tr.loading && (e.Type == network.ResourceTypeXHR || e.Type == network.ResourceTypeFetch):
		a.until = a.started.Add(loadWait)
	default:
		a.until = a.started.Add(requestWait)
	}
	if len(tr.pending) < maxPending {
		tr.pending[e.RequestID] = a
	}
}

func (tr *traffic) expectBody(e network.EventResponseReceived) {
	const small = 16 << 10 // the page has read it by its next frame, if it reads it at all
	a, length := tr.pending[e.RequestID], header(e.Response.Headers, "Content-Length")
	if size, err := strconv.ParseInt(length, 10, 64); a != nil && err == nil && size <= small && e.Type == network.ResourceTypeFetch {
		a.bodyLeft = size
	}
}

func (tr *traffic) finish(id requestID) {
	a := tr.pending[id]
	delete(tr.pending, id)
	if a == nil || a.address == "" {
		return
	}
	maps.DeleteFunc(tr.recent, func(_ string, old *activity) bool { return time.Since(old.ended) > pollGap })
	a.ended, tr.recent[a.address] = time.Now(), a
}

// BeginStep makes what the page sets off from now on count for Busy, and nothing from before but a navigation.
func (t *Tab) BeginStep() {
	t.update(func() {
		t.traffic.stepping, t.traffic.stepped, t.traffic.loading = true, time.Now(), false
		for _, a := range t.traffic.pending {
			if a.address != "" {
				a.until = time.Time{}
			}
		}
		// Steps in quick succession are no poll.
		maps.DeleteFunc(t.traffic.recent, func(_ string, a *activity) bool { return !a.until.IsZero() })
	})
}

// EndStep ends that.
func (t *Tab) EndStep() { t.update(func() { t.traffic.stepping = false }) }

// Busy says how much longer the step's navigations, popups and requests deserve to be waited for,
// and whether a request has outlasted its wait.
func (t *Tab) Busy() (wait time.Duration, overdue bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, a := range t.traffic.pending {
		if !a.until.IsZero() {
			left := time.Until(a.until)
			wait, overdue = max(wait, left), overdue || left <= 0 && a.address != ""
		}
	}
	return wait, overdue
}
