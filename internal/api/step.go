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
var Directions = []string{"up", "down", "left", "right", "top", "bottom"}

// Limits on one call.
const (
	MaxBatch = 50      // steps in then
	MaxText  = 100_000 // bytes of text
	MaxWhat  = 1000    // bytes of a description
	MaxFiles = 50      // files of one upload
	MaxPath  = 200     // points of one drag
)

// Verb says an action as something to do, and as something done.
type Verb struct{ ToDo, Done string }

type action struct {
	name     string
	verb     Verb
	takes    string // the arguments that it can use, beside caption
	needs    string // what complete asks for, in the words of an error
	complete func(Step) bool
}

func always(Step) bool      { return true }
func hasSpot(s Step) bool   { return s.HasTarget() || s.HasPoint() }
func hasText(s Step) bool   { return !isBlank(s.Typed()) }
func isBlank(s string) bool { return strings.TrimSpace(s) == "" }

func hasWay(s Step) bool {
	return len(s.Path) > 0 || s.HasTarget() && s.HasPoint() || hasSpot(s) && s.To > 0
}

// canType refuses a point, since the text would go to the focus, wherever that is.
func canType(s Step) bool {
	return s.Text != nil && (s.HasTarget() || s.Typed() != "" && s.X == nil && s.Y == nil)
}

const (
	spot       = "element, what, or x and y"
	clickTakes = "element what x y key"
)

var actions = []action{
	{Click, Verb{"Click", "Clicked"}, clickTakes, spot, hasSpot},
	{DoubleClick, Verb{"Double-click", "Double-clicked"}, clickTakes, spot, hasSpot},
	{RightClick, Verb{"Right-click", "Right-clicked"}, clickTakes, spot, hasSpot},
	{Hover, Verb{"Point at", "Pointed at"}, "element what x y", spot, hasSpot},
	{Type, Verb{"Type", "Typed"}, "element what text", "text, and element or what; with text alone it adds at the focus", canType},
	{Select, Verb{"Choose", "Chose"}, "element what option", "option, and element or what", func(s Step) bool { return s.HasTarget() && s.Option != "" }},
	{Press, Verb{"Press", "Pressed"}, "element what key", "key, such as Enter or Control+a", func(s Step) bool { return s.Key != "" }},
	{Scroll, Verb{"Scroll", "Scrolled"}, "element what direction", "direction: up, down, left, right, top or bottom", func(s Step) bool { return slices.Contains(Directions, s.Direction) }},
	{Drag, Verb{"Drag", "Dragged"}, "element what to x y path key", "element or what, with to or x and y; or path", hasWay},
	{Back, Verb{"Go back", "Went back"}, "", "", always},
	{Forward, Verb{"Go forward", "Went forward"}, "", "", always},
	{Reload, Verb{"Reload the page", "Reloaded the page"}, "", "", always},
	{Wait, Verb{"Wait", "Waited"}, "text absent", "", always},
	{Upload, Verb{"Upload", "Uploaded"}, "element what file files", "file or files, and element or what", func(s Step) bool { return s.HasTarget() && len(s.AllFiles()) > 0 }},
	{Dialog, Verb{"Answer the dialog", "Answered the dialog"}, "accept text", "accept: true or false", func(s Step) bool { return s.Accept != nil }},
	{Tab, Verb{"Switch to", "Switched to"}, "tab", "tab, a number from show: tabs", func(s Step) bool { return s.Tab > 0 }},
	{NewTab, Verb{"Open a tab at", "Opened a tab at"}, "text", "the address in text", hasText},
	{CloseTab, Verb{"Close the tab", "Closed the tab"}, "tab", "", always},
	{Eval, Verb{"Run the script", "Ran the script"}, "text", "an expression in text", hasText},
	{Ask, Verb{"Ask", "Asked"}, "text", "the request in text", hasText},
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
	case len(s.What) > MaxWhat:
		return Errorf(Limit, "what is longer than %d bytes. Give a few words of the control's name.", MaxWhat)
	case s.Action == Upload && (len(s.Files) > MaxFiles || len(s.AllFiles()) > MaxFiles):
		return Errorf(Limit, "One upload takes at most %d files. Send the rest in another step.", MaxFiles)
	case s.Action != Drag || len(s.Path) == 0:
	case len(s.Path) > 2*MaxPath:
		return Errorf(Limit, "path has more than %d points. Give only its corners.", MaxPath)
	case len(s.Path) < 4 || len(s.Path)%2 != 0:
		return Errorf(BadInput, "path needs an x and a y for each of at least two points, as in [10, 20, 300, 20]. It has %d numbers.", len(s.Path))
	}
	return nil
}

// HasTarget reports whether the step names a control, by its number or in words.
func (s Step) HasTarget() bool { return s.Element > 0 || !isBlank(s.What) }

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
