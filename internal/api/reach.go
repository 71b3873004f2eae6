package api

import (
	"context"
	"encoding/json"
)

// Reacher is how a front reaches a run's owner past the model. The engine implements it, and so does
// a front's link. What it answers must never be put where a model reads.
type Reacher interface {
	// Invitation is a link, good once, that opens the run's live view as its owner.
	Invitation(ctx context.Context, who Caller, run string) (string, error)

	// Summon opens the live view on the owner's desktop, for a front that said CanAsk and then could not.
	Summon(ctx context.Context, who Caller, run string) error

	// Outcome waits until a pause has ended, wherever it was answered.
	Outcome(ctx context.Context, who Caller, pause PauseOf) (Outcome, error)

	// AppKey is what lets the App in a chat act as the owner of that run, and of no other.
	AppKey(ctx context.Context, who Caller, run string) (string, error)

	// Poll is the App's connection to the live view.
	Poll(ctx context.Context, who Caller, poll Poll) (Polled, error)
}

// PauseOf names a pause of a run.
type PauseOf struct {
	Run string `json:"run"`
	ID  string `json:"id"`
}

// Poll is one exchange of the App with the live view.
type Poll struct {
	Run  string            `json:"run"`
	Key  string            `json:"key"`
	Send []json.RawMessage `json:"send,omitempty"` // the websocket's messages

	// Seen is from the last Polled. With it, a poll waits a little for news and answers only that;
	// and one that sends answers only its refusals, at once.
	Seen string `json:"seen,omitempty"`
}

// Polled is what the live view has for the App.
type Polled struct {
	State    json.RawMessage   `json:"state,omitempty"`
	Frame    []byte            `json:"frame,omitempty"`    // a JPEG
	Messages []json.RawMessage `json:"messages,omitempty"` // the websocket's others: steps, errors, the clipboard
	Guide    []byte            `json:"guide,omitempty"`    // a GIF, once the run has ended
	Seen     string            `json:"seen,omitempty"`
}
