package live

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
)

const (
	maxViewers = 100 // of one run
	ownerSeats = 10  // beyond that, so that guests cannot lock the owner out
)

// An audience is everyone who watches one run. It follows the run once for all of them, and only
// wakes them: each viewer then fetches what is newest, so a slow one skips and holds nobody up.
type audience struct {
	run   watch.Run
	owner string
	empty chan struct{} // closes when the last viewer has left

	// The run may hold its own lock when it shows a frame, and we call the run under mu,
	// so a frame arrives without mu.
	frame   atomic.Pointer[watch.Frame]
	arrived chan struct{}

	mu      sync.Mutex
	state   watch.State
	version int // rises whenever any viewer's stateMessage may have changed
	viewers []*viewer
	driver  *viewer
	asking  []*viewer // for control
}

// join seats v in the audience of the run with that token.
func (s *Server) join(token string, run watch.Run, v *viewer) (*audience, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	a := s.audiences[token]
	if a == nil {
		a = &audience{run: run, owner: run.Owner(), empty: make(chan struct{}), arrived: make(chan struct{}, 1)}
		s.audiences[token] = a
		go a.follow()
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	seats := maxViewers
	if a.roleOf(v) == asOwner {
		seats += ownerSeats
	}
	if len(a.viewers) >= seats {
		return nil, api.Errorf(api.Limit, "This run already has %d viewers. Try again when one has left.", maxViewers)
	}
	a.viewers = append(a.viewers, v)
	a.announce()
	return a, nil
}

// leave ends v's control with its connection. The run stops making frames for an empty audience.
func (s *Server) leave(token string, a *audience, v *viewer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	a.mu.Lock()
	defer a.mu.Unlock()
	if v == a.driver {
		a.driver = nil
		a.run.LoseController()
	}
	a.stepBack(v)
	a.viewers = without(a.viewers, v)
	a.announce()
	if len(a.viewers) == 0 {
		delete(s.audiences, token)
		close(a.empty)
	}
}

// follow passes the run's changes and frames on until the audience is empty.
func (a *audience) follow() {
	stop := a.run.Frames(func(frame watch.Frame) {
		a.frame.Store(&frame)
		signal(a.arrived)
	})
	defer stop()

	a.mu.Lock()
	changed := a.announce()
	a.mu.Unlock()
	for {
		select {
		case <-changed:
			a.mu.Lock()
			changed = a.announce()
			a.mu.Unlock()
		case <-a.arrived:
			a.mu.Lock()
			a.wakeAll()
			a.mu.Unlock()
		case <-a.empty:
			return
		}
	}
}

// announce has every viewer look at the state again. The caller holds a.mu.
func (a *audience) announce() (changed <-chan struct{}) {
	changed = a.readState()
	a.version++
	a.wakeAll()
	return changed
}

// readState also notices that control went elsewhere, such as to a bnbloc room. The caller holds a.mu.
func (a *audience) readState() (changed <-chan struct{}) {
	a.state, changed = a.run.State()
	if a.driver != nil && a.state.Crashed { // or the agent could not open a page again
		a.run.LoseController()
		a.state, changed = a.run.State()
	}
	if a.driver != nil && a.driver.name != a.state.Controller {
		a.driver = nil
	}
	return changed
}

func (a *audience) wakeAll() {
	for _, v := range a.viewers {
		signal(v.wake)
	}
}

// news is what a viewer may be sent now.
type news struct {
	version int
	state   *stateMessage // nil if the viewer has this version
	steps   []watch.Step  // all of them
	frame   *watch.Frame  // nil if there is none that the viewer may see
	copied  watch.Copy    // the latest, without its text unless it is this viewer's
}

func (a *audience) newsFor(v *viewer, knownVersion int) news {
	a.mu.Lock()
	defer a.mu.Unlock()
	n := news{version: a.version, steps: a.state.Steps, copied: watch.Copy{N: a.state.Copied.N}}
	if v == a.driver && v.name == a.state.Copied.For && !a.hiddenFrom(v) {
		n.copied = a.state.Copied
	}
	if knownVersion != a.version {
		n.state = a.stateFor(v)
	}
	if frame := a.frame.Load(); frame != nil && !a.hiddenFrom(v) && (!frame.Private || a.roleOf(v) == asOwner) {
		n.frame = frame
	}
	return n
}

func (a *audience) roleOf(v *viewer) role {
	switch v.name {
	case "":
		return asGuest
	case a.owner:
		return asOwner
	default:
		return asMember
	}
}

func (a *audience) hiddenFrom(v *viewer) bool {
	return a.state.Private && a.roleOf(v) != asOwner
}

func (a *audience) hasOwner() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.ContainsFunc(a.viewers, func(v *viewer) bool { return a.roleOf(v) == asOwner })
}

func without(viewers []*viewer, gone *viewer) []*viewer {
	return slices.DeleteFunc(viewers, func(v *viewer) bool { return v == gone })
}

// signal wakes whoever waits on c, which has a buffer of one, and never blocks.
func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
