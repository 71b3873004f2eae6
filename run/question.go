package run

import (
	"cmp"
	"crypto/rand"
	"time"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/internal/record/picture"
)

// question is something that only the owner can settle. A run has one at a time, and its lock guards it.
type question struct {
	watch.Pause // what the owner is shown

	key   string // what an approval fits
	why   string // our own words for the agent
	site  string // what an approval adds to the run's sites
	state answerState
	told  bool // the agent has been answered with it
	watch *stepWatch
	entry journal.Step // the step's record, for when it has happened

	toldIn *api.Turn // in a room, the turn in which it was told

	standsAlone bool // approving it is all: no step waits to be repeated
	withheld    bool // the page is already on site

	// What was caught after the step's input.
	held          []*chrome.Request
	confirm       *chrome.Tab
	confirmOpened bool
	wasCaught     bool   // before it was declined and undone
	message       string // the confirm()'s
}

type answerState int

const (
	unanswered answerState = iota
	approved
	declined
)

var errDeclined = api.Errorf(api.Declined, "The owner declined this, and it was not done. Do not try it another way: go back, or ask them what they want.")

func newQuestion(kind api.Pause, reason string) *question {
	return &question{Pause: watch.Pause{ID: rand.Text(), Kind: kind, Reason: reason}}
}

func irreversibleQuestion(why string) *question {
	q := newQuestion(api.Irreversible, "This step may not be undone: "+why+".")
	q.why = why
	return q
}

func leavingQuestion(site, key string) *question {
	q := newQuestion(api.LeavingSite, "This leads to another site, "+site+". May the agent go there and use it?")
	q.site, q.Site, q.key = site, site, key
	return q
}

// secretQuestion hands a secret field to the owner. The caller holds the lock.
func (r *Run) secretQuestion(plan *act.Plan) *question {
	q := newQuestion(api.SignIn, "This field takes a secret, which the agent may not type. Take over, fill it in, and hand back.")
	r.describeStep(q, &stepWatch{evidence: plan.Evidence, plan: plan})
	q.Control, q.Values = fence.Clip(plan.Control.Name, 120), nil
	return q
}

func (q *question) isOpen() bool { return q != nil && q.state == unanswered }

// isCaught reports whether the step's input has been sent, so that its repeat only releases what is held.
func (q *question) isCaught() bool { return len(q.held) > 0 || q.confirm != nil }

// isPersonsTurn reports whether the owner is to do something on the page, and not to approve a step.
func (q *question) isPersonsTurn() bool { return q.Kind == api.Asked || q.Kind == api.SignIn }

// standing is how a step that the question stops ends now.
func (q *question) standing() error {
	if q.state == declined {
		return errDeclined
	}
	return errPaused
}

// describeStep tells the owner what they would approve. The caller holds the lock.
func (r *Run) describeStep(q *question, w *stepWatch) {
	q.watch, q.key = w, w.key()
	if u := webAddress(w.evidence.URL); u != nil {
		q.Site = u.Host
	}
	if w.step.Action != "" {
		if q.Control = intentOf(w.step, w.plan); w.evidence.Control.Dialog != "" { // "Yes" alone says nothing
			q.Control += " in the dialog " + quoted(w.evidence.Control.Dialog)
		}
	}
	if w.byPerson && r.control.member != "" {
		q.Control = r.control.member + ": " + cmp.Or(q.Control, "their input")
	}
	if form := w.evidence.Control.Form; form != nil {
		for _, field := range form.Fields {
			if !field.Secret && field.Value != "" {
				q.Values = append(q.Values, watch.Value{Name: field.Name, Value: field.Value})
			}
		}
	}
	if w.plan != nil && w.plan.Box != (picture.Box{}) && r.tabs.current != nil {
		device, box := r.tabs.current.Device(), w.plan.Box
		width, height := float64(device.Width), float64(device.Height)
		q.Box = &watch.Box{X: box.X / width, Y: box.Y / height, Width: box.Width / width, Height: box.Height / height}
	}
}

