package run

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/judge/guard"
	"github.com/roombrowser/roombrowser/internal/judge/site"
)

// maxHeld is how many requests one question holds. Further ones fail unsent.
const maxHeld = 100

// stepWatch is the second net: it ties what the page sends to the step that caused it. The run's lock guards it.
type stepWatch struct {
	step     api.Step
	evidence guard.Step
	plan     *act.Plan
	approved bool // what it sends, and the confirm() that it raises, pass
	unjudged bool // it only loads a page
	byPerson bool // the input of a member who is not the owner

	documents   map[*chrome.Tab]int     // what each tab showed as the step began
	interrupt   context.CancelCauseFunc // set while the step is under way
	until       time.Time
	interrupted bool // by a native dialog
}

func watchOf(step api.Step, evidence guard.Step) *stepWatch {
	return &stepWatch{step: step, evidence: evidence}
}

func (w *stepWatch) isOn() bool {
	return w != nil && (w.interrupt != nil || time.Now().Before(w.until))
}

// caused reports whether the step answers for what a tab does now. The next document acts by itself.
func (w *stepWatch) caused(tab *chrome.Tab) bool {
	return w.isOn() && !w.unjudged && w.documents[tab] == tab.Now().Document
}

// key says what the step does, whatever number its control has.
func (w *stepWatch) key() string {
	step, control := w.step, w.evidence.Control
	step.Element, step.To, step.Caption = 0, 0, ""
	parts := []any{originOf(w.evidence.URL), step, control.Role, control.Name, control.Href, control.Form, control.Dialog, w.evidence.Drop.Name}
	if w.plan != nil {
		parts = append(parts, w.plan.Control.Name, w.plan.To.Name, w.plan.Values, control.Heading)
	}
	key, _ := json.Marshal(parts) // plain data always encodes
	return string(key)
}

// Request decides whether a request leaves, fails or waits for the owner.
func (e events) Request(request *chrome.Request) {
	if u := webAddress(request.URL); u != nil {
		// A page may load its parts from anywhere that is not blocked by name.
		if e.config.Forbidden(u) || !site.Allowed(api.Policy{BlockSites: e.owner.Policy.BlockSites}, u) || request.Main && e.isBlocked(u) {
			e.update(func() {
				if request.Main {
					e.news.refusal = errBlockedSite
				}
				e.fail(request)
			})
			return
		}
	}
	e.mu.Lock()
	q := e.questionAbout(request)
	e.mu.Unlock()
	if q == nil {
		request.Continue()
		return
	}
	e.update(func() { e.hold(q, request) })
}

// questionAbout is what the owner must be asked before a request may leave, or nil. The caller holds the lock.
func (r *Run) questionAbout(request *chrome.Request) *question {
	w, strict := r.watching, r.owner.Policy.Strict
	ownersOwn := r.control.member == r.owner.Member || r.signIn != nil ||
		r.control.member == "" && r.question.isOpen() && r.question.isPersonsTurn() && (!w.isOn() || !w.byPerson)
	if request.Redirected || ownersOwn && (w == nil || w.interrupt == nil) {
		return nil
	}
	guest := r.control.member != "" && !ownersOwn
	switch {
	case w.caused(request.Tab):
	case guest && (w == nil || !w.approved || !w.isOn()), strict && (!w.isOn() || !w.approved):
		w = &stepWatch{evidence: guard.Step{Action: "person", URL: request.Tab.Now().URL}, byPerson: true}
		if r.watching.isOn() && !guest {
			w = r.watching
		}
	default:
		return nil
	}
	sent := guard.Request{
		Method: request.Method, Override: request.Override, URL: request.URL, ContentType: request.ContentType, Body: request.Body,
		Navigation: request.Document, Beacon: request.Beacon,
	}
	var leaving string
	if request.Followed {
		leaving = r.foreignSite(request.URL)
	}
	var q *question
	switch {
	case w.approved:
		return nil
	case !r.isTrusted(cmp.Or(w.evidence.URL, request.Tab.Now().URL)):
		if verdict := guard.Wire(w.evidence, sent, strict); verdict.Pause {
			q = irreversibleQuestion(verdict.Why)
		}
	}
	if q == nil && leaving != "" {
		q = leavingQuestion(leaving, "")
	}
	if q != nil {
		q.site, q.Request = leaving, guard.Describe(sent)
		r.describeStep(q, w)
	}
	return q
}

// hold keeps a request for a question, or for the one that its step has already raised. The caller holds the lock.
func (r *Run) hold(q *question, request *chrome.Request) {
	switch open := r.question; {
	case r.life.Err() != nil:
		r.fail(request)
		return
	case open == nil || open.isPersonsTurn() && q.watch.byPerson || open.watch != q.watch && !open.isOpen() && open.state != approved:
		r.raise(q)
	case !open.isOpen() || !open.isCaught() || len(open.held) == maxHeld:
		// The owner was not shown it, so it cannot ride on their answer.
		r.fail(request)
		return
	default:
		if len(open.held) < 5 && !strings.Contains(open.Request, q.Request) {
			open.Request += ", " + q.Request
		}
		q = open
	}
	request.Hold()
	q.held = append(q.held, request)
	if q.watch.interrupt != nil {
		q.watch.interrupt(errCaught)
	}
}

// fail ends a request unsent, and closes a tab that was opened only for it. The caller holds the lock.
func (r *Run) fail(request *chrome.Request) {
	request.Fail()
	if tab := request.Tab; request.Main && tab.Opener() != nil && tab.Now().Document == 0 {
		r.tabs.remove(tab)
		go tab.Close()
	}
}
