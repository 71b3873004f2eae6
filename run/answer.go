package run

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/browser/tabs"
	"github.com/roombrowser/roombrowser/internal/consent"
)

// headRoom is what a head may take of an answer before the page's text has to give way.
const headRoom = 1000

// answer puts a call's answer together from how it ended.
func (c *call) answer(err error) api.Answer {
	answer := api.Answer{Head: c.head, Screenshot: c.shot}
	head := &answer.Head
	head.Run, head.Status = c.id, api.OK
	p, paused := errors.AsType[*pause](err)
	switch {
	case paused:
		c.lines = c.describePause(p, &answer)
	case err == nil || errors.Is(err, errDialog):
		c.lines = c.recorder.tell(append(c.describeTab(head), c.lines...))
	default:
		failure := explain(err)
		head.Status, head.Error, head.Reason = api.Failed, failure.Code, failure.Reason
		if failure.Page != "" {
			c.lines = append([]string{fence.Line(fence.Clip(c.secrets.inPageText(failure.Page)[0], 500))}, c.lines...)
		}
	}
	if c.news.tell(head); len(head.Files) > 0 {
		head.Workspace = c.owner.Workspace
	}
	c.lines = c.secrets.inAnswer(&answer, c.lines)
	if over := fence.Size(head.Note) - headRoom/2; over > 0 {
		if _, fit := fence.Part(c.lines, fence.Room-over, 1); fit < len(c.lines) {
			c.lines, head.Note = c.lines[:fit], head.Note+" "+cutToFit
		}
	}
	answer.Page = fence.Wrap(c.lines...)
	return answer
}

const cutToFit = "The answer was cut to fit. browser_view gives the page."

// describeTab fills in what an ok head says about the tab, and returns the lines for its dialog.
func (c *call) describeTab(head *api.Head) []string {
	if open := len(c.tabs.All()); open > 1 {
		head.Tabs = open
	}
	if c.questions.now().Has(isUnheard) {
		c.news.remark("The page has since tried to send something that needs the owner. It is held, and your next act answers that pause.")
	}
	tab := c.tabs.Current()
	if tab == nil {
		return nil
	}
	state := tab.Now()
	if state.Status >= 400 && !head.Diff {
		head.HTTPStatus = state.Status
	}
	if state.Dialog == nil || c.pages.isPrivate() {
		return nil
	}
	head.Dialog = state.Dialog.Kind
	c.news.remark("Answer the dialog with the action dialog.")
	return c.dialogLines(state.Dialog)
}

// describePause makes an answer of a pause, and returns its lines for the fence.
func (c *call) describePause(p *pause, answer *api.Answer) []string {
	head, q, k := &answer.Head, p.question, p.card
	head.Status, head.Live, head.Loading, answer.Screenshot = api.NeedsHuman, c.config.Live, false, nil
	head.Pause, head.Harm, head.Reason = q.Kind, q.Change.Harm, c.adviceOn(p)
	if q.IsSignInPage() {
		return nil
	}
	lines := k.details(q, c.secrets)
	if q.IsOpen() && (q.IsApproval() || q.Kind == api.Asked) {
		answer.Question = &api.Question{
			ID: q.ID, Text: strings.Join(append([]string{k.Reason}, lines...), "\n"), Scopes: k.Scopes, Step: c.index,
			Withheld: q.IsWithheld() || q.Late && c.did, Caught: q.Caught && !q.Confirm,
		}
	}
	return lines
}

// adviceOn tells the agent what has and has not happened, and what to say and do about it.
func (c *call) adviceOn(p *pause) string {
	q, inRoom := p.question, c.who.Turn != nil
	then := "repeat this step with confirmed: true"
	if q.IsWithheld() && !inRoom && !c.owner.Policy.ChatApproval || q.Kind == api.LeavingSite && p.card.attempt == nil && !q.OfPage {
		then = "repeat this call"
	}
	how := "Ask them to approve it at the live link, use the action wait, then " + then + "."
	if (inRoom || c.owner.Policy.ChatApproval) && q.For == consent.Agent {
		how = "Ask them in the chat, and only once they have agreed, " + then + "."
	}
	switch {
	case q.Phase == consent.Approved:
		return "The owner has approved. Now " + then + "."
	case q.IsSignInPage() && p.card.Window:
		return "The page waits for a passkey. Ask the person to answer it in Chrome's own window, then use the action wait. browser_open leaves it."
	case q.IsSignInPage():
		return c.adviceOnSignIn()
	case q.Kind == api.Stopped && inRoom:
		return "The owner has stopped you, and this step was not done. Do nothing more until they write again."
	case q.Kind == api.Stopped:
		return "The owner has stopped you, and this step was not done. Use the action wait: it gives their words once they let you go on."
	case !q.IsApproval() && inRoom:
		return "The page is with the person. Ask them in the chat to do their part, in the room's live view or in Chrome's window, and to reply. Their reply ends this pause."
	case q.Kind == api.Asked:
		return "The page is with the person. Give them the live link, then use the action wait."
	case q.Kind == api.SignIn:
		return "That field takes a secret, which only the person may enter. Ask them to fill it in, in Chrome's window or at the live link, then use the action wait."
	case q.For != consent.Agent:
		return fmt.Sprintf("A step of %s's waits for the owner's approval. Ask the owner to answer it at the live link, then use the action wait.", q.For)
	case q.Kind == api.Uploading:
		return "An upload needs the owner's approval, and nothing was given yet. " + how
	case q.IsWithheld():
		return "The page has left the run's sites, and is withheld until the owner approves. " + how + " back returns instead."
	case q.Kind == api.LeavingSite:
		return "This leads off the run's sites, which needs the owner's approval. " + how
	case q.Confirm:
		return "The input has been given, and the page's confirm() is held, since it needs the owner's approval. " + how
	case q.Late && !c.did:
		return fmt.Sprintf("After an earlier step, whose input has been given, the page tried to send a request. Only that request is held, since it needs the owner's approval: %s. This call did nothing. %s", p.card.why, how)
	case q.Caught:
		return fmt.Sprintf("The input has been given, and only its request is held, since it needs the owner's approval: %s. %s The repeat gives no new input.", p.card.why, how)
	}
	return fmt.Sprintf("This step needs the owner's approval, and has not happened: %s. %s", p.card.why, how)
}

// explain gives an error its code and its next step.
func explain(err error) *api.Error {
	if failure, ok := errors.AsType[*api.Error](err); ok {
		return failure
	}
	switch {
	case errors.Is(err, chrome.ErrGone):
		return tabs.ErrGone
	case errors.Is(err, context.DeadlineExceeded):
		return api.Errorf(api.Timeout, "The page did not answer in time: it is frozen, or its server is silent. A step may have reached it. browser_open recovers the run.")
	case errors.Is(err, context.Canceled):
		return api.Errorf(api.Timeout, "The call was cancelled. A step may have reached the page: call browser_view before you repeat it.")
	}
	// Chrome's own words may quote the page.
	return &api.Error{Code: api.Internal, Reason: "The call failed, for the cause given below. Call browser_view to see how the page stands.", Page: err.Error()}
}
