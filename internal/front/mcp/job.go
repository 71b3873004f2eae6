package mcp

import (
	"context"
	"slices"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/front/tools"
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
	switch {
	case approve && api.CodeOf(err) == api.NotFound:
		err = nil // they may have answered in the live view first; the repeat finds out
	case !approve && err == nil:
		err = api.Errorf(api.Declined, "The person declined this step. Do not try another way: ask them what they want instead.")
	}
	if err != nil {
		refusal := api.Failure(err)
		refusal.Head.Run, refusal.Head.Done = head.Run, head.Done
		return refusal
	}
	switch args := j.call.Args.(type) {
	case *api.ActArgs:
		return j.resume(ctx, *args, head.Done, paused.Question.Withheld)
	case *api.OpenArgs:
		if paused.Question.Withheld { // it has been loaded, and its address may be good only once
			page := j.service.View(ctx, j.who, api.ViewArgs{Run: head.Run})
			page.Head.Live = head.Live
			return page
		}
	}
	return j.start(ctx)
}

// resume repeats an act from the step that paused, and counts done from the batch's first step.
func (j job) resume(ctx context.Context, act api.ActArgs, done *int, withheld bool) api.Answer {
	act.Confirmed = true
	if done == nil {
		return j.service.Act(ctx, j.who, act)
	}
	steps := slices.Concat([]api.Step{act.Step}, act.Then)
	before := min(max(*done, 0), len(steps)-1)
	act.Step, act.Then = steps[before], steps[before+1:]
	if withheld { // the step has happened, so its repeat only answers the page; and a new document ends a batch
		act.Step, act.Then = steps[min(max(*done-1, 0), before)], nil
	}
	answer := j.service.Act(ctx, j.who, act)
	switch {
	case withheld:
		answer.Head.Done = done
	case answer.Head.Done != nil:
		answer.Head.Done = new(before + *answer.Head.Done)
	case answer.Head.Status == api.OK: // the last step, sent alone, is no batch
		answer.Head.Done = new(before + 1)
	default:
		answer.Head.Done = new(before)
	}
	return answer
}
