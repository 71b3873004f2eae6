package consent

import (
	"slices"

	"github.com/roombrowser/roombrowser/internal/api"
)

// Apply returns the state after an event, and what the run must do about it.
func Apply(s State, event Event) (State, []Effect) {
	s.Questions = slices.Clone(s.Questions)
	m := &machine{State: s}
	event.apply(m)
	m.askQueued()
	return m.State, m.effects
}

// machine is a state while one event changes it. Only Questions is its own: other slices are replaced, never written to.
type machine struct {
	State
	effects []Effect
}

func (m *machine) do(effect Effect) { m.effects = append(m.effects, effect) }

// find returns the oldest question that is wanted, or nil. It is good until Questions next changes.
func (m *machine) find(wanted func(Question) bool) *Question {
	if i := slices.IndexFunc(m.Questions, wanted); i >= 0 {
		return &m.Questions[i]
	}
	return nil
}

func withID(id string) func(Question) bool { return func(q Question) bool { return q.ID == id } }

func (m *machine) remove(id string) { m.Questions = slices.DeleteFunc(m.Questions, withID(id)) }

// ask opens a new question.
func (m *machine) ask(q Question) Question {
	q.Phase = Open
	m.Questions = append(m.Questions, q)
	m.do(Ask{Question: q})
	return q
}

// askQueued opens each question that has gathered. A late one waits while something of its actor's is held
// before it, so that requests leave in their order, and a page that keeps sending raises one card at a time.
func (m *machine) askQueued() {
	for i, q := range m.Questions {
		holdsBefore := func(earlier Question) bool { return earlier.For == q.For && len(earlier.Holds) > 0 }
		if q.Phase == Queued && (!q.Late || !slices.ContainsFunc(m.Questions[:i], holdsBefore)) {
			m.Questions[i].Phase = Open
			m.do(Ask{Question: m.Questions[i]})
		}
	}
}

// withdraw ends the questions that are wanted, undone.
func (m *machine) withdraw(cause Cause, by string, wanted func(Question) bool) {
	m.Questions = slices.DeleteFunc(m.Questions, func(q Question) bool {
		if !wanted(q) {
			return false
		}
		m.drop(q.Holds)
		switch {
		case q.Phase <= Open:
			m.do(Record{Question: q, Outcome: api.Withdrawn, By: by, Cause: cause})
		case q.Phase == Approved && (q.Kind != api.LeavingSite || q.Caught): // else adding the site was all
			m.do(Lapse{Question: q, By: by, Cause: cause})
		}
		return true
	})
}

func (m *machine) drop(holds []Hold) {
	if len(holds) > 0 {
		m.do(Drop{Holds: holds})
	}
}

// allow gives a step the pass that an approval of q is worth. Leave to go to another site is worth none.
func (m *machine) allow(q Question, r reach) {
	if q.Kind != api.LeavingSite {
		m.passes = slices.DeleteFunc(slices.Clone(m.passes), func(p pass) bool { return p.actor == q.For })
		m.passes = append(m.passes, pass{actor: q.For, step: q.Step, harm: q.Change.Harm, reach: r})
	}
}

func reachOf(q Question) reach {
	if q.Caught && !q.Confirm {
		return itsOwnKind
	}
	return everything
}

// permissionFor returns a permission that stands for q. None does for a step that also leaves the run's sites.
func (m *machine) permissionFor(q Question, standing Standing) (api.Permission, bool) {
	if q.Kind == api.Irreversible && q.Site == "" && q.For == Agent && !m.Policy.Strict {
		for _, p := range slices.Concat(m.Permissions, standing.Permissions) {
			if p.Member == m.Owner && p.Covers(q.Change, standing.Now) {
				return p, true
			}
		}
	}
	return api.Permission{}, false
}
