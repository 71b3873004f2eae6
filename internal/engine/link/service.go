package link

import (
	"context"

	"github.com/roombrowser/roombrowser/internal/api"
)

// The calls of api.Service and api.Scripter.
const (
	Open   Call[api.OpenArgs, api.Answer]         = "open"
	View   Call[api.ViewArgs, api.Answer]         = "view"
	Find   Call[api.FindArgs, api.Answer]         = "find"
	Act    Call[api.ActArgs, api.Answer]          = "act"
	Close  Call[api.CloseArgs, api.Answer]        = "close"
	Reply  Call[api.Reply, Nothing]               = "reply"
	Runs   Call[Nothing, []api.RunInfo]           = "runs"
	Script Call[api.ScriptArgs, api.ScriptAnswer] = "script"
)

// Open implements api.Service.
func (c *Client) Open(ctx context.Context, who api.Caller, args api.OpenArgs) api.Answer {
	return orFailure(Open.Do(ctx, c, who, args))
}

// View implements api.Service.
func (c *Client) View(ctx context.Context, who api.Caller, args api.ViewArgs) api.Answer {
	return orFailure(View.Do(ctx, c, who, args))
}

// Find implements api.Service.
func (c *Client) Find(ctx context.Context, who api.Caller, args api.FindArgs) api.Answer {
	return orFailure(Find.Do(ctx, c, who, args))
}

// Act implements api.Service.
func (c *Client) Act(ctx context.Context, who api.Caller, args api.ActArgs) api.Answer {
	return orFailure(Act.Do(ctx, c, who, args))
}

// Close implements api.Service. It closes runs; Disconnect closes the Client.
func (c *Client) Close(ctx context.Context, who api.Caller, args api.CloseArgs) api.Answer {
	return orFailure(Close.Do(ctx, c, who, args))
}

// Reply implements api.Service.
func (c *Client) Reply(ctx context.Context, who api.Caller, reply api.Reply) error {
	_, err := Reply.Do(ctx, c, who, reply)
	return err
}

// Runs implements api.Service.
func (c *Client) Runs(ctx context.Context, who api.Caller) ([]api.RunInfo, error) {
	return Runs.Do(ctx, c, who, Nothing{})
}

// Script implements api.Scripter.
func (c *Client) Script(ctx context.Context, who api.Caller, args api.ScriptArgs) api.ScriptAnswer {
	answer, err := Script.Do(ctx, c, who, args)
	answer.Answer = orFailure(answer.Answer, err)
	return answer
}

func orFailure(answer api.Answer, err error) api.Answer {
	if err != nil {
		return api.Failure(err)
	}
	return answer
}
