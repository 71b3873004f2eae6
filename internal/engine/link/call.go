// Package link connects a front to its home's engine, which it starts when there is none.
//
// The two speak JSON over HTTP on a unix socket in a folder that only this OS user can enter.
// Nothing on the engine's network listener leads to that socket, so a Call may do what no tool may.
package link

import (
	"context"
	"runtime/debug"
	"sync"

	"github.com/roombrowser/roombrowser/internal/api"
)

// Call names a request to the engine, with the types that it takes and answers. To add one,
// declare it in this package, answer it in the engine with Handle, and make it with Do.
type Call[In, Out any] string

// Nothing is what a Call takes or answers when it has no use for a value.
type Nothing = struct{}

// Do makes the call, and starts the engine if need be. The engine's errors arrive as *api.Error.
// When ctx ends, so does the context of the engine's handler.
func (call Call[In, Out]) Do(ctx context.Context, c *Client, who api.Caller, args In) (Out, error) {
	var out Out
	err := c.sendOrStart(ctx, string(call), request[In]{who, args}, &out)
	return out, err
}

// DoIfRunning is Do for a call that is not worth an engine's start. Without one it returns ErrNotRunning.
func (call Call[In, Out]) DoIfRunning(ctx context.Context, c *Client, who api.Caller, args In) (Out, error) {
	var out Out
	err := c.send(ctx, string(call), "", request[In]{who, args}, &out)
	return out, err
}

type request[In any] struct {
	Who  api.Caller `json:"who"`
	Args In         `json:"args"`
}

type reply struct {
	Out     any        `json:"out,omitempty"`
	Failure *api.Error `json:"failure,omitempty"`
}

// buildHeader carries the Build of a front that is ready to start an engine of its own.
const buildHeader = "Roombrowser-Build"

// Build tells one build of the program from another: the version, and the commit if it is known.
var Build = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return api.Version + "+" + setting.Value[:min(12, len(setting.Value))]
			}
		}
	}
	return api.Version
})
