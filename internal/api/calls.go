// Package api describes the five calls: who makes them, what they take and what they answer.
// Every front and the engine share it, so it imports nothing of theirs.
package api

import "context"

// Version is the product's version. It matches package.json and the release tag.
const Version = "0.2.0"

// Service is the five calls. The engine implements it, and so does a front's link to the engine.
// A failure is an Answer too, so that every front reports it the same way.
type Service interface {
	Open(ctx context.Context, who Caller, args OpenArgs) Answer
	View(ctx context.Context, who Caller, args ViewArgs) Answer
	Find(ctx context.Context, who Caller, args FindArgs) Answer
	Act(ctx context.Context, who Caller, args ActArgs) Answer
	Close(ctx context.Context, who Caller, args CloseArgs) Answer

	// Reply passes on the owner's own answer to a Question, as a front heard it by elicitation,
	// at a terminal or from a chat bot. No tool or member's token may lead here: a model would approve its own steps.
	Reply(ctx context.Context, who Caller, reply Reply) error

	// Runs lists the caller's open runs, in every room.
	Runs(ctx context.Context, who Caller) ([]RunInfo, error)
}

// Devices are the values of device.
func Devices() []string { return []string{"desktop", "phone", "tablet"} }

// OpenArgs are the arguments of browser_open.
type OpenArgs struct {
	URL    string `json:"url"`
	Device string `json:"device,omitempty"`
	Video  bool   `json:"video,omitempty"`

	// Viewport, such as "1440x900", overrides the device's size. Only a procedure sets it.
	Viewport string `json:"viewport,omitempty"`

	// Only a procedure sets these: the step's line, and on its first open, its Stage.
	Caption string `json:"caption,omitempty"`
	Stage   *Stage `json:"stage,omitempty"`
}

// ViewArgs are the arguments of browser_view. In every call an empty Run means the caller's run in this room.
type ViewArgs struct {
	Run        string `json:"run,omitempty"`
	Screenshot bool   `json:"screenshot,omitempty"`
	Part       int    `json:"part,omitempty"`
	Show       string `json:"show,omitempty"`
	Match      string `json:"match,omitempty"`
}

// FindArgs are the arguments of browser_find.
type FindArgs struct {
	Run  string `json:"run,omitempty"`
	What string `json:"what"`
}

// ActArgs are the arguments of browser_act.
type ActArgs struct {
	Run string `json:"run,omitempty"`
	Step
	Confirmed bool   `json:"confirmed,omitempty"`
	Then      []Step `json:"then,omitempty"`
}

// CloseArgs are the arguments of browser_close. An empty Run means all the caller's runs in this room.
type CloseArgs struct {
	Run       string `json:"run,omitempty"`
	Procedure string `json:"procedure,omitempty"`
	Purpose   string `json:"purpose,omitempty"`
	GIF       bool   `json:"gif,omitempty"`
}

// Reply is the owner's answer to the Question with that ID.
type Reply struct {
	Run     string `json:"run"`
	ID      string `json:"id"`
	Approve bool   `json:"approve"`
	Scope   Scope  `json:"scope,omitempty"` // "" is Once
	Text    string `json:"text,omitempty"`
}

// RunInfo describes an open run without any of its page's text.
type RunInfo struct {
	Run    string `json:"run"`
	Member string `json:"member"`
	Room   string `json:"room"`
	Origin string `json:"origin,omitempty"`
	Steps  int    `json:"steps"`
	Pause  Pause  `json:"pause,omitempty"`
	Live   string `json:"live"`
}

// Event is something that happened to a run. It never holds page text or typed values.
type Event struct {
	Type   string `json:"type"`
	Run    string `json:"run"`
	Member string `json:"member"`
	Room   string `json:"room"`
	Step   int    `json:"step,omitempty"`
	Kind   string `json:"kind,omitempty"` // the step's action or the pause's kind
	Origin string `json:"origin,omitempty"`

	Question string  `json:"question,omitempty"` // the pause's id
	Outcome  Outcome `json:"outcome,omitempty"`  // how it ended
}

// The types of Event.
const (
	RunOpened  = "run.opened"
	RunStep    = "run.step"
	RunPaused  = "run.paused"
	RunResumed = "run.resumed"
	RunClosed  = "run.closed"
)
