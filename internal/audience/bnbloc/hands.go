package bnbloc

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
)

// cardUnread is how long after the card has replaced a page in use a click is still one at that page.
const cardUnread = time.Second

// hands passes the owner's input from one view on to the run.
//
// A room gives control to an owner who merely opens a view that waits, and they cannot hand it back.
// So the run is held only from their first real input.
type hands struct {
	run watch.Run

	mu sync.Mutex // the owner's next turn lets go from another goroutine
	grip
	button   string    // the mouse button that is down
	covered  bool      // the room has the card in place of the page
	cardRead time.Time // from when a click is one on the card
}

// grip is how far the owner has taken a view in hand.
type grip struct {
	control  bool // the room has given it
	holding  bool // they have used it, so the run is theirs
	revealed bool // they have clicked the card, and so chosen to show the room a private page
	done     bool // they have closed the view, or begun another turn
}

func (h *hands) now() grip {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.grip
}

// apply acts on a reply. Input that comes with the news of a release was made before it.
// covered says what the room shows from now on.
func (h *hands) apply(r reply, covered bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.control = h.control || r.Controller != ""
	for _, raw := range r.Input {
		var in watch.Input
		if json.Unmarshal(raw, &in) == nil && !h.done {
			h.pass(in)
		}
	}
	if r.Controller == "" {
		h.release()
	}
	if covered && !h.covered && h.holding {
		h.cardRead = time.Now().Add(cardUnread)
	}
	h.covered = covered
}

// pageIsPublic ends the owner's choice to show a private page. The next one needs another click.
func (h *hands) pageIsPublic() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.revealed = false
}

// letGo gives the run back to the agent, and takes no further input.
func (h *hands) letGo() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.release()
	h.done = true
}

// hold and release tell the run of changes only, which leaves alone a person who drives in our own live view.
func (h *hands) hold() {
	if !h.holding {
		h.holding = true
		h.run.SetController(h.run.Owner())
	}
}

// release answers no pause. In a room only the owner's next message does.
func (h *hands) release() {
	if h.holding {
		if state, _ := h.run.State(); state.Controller == h.run.Owner() {
			h.run.LoseController()
		}
	}
	h.grip, h.button = grip{done: h.done}, ""
}

func (h *hands) pass(in watch.Input) {
	switch in.Type {
	case "close":
		h.close()
	case "focus":
		h.run.Input(in)
	case "dialog", "reload":
		if h.control {
			h.hold()
		}
		h.run.Input(h.complete(in))
	case "mouse", "wheel", "key", "text":
		if h.control {
			h.use(in)
		}
	}
}

// use passes on what is meant for the page. What is done to the card would land on a page that nobody sees.
func (h *hands) use(in watch.Input) {
	switch click := in.Type == "mouse" && in.Action == "down"; {
	case in.Type == "mouse" && in.Action == "up" && h.button == "": // of the click on the card
	case h.covered && click && time.Now().After(h.cardRead):
		h.hold()
		h.revealed = true
	case h.covered && in.Action != "up":
	case h.holding || isDeliberate(in):
		h.hold()
		h.run.Input(h.complete(in))
	}
}

// isDeliberate leaves out what happens by the way: the pointer crosses the view, or Alt+Tab leaves it.
func isDeliberate(in watch.Input) bool {
	return in.Action != "move" && in.Action != "up" && !slices.Contains([]string{"Shift", "Control", "Alt", "Meta"}, in.Key)
}

// close ends the view. That is how the owner says that an ask is done; it approves nothing.
func (h *hands) close() {
	h.done = true
	if state, _ := h.run.State(); state.Pause != nil && state.Pause.Kind == api.Asked {
		_ = h.run.Answer(api.Reply{ID: state.Pause.ID, Approve: true}) // fails only if the pause has just ended
	}
}

func (h *hands) dialog(in watch.Input) watch.Input {
	answer := watch.Input{Type: in.Type, Accept: in.Action == "accept", Text: in.Text}
	if state, _ := h.run.State(); state.Dialog != nil && state.Dialog.Kind == credentials {
		answer.User, answer.Text, _ = strings.Cut(in.Text, ":")
	}
	return answer
}

// complete fills in what a room leaves out of its input.
func (h *hands) complete(in watch.Input) watch.Input {
	switch {
	case in.Type == "dialog":
		return h.dialog(in)
	case in.Type == "mouse" && in.Action == "move":
		in.Button = cmp.Or(in.Button, h.button)
	case in.Type == "mouse" && in.Action == "down":
		in.Button, in.Clicks = cmp.Or(in.Button, "left"), max(in.Clicks, 1)
		h.button = in.Button
	case in.Type == "mouse":
		in.Button, in.Clicks = cmp.Or(in.Button, h.button), max(in.Clicks, 1)
		h.button = ""
	case in.Type == "key" && in.Code == "Space":
		in.Key = " "
		if in.Action == "down" {
			in.Text = " "
		}
	}
	return in
}
