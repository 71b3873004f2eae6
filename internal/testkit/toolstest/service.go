// Package toolstest lets a front be tested by itself, on what it passes on and what it makes of an answer.
package toolstest

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/roombrowser/roombrowser/internal/api"
)

// Heard is a call that reached the Service.
type Heard struct {
	Who  api.Caller
	Args any // one of package api's argument types, or an api.Reply
}

// Service is an api.Service that notes its calls. Set its fields before the first.
type Service struct {
	Answer     func(ctx context.Context, args any) api.Answer // if nil, every call is ok
	ReplyError error
	OpenRuns   []api.RunInfo
	Elsewhere  chan api.Outcome // how a pause ends in the live view

	Summons atomic.Int32

	mu    sync.Mutex
	heard []Heard
}

// InTurn makes a Service that gives these answers in order, and the last one from then on.
func InTurn(answers ...api.Answer) *Service {
	s := new(Service)
	s.Answer = func(context.Context, any) api.Answer {
		s.mu.Lock()
		defer s.mu.Unlock()
		answer := answers[0]
		if len(answers) > 1 {
			answers = answers[1:]
		}
		return answer
	}
	return s
}

// Heard lists the calls so far.
func (s *Service) Heard() []Heard {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.heard)
}

// Args lists the arguments of the calls so far.
func (s *Service) Args() []any {
	var args []any
	for _, heard := range s.Heard() {
		args = append(args, heard.Args)
	}
	return args
}

func (s *Service) note(who api.Caller, args any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.heard = append(s.heard, Heard{who, args})
}

func (s *Service) call(ctx context.Context, who api.Caller, args any) api.Answer {
	s.note(who, args)
	if s.Answer == nil {
		return api.Answer{Head: api.Head{Status: api.OK}}
	}
	return s.Answer(ctx, args)
}

// Open implements api.Service.
func (s *Service) Open(ctx context.Context, who api.Caller, args api.OpenArgs) api.Answer {
	return s.call(ctx, who, args)
}

// View implements api.Service.
func (s *Service) View(ctx context.Context, who api.Caller, args api.ViewArgs) api.Answer {
	return s.call(ctx, who, args)
}

// Find implements api.Service.
func (s *Service) Find(ctx context.Context, who api.Caller, args api.FindArgs) api.Answer {
	return s.call(ctx, who, args)
}

// Act implements api.Service.
func (s *Service) Act(ctx context.Context, who api.Caller, args api.ActArgs) api.Answer {
	return s.call(ctx, who, args)
}

// Close implements api.Service.
func (s *Service) Close(ctx context.Context, who api.Caller, args api.CloseArgs) api.Answer {
	return s.call(ctx, who, args)
}

// Reply implements api.Service.
func (s *Service) Reply(_ context.Context, who api.Caller, reply api.Reply) error {
	s.note(who, reply)
	return s.ReplyError
}

// Runs implements api.Service.
func (s *Service) Runs(context.Context, api.Caller) ([]api.RunInfo, error) {
	return s.OpenRuns, nil
}
