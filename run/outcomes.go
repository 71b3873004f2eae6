package run

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/consent"
	"github.com/roombrowser/roombrowser/internal/judge/secret"
	"github.com/roombrowser/roombrowser/internal/record/journal"
)

// Every pause is a step, and so is how it ended. All in this file runs under the lock of questions.

// recordPause makes a step of a question, the first time.
func (qs *questions) recordPause(q consent.Question, k *card) (entry journal.Step, first bool) {
	if k.recorded {
		return entry, false
	}
	k.recorded = true
	entry = journal.Step{Kind: journal.Pause, Pause: q.Kind, Question: q.ID, Harm: q.Change.Harm, For: q.For, Line: pauseLine(q, k), Secret: q.Kind == api.SignIn && !q.OfPage}
	if q.Kind == api.Asked {
		entry.Input = &k.attempt.step
	}
	if control := k.attempt.control(); entry.Secret && control.Name != "" {
		entry.Control = &journal.Control{Role: control.Role, Name: control.Name}
	}
	entry, _ = qs.steps.add(entry) // the pause holds whether or not it is on disk
	qs.steps.notify(api.Event{Type: api.RunPaused, Kind: string(q.Kind), Question: q.ID})
	return entry, entry.N > 0
}

func (qs *questions) recordOutcome(e consent.Record) {
	q, k := e.Question, qs.cards[e.Question.ID]
	wasShown := q.IsOpen() && e.Outcome != api.Permitted
	switch {
	case q.Kind == api.Stopped && e.Outcome != api.Withdrawn:
		qs.keepStopped(false)
	case q.IsSignInPage() && !k.recorded && e.Outcome != api.Refused: // nobody was called to it: a procedure filled it in
		return
	}
	if wasShown {
		qs.recordPause(q, k)
	}
	qs.tellAgent(e)
	switch says := "The owner says: " + e.Text; { // last, or our own words would read as the end of theirs
	case e.Text == "":
	case q.Kind == api.Asked && secret.AskedFor(k.Reason): // the agent hears it, and nothing keeps it
		qs.news.remark(says)
		e.Text = secret.Hidden
	default:
		qs.news.relay(says)
	}
	entry := answerOf(q, k, e.Outcome, e.By)
	entry.Line, entry.Reply, entry.Permission = outcomeLine(e, k), e.Text, e.Permission.ID
	_, _ = qs.steps.add(entry) // the answer holds whether or not it is on disk
	if wasShown {
		qs.steps.notify(api.Event{Type: api.RunResumed, Kind: string(q.Kind), Question: q.ID, Outcome: e.Outcome})
	}
}

func (qs *questions) recordLapse(q consent.Question, k *card, by string, cause consent.Cause) {
	qs.tellAgent(consent.Record{Question: q, Outcome: api.Withdrawn, By: by, Cause: cause})
	entry := answerOf(q, k, api.Withdrawn, by)
	entry.Line = withSubject("Approved but not done, since "+causeWords(cause, by), q, k)
	_, _ = qs.steps.add(entry) // likewise
}

// lapse is recordLapse for a member's approved step that can no longer be given.
func (qs *questions) lapse(k *card) {
	locked(&qs.mu, func() { qs.recordLapse(k.question, k, "", consent.StepChanged) })
}

func answerOf(q consent.Question, k *card, outcome api.Outcome, by string) journal.Step {
	entry := journal.Step{Kind: journal.Answer, Pause: q.Kind, Question: q.ID, Harm: q.Change.Harm, Outcome: outcome, By: by, For: q.For}
	if q.Caught && (outcome == api.Refused || outcome == api.Withdrawn) && !k.attempt.onlyLoads && k.attempt.entry.ApprovedBy == "" {
		entry.Undoes = int(k.attempt.recorded.Load())
	}
	return entry
}

