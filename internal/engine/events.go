package engine

import (
	"context"
	"sync"

	"github.com/roombrowser/roombrowser/internal/api"
)

// eventBacklog is how far a listener may fall behind. Past it, its stream ends: a gap in silence would be worse.
const eventBacklog = 256

// events passes what happens to runs on to whoever listens. The zero value is ready for use.
type events struct {
	mu        sync.Mutex
	listeners map[chan api.Event]struct{}
}

// listen returns a channel of every later event. It closes when ctx ends.
func (e *events) listen(ctx context.Context) <-chan api.Event {
	listener := make(chan api.Event, eventBacklog)
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.listeners == nil {
		e.listeners = map[chan api.Event]struct{}{}
	}
	e.listeners[listener] = struct{}{}
	context.AfterFunc(ctx, func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.drop(listener)
	})
	return listener
}

// publish never blocks.
func (e *events) publish(event api.Event) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for listener := range e.listeners {
		select {
		case listener <- event:
		default:
			e.drop(listener)
		}
	}
}

func (e *events) drop(listener chan api.Event) {
	if _, ok := e.listeners[listener]; ok {
		delete(e.listeners, listener)
		close(listener)
	}
}
