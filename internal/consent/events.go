package consent

import (
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
)

// An Event is something that happened.
type Event interface{ apply(*machine) }

// Standing is what a judgement is weighed against, besides the run's own permissions.
type Standing struct {
	Permissions []api.Permission // the owner's stored ones
	Now         time.Time
}

// Word is what a call says of an approval.
type Word struct {
	Confirmed bool
	Turn      *api.Turn // in a room
}

// Judged says that the first net found a step to need the owner, before its input.
// Its effect is Proceed, Pause or Refuse.
type Judged struct {
	Question Question
	Word     Word
	Standing Standing
}

// Moved says that the agent takes a step that repeats none of its questions.
type Moved struct {
	Away bool // it opens another address, which nothing that is held outlasts
}

// Caught says that the second net holds a request or a confirm(). Question is raised if it joins none.
type Caught struct {
	Hold     Hold
	Question Question
	Standing Standing
}

// Gathered says that the time for a question's further requests has passed.
type Gathered struct{ ID string }

// Repeated says that the agent repeats a step whose input has been given. Its effect is Proceed, Pause or Refuse.
type Repeated struct {
	ID   string
	Word Word
}

// HandedOver says that the agent asks the person to act: with ask, or at a secret field.
type HandedOver struct{ Question Question }

// Told says that a call has been answered with a question.
type Told struct {
	ID   string
	Turn *api.Turn
}

// Answered is the owner's answer, wherever they gave it.
type Answered struct {
	Reply        api.Reply
	PermissionID string // for the one that a wider scope gives
	Now          time.Time
}

// TurnBegan says that a call has come in a room's turn.
type TurnBegan struct{ Turn *api.Turn }

// Stopped says that the owner has stopped the agent.
type Stopped struct{ ID string }

// Drives says who has control now.
type Drives struct {
	Member string
	Lost   bool // the one before did not hand it back: their connection ended
}

// Acted says that a person gives the page input.
type Acted struct{ Member string }

// Saw says what a reading made of the page.
type Saw struct {
	SignIn *Question // nil for a page that is none
}

// Arrived says on which site the page is. Its effect may be Pause or Refuse.
type Arrived struct {
	Withheld *Question // nil on one of the run's own
}

// Navigated says that the tab shows another document.
type Navigated struct{}

// Abandoned says that what a question held is no longer there: a person has closed its confirm() in the page.
type Abandoned struct{ ID string }

// Ended says that the run's page has gone: its tab or its Chrome died, or with Closed the run itself ends.
type Ended struct{ Closed bool }
