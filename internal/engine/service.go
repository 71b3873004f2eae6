package engine

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/run"
)

// Open implements api.Service.
func (e *Engine) Open(ctx context.Context, asked api.Caller, args api.OpenArgs) api.Answer {
	who, err := checkCaller(asked)
	if err == nil {
		err = cmp.Or(api.CheckRoom(who.Room), run.CheckOpen(args))
	}
	if err != nil {
		return api.Failure(err)
	}
	e.offLimits.addEndpoint(who.Browser.Endpoint, who.Member)
	owner := identify(who)
	h, fresh, err := e.runs.enterOrAdd(owner, func() (*held, error) { return e.create(owner) })
	if err != nil {
		return api.Failure(err)
	}
	answer := e.call(ctx, "open", who, h, func(who api.Caller) api.Answer {
		if err := checkSameSettings(h.owner, owner); err != nil {
			return failureOf(h, err)
		}
		h.lease.prepare(who.Browser, fresh)
		return h.Open(ctx, who, args)
	})
	switch {
	case answer.Head.Error == api.UnknownRun && !fresh && !e.activity.stopped(): // it closed while this call waited its turn
		e.drop(h)
		return e.Open(ctx, asked, args)
	case answer.Head.Status != api.Failed:
		if fresh {
			h.lease.remarkOnWindow()
		}
		answer.Head.Note = strings.TrimSpace(answer.Head.Note + " " + h.lease.takeRemark())
	case answer.Head.Error != api.Timeout && e.discardIfEmpty(h): // after a timeout the page may yet load
		answer.Head.Run, answer.Head.Live = "", ""
	}
	return answer
}

// View implements api.Service.
func (e *Engine) View(ctx context.Context, who api.Caller, args api.ViewArgs) api.Answer {
	return e.onRun(ctx, "view", who, args.Run, func(h *held, who api.Caller) api.Answer { return h.View(ctx, who, args) })
}

// Find implements api.Service.
func (e *Engine) Find(ctx context.Context, who api.Caller, args api.FindArgs) api.Answer {
	return e.onRun(ctx, "find", who, args.Run, func(h *held, who api.Caller) api.Answer { return h.Find(ctx, who, args) })
}

// Act implements api.Service.
func (e *Engine) Act(ctx context.Context, who api.Caller, args api.ActArgs) api.Answer {
	return e.onRun(ctx, "act", who, args.Run, func(h *held, who api.Caller) api.Answer { return h.Act(ctx, who, args) })
}

// Close implements api.Service. A member has one run in a room, so without args.Run it closes that one.
func (e *Engine) Close(ctx context.Context, who api.Caller, args api.CloseArgs) api.Answer {
	h, err := e.runs.enter(who, args.Run)
	if err != nil && args == (api.CloseArgs{}) {
		return api.Answer{Head: api.Head{Status: api.OK, Note: "You have no open run in this room.", Closed: []api.Closed{}}}
	}
	if err != nil {
		return api.Failure(err)
	}
	defer e.runs.leave(h)
	closed, err := e.close(ctx, h, args)
	if err != nil {
		return failureOf(h, err)
	}
	head := api.Head{Status: api.OK, Closed: []api.Closed{closed}, Workspace: h.owner.Workspace}
	h.TellTheRest(&head)
	return api.Answer{Head: head}
}

// Reply implements api.Service.
func (e *Engine) Reply(_ context.Context, who api.Caller, reply api.Reply) error {
	h, err := e.runs.enter(who, reply.Run)
	if err != nil {
		return err
	}
	defer e.runs.leave(h)
	return h.Reply(reply)
}

// Runs implements api.Service.
func (e *Engine) Runs(_ context.Context, who api.Caller) ([]api.RunInfo, error) {
	member, err := api.Name("member", who.Member)
	if err != nil {
		return nil, err
	}
	return e.runs.list(member), nil
}

// onRun makes a call on the caller's run with that id, or with "" on the one in their room.
func (e *Engine) onRun(ctx context.Context, name string, who api.Caller, id string, do func(*held, api.Caller) api.Answer) api.Answer {
	h, err := e.runs.enter(who, id)
	if err != nil {
		return api.Failure(err)
	}
	return e.call(ctx, name, who, h, func(who api.Caller) api.Answer { return do(h, who) })
}

// call makes a call on a run that has been entered, tells whoever must hear of its outcome, and leaves the run.
func (e *Engine) call(ctx context.Context, name string, who api.Caller, h *held, do func(api.Caller) api.Answer) api.Answer {
	defer e.runs.leave(h)
	began := time.Now()
	e.rooms.Calling(who, h.id)
	answer := do(e.rooms.Prepare(who))
	if answer.Head.Status == api.Failed && ctx.Err() != nil && e.activity.stopped() {
		answer.Head.Error, answer.Head.Reason = errStopping.Code, errStopping.Reason
	}
	e.rooms.Called(who, h.id, h.Audience())
	if answer.Head.Status == api.NeedsHuman && (!who.CanAsk || answer.Question == nil) && (!who.SignsIn || answer.Head.Pause != api.SignIn) {
		e.showOwner(who, h)
	}
	// Only names and codes: arguments and reasons may hold what was typed.
	e.log.Info("call", "call", name, "run", h.id, "member", who.Member, "status", answer.Head.Status,
		"code", cmp.Or(string(answer.Head.Error), string(answer.Head.Pause)), "ms", time.Since(began).Milliseconds())
	return answer
}

func failureOf(h *held, err error) api.Answer {
	answer := api.Failure(err)
	answer.Head.Run = h.id
	return answer
}

// script answers a procedure's own calls. It is not exported, so only localCalls can lead here.
func (e *Engine) script(ctx context.Context, who api.Caller, args api.ScriptArgs) (answer api.ScriptAnswer) {
	answer.Answer = e.onRun(ctx, args.Op, who, args.Run, func(h *held, who api.Caller) api.Answer {
		answer = h.Script(ctx, who, args)
		return answer.Answer
	})
	return answer
}