// tellAgent leaves the notes that the end of a question calls for.
func (qs *questions) tellAgent(e consent.Record) {
	q := e.Question
	switch {
	case q.For != consent.Agent || q.IsSignInPage() || e.Outcome == api.Permitted:
	case e.Outcome == api.Withdrawn:
		switch e.Cause {
		case consent.PersonActed:
			qs.news.remark(cmp.Or(e.By, "A person") + " has acted on the page, so your step that waited was withdrawn, undone. They may have done it themselves: see how the page stands before you try it again.")
		case consent.StepChanged:
			qs.news.remark("This is not the step that the owner was shown: its control, its values or the text with it differ. They must be asked again.")
		}
		if q.Caught && !q.Confirm && e.Cause != consent.PageEnded {
			qs.news.remark("A held request was dropped. " + api.Unsent)
		}
	case q.Kind == api.Stopped && e.Outcome == api.Approved:
		qs.news.remark("The owner lets you go on.")
	case !q.IsApproval() && e.Outcome == api.Approved:
		qs.news.relay("The owner is done.")
	case !q.IsApproval():
		qs.news.relay(api.OwnerDeclined)
	}
}

func pauseLine(q consent.Question, k *card) string {
	switch {
	case q.Kind == api.Asked:
		return "Asked: " + oneLine(k.Reason, 200)
	case q.Kind == api.Stopped:
		return "Stopped by the owner"
	case q.IsSignInPage():
		return "Paused for a sign-in"
	case q.Kind == api.SignIn:
		return "Paused for a person to fill in " + quoted(k.Control)
	case q.Kind == api.LeavingSite:
		return "Paused before leaving for " + q.Site
	}
	return withSubject("Paused for approval", q, k)
}

func outcomeLine(e consent.Record, k *card) string {
	q, line := e.Question, e.By+" "+string(e.Outcome)
	switch {
	case e.Outcome == api.Permitted:
		line = "Covered by the permission " + permissionWords(e.Permission)
	case e.Outcome == api.Withdrawn:
		line = "Withdrawn, since " + causeWords(e.Cause, e.By)
	case e.Permission.ID != "":
		line += ", and gave the permission " + permissionWords(e.Permission)
	case e.Outcome == api.Refused:
	case q.IsSignInPage():
		return "The sign-in is over"
	case q.Kind == api.Stopped:
		line = e.By + " let the agent go on"
	case !q.IsApproval():
		line = e.By + " is done"
	}
	if line = withSubject(line, q, k); e.Text != "" {
		line += ", and wrote: " + oneLine(withoutKeys(e.Text), 200)
	}
	return line
}

// withSubject adds to a line what a question was about.
func withSubject(line string, q consent.Question, k *card) string {
	subject := cmp.Or(k.Control, k.Request)
	switch {
	case q.Kind == api.LeavingSite:
		subject = "leaving for " + q.Site
	case q.Kind == api.Asked:
		subject = quoted(k.Reason)
	case q.IsSignInPage():
		subject = "the sign-in"
	case q.Kind == api.SignIn:
		subject = "filling in " + quoted(k.Control)
	}
	return strings.TrimSuffix(line+": "+subject, ": ")
}

func permissionWords(p api.Permission) string {
	return fmt.Sprintf("%s (%s, %s)", p.ID, p.Harm, map[api.Scope]string{api.ForRun: "for this run", api.Always: "always"}[p.Scope])
}

func causeWords(cause consent.Cause, by string) string {
	return map[consent.Cause]string{
		consent.AgentMoved:      "the agent took another step",
		consent.StepChanged:     "the step was no longer the one that was shown",
		consent.PersonActed:     cmp.Or(by, "a person") + " acted on the page",
		consent.PageChanged:     "the page moved on",
		consent.OwnerStopped:    by + " stopped the agent",
		consent.FollowedRefusal: by + " declined the request before it",
		consent.PageEnded:       "its tab was closed",
		consent.RunEnded:        "the run was closed",
	}[cause]
}
