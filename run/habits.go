package run

import (
	"cmp"
	"sync"

	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/consent"
	"github.com/roombrowser/roombrowser/internal/judge/guard"
)

// habits is what the second net remembers of earlier requests.
type habits struct {
	mu    sync.Mutex
	own   guard.Habits
	step  consent.StepID // the latest that needed the owner for a request
	asked string         // that request's address
}

func sentAs(request *chrome.Request) guard.Request {
	return guard.Request{
		Method: request.Method, Override: request.Override, URL: request.URL, ContentType: request.ContentType, Body: request.Body,
		Navigation: request.Document, Beacon: request.Beacon,
	}
}

// learn notes a request that nobody caused.
func (h *habits) learn(request *chrome.Request) {
	page := request.Tab.Now().URL
	locked(&h.mu, func() { h.own.Learn(page, sentAs(request)) })
}

// judge puts a step's request to the guard, in the light of those before it.
func (h *habits) judge(a *attempt, request *chrome.Request, strict bool) (sent guard.Request, verdict guard.Verdict) {
	sent = sentAs(request)
	page := cmp.Or(a.evidence.URL, request.Tab.Now().URL)
	h.mu.Lock()
	defer h.mu.Unlock()
	if sent.Habit = h.own.Of(page, sent); a.id != 0 && a.id == h.step {
		sent.After = h.asked
	}
	if verdict = guard.Wire(a.evidence, sent, strict); verdict.Pause && sent.After == "" {
		h.step, h.asked = a.id, sent.URL
	}
	return sent, verdict
}
