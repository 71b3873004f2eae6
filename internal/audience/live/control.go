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
		a.take(v)
	case "release":
		a.release(v)
	case "grant", "deny", "answer", "focus":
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
	v.name, v.revoked = name, revoked
	a.announce()
}

func (a *audience) revocationOf(v *viewer) <-chan struct{} {
	a.mu.Lock()
	defer a.mu.Unlock()
	return v.revoked
}

// The methods below run under a.mu, which keeps control and input in one order.

func (a *audience) take(v *viewer) {
	switch {
	case a.roleOf(v) == asOwner:
		a.handTo(v)
	case v != a.driver && !slices.Contains(a.asking, v):
		a.asking = append(a.asking, v)
	}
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
		a.dropRequests(name)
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
	a.run.Input(input)
	return nil
}
