package live

import (
	"slices"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
)

type role string

const (
	asOwner  role = "owner"
	asMember role = "member"
	asGuest  role = "guest"
)

// A stateMessage is the run as one viewer may know it.
type stateMessage struct {
	Type         string        `json:"type"`
	You          role          `json:"you"`
	Name         string        `json:"name,omitempty"`
	Owner        string        `json:"owner"`
	Driving      bool          `json:"driving"`
	Controller   string        `json:"controller,omitempty"`
	WantsControl []string      `json:"wants_control"`
	Members      []string      `json:"members"` // who is watching, besides the guests
	Guests       int           `json:"guests"`
	URL          string        `json:"url"`
	Title        string        `json:"title,omitempty"`
	Width        int           `json:"width"`
	Height       int           `json:"height"`
	Hidden       bool          `json:"hidden"`
	Pause        *watch.Pause  `json:"pause,omitempty"`
	Dialog       *watch.Dialog `json:"dialog,omitempty"`
	Options      []string      `json:"options,omitempty"`
	Crashed      bool          `json:"crashed,omitempty"`
	Ended        bool          `json:"ended,omitempty"`
}

// A stepsMessage holds steps that this connection has not been sent.
type stepsMessage struct {
	Type  string       `json:"type"`
	Steps []watch.Step `json:"steps"`
}

// An errorMessage says why one of the viewer's messages was refused.
type errorMessage struct {
	Type   string   `json:"type"`
	Error  api.Code `json:"error"`
	Reason string   `json:"reason"`
}

// stateFor leaves out what v may not know. The caller holds a.mu.
func (a *audience) stateFor(v *viewer) *stateMessage {
	run := a.state
	state := &stateMessage{
		Type: "state", You: a.roleOf(v), Name: v.name, Owner: a.owner,
		Driving: v == a.driver, Controller: run.Controller,
		WantsControl: namesOf(a.asking), Members: namesOf(a.viewers),
		URL: run.URL, Width: run.Width, Height: run.Height,
		Hidden: a.hiddenFrom(v), Pause: run.Pause, Crashed: run.Crashed, Ended: run.Ended,
	}
	for _, each := range a.viewers {
		if each.name == "" {
			state.Guests++
		}
	}
	if !state.Hidden {
		state.Title, state.Dialog, state.Options = run.Title, run.Dialog, run.Options
	}
	if run.Pause != nil && state.You != asOwner {
		// A form's values and its request hold more than the frame shows.
		state.Pause = &watch.Pause{ID: run.Pause.ID, Kind: run.Pause.Kind, Reason: run.Pause.Reason}
		if !state.Hidden {
			state.Pause.Site, state.Pause.Control, state.Pause.Box = run.Pause.Site, run.Pause.Control, run.Pause.Box
		}
	}
	return state
}

// namesOf lists the members among viewers once each, in order of arrival.
func namesOf(viewers []*viewer) []string {
	names := []string{}
	for _, v := range viewers {
		if v.name != "" && !slices.Contains(names, v.name) {
			names = append(names, v.name)
		}
	}
	return names
}
