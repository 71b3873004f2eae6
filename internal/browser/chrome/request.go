package chrome

import (
	"fmt"
	"mime"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
)

// maxBody is how much of a request's body is kept for judging it.
const maxBody = 64 << 10

// Request is a request that has not left yet. It waits until Continue or Fail.
type Request struct {
	Tab         *Tab
	Method      string
	URL         string
	ContentType string
	Override    string // the method that a header says it stands for
	Body        string
	Document    bool // it loads a frame's document
	Main        bool // it loads the tab's document
	Followed    bool // Main, and a link or a form led to it
	Redirected  bool
	Beacon      bool
	From        int // the tab's State.Document as it was sent

	session *Session
	id      fetch.RequestID
	traffic requestID
	held    bool // guarded by the tab's lock
}

func (t *Tab) paused(s *Session, e fetch.EventRequestPaused) {
	if e.ResponseStatusCode != 0 || e.ResponseErrorReason != "" {
		saveFiles(s, e, e.FrameID == t.mainID())
		return
	}
	r := &Request{
		Tab: t, Method: e.Request.Method, URL: e.Request.URL, session: s, id: e.RequestID, traffic: e.NetworkID, From: t.Now().Document,
		Document:   e.ResourceType == network.ResourceTypeDocument,
		Redirected: e.RedirectedRequestID != "",
		Beacon:     e.ResourceType == network.ResourceTypePing || e.ResourceType == network.ResourceTypeCSPViolationReport,
	}
	r.ContentType = header(e.Request.Headers, "Content-Type")
	r.Override = header(e.Request.Headers, "X-HTTP-Method-Override", "X-HTTP-Method", "X-Method-Override")
	for _, entry := range e.Request.PostDataEntries {
		r.Body += string(entry.Bytes[:min(len(entry.Bytes), maxBody-len(r.Body))])
	}
	if r.Main = r.Document && e.FrameID == t.mainID(); r.Main {
		t.update(func() {
			t.began(e.FrameID)
			reason := t.traffic.pending[navigationOf(e.FrameID)].reason
			r.Followed = reason == "anchorClick" || strings.HasPrefix(string(reason), "formSubmission")
		})
	}
	go t.setup.Events.Request(r)
}

// header is the value of any of these headers, or "".
func header(headers network.Headers, names ...string) string {
	for name, value := range headers {
		if slices.ContainsFunc(names, func(wanted string) bool { return strings.EqualFold(name, wanted) }) {
			return fmt.Sprint(value)
		}
	}
	return ""
}

// saveFiles lets a document's response through, as a download if a tab would show it as a bare file.
func saveFiles(s *Session, e fetch.EventRequestPaused, main bool) {
	named := func(name string) func(*fetch.HeaderEntry) bool {
		return func(h *fetch.HeaderEntry) bool { return strings.EqualFold(h.Name, name) }
	}
	var kind string
	if i := slices.IndexFunc(e.ResponseHeaders, named("Content-Type")); i >= 0 {
		kind, _, _ = mime.ParseMediaType(e.ResponseHeaders[i].Value)
	}
	if !main || e.ResponseStatusCode != 200 || !isFile(kind) {
		Send(s, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
		return
	}
	disposition := &fetch.HeaderEntry{Name: "Content-Disposition", Value: "attachment"}
	if i := slices.IndexFunc(e.ResponseHeaders, named(disposition.Name)); i >= 0 {
		if _, name, found := strings.Cut(e.ResponseHeaders[i].Value, ";"); found {
			disposition.Value += ";" + name
		}
	}
	headers := append(slices.DeleteFunc(e.ResponseHeaders, named(disposition.Name)), disposition)
	Send(s, fetch.ContinueResponse, fetch.ContinueResponseParams{RequestID: e.RequestID, ResponseCode: 200, ResponseHeaders: headers})
}

// isFile reports whether a media type has no text for an agent to read.
func isFile(kind string) bool {
	family, _, _ := strings.Cut(kind, "/")
	return kind == "application/pdf" || kind != "image/svg+xml" && slices.Contains([]string{"image", "audio", "video"}, family)
}

// Hold says that the request will wait for a person.
func (r *Request) Hold() {
	r.Tab.update(func() {
		if r.held = true; r.Main {
			r.Tab.holding++
		}
	})
}

// release makes a request that was held count for the step that lets go of it.
func (r *Request) release() {
	r.Tab.update(func() {
		switch a := r.Tab.traffic.pending[r.traffic]; {
		case !r.held:
		case r.Main:
			r.Tab.holding--
			r.Tab.began(r.Tab.mainID())
		case a != nil:
			a.until = time.Now().Add(requestWait)
		}
		r.held = false
	})
}

// Continue lets the request leave. The reply is an error if the page has given up on it.
func (r *Request) Continue() *Reply {
	r.release()
	return Start(r.session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: r.id})
}

// Fail ends the request unsent. A navigation that is aborted leaves its page as it was.
func (r *Request) Fail() {
	r.release()
	Send(r.session, fetch.FailRequest, fetch.FailRequestParams{RequestID: r.id, ErrorReason: network.ErrorReasonAborted})
}
