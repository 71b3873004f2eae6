package engine

import (
	"runtime/debug"
	"sync"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
)

var errStopping = api.Errorf(api.BrowserGone, "The engine is stopping. When it is back, browser_open carries the run on.")

// activity counts what keeps an engine in use, and decides the moment from which it takes no more.
type activity struct {
	mu       sync.Mutex
	uses     int // calls in flight and open runs
	last     time.Time
	stopping chan struct{}
	calls    sync.WaitGroup
	lull     *time.Timer
}

func newActivity() *activity {
	return &activity{last: time.Now(), stopping: make(chan struct{}), lull: time.AfterFunc(shedAfter, shed)}
}

// shedAfter is the lull after which an engine gives back the memory that it is not using.
const shedAfter = 2 * time.Second

func shed() {
	debug.FreeOSMemory()
	shedProgram()
}

// begin admits a call, unless the engine is stopping.
func (a *activity) begin() (done func(), ok bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.stopped() {
		return nil, false
	}
	a.uses++
	a.lull.Stop()
	a.calls.Add(1)
	return func() { a.add(-1); a.calls.Done() }, true
}

// add counts a use that begins or, with -1, ends.
func (a *activity) add(n int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.uses += n
	a.last = time.Now()
	a.lull.Reset(shedAfter)
}

// stopIfIdle stops an engine that nothing has used for so long, and reports whether it is stopping.
func (a *activity) stopIfIdle(long time.Duration) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.stopped() && a.uses == 0 && time.Since(a.last) >= long {
		close(a.stopping)
	}
	return a.stopped()
}

func (a *activity) stop() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.stopped() {
		close(a.stopping)
	}
}

func (a *activity) stopped() bool {
	select {
	case <-a.stopping:
		return true
	default:
		return false
	}
}

// drain waits at most so long for the calls in flight. It follows stop.
func (a *activity) drain(long time.Duration) {
	drained := make(chan struct{})
	go func() { a.calls.Wait(); close(drained) }()
	select {
	case <-drained:
	case <-time.After(long):
	}
}
