package mcp

import (
	"context"
	"slices"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/tools"
)

// job is one tool call, which may pause for its owner's approval several times before it ends.
type job struct {
	service api.Service
	who     api.Caller
	call    tools.Call
}

func (j job) start(ctx context.Context) api.Answer {
	return j.call.Do(ctx, j.service, j.who)
}

// settle passes on the owner's answer to a paused call and, if they approve, carries the call on.
func (j job) settle(ctx context.Context, paused api.Answer, approve bool) api.Answer {
	head := paused.Head
	err := j.service.Reply(ctx, j.who, api.Reply{Run: head.Run, ID: paused.Question.ID, Approve: approve})
	if err == nil && !approve {
		err = api.Errorf(api.Declined, "The person declined this step. Do not try another way: ask them what they want instead.")
	}
	if err != nil {
		refusal := api.Failure(err)
		refusal.Head.Run, refusal.Head.Done = head.Run, head.Done
		return refusal
	}
	if act, ok := j.call.Args.(*api.ActArgs); ok {
		return j.resume(ctx, *act, head.Done)
	}
	return j.start(ctx)
}

// resume repeats an act from the step that paused, and counts done from the batch's first step.
func (j job) resume(ctx context.Context, act api.ActArgs, done *int) api.Answer {
	act.Confirmed = true
	if done == nil {
		return j.service.Act(ctx, j.who, act)
	}
	steps := slices.Concat([]api.Step{act.Step}, act.Then)
	before := min(max(*done, 0), len(steps)-1)
	act.Step, act.Then = steps[before], steps[before+1:]
	answer := j.service.Act(ctx, j.who, act)
	switch {
	case answer.Head.Done != nil:
		answer.Head.Done = new(before + *answer.Head.Done)
	case answer.Head.Status == api.OK: // the last step, sent alone, is no batch
		answer.Head.Done = new(before + 1)
	default:
		answer.Head.Done = new(before)
	}
	return answer
}
