package consent

import (
	"cmp"
	"slices"

	"github.com/roombrowser/roombrowser/internal/api"
)

func (e Answered) apply(m *machine) {
	reply, scope := e.Reply, cmp.Or(e.Reply.Scope, api.Once)
	q, open := m.Find(func(q Question) bool { return q.ID == reply.ID && q.IsOpen() })
	switch {
	case !open:
		m.do(Reject{Err: api.Errorf(api.NotFound, "That question is no longer open.")})
	case !reply.Approve:
		m.decline(q, reply.Text)
	case q.IsSignInPage():
		m.do(Reject{Err: api.Errorf(api.BadInput, "A sign-in ends by itself once the page has moved on. Take over and sign in.")})
	case scope == api.Once:
		m.approve(q.ID, reply.Text, api.Permission{})
	case !slices.Contains(m.Scopes(q), scope):
		m.do(Reject{Err: api.Errorf(api.BadInput, "This question does not offer the scope %.40q, and is still open. Answer with one of its scopes, or with none.", scope)})
	default:
		m.approve(q.ID, reply.Text, m.permit(q, scope, e))
	}
}

func (m *machine) permit(q Question, scope api.Scope, e Answered) api.Permission {
	p := api.Permission{ID: e.PermissionID, Member: m.Owner, Change: q.Change, Scope: scope, Given: e.Now}
	if scope == api.Always {
		p.Expires = e.Now.Add(api.AlwaysLasts)
		m.do(Grant{Permission: p})
	} else {
		m.Permissions = append(slices.Clip(m.Permissions), p)
	}
	return p
}

// approve takes the owner's yes to an open question. What nobody will repeat is done at once.
func (m *machine) approve(id, text string, permission api.Permission) {
	held := m.find(withID(id))
	q := *held
	m.do(Record{Question: q, Outcome: api.Approved, By: m.Owner, Text: text, Permission: permission})
	if q.Site != "" {
		m.do(Admit{Site: q.Site})
	}
	switch {
	case !q.IsApproval():
		m.remove(id)
	case q.Late:
		held.Phase, held.Holds = Released, nil
		m.allow(q, reachOf(q))
		m.do(Release{Question: q, Holds: q.Holds})
	case q.For != Agent:
		m.allow(q, everything)
		m.do(Give{Question: q})
	default:
		held.Phase = Approved
	}
	if q.For != Agent {
		m.remove(id)
	}
}

func (m *machine) decline(q Question, text string) {
	m.drop(q.Holds)
	m.do(Record{Question: q, Outcome: api.Refused, By: m.Owner, Text: text})
	if q.For == Agent && (q.IsApproval() || q.IsSignInPage()) {
		held := m.find(withID(q.ID))
		held.Phase, held.Holds = Declined, nil
	} else {
		m.remove(q.ID)
	}
	if q.Caught {
		m.withdraw(FollowedRefusal, m.Owner, func(behind Question) bool { return behind.For == q.For && behind.Step == q.Step && behind.Phase < Open })
	}
}

// finish ends the owner's turns at the page that are wanted, as done.
func (m *machine) finish(wanted func(Question) bool) {
	for _, q := range slices.Clone(m.Questions) {
		if q.IsOpen() && !q.IsApproval() && wanted(q) {
			m.approve(q.ID, "", api.Permission{})
		}
	}
}

// A room has no way to say "done" but the owner's next message.
func (e TurnBegan) apply(m *machine) {
	m.finish(func(q Question) bool { return !q.OfPage && e.Turn.Answers(q.ToldIn) })
}

func (e Stopped) apply(m *machine) {
	if !m.Has(func(q Question) bool { return q.Kind == api.Stopped }) {
		m.withdraw(OwnerStopped, m.Owner, func(q Question) bool { return q.For == Agent && !q.OfPage })
		m.ask(Question{ID: e.ID, Kind: api.Stopped})
	}
}

func (e Drives) apply(m *machine) {
	if m.Driver == m.Owner && e.Member == Agent && !e.Lost { // they have had their turn at the secret field
		m.finish(func(q Question) bool { return q.Kind == api.SignIn && !q.OfPage })
	}
	m.Driver = e.Member
}

// The page may no longer be what the owner was shown, and the person may have done the step themselves.
func (e Acted) apply(m *machine) {
	m.withdraw(PersonActed, e.Member, func(q Question) bool {
		return q.Phase <= Approved && (q.Kind == api.Irreversible || q.Kind == api.Uploading || q.Kind == api.LeavingSite && (q.Caught || q.For != Agent))
	})
}