// raise puts a question to the owner, in place of any other. The caller holds the lock.
func (r *Run) raise(q *question) {
	r.dropQuestion()
	r.question = q
	if q.watch != nil && q.watch.byPerson {
		r.notify(api.RunPaused, string(q.Kind))
	}
}

// dropQuestion ends the question. What it holds is undone. The caller holds the lock.
func (r *Run) dropQuestion() {
	q := r.question
	if q == nil {
		return
	}
	r.question = nil
	r.undo(q)
	if q.isOpen() && q.told {
		r.notify(api.RunResumed, string(q.Kind))
	}
}

// undo fails what a question holds. The caller holds the lock.
func (r *Run) undo(q *question) {
	for _, request := range q.held {
		r.fail(request)
	}
	if q.confirm != nil {
		q.confirm.Answer(false, "", "")
	}
	q.held, q.confirm = nil, nil
}

// require lets a step go on only if the same question has been approved, and spends the approval. The caller holds the lock.
func (r *Run) require(q *question, who api.Caller, confirmed bool) (*question, error) {
	if r.question == nil || r.question.key != q.key {
		r.raise(q)
		if _, asked := r.askedAt[q.key]; !asked || who.Turn == nil {
			return q, errPaused
		}
	}
	q = r.question
	if q.isOpen() && confirmed && r.chatApproves(q, who) {
		r.settleQuestion(q, true)
	}
	if q.state != approved || !confirmed {
		return q, q.standing()
	}
	r.question = nil
	delete(r.askedAt, q.key)
	return q, nil
}

// chatApproves reports whether a confirmed repeat is the owner's word: the host vouches for it,
// or the owner has spoken in the room since the question. The caller holds the lock.
func (r *Run) chatApproves(q *question, who api.Caller) bool {
	if turn := who.Turn; turn != nil {
		return who.Member == r.owner.Member && turn.Answers(r.askedAt[q.key])
	}
	return r.owner.Policy.ChatApproval && q.told
}

// heedRoom ends the person's turn at the page once they have spoken in the room, which has no other way to say so.
func (r *Run) heedRoom(who api.Caller) {
	var id string
	r.locked(func() {
		if q := r.question; q.isOpen() && q.isPersonsTurn() && who.Turn.Answers(q.toldIn) {
			id = q.ID
		}
	})
	if id != "" {
		_ = r.Answer(api.Reply{ID: id, Approve: true}) // it fails only if they have just answered in the live view
	}
}

// settleQuestion takes the owner's answer. The caller holds the lock.
func (r *Run) settleQuestion(q *question, approve bool) {
	if q.state = declined; approve {
		q.state = approved
		r.addSite(q.site)
	} else {
		delete(r.askedAt, q.key)
	}
	r.notify(api.RunResumed, string(q.Kind))
}

// Answer is the owner's answer to the pause with that ID.
func (r *Run) Answer(reply api.Reply) (err error) {
	id, approve, text := reply.ID, reply.Approve, reply.Text
	r.update(func() {
		q := r.question
		switch {
		case r.signIn != nil && r.signIn.ID == id:
			err = api.Errorf(api.BadInput, "A sign-in ends by itself once the page has moved on. Take over and sign in.")
			return
		case !q.isOpen() || q.ID != id:
			err = api.Errorf(api.NotFound, "That question is no longer open.")
			return
		}
		r.settleQuestion(q, approve)
		if text != "" {
			r.remark("The owner says: " + fence.Clip(text, 500))
		}
		switch {
		case q.isPersonsTurn():
			r.question = nil
			r.remark(map[bool]string{true: "The owner is done.", false: api.OwnerDeclined}[approve])
		case !approve:
			q.wasCaught = q.isCaught()
			r.undo(q)
		case q.watch != nil && q.watch.byPerson: // nobody will repeat it
			r.question, r.watching = nil, q.watch
			q.watch.approved, q.watch.until = true, time.Now().Add(afterglow)
			for _, request := range q.held {
				request.Continue()
			}
		}
	})
	return err
}
