package api

import (
	"slices"
	"strings"
)

// Step is one action with its arguments. Pointers tell a missing argument from a zero one.
type Step struct {
	Action    string   `json:"action"`
	Element   int      `json:"element,omitempty"`
	Text      *string  `json:"text,omitempty"`
	Option    string   `json:"option,omitempty"`
	Key       string   `json:"key,omitempty"`
	Direction string   `json:"direction,omitempty"`
	File      string   `json:"file,omitempty"`
	X         *float64 `json:"x,omitempty"`
	Y         *float64 `json:"y,omitempty"`
	To        int      `json:"to,omitempty"`
	Tab       int      `json:"tab,omitempty"`
	Accept    *bool    `json:"accept,omitempty"`
	Caption   string   `json:"caption,omitempty"`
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

type action struct {
	name     string
	needs    string // what complete asks for, in the words of an error
	complete func(Step) bool
}

func always(Step) bool    { return true }
func hasSpot(s Step) bool { return s.Element > 0 || s.HasPoint() }
func hasText(s Step) bool { return strings.TrimSpace(s.Typed()) != "" }

const spot = "element, or x and y"

var actions = []action{
	{Click, spot, hasSpot},
	{DoubleClick, spot, hasSpot},
	{RightClick, spot, hasSpot},
	{Hover, spot, hasSpot},
	{Type, "element and text", func(s Step) bool { return s.Element > 0 && s.Text != nil }},
	{Select, "element and option", func(s Step) bool { return s.Element > 0 && s.Option != "" }},
	{Press, "key, such as Enter or Control+a", func(s Step) bool { return s.Key != "" }},
	{Scroll, "direction: up, down, left or right", func(s Step) bool { return slices.Contains(Directions, s.Direction) }},
	{Drag, "element, and to or x and y", func(s Step) bool { return s.Element > 0 && (s.To > 0 || s.HasPoint()) }},
	{Back, "", always},
	{Forward, "", always},
	{Reload, "", always},
	{Wait, "", always},
	{Upload, "element and file", func(s Step) bool { return s.Element > 0 && s.File != "" }},
	{Dialog, "accept: true or false", func(s Step) bool { return s.Accept != nil }},
	{Tab, "tab, a number from show: tabs", func(s Step) bool { return s.Tab > 0 }},
	{NewTab, "the address in text", hasText},
	{CloseTab, "", always},
	{Eval, "an expression in text", hasText},
	{Ask, "the request in text", hasText},
}

// Actions lists the names of all actions.
func Actions() []string {
	names := make([]string, len(actions))
	for i, a := range actions {
		names[i] = a.name
	}
	return names
}

// Check says what is wrong with the step, if anything, as a bad_input error.
func (s Step) Check() error {
	i := slices.IndexFunc(actions, func(a action) bool { return a.name == s.Action })
	switch {
	case i < 0:
		return Errorf(BadInput, "Unknown action %.40q. Use one of: %s.", s.Action, strings.Join(Actions(), ", "))
	case !actions[i].complete(s):
		return Errorf(BadInput, "%s needs %s.", s.Action, actions[i].needs)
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
