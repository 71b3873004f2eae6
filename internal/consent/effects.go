package consent

import "github.com/roombrowser/roombrowser/internal/api"

// An Effect is something that the run must do. Effects are done in order.
type Effect interface{ effect() }

type isEffect struct{}

func (isEffect) effect() {}

// Proceed lets the step that was judged or repeated go on.
type Proceed struct {
	isEffect
	Question   Question // the one whose approval it spends, if any; its Holds go with the step
	Permission string   // else the id of the permission that covers it
}

// Pause answers the step with a question.
type Pause struct {
	isEffect
	Question Question
}

// Refuse answers the step with declined.
type Refuse struct {
	isEffect
	Question Question
}

// Reject says why an answer does not count. Nothing has changed.
type Reject struct {
	isEffect
	Err error
}

// Release lets go at once of what is held.
type Release struct {
	isEffect
	Question Question // with no ID if nobody was asked
	Holds    []Hold
}

// Drop fails what is held, unsent.
type Drop struct {
	isEffect
	Holds   []Hold
	Unasked bool // there was no room for a question about it
}

// Give gives the page the input of a member, whose step has been approved.
type Give struct {
	isEffect
	Question Question
}

// Gather asks for Gathered in a moment.
type Gather struct {
	isEffect
	ID string
}

// Ask shows the owner a question. Nothing about it changes after that.
type Ask struct {
	isEffect
	Question Question
}

// Admit adds a site to the run's.
type Admit struct {
	isEffect
	Site string
}

// Grant stores a permission that outlasts the run.
type Grant struct {
	isEffect
	Permission api.Permission
}

// Record makes a step of how a question ended.
type Record struct {
	isEffect
	Question   Question // as it was just before
	Outcome    api.Outcome
	By         string // the member who ended it, if one did
	Text       string // what they wrote
	Cause      Cause  // of a withdrawal
	Permission api.Permission
}

// Lapse makes a step of an approval that ends unspent.
type Lapse struct {
	isEffect
	Question Question
	By       string
	Cause    Cause
}

// Cause says why a question was withdrawn, or an approval lapsed.
type Cause int

// The causes.
const (
	AgentMoved Cause = iota + 1
	StepChanged
	PersonActed
	PageChanged
	OwnerStopped
	FollowedRefusal // it was held behind a question that was declined
	PageEnded
	RunEnded
)
