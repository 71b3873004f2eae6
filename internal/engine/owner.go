package engine

import (
	"time"

	"github.com/pkg/browser"

	"github.com/roombrowser/roombrowser/internal/api"
)

// viewLoadsWithin is the time that an opened view gets to connect before a further pause opens another.
const viewLoadsWithin = 15 * time.Second

// showOwner opens a paused run's live view in the default browser, signed in as its owner, if they are
// at this machine and not watching. That is how the invitation reaches them without passing the model.
func (e *Engine) showOwner(who api.Caller, h *held) {
	elsewhere := e.door.public != nil || who.Turn != nil || who.Remote && who.Member != e.config.Remote.Member
	state, _ := h.State()
	if elsewhere || state.Pause == nil || h.lease.headless() || e.live.OwnerWatching(h.token) || !e.runs.firstShowing(h, state.Pause.ID) {
		return
	}
	invitation, err := e.inviteOwner(h)
	if err != nil {
		e.log.Warn("could not invite the owner", "run", h.id, "error", err)
		return
	}
	go func() { // some openers return only when the browser quits
		if err := browser.OpenURL(invitation); err != nil {
			e.log.Warn("could not open the owner's view", "run", h.id, "error", err)
		}
	}()
}

// firstShowing reports whether the owner's view is still to be opened for that pause, and notes that it is now.
func (r *runs) firstShowing(h *held, pause string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if h.shown == pause || time.Since(h.shownAt) < viewLoadsWithin {
		return false
	}
	h.shown, h.shownAt = pause, time.Now()
	return true
}
