package engine

import (
	"context"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
)

func TestSlowListenerIsDroppedWithoutAGapAndHoldsNobodyUp(t *testing.T) {
	var e events
	ctx, cancel := context.WithCancel(t.Context())
	slow, quick := e.listen(ctx), e.listen(ctx)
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
