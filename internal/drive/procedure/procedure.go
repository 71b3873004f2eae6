// Package procedure reads, checks and writes procedures: runs written down as YAML,
// so that they can be played again with no model.
package procedure

import (
	"fmt"
	"time"
)

// Version is the format that this package reads and writes.
const Version = 1

// Limits on a procedure, includes counted.
const (
	MaxBytes = 1 << 20
	MaxSteps = 1000
)

// DefaultTimeout is how long a step waits for its control or text.
const DefaultTimeout = 10 * time.Second

// The actions that only a procedure has. The others are those of browser_act.
const (
	Open       = "open"
	Assert     = "assert"
	SignIn     = "sign_in"
	Highlight  = "highlight"
	Spotlight  = "spotlight"
	Annotate   = "annotate"
	Mask       = "mask"
	Blackout   = "blackout"
	Screenshot = "screenshot"
	Sleep      = "sleep"
	Set        = "set"
	Note       = "note"
	Include    = "include"
)

// Procedure is a valid procedure with its includes read and its variables filled in.
type Procedure struct {
	Name     string // safe as a file name
	Purpose  string
	Device   string
	Viewport string
	Steps    []Step
}

// Step is one action with its arguments. Which fields count depends on the action.
type Step struct {
	At     Place
	Action string
	Value  string // as written after the action, except a control

	Control string // a description, or css=SELECTOR
	To      string // where a drag ends
	Under   string // the heading above the control
	Href    string // the path that a link leads to
	Nth     int    // which of several controls that fit equally, from 1
	Unless  string // the control's state in which a click is skipped
	Text    *string
	Option  string
	Key     string // the modifiers to hold
	File    string
	Files   []string
	X, Y    *float64
	Path    []float64
	Caption string
	Timeout time.Duration

	URL, Absent       string        // assert, and Absent for wait
	User, PasswordEnv string        // sign_in
	Scale             float64       // screenshot
	Tab               int           // tab
	On                bool          // blackout, accept for a dialog, and if_shown for a click
	Duration          time.Duration // sleep
}

// UsesPage reports whether the step loads, reads or operates a page.
func (s Step) UsesPage() bool {
	return s.Action == Open || s.Action == SignIn || !actionNamed(s.Action).pageless
}

// Place is a line of a file. Line is 0 for the file as a whole.
type Place struct {
	File string
	Line int
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}
