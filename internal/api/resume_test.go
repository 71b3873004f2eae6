package api

import (
	"context"
	"slices"
	"testing"
)

// actor is a Service that notes the act that it gets.
type actor struct {
	Service
	got    ActArgs
	answer Answer
}

func (a *actor) Act(_ context.Context, _ Caller, args ActArgs) Answer {
	a.got = args
	return a.answer
}

func TestABatchResumesAtItsPauseAndCountsFromItsStart(t *testing.T) {
	for _, c := range []struct {
		name     string
		pausedAt int
		answer   Answer
		sent     []int
		done     int
		nextAt   int
	}{
		{"the first step", 0, Answer{Head: Head{Status: OK, Done: new(3)}}, []int{1, 2, 3}, 3, 0},
		{"the last step, which is sent alone", 2, Answer{Head: Head{Status: OK}}, []int{3}, 3, 0},
		{"the last step, which fails", 2, Answer{Head: Head{Status: Failed}}, []int{3}, 2, 0},
		{"a second pause", 1, Answer{Head: Head{Done: new(1)}, Question: &Question{Step: 1}}, []int{2, 3}, 2, 2},
	} {
		service := &actor{answer: c.answer}
		batch := &ActArgs{Step: Step{Element: 1}, Then: []Step{{Element: 2}, {Element: 3}}}
		answer := Resume(t.Context(), service, Caller{}, batch, Answer{Head: Head{Note: "Mind the gap."}, Question: &Question{Step: c.pausedAt}})
		sent := []int{service.got.Element}
		for _, step := range service.got.Then {
			sent = append(sent, step.Element)
		}
		if !slices.Equal(sent, c.sent) || !service.got.Confirmed || *answer.Head.Done != c.done || answer.Head.Note != "Mind the gap." {
			t.Errorf("%s: sent %v, and answered %s", c.name, sent, answer.Text())
		}
		if answer.Question != nil && answer.Question.Step != c.nextAt {
			t.Errorf("%s: the next pause is at step %d", c.name, answer.Question.Step)
		}
	}
}
