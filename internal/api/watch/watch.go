// Package watch is what people see of a run and what they can do to it: the contract
// between a run and its audiences, the live view and a bnbloc room.
package watch

import (
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
)

// Run is a run as its audience knows it. No method blocks on the page or on an agent's call.
// The audience decides who may call what; the run trusts it.
type Run interface {
	// Owner is the member whose run this is.
	Owner() string

	// State returns the state now, and a channel that closes when it next changes.
	State() (State, <-chan struct{})

	// Frames calls show with the current frame and each later one, until stop is called.
	// show must not block. All audiences share a frame's bytes.
	Frames(show func(Frame)) (stop func())

	// SetController gives control to a member, or with "" back to the agent.
	SetController(member string)

	// LoseController ends control because its holder's connection has gone. Unlike a hand-back, that answers nothing.
	LoseController()

	// Answer is the owner's answer to a pause. Its error is not_found once the pause is not open,
	// and bad_input for a scope that the pause does not offer.
	Answer(api.Reply) error

	// Stop is the owner's word that the agent must do nothing more until they answer the pause stopped.
	Stop()

	// Input queues the controller's input. It takes effect in order.
	Input(Input)
}

// State is everything about a run that an audience shows, except its frames.
type State struct {
	URL           string // without tokens, and of a sign-in only the origin
	OwnerURL      string // with the rest of a sign-in's, for the owner alone
	Title         string
	Width, Height int
	Controller    string // "" when the agent drives

	// Private says that only the owner may see the page: its frames, title, dialog and options.
	Private bool

	Pause   *Pause  // the first of Pauses
	Pauses  []Pause // all that wait for the owner, oldest first: a member's waits beside the agent's
	Dialog  *Dialog
	Options []string // the labels of the Picker's options
	Picker  *Picker
	Copied  Copy   // the latest
	Steps   []Step // shared and only ever appended to
	Crashed bool   // the tab or its Chrome died
	Ended   bool

	Recording bool // what the owner does becomes steps

	// Replay and Guide are links to what a run that has ended left, for members.
	Replay, Guide string
}

// Pause is a pause that waits for the owner.
type Pause struct {
	ID     string    `json:"id"`
	Kind   api.Pause `json:"kind"`
	Reason string    `json:"reason"` // for a person: what is asked of them

	Harm   api.Harm    `json:"harm,omitempty"`
	Scopes []api.Scope `json:"scopes,omitempty"` // how far an approval may reach
	For    string      `json:"for,omitempty"`    // the member whose step it holds; absent for the agent

	// Window says that it can only be done in Chrome's own window.
	Window bool `json:"window,omitempty"`

	// The rest says what an approval would allow. All of it is the site's text.
	Site    string  `json:"site,omitempty"`
	Control string  `json:"control,omitempty"` // such as: Click "Pay now"
	Values  []Value `json:"values,omitempty"`  // the form's, less secrets
	Request string  `json:"request,omitempty"` // the held request, such as: POST /charge
	Box     *Box    `json:"box,omitempty"`     // the control on the frame

	Summary string   `json:"summary,omitempty"` // what would happen, in a sentence
	Items   []string `json:"items,omitempty"`   // the rows or items that it concerns

	// Like Values and Request, these are for the owner alone.
	Edits    []Edit    `json:"edits,omitempty"`    // what has changed since the page loaded
	Requests []Request `json:"requests,omitempty"` // what would be sent
}

// Edit is a field that has changed. Of a secret one, it only says so.
type Edit struct {
	Name   string `json:"name"`
	From   string `json:"from"`
	To     string `json:"to"`
	Secret bool   `json:"secret,omitempty"`
}

// Request is what a step would send. A secret's value is "•••".
type Request struct {
	Method string  `json:"method"`
	Route  string  `json:"route"` // the address without its query
	Query  []Value `json:"query,omitempty"`
	Body   []Value `json:"body,omitempty"` // a body without names is one value without a name
	Cut    bool    `json:"cut,omitempty"`  // the body is longer than what is shown
}

// Value is a field of a form.
type Value struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Box is a rectangle in fractions of the frame.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Dialog is an open native dialog: alert, confirm, prompt, beforeunload or credentials.
type Dialog struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
	Default string `json:"default,omitempty"`
}

// Step is a line of the run's story.
type Step struct {
	N    int       `json:"n"`
	Time time.Time `json:"time"`
	Kind string    `json:"kind"` // as in the journal
	Line string    `json:"line"`
	By   string    `json:"by,omitempty"` // a member; absent for the agent

	// Of a step of the kind answer: how the pause with that ID ended, and whose step it held.
	Pause   string      `json:"pause,omitempty"`
	Outcome api.Outcome `json:"outcome,omitempty"`
	For     string      `json:"for,omitempty"`
}

// Frame is one picture of the run's current tab.
type Frame struct {
	JPEG          []byte
	Width, Height int

	// Private says that only the owner may see this frame. A new document's frames are private
	// until it has been judged; the last one is then sent again if it turns out to be public.
	Private bool

	// Masked is set on a frame that is private only for a secret that it may show. It takes a picture of the page with the secrets masked,
	// for whoever sends the owner's frames through others' hands. It waits for Chrome, and gives nil if that cannot be done for certain.
	Masked func() []byte
}

// Input is one message from the controller, in the live view's wire format.
// Type is mouse, wheel, key, text, choose, pick, dialog, back, forward, reload or focus (raise the window).
type Input struct {
	Type      string  `json:"type"`
	Action    string  `json:"action,omitempty"` // down, up or move
	X         float64 `json:"x,omitempty"`      // a fraction of the frame
	Y         float64 `json:"y,omitempty"`
	Button    string  `json:"button,omitempty"`
	Clicks    int     `json:"clicks,omitempty"`
	Modifiers int     `json:"modifiers,omitempty"`
	DeltaX    float64 `json:"deltaX,omitempty"`
	DeltaY    float64 `json:"deltaY,omitempty"`
	Key       string  `json:"key,omitempty"`
	Code      string  `json:"code,omitempty"`
	Text      string  `json:"text,omitempty"`
	Index     int     `json:"index,omitempty"`
	Accept    bool    `json:"accept,omitempty"`
	User      string  `json:"user,omitempty"`

	// A pick has a Value, or the paths of Files that have been put in the Picker's Folder. With neither it cancels.
	Value *string   `json:"value,omitempty"`
	Files *[]string `json:"-"` // a pointer, so that inputs can be compared
}
