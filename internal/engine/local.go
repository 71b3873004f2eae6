package engine

import (
	"context"
	"os"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/link"
)

// localCalls is everything that a front on this machine may ask. No network route leads here.
func (e *Engine) localCalls() *link.Server {
	s := link.NewServer(e.admit)

	link.Handle(s, link.Describe, e.describe)
	link.Handle(s, link.Stop, e.stop)
	link.Handle(s, link.MakeWay, e.makeWay)
	e.handleMemberCalls(s)
	return s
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
		Browsers: e.browsers.list(), Runs: []api.RunInfo{},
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
