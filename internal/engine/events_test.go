package engine

import (
	"context"
	"testing"

	"pgregory.net/rapid"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/front/rest"
	"github.com/roombrowser/roombrowser/internal/testkit/propertytest"
)

func TestSlowListenerIsDroppedWithoutAGapAndHoldsNobodyUp(t *testing.T) {
	var e events
	ctx, cancel := context.WithCancel(t.Context())
	slow, quick := e.listen(ctx, ""), e.listen(ctx, "")
	for step := range 2 * eventBacklog {
		e.publish(api.Event{Step: step})
		if got := <-quick; got.Step != step {
			t.Fatalf("heard step %d, want %d", got.Step, step)
		}
	}
	heard := 0
	for event := range slow {
		if event.Step != heard {
			t.Fatalf("the slow listener heard step %d, want %d", event.Step, heard)
		}
		heard++
	}
	cancel()
	if _, open := <-quick; open || heard != eventBacklog {
		t.Errorf("after the end: open %v, and the slow listener heard %d", open, heard)
	}
}

func TestListenerGetsAllThatItMissedOrIsToldOfTheGap(t *testing.T) {
	propertytest.Check(t, func(t *rapid.T) {
		var e, earlier events
		total := rapid.SampledFrom([]int{0, 1, 9, eventsKept, eventsKept + 1, eventsKept + 9}).Draw(t, "total")
		for step := 1; step <= total; step++ {
			e.publish(api.Event{Step: step})
		}
		heard, restarted := rapid.IntRange(0, total).Draw(t, "heard"), rapid.Bool().Draw(t, "restarted")
		id := e.idOf(heard)
		if restarted {
			id = earlier.idOf(heard)
		}
		missed, oldest := e.since(id), max(0, total-eventsKept)
		if restarted || heard < oldest {
			if missed[0].Type != rest.Gap || len(e.since(missed[0].ID)) != len(missed)-1 {
				t.Fatalf("want a gap from which to go on, got %+v", missed[0])
			}
			missed, heard = missed[1:], oldest
		}
		for _, event := range missed {
			if heard++; event.Step != heard {
				t.Fatalf("got %+v, want step %d", event, heard)
			}
		}
		if heard != total {
			t.Fatalf("heard up to %d of %d", heard, total)
		}
	})
}
