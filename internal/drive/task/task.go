// Package task has a model work toward a goal with the five tools, where there is no chat host.
//
// A Session is the host: it makes the calls, shows them, takes every pause to the person and writes
// the replay. A Pilot is the loop that picks the calls, and holds no way to answer a pause.
package task

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/roombrowser/roombrowser/internal/api"
)

// Status says how a goal ended.
type Status string

// The statuses.
const (
	Done    Status = "done"
	Blocked Status = "blocked" // something other than a budget is in the way
	Limit   Status = "limit"   // the steps, the model's rate or its tokens ran out
)

// Result is how a goal went.
type Result struct {
	Goal   string    `json:"goal"`
	Status Status    `json:"status"`
	Answer string    `json:"answer"`           // the model's last words
	Reason string    `json:"reason,omitempty"` // ours, unless it is done
	Pause  api.Pause `json:"pause,omitempty"`  // the pause that nobody answered
	Error  api.Code  `json:"error,omitempty"`  // of the failure that ended it
	Steps  int       `json:"steps"`
	Tokens Tokens    `json:"tokens"`
	Records
}

// Records is what a closed run left, as paths in Workspace.
type Records struct {
	Run       string `json:"run,omitempty"`
	Replay    string `json:"replay,omitempty"`
	GIF       string `json:"gif,omitempty"`
	Video     string `json:"video,omitempty"`
	Procedure string `json:"procedure,omitempty"`
	Workspace string `json:"workspace,omitempty"`
}

// A Pilot picks the calls: a Talker or a Chooser.
type Pilot interface {
	// fly works until the goal is done, and returns the answer. Any other end is an error.
	fly(ctx context.Context, w *work) (answer string, err error)
}

// A halt ends a goal short of done.
type halt struct {
	status Status
	reason string
	pause  api.Pause
}

func (h *halt) Error() string { return h.reason }

func haltf(status Status, format string, args ...any) *halt {
	return &halt{status: status, reason: fmt.Sprintf(format, args...)}
}

// conclude fills in how the goal ended.
func (r *Result) conclude(ctx context.Context, err error) {
	halted, isHalt := errors.AsType[*halt](err)
	refused, isRefusal := errors.AsType[*ModelError](err)
	switch {
	case err == nil:
		r.Status = Done
	case ctx.Err() != nil:
		r.Status, r.Reason = Blocked, "Interrupted."
	case isHalt:
		r.Status, r.Reason, r.Pause = halted.status, halted.reason, halted.pause
	case isRefusal && refused.Status == http.StatusTooManyRequests:
		r.Status, r.Reason = Limit, err.Error()
	default:
		r.Status, r.Reason, r.Error = Blocked, err.Error(), api.CodeOf(err)
	}
}

// failureOf is the error that an answer reports, or nil.
func failureOf(head api.Head) error {
	if head.Status != api.Failed {
		return nil
	}
	return &api.Error{Code: head.Error, Reason: head.Reason}
}
