package run

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/consent"
	"github.com/roombrowser/roombrowser/internal/record/journal"
)

// gatherWait is how long after a step's first held request its others still come onto the same card.
const gatherWait = 60 * time.Millisecond

// do does one effect of consent. Like all in this file, it runs under the lock of questions and never waits.
func (qs *questions) do(effect consent.Effect, r *ruling) {
	switch e := effect.(type) {
	case consent.Proceed:
		r.approved, r.permission, r.card, r.held = e.Question.ID != "", e.Permission, qs.cards[e.Question.ID], qs.take(e.Question.Holds)
	case consent.Pause:
		r.err = &pause{question: e.Question, card: qs.cards[e.Question.ID]}
	case consent.Refuse:
		r.err = api.Declination(e.Question.Caught && !e.Question.Confirm)
	case consent.Reject:
		r.err = e.Err
	case consent.Gather:
		time.AfterFunc(gatherWait, func() { qs.life.spawn(func() { qs.apply(consent.Gathered{ID: e.ID}) }) })
	case consent.Ask:
		qs.ask(e.Question)
	case consent.Release:
		qs.release(e.Question, qs.take(e.Holds))
	case consent.Drop:
		if qs.drop(e.Holds...); e.Unasked {
			qs.news.remark("The page sent more than the owner can be asked about, and the rest was dropped. " + api.Unsent)
		}
	case consent.Give:
		qs.hooks.give(qs.cards[e.Question.ID])
	case consent.Admit:
		qs.sites.add(e.Site)
	case consent.Grant:
		qs.grant(e.Permission)
	case consent.Record:
		qs.recordOutcome(e)
	case consent.Lapse:
		qs.recordLapse(e.Question, qs.cards[e.Question.ID], e.By, e.Cause)
	}
}

func (qs *questions) ask(q consent.Question) {
	var held []*card
	for _, id := range q.Holds {
		held = append(held, qs.holds[id].card)
	}
	k := qs.cards[q.ID]
	k.complete(q, qs.now().Scopes(q), held)
	if q.Kind == api.Stopped {
		qs.keepStopped(true)
	}
	if q.Late && k.attempt.recorded.Load() > 0 || q.Late && k.attempt.id == 0 || q.For != consent.Agent || q.Kind == api.Stopped { // no call is there to record it
		if entry, first := qs.recordPause(q, k); first {
			qs.hooks.picture(entry.N, k.attempt)
		}
	}
}

func (qs *questions) keepStopped(stopped bool) {
	_ = qs.sites.settings.change(func(s *journal.Setting) { s.Stopped = stopped }) // the journal tries again
}

func (qs *questions) take(ids []consent.Hold) (held []*hold) {
	for _, id := range ids {
		held = append(held, qs.holds[id])
		delete(qs.holds, id)
	}
	return held
}

func (qs *questions) drop(ids ...consent.Hold) {
	for _, h := range qs.take(ids) {
		switch {
		case h.request != nil:
			qs.hooks.dropped(h.request)
		case h.confirm != nil:
			h.confirm.Answer(false, "", "")
		}
	}
}

// release lets go of what no call will. The agent hears if the page has given up on it meanwhile.
func (qs *questions) release(q consent.Question, held []*hold) {
	if q.ID == "" {
		letGo(held)
		return
	}
	qs.hooks.released(qs.cards[q.ID].attempt)
	sent := letGo(held)
	qs.life.spawn(func() {
		ctx, cancel := context.WithTimeout(qs.life, pageWait)
		defer cancel()
		if err := sent(ctx); api.CodeOf(err) == api.NoEffect {
			qs.news.remark(err.Error())
		}
	})
}

// letGo releases what is held. sent waits for Chrome to say whether any of it left.
func letGo(held []*hold) (sent func(context.Context) error) {
	var replies []*chrome.Reply
	var left bool
	for _, h := range held {
		if h.request != nil {
			replies = append(replies, h.request.Continue())
		} else if left = true; h.confirm != nil {
			h.confirm.Answer(true, "", "")
			h.released.Store(true)
		}
	}
	return func(ctx context.Context) error {
		for _, reply := range replies {
			err := reply.Wait(ctx, nil)
			if err != nil && !chrome.Refused(err) && !errors.Is(err, chrome.ErrGone) {
				return err
			}
			left = left || err == nil
		}
		if !left {
			return api.Errorf(api.NoEffect, "The page gave up on the request while it waited, so nothing was sent. Do the step again; it will need a new approval.")
		}
		return nil
	}
}

func (qs *questions) grant(p api.Permission) {
	err := errors.New("this engine keeps none")
	if qs.config.Permissions != nil {
		err = qs.config.Permissions.Add(p)
	}
	if err != nil {
		qs.news.remark(fmt.Sprintf("The owner's permission could not be stored (%v), so it counts once. Tell them.", err))
	}
}
