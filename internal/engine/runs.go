package engine

import (
	"crypto/subtle"
	"slices"
	"sync"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/run"
)

// held is an open run, with what the engine keeps beside it.
type held struct {
	*run.Run
	id      string
	owner   api.Caller // who opened it, as identify has them
	token   string     // of its live link
	journal *journal.Journal
	lease   *lease
	signIns signIns
	closing api.Event // held back until the records can be fetched
	ending  ending

	// These are guarded by runs.mu.
	calls   int // in flight
	used    time.Time
	shown   string // the last pause for which the owner's view was opened, and when
	shownAt time.Time
}

// runs is the list of open runs. Its lock is never held while a run is called.
type runs struct {
	limits   Limits
	activity *activity
	lost     []string // the runs whose journals could not be carried on; set before the first call

	mu   sync.Mutex
	open []*held // oldest first
}

func newRuns(limits Limits, activity *activity) *runs {
	return &runs{limits: limits, activity: activity}
}

// enter finds the run of a call: the one with that id, or with "" the caller's in their room.
// The call must leave it.
func (r *runs) enter(who api.Caller, id string) (*held, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	h := r.find(who, id)
	switch {
	case h == nil && id == "":
		return nil, api.Errorf(api.UnknownRun, "You have no open run in this room. Start one with browser_open.")
	case h == nil && slices.Contains(r.lost, id):
		return nil, api.Errorf(api.UnknownRun, "That run cannot carry on, since its journal is damaged or of a newer version. `roombrowser doctor` says where its steps are saved. Start a new one with browser_open.")
	case h == nil:
		return nil, api.Errorf(api.UnknownRun, "There is no open run %.40q. It may have been closed, which leaves its replay in browser-runs. Start one with browser_open.", id)
	case h.owner.Member != who.Member:
		return nil, api.Errorf(api.NotYours, "That run is another member's. Start your own with browser_open.")
	}
	h.calls++
	return h, nil
}

// enterOrAdd is enter for an open. If the caller has no run in their room, it adds the one that create makes.
func (r *runs) enterOrAdd(who api.Caller, create func() (*held, error)) (h *held, fresh bool, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if h = r.find(who, ""); h == nil {
		if err := r.checkRoomFor(who.Member); err != nil {
			return nil, false, err
		}
		if h, err = create(); err != nil {
			return nil, false, err
		}
		fresh = true
		r.add(h)
	}
	h.calls++
	return h, fresh, nil
}

func (r *runs) leave(h *held) {
	r.mu.Lock()
	defer r.mu.Unlock()
	h.calls--
	h.used = time.Now()
}

// find needs r.mu, as do checkRoomFor and add.
func (r *runs) find(who api.Caller, id string) *held {
	for _, h := range r.open {
		if h.id == id || id == "" && h.owner.Member == who.Member && h.owner.Room == who.Room {
			return h
		}
	}
	return nil
}

func (r *runs) checkRoomFor(member string) error {
	own := 0
	for _, h := range r.open {
		if h.owner.Member == member {
			own++
		}
	}
	switch {
	case own >= r.limits.MemberRuns:
		return api.Errorf(api.Limit, "You have %d open runs, which is the limit (--max-member-runs). Close one with browser_close; `roombrowser runs` lists them.", own)
	case len(r.open) >= r.limits.Runs:
		return api.Errorf(api.Limit, "The engine has %d open runs, which is its limit (--max-runs). Close one, or try again later.", len(r.open))
	}
	return nil
}

func (r *runs) add(h *held) {
	r.open = append(r.open, h)
	r.activity.add(1)
}

// removeIf takes h off the list if due, which is called with r.mu held, says so. It reports true only once.
func (r *runs) removeIf(h *held, due func() bool) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := slices.Index(r.open, h)
	if i < 0 || !due() {
		return false
	}
	r.open = slices.Delete(r.open, i, i+1)
	r.activity.add(-1)
	return true
}

// where lists the runs that fit. fits is called with r.mu held.
func (r *runs) where(fits func(*held) bool) []*held {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.open), func(h *held) bool { return !fits(h) })
}

// list describes a member's runs, or with "" everyone's.
func (r *runs) list(member string) []api.RunInfo {
	list := []api.RunInfo{}
	for _, h := range r.where(func(h *held) bool { return member == "" || h.owner.Member == member }) {
		list = append(list, h.Info())
	}
	return list
}

// watched finds the run of a live link.
func (r *runs) watched(token string) (watch.Run, bool) {
	found := r.where(func(h *held) bool { return subtle.ConstantTimeCompare([]byte(h.token), []byte(token)) == 1 })
	if len(found) == 0 {
		return nil, false
	}
	return found[0].Audience(), true
}
