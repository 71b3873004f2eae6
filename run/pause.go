package run

import (
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/record/journal"
)

// What the owner is asked at each kind of sign-in.
const (
	signInPage      = "This page needs you to sign in. Take over, sign in, and hand back. The agent cannot see it."
	signInChallenge = "This site asks for a user name and password. Take over to enter them. The agent cannot see them."
	signInPasskey   = "This page waits for your passkey. Answer it in Chrome's own window."
)

// beginSignIn pauses for a sign-in, unless the run already does. The caller holds the lock.
func (r *Run) beginSignIn(reason string) {
	if r.signIn != nil && r.signIn.Reason == reason {
		return
	}
	r.dropQuestion()
	r.signInTold = r.signInTold && r.signIn != nil
	r.signIn, r.watching = &watch.Pause{ID: rand.Text(), Kind: api.SignIn, Reason: reason, Window: reason == signInPasskey}, nil
	if u := webAddress(r.origin()); u != nil {
		r.signIn.Site = u.Host
	}
}

// endSignIn ends that pause. The caller holds the lock.
func (r *Run) endSignIn() {
	if r.signIn != nil {
		r.signIn = nil
		r.notify(api.RunResumed, string(api.SignIn))
	}
}

// waitingPause is the pause that waits for the owner, or nil. The caller holds the lock.
func (r *Run) waitingPause() *watch.Pause {
	if r.question.isOpen() {
		return new(r.question.Pause)
	}
	return r.signIn
}

// ask hands the page to the person.
func (r *Run) ask(step api.Step) error {
	q := newQuestion(api.Asked, fence.Clip(strings.TrimSpace(step.Typed()), 1000))
	q.entry.Input = &step
	r.update(func() { r.raise(q) })
	return errPaused
}

// recordPause makes a step of the pause that the agent is about to hear of, the first time.
func (r *Run) recordPause(c *call) {
	entry := journal.Step{Kind: journal.Pause}
	var q *question
	r.locked(func() {
		switch q = r.question; {
		case q != nil && !q.told:
			q.told, q.toldIn, entry.Pause, entry.Line = true, c.who.Turn, q.Kind, pauseLine(q)
			if q.Kind == api.Asked {
				entry.Input = q.entry.Input
			}
			entry.Secret = q.Kind == api.SignIn
			if _, asked := r.askedAt[q.key]; !asked && c.who.Turn != nil {
				r.askedAt[q.key] = c.who.Turn
			}
		case q == nil && r.signIn != nil && !r.signInTold && !c.who.SignsIn:
			r.signInTold, entry.Pause, entry.Line = true, api.SignIn, "Paused for a sign-in"
		}
	})
	tab, err := r.tab()
	if entry.Pause == "" || err != nil {
		return
	}
	var plan *act.Plan
	if q != nil && q.watch != nil {
		plan = q.watch.plan
	}
	_ = r.record(entry, r.shootStep(tab, plan)) // the pause holds whether or not it is on disk
	r.locked(func() { r.notify(api.RunPaused, string(entry.Pause)) })
}

func pauseLine(q *question) string {
	switch q.Kind {
	case api.Asked:
		return "Asked: " + fence.Clip(q.Reason, 200)
	case api.SignIn:
		return "Paused for a person to fill in " + quoted(q.Control)
	case api.LeavingSite:
		return "Paused before leaving for " + q.site
	}
	return strings.TrimSuffix("Paused for approval: "+q.Control, ": ")
}

// describePause makes an answer of the pause that stands, and returns its lines for the fence. The caller holds the lock.
func (r *Run) describePause(answer *api.Answer) []string {
	head, q := &answer.Head, r.question
	head.Status, head.Live, head.Loading, answer.Screenshot = api.NeedsHuman, r.config.Live, false, nil
	if q == nil {
		head.Pause = api.SignIn
		head.Reason = "This is a sign-in, which only the person may see and do. Ask them to sign in, in Chrome's window or at the live link, then use the action wait. back or browser_open leaves it."
		if r.passkey {
			head.Reason = "The page waits for a passkey. Ask the person to answer it in Chrome's own window, then use the action wait. browser_open leaves it."
		}
		return nil
	}
	head.Pause, head.Reason = q.Kind, r.adviceOn(q)
	lines := q.details()
	if q.isOpen() && q.Kind != api.SignIn {
		answer.Question = &api.Question{ID: q.ID, Text: strings.Join(append([]string{q.Reason}, lines...), "\n"), Withheld: q.withheld}
	}
	return lines
}

// adviceOn tells the agent what to say and do about a question. The caller holds the lock.
func (r *Run) adviceOn(q *question) string {
	then := "repeat this step with confirmed: true"
	if q.standsAlone {
		then = "repeat this call"
	}
	how := "Ask them to approve it at the live link, use the action wait, then " + then + "."
	if _, inRoom := r.askedAt[q.key]; inRoom || r.owner.Policy.ChatApproval {
		if q.withheld {
			then = "repeat the step with confirmed: true"
		}
		how = "Ask them in the chat, and only once they have agreed, " + then + "."
	}
	switch {
	case q.state == approved:
		return "The owner has approved. Now " + then + "."
	case q.isPersonsTurn() && q.toldIn != nil:
		return "The page is with the person. Ask them in the chat to do their part, in the room's live view or in Chrome's window, and to reply. Their reply ends this pause."
	case q.Kind == api.Asked:
		return "The page is with the person. Give them the live link, then use the action wait."
	case q.Kind == api.SignIn:
		return "That field takes a secret, which only the person may enter. Ask them to fill it in, in Chrome's window or at the live link, then use the action wait."
	case q.Kind == api.Uploading:
		return "An upload needs the owner's approval, and nothing was given yet. " + how
	case q.withheld:
		return "The page has left the run's sites, and is withheld until the owner approves. " + how + " back returns instead."
	case q.Kind == api.LeavingSite:
		return "This leads off the run's sites, which needs the owner's approval. " + how
	}
	return fmt.Sprintf("This step needs the owner's approval, and has not happened: %s. %s", q.why, how)
}

// details say what an approval would allow, in the site's words.
func (q *question) details() (lines []string) {
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, fence.Line(label+": "+fence.Clip(text, 200)))
		}
	}
	add("Site", q.Site)
	if q.site != q.Site {
		add("Leads to", q.site)
	}
	add("Step", q.Control)
	add("The page asks", q.message)
	add("Held request", q.Request)
	const mostValues = 30
	for _, value := range q.Values[:min(len(q.Values), mostValues)] {
		add("Field "+fence.Quote(value.Name), value.Value)
	}
	return lines
}
