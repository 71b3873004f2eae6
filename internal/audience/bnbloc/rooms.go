package bnbloc

import (
	"sync"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
)

// Rooms is the engine's side of its bnbloc rooms. The zero value is ready for use, and callers
// that are in no room cost nothing.
type Rooms struct {
	mu       sync.Mutex
	advisors map[string]*advisor // by room, for its latest turn
	feeds    map[string]*feed    // by run
	closed   bool
	running  sync.WaitGroup
}

// Prepare gives a caller in a room that room's model as its Advisor.
func (r *Rooms) Prepare(who api.Caller) api.Caller {
	if who.Turn == nil {
		return who
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if a := r.advisors[who.Room]; a == nil || a.turn != *who.Turn {
		if r.advisors == nil {
			r.advisors = map[string]*advisor{}
		}
		r.advisors[who.Room] = &advisor{turn: *who.Turn}
	}
	who.Advisor = r.advisors[who.Room]
	return who
}

// Calling is for the engine to call before every call on the run with that id.
func (r *Rooms) Calling(who api.Caller, id string) {
	r.mu.Lock()
	f := r.feeds[id]
	r.mu.Unlock()
	if f != nil && who.Turn != nil && who.Member == f.run.Owner() {
		f.calling(*who.Turn)
	}
}

// Called shows the run with that id to the caller's room, from now on under the caller's turn.
// The engine calls it after every call, before the answer goes out: if the run waits for a person,
// Called returns once the room knows, since only such a view may outlive the turn.
func (r *Rooms) Called(who api.Caller, id string, run watch.Run) {
	if who.Turn == nil || who.Member != run.Owner() {
		return
	}
	if f := r.feedOf(id, run); f != nil {
		f.called(*who.Turn)
	}
}

// feedOf returns the run's feed, or nil after Close. A feed lasts as long as its run.
func (r *Rooms) feedOf(id string, run watch.Run) *feed {
	r.mu.Lock()
	defer r.mu.Unlock()
	if f := r.feeds[id]; f != nil || r.closed {
		return f
	}
	if r.feeds == nil {
		r.feeds = map[string]*feed{}
	}
	f := newFeed(id, run)
	r.feeds[id] = f
	r.running.Go(func() {
		f.serve()
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.feeds, id)
	})
	return f
}

// Close removes every view from its room, and returns when the feeds have ended.
func (r *Rooms) Close() {
	r.mu.Lock()
	r.closed = true
	for _, f := range r.feeds {
		f.cancel()
	}
	r.mu.Unlock()
	r.running.Wait()
}
