// Package guard judges whether a step is irreversible, from plain data: once before its input,
// and again for each request that it sends.
package guard

import (
	"cmp"

	"github.com/roombrowser/roombrowser/internal/api"
)

// Step is what is known about a step before its input.
type Step struct {
	Action  string // an api action, or "person" for the input of a member who is not the owner
	Key     string // of a press; "Enter" too for typed text that holds a newline
	Option  string // of a select
	Breaks  bool   // the typed text holds a line break
	URL     string // of the page
	Title   string
	Control Control // what gets the input; zero if nothing does
	Drop    Control // where a drag ends

	// Socket says that the page has sent on a websocket, and Posts that its scripts have sent a request other than a GET.
	Socket, Posts bool

	// Submitter is the button that Enter in Control would press, if Control is a field of a form.
	Submitter Control
}

// Control is a control and its surroundings, as the page shows them.
type Control struct {
	Role    string `json:"role"`
	Name    string `json:"name"`    // its own name, without its row or column
	Tag     string `json:"tag"`     // in lower case
	Type    string `json:"type"`    // of an input or button
	Hints   string `json:"hints"`   // its id, name, classes, icon classes and data-* attributes
	Href    string `json:"href"`    // absolute; "" unless it is a link that leads to another document
	Popup   bool   `json:"popup"`   // ARIA or a toggle attribute says that it opens something
	Submits bool   `json:"submits"` // it is its form's submit button
	Form    *Form  `json:"form"`
	Dialog  string `json:"dialog"` // the text of the dialog that holds it
	Row     string `json:"row"`    // the text of its table row or list item
	Heading string `json:"heading"`

	Around string `json:"around,omitempty"` // the ids, classes and roles of what holds it, from the nearest
	Staged bool   `json:"staged,omitempty"` // it is a list whose choice waits for a button
	Code   bool   `json:"code,omitempty"`   // the page shows an editor of code
	Signs  bool   `json:"signs,omitempty"`  // the page holds a token against forgery

	*Subject // a pointer, since programs compare plans with ==
}

// Subject is what a control acts on.
type Subject struct {
	Rows   []string `json:"items,omitempty"`
	Via    string   `json:"via,omitempty"` // if Rows are a selection, the name of the control that took it
	Edited []Edit   `json:"edits,omitempty"`
}

// Edits are those of the control's form or dialog, else of the page.
func (c Control) Edits() []Edit { return cmp.Or(c.Subject, &Subject{}).Edited }

// Edit is a field that no longer holds what the page gave it. A secret one has no values.
type Edit struct {
	Name   string `json:"name"` // its label
	Key    string `json:"key"`  // its name or id in the markup
	Type   string `json:"type"`
	From   string `json:"from"`
	To     string `json:"to"`
	Secret bool   `json:"secret,omitempty"`
	Picks  bool   `json:"picks,omitempty"` // it is the tick that selects a row
}

// Form is the form that a control belongs to.
type Form struct {
	Method string  `json:"method"` // in upper case
	Action string  `json:"action"` // absolute
	Fields []Field `json:"fields"` // those that a person can see
}

// Field is a field of a form. A secret one has no Value.
type Field struct {
	Name   string `json:"name"`          // its label
	Key    string `json:"key,omitempty"` // its name in a request
	Type   string `json:"type"`
	Value  string `json:"value"`
	Secret bool   `json:"secret"`
}

// Request is a request that has not left yet.
type Request struct {
	Method      string
	URL         string
	ContentType string
	Override    string // its X-HTTP-Method-Override header
	Body        string // its first 64 KiB
	Navigation  bool   // it loads a document, as a form does
	Beacon      bool   // sendBeacon, a ping or a report
	Habit       Habit
	After       string // the address of an earlier request of the step that needed the owner
}

// Verdict is a judgement.
type Verdict struct {
	Pause bool
	Why   string // in our own words, never the page's: "it would delete something"
	Harm  api.Harm
	Like  string // what later steps must share for a permission to cover them: see api.Change
}
