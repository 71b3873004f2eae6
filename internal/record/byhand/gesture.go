// Package byhand turns what a person does to a page into the steps that an agent would have taken.
// It has no clock and no I/O.
package byhand

import (
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/internal/record/picture"
)

// The kinds of Gesture. The page script tells of all but Whole.
const (
	Press   = "press" // a button of the mouse goes down, or a key activates a control
	Release = "release"
	Drop    = "drop"  // in place of Release, after a drag
	Hover   = "hover" // one that opened the menu in which the next press falls
	Key     = "key"
	Edit    = "edit" // a field now holds Text
	More    = "more" // and now this Text
	Select  = "select"
	Chooser = "chooser" // the latest press opened a file chooser, a calendar or the like
	Files   = "files"
	Effect  = "effect" // the latest gesture changed the page
	Whole   = "whole"  // a Step that needs no reading, such as going back
)

// A Gesture is one thing that a person did. Places are in pixels of the tab's picture.
type Gesture struct {
	Kind string
	Target

	X, Y    float64
	Path    []float64 // of a Drop: x, y, x, y, …
	Button  int       // as in the DOM: 1 is the middle one, 2 the right
	Second  bool      // a Press soon after another in the same place
	Drawn   bool      // a Press on a canvas, whose effect cannot be read
	Sure    bool      // a Key or a Drop that is known to have done something
	Key     string    // a Key's name, or the modifiers held with a Press
	Text    string    // a field's, or the words under a Press beside any control
	Nth     int       // which of several such words, from 1
	Options []string  // those chosen, or the names of Files

	Step  Step  `json:"-"`
	Scene Scene `json:"-"`
}

// Target is the control that a gesture concerns. Without one it is zero.
type Target struct {
	Identity string           `json:"-"` // equal for the same control
	Control  *journal.Control `json:"-"`
	Disabled bool             `json:"-"`
	Box      picture.Box
	Field    string // how it takes a value, if it does: line, area, rich, code, set, select or file
	Secret   bool
}

// Scene is the page as a gesture found it.
type Scene struct {
	URL, Title string
	JPEG       []byte // nil if there is none that records may hold
}

// A Step is what some gestures amount to.
type Step struct {
	Input  api.Step // less the numbers of its controls
	On, To Target
	Dialog *journal.Dialog

	Before Scene
	After  Scene // zero if nothing has followed it, so that the page still shows its result
}

// Open is the action of a Step that goes to the address in its text.
const Open = journal.Open
