package mcp

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/front/tools"
)

// answerWithin is how long a call waits for a person. Most hosts give up on a call after 60 s.
var answerWithin = 47 * time.Second

// What the model is told beside a pause that asking did not end.
const (
	noteUnseen    = "This host did not show the owner a form, so they have not answered. Give them the live link, then wait."
	noteStillOpen = "The owner has been asked, and has not answered yet. Wait, and repeat the step once they approve."
	noteInvited   = "The owner has been given a link to the live view. Wait for them."
	noteWithdrawn = "This question has since ended in the live view, and this call did nothing more. The owner may have used the page: view it before you go on."
	noteApp       = "The owner can answer in the live view in this chat, above, where the page was opened."
)

// job is one tool call, which may pause for its owner several times before it ends.
type job struct {
	*front
	who  api.Caller
	can  abilities
	call tools.Call
	due  time.Time // when to stop waiting for a person
}

func (j job) start(ctx context.Context) api.Answer {
	return j.call.Do(ctx, j.service, j.who)
}

// awaitsApproval leaves out the pauses whose answer takes a look at the page.
func awaitsApproval(answer api.Answer) bool {
	return answer.Question != nil && answer.Head.Pause != api.Asked && answer.Head.Pause != api.Stopped && answer.Head.Pause != api.SignIn
}

// invitation is the request that sends the owner to the live view. A pause gets one at most, however often it is answered.
func (j job) invitation(ctx context.Context, paused api.Answer) (params mcp.ElicitationParams, ok bool) {
	if !j.can.links || paused.Head.Status != api.NeedsHuman || !j.invited.first(paused) {
		return params, false
	}
	url, err := j.service.Invitation(ctx, j.who, paused.Head.Run)
	return link(paused.Head.Pause, url), err == nil
}

// unasked is the answer for a pause that the host did not put to the owner. The engine held back for it, and no longer should.
func (j job) unasked(ctx context.Context, paused api.Answer, note string) api.Answer {
	_ = j.service.Summon(ctx, j.who, paused.Head.Run) // the answer has the link in any case
	return noted(paused, note)
}

// reply passes on the owner's answer. If they have already answered elsewhere, that answer stands.
func (j job) reply(ctx context.Context, paused api.Answer, v verdict) (api.Outcome, error) {
	err := j.service.Reply(ctx, j.who, api.Reply{Run: paused.Head.Run, ID: paused.Question.ID, Approve: v.approve, Scope: v.scope})
	given := api.Refused
	if v.approve {
		given = api.Approved
	}
	if api.CodeOf(err) != api.NotFound {
		return given, err
	}
	earlier, err := j.outcome(ctx, paused)
	if earlier == api.Approved && !v.approve { // too late to decline, but no reason to carry on
		earlier = api.Withdrawn
	}
	return earlier, err
}

func (j job) outcome(ctx context.Context, paused api.Answer) (api.Outcome, error) {
	return j.service.Outcome(ctx, j.who, api.PauseOf{Run: paused.Head.Run, ID: paused.Question.ID})
}

// carryOn ends the wait for a question. resumed says that the answer is a new one, which may be a further pause.
func (j job) carryOn(ctx context.Context, paused api.Answer, outcome api.Outcome, err error) (answer api.Answer, resumed bool) {
	switch {
	case err != nil:
		answer = api.Failure(err)
		answer.Head.Run, answer.Head.Done = paused.Head.Run, paused.Head.Done
		return answer, false
	case outcome == api.Approved || outcome == api.Permitted:
		return api.Resume(ctx, j.service, j.who, j.call.Args, paused), true
	case outcome == api.Refused:
		return api.Refusal(paused), false
	}
	return noted(paused, noteWithdrawn), false
}

// follow waits, for as long as the call may, for an owner who has been sent to the live view.
func (j job) follow(ctx context.Context, paused api.Answer) (answer api.Answer, resumed bool) {
	if awaitsApproval(paused) {
		waiting, cancel := context.WithDeadline(ctx, j.due)
		defer cancel()
		if outcome, err := j.outcome(waiting, paused); err == nil {
			return j.carryOn(ctx, paused, outcome, nil)
		}
	}
	return noted(paused, noteInvited), false
}

func noted(answer api.Answer, note string) api.Answer {
	answer.Head.Note = strings.TrimSpace(answer.Head.Note + " " + note)
	return answer
}

// invitations remembers, for each run that waits, the pause that its owner was last sent a link for.
type invitations struct{ sent sync.Map }

func (i *invitations) first(paused api.Answer) bool {
	pause := cmp.Or(paused.Question, &api.Question{ID: string(paused.Head.Pause)}).ID
	last, _ := i.sent.Swap(paused.Head.Run, pause)
	return last != pause
}

// note forgets a run that has gone on, or closed.
func (i *invitations) note(answer api.Answer) {
	if answer.Head.Status == api.OK {
		i.sent.Delete(answer.Head.Run)
	}
	for _, closed := range answer.Head.Closed {
		i.sent.Delete(closed.Run)
	}
}
