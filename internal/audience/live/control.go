package live

import (
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
)

var (
	errUnknownKey = api.Errorf(api.NotYours, "This browser's key is not known, or was revoked. Ask for a new invitation.")
	errGuest      = api.Errorf(api.NotYours, "Guests only watch. An invitation makes you a member.")
	errOwnerOnly  = api.Errorf(api.NotYours, "Only the run's owner can do that.")
	errNotDriving = api.Errorf(api.Declined, "You do not have control. Take over first.")
	errPrivate    = api.Errorf(api.Declined, "Only the run's owner can use this page. Go back, or hand it over.")
	errNoRun      = api.Errorf(api.UnknownRun, "This run has ended, or the link is wrong.")
	errNoPage     = api.Errorf(api.BrowserGone, "The run has no page to take over, until the agent opens one again.")
)

// obey carries out a viewer's message, if that viewer may send it.
func (a *audience) obey(v *viewer, m message) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.readState()
	who := a.roleOf(v)
	if who == asGuest {
		return errGuest
	}
	switch m.Type {
	case "take":
		if err := a.take(v, m.Record); err != nil {
			return err
		}
	case "release":
		a.release(v)
	case "grant", "deny", "answer", "focus", "stop":
		if who != asOwner {
			return errOwnerOnly
		}
		if err := a.decide(m); err != nil {
			return err
		}
	default:
		return a.input(v, m.Input)
	}
	a.announce()
	return nil
}

// identify makes v that member, with nothing of what it could do before.
func (a *audience) identify(v *viewer, name string, revoked <-chan struct{}) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if v.name != name {
		a.stepBack(v)
	}
	v.name, v.revoked, v.lapsed = name, revoked, false
	a.announce()
}

func (a *audience) revocationOf(v *viewer) <-chan struct{} {
	a.mu.Lock()
	defer a.mu.Unlock()
	return v.revoked
}

// The methods below run under a.mu, which keeps control and input in one order.

// take leaves a recording as it is unless record is set.
func (a *audience) take(v *viewer, record *bool) error {
	switch {
	case a.state.Crashed:
		return errNoPage
	case a.roleOf(v) == asOwner:
		if recorder, ok := a.run.(watch.Recorder); ok && record != nil {
			recorder.Record(*record)
		}
		a.handTo(v)
	case record != nil && *record:
		return errOwnerOnly
	case v != a.driver && !slices.Contains(a.asking, v):
		a.asking = append(a.asking, v)
	}
	return nil
}

// release lets the owner end anyone's control, and a member their own or their request for it.
func (a *audience) release(v *viewer) {
	if a.roleOf(v) == asOwner && a.state.Controller != "" {
		a.handTo(nil)
	}
	a.stepBack(v)
}

func (a *audience) stepBack(v *viewer) {
	a.asking = without(a.asking, v)
	if v == a.driver {
		a.handTo(nil)
	}
}

// handTo gives control to v, or with nil back to the agent.
func (a *audience) handTo(v *viewer) {
	name := ""
	if v != nil {
		name = v.name
	}
	a.driver = v
	a.dropRequests(name)
	a.run.SetController(name)
}

func (a *audience) dropRequests(name string) {
	a.asking = slices.DeleteFunc(a.asking, func(v *viewer) bool { return v.name == name })
}

// decide carries out what only the owner may say.
func (a *audience) decide(m message) error {
	name := strings.ToLower(m.Member)
	switch m.Type {
	case "grant":
		return a.grant(name)
	case "deny":
		for _, v := range a.asking {
			if v.name == name {
				v.refuse(api.Errorf(api.Declined, "%s said not now. You can ask to drive again later.", a.owner))
			}
		}
		a.dropRequests(name)
		return nil
	case "stop":
		a.run.Stop()
		return nil
	case "focus":
		a.run.Input(m.Input)
		return nil
	default:
		return a.answer(m)
	}
}

// grant prefers the connection that asked, since a member may have several.
func (a *audience) grant(name string) error {
	for _, v := range slices.Concat(a.asking, a.viewers) {
		if v.name == name && name != "" {
			a.handTo(v)
			return nil
		}
	}
	return api.Errorf(api.NotFound, "That member is not watching this run.")
}

func (a *audience) answer(m message) error {
	pause := a.state.Pause
	if i := slices.IndexFunc(a.state.Pauses, func(p watch.Pause) bool { return p.ID == m.ID }); i >= 0 {
		pause = &a.state.Pauses[i]
	}
	if pause == nil || pause.ID != m.ID {
		return api.Errorf(api.NotFound, "That question is no longer open.")
	}
	if m.Approve == nil && pause.Kind != api.Asked && pause.Kind != api.Stopped {
		return api.Errorf(api.BadInput, "An answer to this question needs approve: true or false.")
	}
	return a.run.Answer(api.Reply{ID: m.ID, Approve: m.Approve == nil || *m.Approve, Scope: m.Scope, Text: m.Text})
}

func (a *audience) input(v *viewer, input watch.Input) error {
	if v != a.driver {
		return errNotDriving
	}
	// A member may leave a page that they cannot see, and let go of what they held when it came.
	letsGo := (input.Type == "mouse" || input.Type == "key") && input.Action == "up"
	if a.hiddenFrom(v) && input.Type != "back" && !letsGo {
		return errPrivate
	}
	if err := fitsPicker(input, a.state); err != nil {
		return err
	}
	a.run.Input(input)
	return nil
}

// fitsPicker refuses a pick or a choice that what is open cannot take. A cancel that comes late does no harm.
func fitsPicker(input watch.Input, state watch.State) error {
	switch {
	case input.Type == "choose" && len(state.Options) > 0 && input.Index >= len(state.Options):
		return api.Errorf(api.BadInput, "There are %d options, and index counts them from 0.", len(state.Options))
	case input.Type != "pick" || input.Value == nil:
		return nil
	case state.Picker == nil:
		return api.Errorf(api.NotFound, "No picker is open. Click the field first.")
	}
	return state.Picker.Check(*input.Value)
}
