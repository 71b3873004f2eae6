package run

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/roombrowser/roombrowser/internal/api"
)

// life is a run's time from New until it stops: its context, its background jobs, and the word that something has changed.
type life struct {
	context.Context
	cancel context.CancelFunc
	log    *slog.Logger
	news   *news
	jobs   sync.WaitGroup

	mu      sync.Mutex
	changed chan struct{}
}

func newLife(run string, log *slog.Logger, news *news) *life {
	l := &life{log: cmp.Or(log, slog.Default()).With("run", run), news: news, changed: make(chan struct{})}
	l.Context, l.cancel = context.WithCancel(context.Background())
	return l
}

// changes returns a channel that closes at the next change of any part. Take it before you read what may change.
func (l *life) changes() <-chan struct{} {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.changed
}

// tell wakes those who wait for a change.
func (l *life) tell() {
	l.mu.Lock()
	defer l.mu.Unlock()
	close(l.changed)
	l.changed = make(chan struct{})
}

// spawn runs a job that the run's end waits for, unless it has ended.
func (l *life) spawn(job func()) (started bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.Err() != nil {
		return false
	}
	l.jobs.Go(func() { _ = l.contain(job) })
	return true
}

var errFault = api.Errorf(api.Internal, "roombrowser met a fault of its own, which the engine's log describes. Call browser_view to see how the page stands.")

// contain keeps a panic in this run from ending the engine, and with it every member's runs.
func (l *life) contain(job func()) (err error) {
	defer func() {
		fault := recover()
		if fault == nil {
			return
		}
		if _, own := fault.(runtime.Error); !own { // any other value may hold what was typed
			fault = fmt.Sprintf("%T", fault)
		}
		l.log.Error("a run met a fault", "fault", fault, "stack", string(debug.Stack()))
		l.news.remark(errFault.Reason)
		err = errFault
	}()
	job()
	return nil
}

func (l *life) end() {
	defer l.tell()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cancel()
}

func (l *life) wait() { l.jobs.Wait() }

func await(ctx context.Context, done <-chan struct{}) {
	select {
	case <-done:
	case <-ctx.Done():
	}
}

// guarded returns what read gives while mu is held.
func guarded[V any](mu *sync.Mutex, read func() V) V {
	mu.Lock()
	defer mu.Unlock()
	return read()
}

func locked(mu *sync.Mutex, do func()) {
	mu.Lock()
	defer mu.Unlock()
	do()
}
