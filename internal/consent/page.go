package consent

import "github.com/roombrowser/roombrowser/internal/api"

func (e Saw) apply(m *machine) {
	q, was := m.Find(Question.IsSignInPage)
	switch {
	case e.SignIn == nil:
		m.finish(Question.IsSignInPage)
		m.remove(q.ID)
	case was && q.Fit == e.SignIn.Fit:
		m.stand(q)
	default:
		m.withdraw(PageChanged, "", func(q Question) bool { return isAgentsOwn(q) || q.IsSignInPage() })
		m.stand(m.ask(*e.SignIn))
	}
}

func (e Arrived) apply(m *machine) {
	if e.Withheld == nil {
		m.withdraw(PageChanged, "", func(q Question) bool { return q.IsWithheld() && q.Phase != Approved })
		return
	}
	q, was := m.Find(func(q Question) bool { return q.IsWithheld() && q.Site == e.Withheld.Site })
	if !was {
		m.withdraw(PageChanged, "", isAgentsOwn)
		q = m.ask(*e.Withheld)
	}
	m.stand(q)
}

// stand answers a call that a question is in the way of.
func (m *machine) stand(q Question) {
	if q.Phase == Declined {
		m.do(Refuse{Question: q})
	} else {
		m.do(Pause{Question: q})
	}
}

// A step that has yet to be given went with its document. A held request may outlast it.
func (Navigated) apply(m *machine) {
	m.withdraw(PageChanged, "", func(q Question) bool {
		return q.IsApproval() && q.Step != 0 && !q.Caught && !q.OfPage && q.Phase <= Approved
	})
}

func (e Abandoned) apply(m *machine) {
	m.withdraw(PersonActed, m.Driver, func(q Question) bool { return q.ID == e.ID && len(q.Holds) > 0 })
}

func (e Ended) apply(m *machine) {
	cause := PageEnded
	if e.Closed {
		cause = RunEnded
	}
	m.withdraw(cause, "", func(q Question) bool { return e.Closed || q.Kind != api.Stopped })
	m.passes = nil
}
