package bnbloc

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
)

// hands passes the owner's control and input from the room on to the run.
type hands struct {
	run     watch.Run
	holding bool   // the owner has control in the room
	button  string // the mouse button that is down
	closed  bool   // the owner closed the view
}

// apply acts on a reply. Input that comes with the news of a release was made before it.
func (h *hands) apply(r reply) {
	if r.Controller != "" {
		h.hold(true)
	}
	for _, raw := range r.Input {
		var in watch.Input
		if json.Unmarshal(raw, &in) == nil {
			h.pass(in)
		}
	}
	h.hold(r.Controller != "")
}

// hold tells the run of changes only, which leaves alone a person who drives in our own live view.
func (h *hands) hold(holding bool) {
	if holding == h.holding {
		return
	}
	h.holding, h.button = holding, ""
	if holding {
		h.run.SetController(h.run.Owner())
	} else if state, _ := h.run.State(); state.Controller == h.run.Owner() {
		h.run.SetController("")
	}
}

func (h *hands) pass(in watch.Input) {
	switch in.Type {
	case "close":
		h.close()
	case "focus", "reload":
		h.run.Input(in)
	case "dialog":
		h.run.Input(h.dialog(in))
	case "mouse", "wheel", "key", "text":
		if h.holding {
			h.run.Input(h.complete(in))
		}
	}
}

// close ends the view. That is how the owner says that an ask is done; it approves nothing.
func (h *hands) close() {
	h.closed = true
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
	case in.Type == "mouse" && in.Action == "move":
		in.Button = cmp.Or(in.Button, h.button)
	case in.Type == "mouse" && in.Action == "down":
		in.Button, in.Clicks = cmp.Or(in.Button, "left"), max(in.Clicks, 1)
		h.button = in.Button
	case in.Type == "mouse":
		in.Button, in.Clicks = cmp.Or(in.Button, h.button, "left"), max(in.Clicks, 1)
		h.button = ""
	case in.Type == "key" && in.Code == "Space":
		in.Key = " "
		if in.Action == "down" {
			in.Text = " "
		}
	}
	return in
}
