package engine

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/engine/profile"
)

// signIns is what a run needs for saving and loading sign-ins.
type signIns struct {
	mu      sync.Mutex
	visited map[string]bool // origins
	loaded  *chrome.Browser // the Chrome that has been given the bundle of --auth

	remembering sync.WaitGroup // writes to the profile's list of origins
}

// visit notes an origin that a run has shown, since Chrome cannot say which ones have storage. It never blocks.
func (e *Engine) visit(h *held, origin string) {
	s := &h.signIns
	s.mu.Lock()
	defer s.mu.Unlock()
	if origin == "" || s.visited[origin] {
		return
	}
	if s.visited == nil {
		s.visited = map[string]bool{}
	}
	s.visited[origin] = true
	if h.owner.Profile == "" {
		return
	}
	s.remembering.Go(func() {
		if err := profile.Remember(e.home.Profile(h.owner.Member, h.owner.Profile), origin); err != nil {
			e.log.Warn("could not note an origin in its profile", "run", h.id, "error", err)
		}
	})
}

func (s *signIns) origins() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.visited))
}

// applyAuth loads the bundle of --auth before a run's first page. It does so again only for an
// ephemeral run whose Chrome has ended: a lasting profile has fresher cookies by then.
func (e *Engine) applyAuth(ctx context.Context, h *held, tab *chrome.Tab) error {
	s := &h.signIns
	s.mu.Lock()
	due := h.owner.Auth != "" && s.loaded != tab.Browser() && (h.owner.Ephemeral || h.journal.Len() == 0)
	s.mu.Unlock()
	if !due {
		return nil
	}
	bundle, err := e.bundle(h.owner, h.owner.Auth)
	if err != nil {
		return err
	}
	notes, err := bundle.Load(ctx, tab.Browser())
	if err != nil {
		return err
	}
	h.lease.addRemark(strings.Join(notes, " "))
	s.mu.Lock()
	s.loaded = tab.Browser()
	s.mu.Unlock()
	return bundle.Seed(ctx, tab)
}
