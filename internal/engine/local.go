package engine

import (
	"context"
	"os"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/engine/link"
)

// localCalls is everything that a front on this machine may ask. No network route leads here.
func (e *Engine) localCalls() *link.Server {
	s := link.NewServer(e.admit)

	link.Handle(s, link.Open, answering(e.Open))
	link.Handle(s, link.View, answering(e.View))
	link.Handle(s, link.Find, answering(e.Find))
	link.Handle(s, link.Act, answering(e.Act))
	link.Handle(s, link.Close, answering(e.Close))
	link.Handle(s, link.Script, answering(e.script))
	link.Handle(s, link.Reply, func(ctx context.Context, who api.Caller, reply api.Reply) (link.Nothing, error) {
		return link.Nothing{}, e.Reply(ctx, who, reply)
	})
	link.Handle(s, link.Runs, func(ctx context.Context, who api.Caller, _ link.Nothing) ([]api.RunInfo, error) {
		return e.Runs(ctx, who)
	})

	link.Handle(s, link.Describe, e.describe)
	link.Handle(s, link.Stop, e.stop)
	link.Handle(s, link.MakeWay, e.makeWay)
	e.handleMemberCalls(s)
	e.handleProfileCalls(s)
	e.handleRecordCalls(s)
	permissions{e}.handleCalls(s)
	e.handleReachCalls(s)
	return s
}

// answering fits one of the five calls, whose failures are answers, to link.Handle.
func answering[In, Out any](call func(context.Context, api.Caller, In) Out) func(context.Context, api.Caller, In) (Out, error) {
	return func(ctx context.Context, who api.Caller, args In) (Out, error) { return call(ctx, who, args), nil }
}

// admit implements link.Admit.
func (e *Engine) admit(call string, stranger bool) (done func(), ok bool) {
	switch call {
	case string(link.Describe), string(link.Stop), string(link.MakeWay): // these are no use of the engine
		return func() {}, !e.activity.stopped()
	}
	if stranger && e.config.Background && e.activity.stopIfIdle(0) {
		e.log.Info("making way for another version")
	}
	return e.activity.begin()
}

func (e *Engine) describe(context.Context, api.Caller, link.Nothing) (link.Status, error) {
	return link.Status{
		Running: true, PID: os.Getpid(), URL: e.url, Version: link.Build(),
		Browsers: e.browsers.list(), Runs: e.runs.list(""),
	}, nil
}

func (e *Engine) stop(context.Context, api.Caller, link.Nothing) (link.Nothing, error) {
	e.activity.stop()
	return link.Nothing{}, nil
}

func (e *Engine) makeWay(context.Context, api.Caller, link.Nothing) (link.Nothing, error) {
	if !e.config.Background || !e.activity.stopIfIdle(0) {
		return link.Nothing{}, api.Errorf(api.Declined, "This engine is in use.")
	}
	return link.Nothing{}, nil
}
