package engine

import (
	"context"
	"crypto/rand"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/front/rest"
)

const (
	// eventBacklog is how far a listener may fall behind. Past it, its stream ends: a gap in silence would be worse.
	eventBacklog = 256

	// eventsKept is how many of the latest events a listener that comes back can still get.
	eventsKept = 4096
)

// events passes what happens to runs on to whoever listens. The zero value is ready for use.
type events struct {
	mu        sync.Mutex
	listeners map[chan rest.Event]struct{}
	life      string       // starts every id, so that another engine's ids fit nothing here
	last      int          // the latest event's number, from 1
	kept      []rest.Event // oldest first
}

// listen returns a channel of every event after the one with that id, or with "" of every later one.
// If some of those are lost, a gap comes first, and then all that are kept. The channel closes when ctx ends.
func (e *events) listen(ctx context.Context, after string) <-chan rest.Event {
	e.mu.Lock()
	defer e.mu.Unlock()
	missed := e.since(after)
	listener := make(chan rest.Event, len(missed)+eventBacklog)
	for _, event := range missed {
		listener <- event
	}
	if e.listeners == nil {
		e.listeners = map[chan rest.Event]struct{}{}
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
func (e *events) publish(happened api.Event) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.last++
	event := rest.Event{ID: e.idOf(e.last), Event: happened}
	e.kept = append(e.kept[max(0, len(e.kept)+1-eventsKept):], event)
	for listener := range e.listeners {
		select {
		case listener <- event:
		default:
			e.drop(listener)
		}
	}
}

// since needs e.mu, as do idOf and drop.
func (e *events) since(id string) []rest.Event {
	if id == "" {
		return nil
	}
	forgotten := e.last - len(e.kept)
	_, number, _ := strings.Cut(id, "-")
	if n, err := strconv.Atoi(number); err == nil && id == e.idOf(n) && forgotten <= n && n <= e.last {
		return e.kept[n-forgotten:]
	}
	return append([]rest.Event{{ID: e.idOf(forgotten), Event: api.Event{Type: rest.Gap}}}, e.kept...)
}

func (e *events) idOf(n int) string {
	if e.life == "" {
		e.life = strings.ToLower(rand.Text()[:10])
	}
	return fmt.Sprint(e.life, "-", n)
}

func (e *events) drop(listener chan rest.Event) {
	if _, ok := e.listeners[listener]; ok {
		delete(e.listeners, listener)
		close(listener)
	}
}
