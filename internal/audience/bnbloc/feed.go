package bnbloc

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
)

// noticeTimeout is how long a pausing call waits for the room to hear of the pause.
const noticeTimeout = 5 * time.Second

// A feed shows one run to its room, as a series of views. A view lasts until the relay refuses
// it, the owner closes it or another turn begins; a later call starts the next.
type feed struct {
	id     string
	run    watch.Run
	ctx    context.Context // ends with the feed
	cancel context.CancelFunc
	wake   chan struct{} // signals a call

	mu   sync.Mutex
	call *call // the latest, until serve's goroutine takes it
	view *view // the latest

	seq int64 // only serve's goroutine uses it
}

// A call tells the feed that the agent has used the run. Calls that come faster than posts are merged.
type call struct {
	turn   api.Turn
	posted chan struct{} // closes when the room has the state after the call, or never will
}

func newFeed(id string, run watch.Run) *feed {
	ctx, cancel := context.WithCancel(context.Background())
	return &feed{id: id, run: run, ctx: ctx, cancel: cancel, wake: make(chan struct{}, 1)}
}

// calling ends the view of an earlier turn once the owner has spoken again. That is their only way to hand back a view that waits.
func (f *feed) calling(turn api.Turn) {
	f.mu.Lock()
	v := f.view
	f.mu.Unlock()
	if v != nil && turn.Answers(&v.turn) {
		v.hands.letGo()
		signal(f.wake)
	}
}

func (f *feed) called(turn api.Turn) {
	f.mu.Lock()
	if f.call == nil {
		f.call = &call{posted: make(chan struct{})}
	}
	f.call.turn = turn
	posted := f.call.posted
	f.mu.Unlock()
	signal(f.wake)

	if state, _ := f.run.State(); state.Pause == nil && !state.Ended {
		return
	}
	select {
	case <-posted:
	case <-f.ctx.Done():
	case <-time.After(noticeTimeout):
	}
}

func (f *feed) takeCall() *call {
	f.mu.Lock()
	defer f.mu.Unlock()
	c := f.call
	f.call = nil
	return c
}

// serve runs until the run ends or the feed is cancelled.
func (f *feed) serve() {
	defer f.cancel()
	var refused api.Turn // a turn whose view the relay ended gets no other
	var c *call
	for {
		state, changed := f.run.State()
		if state.Ended || f.ctx.Err() != nil {
			return
		}
		if c == nil {
			c = f.takeCall()
		}
		switch {
		case c == nil:
			select {
			case <-f.wake:
			case <-changed:
			case <-f.ctx.Done():
			}
		case c.turn == refused:
			close(c.posted)
			c = nil
		default:
			v := f.newView(c.turn)
			var err error
			if c, err = v.show(c); err != nil {
				slog.Info("the room's view ended", "run", f.id, "error", err)
				refused = v.turn
			}
		}
	}
}

// nextSeq follows the clock, so that a run's seq does not fall when the engine restarts.
func (f *feed) nextSeq() int64 {
	f.seq = max(f.seq+1, time.Now().UnixMilli())
	return f.seq
}

// signal wakes whoever waits on c, which has a buffer of one, and never blocks.
func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
