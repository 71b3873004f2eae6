package consent

import (
	"slices"

	"github.com/roombrowser/roombrowser/internal/api"
)

// isAgentsOwn reports whether the agent's next step ends q. One that it has yet to hear of stays, and so do a member's and a stop.
func isAgentsOwn(q Question) bool {
	return q.For == Agent && q.Kind != api.Stopped && !q.IsSignInPage() && (q.Told || !q.Late || q.Phase > Open)
}

func (e Moved) apply(m *machine) {
	m.withdraw(AgentMoved, "", func(q Question) bool { return isAgentsOwn(q) || q.IsSignInPage() || e.Away && q.Kind != api.Stopped })
}

func (e Judged) apply(m *machine) {
	asked := e.Question
	isSame := func(q Question) bool {
		return q.For == asked.For && q.Kind == asked.Kind && q.Fit == asked.Fit && !q.Caught && !q.OfPage
	}
	if asked.For != Agent { // a member's step is never repeated: an approval gives it
		m.withdraw(PersonActed, asked.For, func(q Question) bool { return q.For == asked.For && !q.Caught && !isSame(q) })
		if !m.Has(isSame) {
			m.ask(asked)
		}
		m.do(Pause{Question: *m.find(isSame)})
		return
	}
	permission, permitted := m.permissionFor(asked, e.Standing)
	cause := AgentMoved
	if e.Word.Confirmed && !permitted {
		cause = StepChanged
	}
	m.withdraw(cause, "", func(q Question) bool { return isAgentsOwn(q) && !isSame(q) })
	switch q := m.find(isSame); {
	case q != nil:
		q.Step, e.Word.Confirmed = asked.Step, e.Word.Confirmed || permitted && q.Phase == Approved
		m.resume(q.ID, e.Word)
	case permitted:
		m.allow(asked, noGraver)
		m.do(Record{Question: asked, Outcome: api.Permitted, Permission: permission})
		m.do(Proceed{Permission: permission.ID})
	default:
		m.do(Pause{Question: m.ask(asked)})
	}
}

func (e Repeated) apply(m *machine) {
	if m.Has(func(q Question) bool { return q.ID == e.ID && q.For == Agent && q.IsApproval() }) {
		m.resume(e.ID, e.Word)
	}
}

// resume is the one way by which a step of the agent's gets past its question.
func (m *machine) resume(id string, word Word) {
	if q := m.find(withID(id)); q.IsOpen() && word.Confirmed && m.chatApproves(*q, word.Turn) {
		m.approve(id, "", api.Permission{})
	}
	switch q := *m.find(withID(id)); {
	case q.Phase == Declined:
		m.do(Refuse{Question: q})
	case q.Phase == Released:
		m.remove(id)
		m.do(Proceed{Question: q})
	case q.Phase == Approved && word.Confirmed:
		m.remove(id)
		m.allow(q, reachOf(q))
		m.do(Proceed{Question: q})
	default:
		m.do(Pause{Question: q})
	}
}

// chatApproves reports whether a confirmed repeat is the owner's word: they have spoken in the room
// since the question, or the host vouches for it.
func (m *machine) chatApproves(q Question, turn *api.Turn) bool {
	if turn != nil {
		return turn.Answers(q.ToldIn)
	}
	return m.Policy.ChatApproval && q.Told
}

func (e Caught) apply(m *machine) {
	caught, holds := e.Question, []Hold{e.Hold}
	caught.Caught, caught.Holds, caught.Phase = true, holds, Gathering
	ofItsStep := func(q Question) bool { return q.Caught && q.For == caught.For && q.Step == caught.Step }
	permission, permitted := m.permissionFor(caught, e.Standing)
	gathering := m.find(func(q Question) bool { return ofItsStep(q) && q.Phase < Open })
	switch {
	case slices.ContainsFunc(m.passes, func(p pass) bool { return p.covers(caught) }):
		m.do(Release{Holds: holds})
	case caught.Step != 0 && m.Has(func(q Question) bool { return ofItsStep(q) && q.Phase == Declined }):
		m.drop(holds)
	case permitted:
		m.do(Record{Question: caught, Outcome: api.Permitted, Permission: permission})
		m.do(Release{Holds: holds})
	case gathering == nil && len(m.Questions) >= MaxQuestions, gathering != nil && len(gathering.Holds) >= MaxHolds:
		m.do(Drop{Holds: holds, Unasked: true})
	case gathering != nil:
		gathering.join(caught)
	default:
		m.Questions = append(m.Questions, caught)
		m.do(Gather{ID: caught.ID})
	}
}

// join makes a question stand for one more request. Its kind and its harm become the graver.
func (q *Question) join(more Question) {
	q.Holds, q.Confirm = append(slices.Clip(q.Holds), more.Holds...), q.Confirm || more.Confirm
	if q.Site == "" {
		q.Site = more.Site
	}
	if more.Kind == api.Irreversible && (q.Kind != api.Irreversible || more.Change.Harm.Graver(q.Change.Harm)) {
		q.Kind, q.Change = more.Kind, more.Change
	}
}

func (e Gathered) apply(m *machine) {
	if q := m.find(withID(e.ID)); q != nil && q.Phase == Gathering {
		q.Phase = Queued
	}
}

func (e HandedOver) apply(m *machine) {
	isSame := func(q Question) bool {
		return q.IsOpen() && q.Kind == e.Question.Kind && q.Fit == e.Question.Fit && isAgentsOwn(q)
	}
	m.withdraw(AgentMoved, "", func(q Question) bool { return isAgentsOwn(q) && !isSame(q) })
	if !m.Has(isSame) {
		m.ask(e.Question)
	}
	m.do(Pause{Question: *m.find(isSame)})
}

func (e Told) apply(m *machine) {
	if q := m.find(withID(e.ID)); q != nil && q.Phase >= Open {
		if q.Told = true; q.ToldIn == nil {
			q.ToldIn = e.Turn
		}
	}
}
