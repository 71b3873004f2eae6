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
	Pauses       []watch.Pause `json:"pauses,omitempty"`
	Picker       *watch.Picker `json:"picker,omitempty"`
	Dialog       *watch.Dialog `json:"dialog,omitempty"`
	Options      []string      `json:"options,omitempty"`
	Crashed      bool          `json:"crashed,omitempty"`
	Ended        bool          `json:"ended,omitempty"`
	Recording    bool          `json:"recording,omitempty"`
	Revoked      bool          `json:"revoked,omitempty"` // the viewer's key is no longer good
	Replay       string        `json:"replay,omitempty"`
	Guide        string        `json:"guide,omitempty"`
}

// A clipboardMessage holds what the page has copied.
type clipboardMessage struct {
	Type string `json:"type"`
	Text string `json:"text"`
	Cut  bool   `json:"cut,omitempty"`
}

func clipboardOf(copied watch.Copy) clipboardMessage {
	return clipboardMessage{Type: "clipboard", Text: copied.Text, Cut: copied.Cut}
}

// A stepsMessage holds steps that this connection has not been sent.
type stepsMessage struct {
	Type  string       `json:"type"`
	Steps []watch.Step `json:"steps"`
}

// stepsAfter has the latest of those that follow the first known, which an App's reader may have made up.
func stepsAfter(known int, all []watch.Step) stepsMessage {
	return stepsMessage{Type: "steps", Steps: all[max(known, len(all)-maxSteps, 0):]}
}

// An errorMessage says why one of the viewer's messages was refused.
type errorMessage struct {
	Type   string   `json:"type"`
	Error  api.Code `json:"error"`
	Reason string   `json:"reason"`
}

func errorOf(refusal error) errorMessage {
	return errorMessage{Type: "error", Error: api.CodeOf(refusal), Reason: refusal.Error()}
}

// stateFor leaves out what v may not know. The caller holds a.mu.
func (a *audience) stateFor(v *viewer) *stateMessage {
	run := a.state
	state := &stateMessage{
		Type: "state", You: a.roleOf(v), Name: v.name, Owner: a.owner,
		Driving: v == a.driver, Controller: run.Controller,
		WantsControl: namesOf(a.asking), Members: namesOf(a.viewers),
		URL: run.URL, Width: run.Width, Height: run.Height,
		Hidden: a.hiddenFrom(v), Crashed: run.Crashed, Ended: run.Ended, Recording: run.Recording, Revoked: v.lapsed,
	}
	for _, each := range a.viewers {
		if each.name == "" {
			state.Guests++
		}
	}
	if state.You == asOwner && run.OwnerURL != "" {
		state.URL = run.OwnerURL
	}
	if !state.Hidden {
		state.Title, state.Dialog, state.Options = run.Title, run.Dialog, run.Options
	}
	if state.Driving && !state.Hidden {
		state.Picker = run.Picker
		if run.Picker == nil && len(run.Options) > 0 {
			state.Picker = &watch.Picker{Kind: watch.Dropdown}
			for _, label := range run.Options {
				state.Picker.Options = append(state.Picker.Options, watch.Option{Label: label})
			}
		}
	}
	if state.You != asGuest {
		state.Replay, state.Guide = run.Replay, run.Guide
	}
	pauses := run.Pauses
	if len(pauses) == 0 && run.Pause != nil {
		pauses = []watch.Pause{*run.Pause}
	}
	for _, pause := range pauses {
		state.Pauses = append(state.Pauses, pauseFor(state, pause))
		state.Pause = &state.Pauses[0]
	}
	return state
}

// pauseFor keeps a form's values and its request for the owner: they hold more than the frame shows.
func pauseFor(viewer *stateMessage, pause watch.Pause) watch.Pause {
	if viewer.You == asOwner {
		return pause
	}
	known := watch.Pause{ID: pause.ID, Kind: pause.Kind, Reason: pause.Reason, Harm: pause.Harm, For: pause.For}
	if !viewer.Hidden {
		known.Site, known.Control, known.Box = pause.Site, pause.Control, pause.Box
	}
	return known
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
