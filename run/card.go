package run

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/consent"
	facts "github.com/roombrowser/roombrowser/internal/judge/card"
	"github.com/roombrowser/roombrowser/internal/judge/guard"
	"github.com/roombrowser/roombrowser/internal/record/picture"
)

// What the owner is asked at each kind of sign-in.
const (
	signInPage      = "This page needs you to sign in. Take over, sign in, and hand back. The agent cannot see it."
	signInChallenge = "This site asks for a user name and password. Take over to enter them. The agent cannot see them."
	signInPasskey   = "This page waits for your passkey. Answer it in Chrome's own window."
)

// A card is what the owner is shown of a question, with the step that it is about.
type card struct {
	watch.Pause

	question consent.Question // as it is put to consent
	attempt  *attempt         // nil if it is about no step
	shown    shown
	why      string // our own words for the agent
	message  string // a confirm()'s

	// Once it has been put, the lock of questions guards these.
	recorded bool
	met      meeting
}

// A meeting is the step of the call that was last answered with a question.
type meeting struct {
	step api.Step
	done bool // it had happened by then
}

func newCard(kind api.Pause, reason string) *card {
	id := rand.Text()
	return &card{Pause: watch.Pause{ID: id, Kind: kind, Reason: reason}, question: consent.Question{ID: id, Kind: kind, Fit: reason}}
}

func irreversibleCard(verdict guard.Verdict, address string) *card {
	k := newCard(api.Irreversible, "This step may not be undone: "+verdict.Why+".")
	k.why, k.question.Change = verdict.Why, api.Change{Origin: originOf(address), Harm: cmp.Or(verdict.Harm, api.HarmUnclear), Like: verdict.Like}
	return k
}

func leavingCard(site string) *card {
	k := newCard(api.LeavingSite, "This leads to another site, "+site+". May the agent go there and use it?")
	k.Site, k.question.Site = site, site
	return k
}

func withheldCard(site string, cause *attempt) *card {
	k := leavingCard(site)
	k.Reason, k.question.OfPage, k.attempt = "The page has gone to "+site+". May the agent see and use that site?", true, cause
	return k
}

func signInCard(reason string, tab *chrome.Tab) *card {
	k := newCard(api.SignIn, reason)
	k.Site, k.Window, k.question.OfPage = hostOf(tab.Now().URL), reason == signInPasskey, true
	return k
}

// secretCard hands a secret field to the owner.
func secretCard(a *attempt, tab *chrome.Tab) *card {
	k := newCard(api.SignIn, "This field takes a secret, which the agent may not type. Take over, fill it in, and hand back.").about(a, tab)
	k.Control, k.Values, k.Items, k.Edits = fence.Clip(a.plan.Control.Name, 120), nil, nil, nil
	k.question.Fit = k.Control
	return k
}

// about puts on a card the step that the owner would approve.
func (k *card) about(a *attempt, tab *chrome.Tab) *card {
	k.attempt, k.For, k.question.For, k.question.Step = a, a.by, a.by, a.id
	k.Site = cmp.Or(hostOf(a.evidence.URL), k.Site)
	if a.step.Action != "" {
		if k.Control = intentOf(a.step, a.plan); a.evidence.Control.Dialog != "" { // "Yes" alone says nothing
			k.Control += " in the dialog " + quoted(a.evidence.Control.Dialog)
		}
	}
	if a.by != consent.Agent {
		k.Control = a.by + ": " + cmp.Or(k.Control, "their input")
	}
	k.Values, k.Items, k.Edits = facts.Values(a.evidence), a.evidence.Control.Items(), facts.Edits(a.evidence)
	if a.plan != nil && a.plan.Box != (picture.Box{}) {
		box, width, height := a.plan.Box, float64(tab.Device().Width), float64(tab.Device().Height)
		k.Box = &watch.Box{X: box.X / width, Y: box.Y / height, Width: box.Width / width, Height: box.Height / height}
	}
	return k
}

// complete makes a card what the owner is shown, from the cards of all that its question holds.
func (k *card) complete(q consent.Question, scopes []api.Scope, held []*card) {
	var requests []string
	var sent []watch.Request
	for _, each := range held {
		sent = append(sent, each.Requests...)
		if each.question.Kind == q.Kind && each.question.Change == q.Change {
			k.Reason, k.why = each.Reason, each.why
		}
		if k.message = cmp.Or(k.message, each.message); each.Request != "" && !slices.Contains(requests, each.Request) {
			requests = append(requests, each.Request)
		}
	}
	k.Kind, k.Harm, k.Scopes, k.Request = q.Kind, q.Change.Harm, scopes, strings.Join(requests, ", ")
	if k.Requests = sent; q.Kind == api.Irreversible {
		k.Summary = facts.Summary(k.Pause, k.attempt.evidence.Title)
	}
	if q.Caught && !q.Confirm && q.Kind == api.Irreversible {
		k.Reason += " The page has tried to send it, and its request is held."
	}
}

const mostValues = 30

// details say what an approval would allow, in the site's words.
func (k *card) details(q consent.Question, s secrets) (lines []string) {
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, fence.Line(label+": "+fence.Clip(s.inPageText(text)[0], 200)))
		}
	}
	add("Site", k.Site)
	if q.Site != k.Site {
		add("Leads to", q.Site)
	}
	if q.Kind == api.Irreversible && len(k.Items) == 0 { // "Update" alone does not say of what
		add("Page", k.attempt.evidence.Title)
	}
	add("Step", k.Control)
	for _, item := range k.Items {
		add("It concerns", item)
	}
	for _, edit := range k.Edits[:min(len(k.Edits), mostValues)] {
		add("Changed", facts.Change(edit))
	}
	add("The page asks", k.message)
	add("Held request", k.Request)
	for _, value := range k.Values[:min(len(k.Values), mostValues)] {
		add("Field "+fence.Quote(value.Name), value.Value)
	}
	return lines
}
