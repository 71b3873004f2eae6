package tools

import (
	"context"
	"fmt"

	"github.com/roombrowser/roombrowser/internal/api"
)

// Call is a tool call whose arguments have been read.
type Call struct {
	Args any // *api.OpenArgs, *api.ViewArgs, *api.FindArgs, *api.ActArgs or *api.CloseArgs
}

// Do makes the call.
func (c Call) Do(ctx context.Context, service api.Service, who api.Caller) api.Answer {
	switch args := c.Args.(type) {
	case *api.OpenArgs:
		return service.Open(ctx, who, *args)
	case *api.ViewArgs:
		return service.View(ctx, who, *args)
	case *api.FindArgs:
		return service.Find(ctx, who, *args)
	case *api.ActArgs:
		return service.Act(ctx, who, *args)
	case *api.CloseArgs:
		return service.Close(ctx, who, *args)
	}
	return api.Failure(fmt.Errorf("no tool takes %T", c.Args))
}

// Do reads the JSON arguments and makes the call.
func (t Tool) Do(ctx context.Context, service api.Service, who api.Caller, arguments []byte) api.Answer {
	call, err := t.Decode(arguments)
	if err != nil {
		return api.Failure(err)
	}
	return call.Do(ctx, service, who)
}

// Result is an answer as one JSON object, for the shell's --json and for REST.
type Result struct {
	api.Head
	Page       string `json:"page,omitempty"`
	Screenshot []byte `json:"screenshot,omitempty"`
}

// ResultOf is the answer less what only the run's owner may see.
func ResultOf(answer api.Answer) Result {
	return Result{Head: answer.Head, Page: answer.Page, Screenshot: answer.Screenshot}
}

// RunList is a caller's open runs as one JSON object.
type RunList struct {
	Runs []api.RunInfo `json:"runs"`
}

// RunListOf lists runs, as [] if there are none.
func RunListOf(runs []api.RunInfo) RunList {
	return RunList{Runs: append([]api.RunInfo{}, runs...)}
}
