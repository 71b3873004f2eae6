package run

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/browser/tabs"
	"github.com/roombrowser/roombrowser/internal/consent"
	"github.com/roombrowser/roombrowser/internal/judge/guard"
)

// firstNet judges a step before its input, whoever takes it. It returns the card of a step that needs the owner,
// and nil for one that may go on to the wire.
type firstNet struct {
	tabs      *tabs.Set
	sites     *sites
	questions *questions
	advisor   api.Advisor // a room's model, if there is one
}

func (n firstNet) judge(ctx context.Context, tab *chrome.Tab, a *attempt) (*card, error) {
	var leaving string
	if destination := webAddress(destinationOf(a.evidence)); destination != nil {
		if n.sites.isBlocked(destination) {
			return nil, errBlockedSite
		}
		leaving = n.sites.foreign(destination.String())
	}
	a.evidence.Title = fence.Clip(n.tabs.Title(), 200)
	earlier := n.earlier(a)
	var k *card
	trusted := n.sites.isTrusted(a.evidence.URL)
	a.evidence.Breaks = a.step.Action == api.Type && strings.ContainsAny(a.step.Typed(), "\r\n")
	a.evidence.Socket, a.evidence.Posts = tab.Channels()
	verdict := guard.Before(a.evidence)
	if dialog := a.entry.Dialog; dialog != nil && dialog.Kind == chrome.Confirm {
		verdict = guard.Confirm(a.evidence, a.evidence.Control.Dialog)
	}
	switch owners := guard.AskBefore(n.sites.policy.AskBefore, a.evidence); {
	case owners.Pause && (a.step.Action != api.Upload || trusted):
		k = irreversibleCard(owners, a.evidence.URL)
	case a.step.Action == api.Upload && !trusted:
		k = newCard(api.Uploading, uploadQuestion(a.step.AllFiles()))
	case verdict.Pause && !trusted:
		k = irreversibleCard(verdict, a.evidence.URL)
	case leaving != "":
		k = leavingCard(leaving)
	case !trusted && n.advised(ctx, a, earlier):
		k = irreversibleCard(guard.Verdict{Why: "the room's model thinks that it cannot be undone"}, a.evidence.URL)
	default:
		return nil, nil
	}
	k.question.Site = leaving
	return k, k.about(a, tab).fit(ctx, earlier)
}

// earlier is the card of the question that this step may repeat, or nil.
func (n firstNet) earlier(a *attempt) *card {
	if p := n.questions.find(func(q consent.Question, _ *card) bool {
		return q.For == a.by && q.IsApproval() && !q.Caught && !q.OfPage
	}); p != nil {
		return p.card
	}
	return nil
}

// advised asks the room's model about a step. A step that it has paused is not put to it again: it might change its mind.
func (n firstNet) advised(ctx context.Context, a *attempt, earlier *card) bool {
	if action := a.step.Action; n.advisor == nil || action == api.Hover || action == api.Scroll || action == api.Type {
		return false
	}
	description, _ := json.Marshal(a.evidence) // plain data always encodes
	return earlier != nil && earlier.Kind == api.Irreversible && earlier.shown.content == a.content() || n.advisor.Irreversible(ctx, string(description))
}

// destinationOf is where a step's link or form leads, if it follows one.
func destinationOf(step guard.Step) string {
	control := step.Control
	clicks := step.Action == api.Click || step.Action == api.DoubleClick
	switch enter := step.Key == "Enter"; {
	case control.Href != "" && (clicks || enter):
		return control.Href
	case control.Form == nil:
	case control.Submits && (clicks || enter || step.Key == " "), enter && control.Tag == "input":
		return cmp.Or(step.Submitter.Form, control.Form).Action
	}
	return ""
}
