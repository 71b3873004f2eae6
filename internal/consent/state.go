// Package consent decides what waits for a run's owner, and what their answer lets through.
//
// It is a state machine with no clock, lock or I/O: Apply takes something that happened, and returns the next
// state with what the run must do. Whatever happens, three rules hold:
//
//  1. Nothing that was judged consequential leaves without an approval or a permission that covers it.
//  2. One approval lets one step through, once, and only the step that was shown.
//  3. Every question ends in exactly one recorded outcome, and every hold is released or dropped.
package consent

import (
	"slices"

	"github.com/roombrowser/roombrowser/internal/api"
)

// Limits on what waits at once. A request past them is dropped.
const (
	MaxQuestions = 20
	MaxHolds     = 100 // of one question
)

// Agent stands for the agent wherever a member's name could.
const Agent = ""

// State is all that consent knows of one run. Apply never changes one, so it can be read without a lock.
type State struct {
	Owner  string
	Policy api.Policy

	Driver      string           // the member who has taken over, or Agent
	Questions   []Question       // oldest first
	Permissions []api.Permission // those that end with the run
	passes      []pass           // the latest of each actor
}

// StepID names one attempt at a step. With 0, the page acted by itself.
type StepID int

// Hold names a request or a confirm() that is being held.
type Hold int

// Question is something that only the owner can settle.
type Question struct {
	ID     string
	Kind   api.Pause
	For    string     // whose step it holds
	Step   StepID     // that step
	Fit    string     // equal for two attempts that the owner could not tell apart
	Change api.Change // what an irreversible step would do
	Site   string     // what an approval adds to the run's sites

	OfPage  bool // it is about the page that shows: a sign-in, or a site that is withheld
	Caught  bool // it came after its step's input, so that an approval only releases Holds
	Late    bool // Caught, and nobody will repeat the step: it is a member's, or has been answered already
	Confirm bool // one of Holds is a confirm(), whose words are about the whole step

	Holds  []Hold
	Phase  Phase
	Told   bool      // the agent has been answered with it
	ToldIn *api.Turn // in a room, the turn in which it first was
}

// Phase is how far a question has come.
type Phase int

// The phases. A question that is Approved, Declined or Released stays only for the agent's repeat.
const (
	Gathering Phase = iota // further requests of its step may join it, so it is not shown yet
	Queued                 // the same, while the owner has yet to settle what was held before it
	Open
	Approved
	Declined
	Released
)

// A pass lets through what an allowed step goes on to send.
type pass struct {
	actor string
	step  StepID
	harm  api.Harm
	reach reach
}

type reach int

const (
	everything reach = iota // the owner approved the step itself
	noGraver                // a permission covered it
	itsOwnKind              // the owner approved its first requests
)

func (p pass) covers(q Question) bool {
	harm := q.Change.Harm
	switch {
	case q.Step != p.step || q.Step == 0:
		return false
	case p.reach == everything:
		return true
	case q.Kind != api.Irreversible, q.Site != "", q.Confirm && p.reach == itsOwnKind:
		return false
	}
	return harm == p.harm || p.harm.Graver(harm) || !harm.Graver(api.HarmSave)
}

// IsApproval reports whether the owner is to allow something, and not to do something on the page.
func (q Question) IsApproval() bool {
	return q.Kind == api.Irreversible || q.Kind == api.Uploading || q.Kind == api.LeavingSite
}

// IsSignInPage reports whether it waits for the page to move on, and not for an answer.
func (q Question) IsSignInPage() bool { return q.Kind == api.SignIn && q.OfPage }

// IsWithheld reports whether the page is already on Site, and the agent may not see it yet.
func (q Question) IsWithheld() bool { return q.Kind == api.LeavingSite && q.OfPage }

// IsOpen reports whether the owner is shown it.
func (q Question) IsOpen() bool { return q.Phase == Open }

// Find returns the oldest question that is wanted.
func (s State) Find(wanted func(Question) bool) (Question, bool) {
	if i := slices.IndexFunc(s.Questions, wanted); i >= 0 {
		return s.Questions[i], true
	}
	return Question{}, false
}

// Has reports whether any question is wanted.
func (s State) Has(wanted func(Question) bool) bool { return slices.ContainsFunc(s.Questions, wanted) }

// Scopes are those that the owner may give with an approval of q, or none if it is no approval.
func (s State) Scopes(q Question) []api.Scope {
	switch {
	case !q.IsApproval():
		return nil
	case q.Kind != api.Irreversible || s.Policy.Strict:
		return []api.Scope{api.Once}
	}
	return q.Change.Scopes()
}
