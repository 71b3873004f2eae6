package api

import (
	"slices"
	"strings"
)

// Step is one action with its arguments. Pointers tell a missing argument from a zero one.
type Step struct {
	Action    string    `json:"action"`
	Element   int       `json:"element,omitempty"`
	What      string    `json:"what,omitempty"` // a description in place of Element. The run finds the number just before the step.
	Text      *string   `json:"text,omitempty"`
	Option    string    `json:"option,omitempty"`
	Key       string    `json:"key,omitempty"` // with a click or a drag, the modifiers to hold
	Direction string    `json:"direction,omitempty"`
	Absent    string    `json:"absent,omitempty"`
	File      string    `json:"file,omitempty"`
	Files     []string  `json:"files,omitempty"`
	X         *float64  `json:"x,omitempty"`
	Y         *float64  `json:"y,omitempty"`
	To        int       `json:"to,omitempty"`
	Path      []float64 `json:"path,omitempty"` // x, y, x, y, …
	Tab       int       `json:"tab,omitempty"`
	Accept    *bool     `json:"accept,omitempty"`
	Caption   string    `json:"caption,omitempty"`
}

// The actions of browser_act.
const (
	Click       = "click"
	DoubleClick = "double_click"
	RightClick  = "right_click"
	Hover       = "hover"
	Type        = "type"
	Select      = "select"
	Press       = "press"
	Scroll      = "scroll"
	Drag        = "drag"
	Back        = "back"
	Forward     = "forward"
	Reload      = "reload"
	Wait        = "wait"
	Upload      = "upload"
	Dialog      = "dialog"
	Tab         = "tab"
	NewTab      = "new_tab"
	CloseTab    = "close_tab"
	Eval        = "eval"
	Ask         = "ask"
)

// Directions are the values of a scroll's direction.
var Directions = []string{"up", "down", "left", "right"}

// Limits on one call.
const (
	MaxBatch = 50      // steps in then
	MaxText  = 100_000 // bytes of text
)

// Verb says an action as something to do, and as something done.
type Verb struct{ ToDo, Done string }

type action struct {
	name     string
	verb     Verb
	needs    string // what complete asks for, in the words of an error
	complete func(Step) bool
}

func always(Step) bool    { return true }
func hasSpot(s Step) bool { return s.Element > 0 || s.HasPoint() }
func hasText(s Step) bool { return strings.TrimSpace(s.Typed()) != "" }

const spot = "element, or x and y"

var actions = []action{
	{Click, Verb{"Click", "Clicked"}, spot, hasSpot},
	{DoubleClick, Verb{"Double-click", "Double-clicked"}, spot, hasSpot},
	{RightClick, Verb{"Right-click", "Right-clicked"}, spot, hasSpot},
	{Hover, Verb{"Point at", "Pointed at"}, spot, hasSpot},
	{Type, Verb{"Type", "Typed"}, "element and text", func(s Step) bool { return s.Element > 0 && s.Text != nil }},
	{Select, Verb{"Choose", "Chose"}, "element and option", func(s Step) bool { return s.Element > 0 && s.Option != "" }},
	{Press, Verb{"Press", "Pressed"}, "key, such as Enter or Control+a", func(s Step) bool { return s.Key != "" }},
	{Scroll, Verb{"Scroll", "Scrolled"}, "direction: up, down, left or right", func(s Step) bool { return slices.Contains(Directions, s.Direction) }},
	{Drag, Verb{"Drag", "Dragged"}, "element, and to or x and y", func(s Step) bool { return s.Element > 0 && (s.To > 0 || s.HasPoint()) }},
	{Back, Verb{"Go back", "Went back"}, "", always},
	{Forward, Verb{"Go forward", "Went forward"}, "", always},
	{Reload, Verb{"Reload the page", "Reloaded the page"}, "", always},
	{Wait, Verb{"Wait", "Waited"}, "", always},
	{Upload, Verb{"Upload", "Uploaded"}, "element and file", func(s Step) bool { return s.Element > 0 && s.File != "" }},
	{Dialog, Verb{"Answer the dialog", "Answered the dialog"}, "accept: true or false", func(s Step) bool { return s.Accept != nil }},
	{Tab, Verb{"Switch to", "Switched to"}, "tab, a number from show: tabs", func(s Step) bool { return s.Tab > 0 }},
	{NewTab, Verb{"Open a tab at", "Opened a tab at"}, "the address in text", hasText},
	{CloseTab, Verb{"Close the tab", "Closed the tab"}, "", always},
	{Eval, Verb{"Run the script", "Ran the script"}, "an expression in text", hasText},
	{Ask, Verb{"Ask", "Asked"}, "the request in text", hasText},
}

// Actions lists the names of all actions.
func Actions() []string {
	names := make([]string, len(actions))
	for i, a := range actions {
		names[i] = a.name
	}
	return names
}

// actionNamed is the zero action for a name that is unknown.
func actionNamed(name string) action {
	if i := slices.IndexFunc(actions, func(a action) bool { return a.name == name }); i >= 0 {
		return actions[i]
	}
	return action{}
}

// Verb is that of the step's action.
func (s Step) Verb() Verb { return actionNamed(s.Action).verb }

// Check says what is wrong with the step, if anything, as a bad_input error.
func (s Step) Check() error {
	switch a := actionNamed(s.Action); {
	case a.name == "":
		return Errorf(BadInput, "Unknown action %.40q. Use one of: %s.", s.Action, strings.Join(Actions(), ", "))
	case !a.complete(s):
		return Errorf(BadInput, "%s needs %s.", s.Action, a.needs)
	case len(s.Typed()) > MaxText:
		return Errorf(Limit, "text is longer than %d bytes. Send less, or upload a file.", MaxText)
	}
	return nil
}

// HasPoint reports whether the step gives viewport coordinates.
func (s Step) HasPoint() bool { return s.X != nil && s.Y != nil }

// Typed is the step's text, or "" if it has none.
func (s Step) Typed() string {
	if s.Text == nil {
		return ""
	}
	return *s.Text
}

// AllFiles lists the files of an upload, whether it gave file, files or both.
func (s Step) AllFiles() []string {
	if s.File == "" || slices.Contains(s.Files, s.File) {
		return s.Files
	}
	return append([]string{s.File}, s.Files...)
}
