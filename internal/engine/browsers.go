package engine

import (
	"cmp"
	"log/slog"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/engine/home"
	"github.com/roombrowser/roombrowser/internal/engine/link"
)

// browsers holds the engine's Chromes: one for each member and profile, started when a lease first needs it.
type browsers struct {
	home   home.Home
	limits Limits
	log    *slog.Logger

	mu     sync.Mutex // never held while a Chrome starts or ends
	slots  map[slotKey]*slot
	closed bool
}

// slotKey says whose Chrome it is. Exactly one of profile, ephemeral and endpoint is set.
type slotKey struct {
	member, profile string
	ephemeral       string // a name of its own
	endpoint        string // as endpointID has it
}

// slot is the place of one Chrome, which may die and be started again.
type slot struct {
	slotKey
	turn chan struct{} // full while someone starts, ends or checks the Chrome

	// The rest is guarded by browsers.mu.
	leases    int
	idleSince time.Time
	starting  bool
	chrome    *chrome.Browser
	flags     api.Browser // what chrome was started with
}

func newBrowsers(h home.Home, limits Limits, log *slog.Logger) *browsers {
	if err := os.RemoveAll(h.Scratch()); err != nil {
		log.Warn("could not remove the last engine's ephemeral profiles", "error", err)
	}
	return &browsers{home: h, limits: limits, log: log, slots: map[slotKey]*slot{}}
}

// running is the slot's Chrome if it has not died. It needs browsers.mu.
func (s *slot) running() *chrome.Browser {
	if s.chrome == nil {
		return nil
	}
	select {
	case <-s.chrome.Done():
		return nil
	default:
		return s.chrome
	}
}

// slotOf needs b.mu.
func (b *browsers) slotOf(key slotKey) *slot {
	if b.slots[key] == nil {
		b.slots[key] = &slot{slotKey: key, turn: make(chan struct{}, 1)}
	}
	return b.slots[key]
}

// reserve counts s among the running Chromes. At the limit, the one that has been idle longest makes room.
func (b *browsers) reserve(s *slot) error {
	for {
		b.mu.Lock()
		var idlest *slot
		count := 0
		for _, other := range b.slots {
			if other.starting || other.running() != nil {
				count++
				if other.leases == 0 && (idlest == nil || other.idleSince.Before(idlest.idleSince)) {
					idlest = other
				}
			}
		}
		closed := b.closed
		s.starting = !closed && count < b.limits.Browsers
		reserved := s.starting
		b.mu.Unlock()
		switch {
		case reserved:
			return nil
		case closed:
			return errStopping
		case idlest == nil:
			return api.Errorf(api.Limit, "The engine already has %d Chromes at work, which is its limit (--max-browsers). Close a run, or try again later.", count)
		}
		b.endIf(idlest, func() bool { return idlest.leases == 0 })
	}
}

// endIf ends the Chrome in s if due, which is called with b.mu held, says so.
func (b *browsers) endIf(s *slot, due func() bool) {
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	b.mu.Lock()
	ending := due()
	b.mu.Unlock()
	if ending {
		b.end(s)
		b.forgetIfUnused(s)
	}
}

// end ends the Chrome in s, if there is one. It needs the slot's turn.
func (b *browsers) end(s *slot) {
	b.mu.Lock()
	ending := s.chrome
	b.mu.Unlock()
	if ending == nil {
		return
	}
	ending.Close()
	b.log.Info("browser ended", "member", s.member, "profile", s.profile, "pid", ending.PID())
	b.mu.Lock()
	s.chrome = nil
	b.mu.Unlock()
}

// forgetIfUnused follows end, in the same turn.
func (b *browsers) forgetIfUnused(s *slot) {
	b.mu.Lock()
	unused := s.leases == 0 || b.closed
	if unused && b.slots[s.slotKey] == s {
		delete(b.slots, s.slotKey)
	}
	b.mu.Unlock()
	if unused && s.ephemeral != "" {
		if err := os.RemoveAll(b.profileOf(s)); err != nil {
			b.log.Warn("could not remove an ephemeral profile", "error", err)
		}
	}
}

// endAllThat ends, at the same time, every Chrome for which due says so. due is called with b.mu held.
func (b *browsers) endAllThat(due func(*slot) bool) {
	var ending sync.WaitGroup
	b.mu.Lock()
	for _, s := range b.slots {
		if due(s) {
			ending.Go(func() { b.endIf(s, func() bool { return due(s) }) })
		}
	}
	b.mu.Unlock()
	ending.Wait()
}

func (b *browsers) endIdle() {
	b.endAllThat(func(s *slot) bool { return s.leases == 0 && time.Since(s.idleSince) >= b.limits.IdleBrowser })
}

// close ends every Chrome gracefully, and lets no other start.
func (b *browsers) close() {
	b.mu.Lock()
	b.closed = true
	b.mu.Unlock()
	b.endAllThat(func(*slot) bool { return true })
}

func (b *browsers) list() []link.Browser {
	b.mu.Lock()
	defer b.mu.Unlock()
	list := []link.Browser{}
	for _, s := range b.slots {
		if running := s.running(); running != nil {
			endpoint, _, _ := strings.Cut(strings.TrimPrefix(s.endpoint, "//"), "#")
			list = append(list, link.Browser{Member: s.member, Profile: s.profile, PID: running.PID(), Ephemeral: s.ephemeral != "", Endpoint: endpoint})
		}
	}
	slices.SortFunc(list, func(x, y link.Browser) int {
		return cmp.Or(cmp.Compare(x.Member, y.Member), cmp.Compare(x.Profile, y.Profile), cmp.Compare(x.PID, y.PID))
	})
	return list
}
