package run

import (
	"slices"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/browser/tabs"
	"github.com/roombrowser/roombrowser/internal/judge/secret"
	"github.com/roombrowser/roombrowser/internal/judge/site"
	"github.com/roombrowser/roombrowser/internal/record/byhand"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/internal/record/picture"
	"github.com/roombrowser/roombrowser/view"
)

// scribe writes a person's steps into the run's records, as the agent's are. Each recording has its own copy.
type scribe struct {
	owner      string
	tabs       *tabs.Set
	sites      *sites
	pages      *pages
	steps      *steps
	pictures   *pictures
	screencast *screencast
	secrets    secrets
	film       *film
	news       *news
	wrote      func(line string)

	tab          *chrome.Tab // the one on which a procedure would now be
	signingIn    bool        // the latest step is a sign-in
	idleTakeover int         // a takeover's step that the first of ours replaces
}

func (s *scribe) begin() {
	isPauseStep := func(step watch.Step) bool { return step.Kind == journal.Pause }
	s.tab = s.tabs.Current()
	s.signingIn = s.pages.isSigningIn() && slices.ContainsFunc(s.steps.all()[max(s.steps.count()-2, 0):], isPauseStep)
}

// admit makes the site that a tab shows one of the run's, since its owner has taken it there.
func (s *scribe) admit(tab *chrome.Tab) { s.sites.add(s.sites.foreign(tab.Now().URL)) }

// take passes a deed to the transcript, and writes what that makes final.
func (s *scribe) take(transcript *byhand.Transcript, d deed) {
	switch {
	case d.opened:
		s.tab = d.tab
		return
	case d.signIn:
		s.write(transcript.End(), byhand.Scene{})
		s.writeSignIn()
		return
	case d.Scene.URL != "":
		s.sites.add(s.sites.foreign(d.Scene.URL))
		s.write(s.switchTo(transcript, d.tab), d.Scene)
	}
	s.write(transcript.Add(d.Gesture), d.Scene)
}

// switchTo follows the person to another tab.
func (s *scribe) switchTo(transcript *byhand.Transcript, tab *chrome.Tab) []byhand.Step {
	all := s.tabs.All()
	i := slices.IndexFunc(all, func(e tabs.Entry) bool { return e.Tab == tab })
	if tab == s.tab || i < 0 {
		return nil
	}
	s.tab = tab
	s.tabs.Follow(tab)
	if s.signingIn { // its popup has closed, and a procedure may never open it
		return nil
	}
	return transcript.Add(byhand.Gesture{Kind: byhand.Whole, Step: byhand.Step{Input: api.Step{Action: api.Tab, Tab: all[i].Number}}})
}

// writeSignIn makes one step of all that is done on the pages of a sign-in.
func (s *scribe) writeSignIn() {
	if s.signingIn {
		return
	}
	if n := s.add(journal.Step{Kind: journal.Pause, Pause: api.SignIn, Line: "Signed in"}); n > 0 {
		s.pictures.keepFrame(n, nil, journal.MissingSignIn)
		s.film.showCard(journal.MissingSignIn)
	}
	s.signingIn = true
}

// write records steps. now is how the page stands.
func (s *scribe) write(steps []byhand.Step, now byhand.Scene) {
	for _, step := range steps {
		entry := entryByHand(step, s.secrets)
		if entry.Kind == journal.Open {
			s.sites.add(s.sites.foreign(step.Input.Typed()))
		}
		n := s.add(entry)
		if s.signingIn = false; n == 0 {
			return
		}
		s.pictures.keepBeforeFrame(n, step.Before.JPEG)
		if step.After.JPEG != nil {
			s.pictures.keepFrame(n, step.After.JPEG, "")
			now = step.After
		} else {
			s.pictures.takeSettled(n, nil)
		}
		s.film.showByHand(step, entry.Line, now)
	}
}

// add returns the step's number, or 0 if the run has no room for it.
func (s *scribe) add(entry journal.Step) int {
	if s.steps.count() >= maxSteps {
		s.news.remark("The run has as many steps as it can hold, so further steps that were done by hand are not recorded.")
		return 0
	}
	entry.By, entry.Undoes, s.idleTakeover = s.owner, s.idleTakeover, 0
	entry, _ = s.steps.add(entry) // the journal tries again with the next
	s.wrote(fence.Line("- " + entry.Line))
	return entry.N
}

// entryByHand is entryOf for a person's step.
func entryByHand(step byhand.Step, known secrets) journal.Step {
	input := step.Input
	if input.Action == byhand.Open {
		address := site.Redact(input.Typed())
		return journal.Step{Kind: journal.Open, Line: "Opened " + shortAddress(address), Address: address}
	}
	takesText := input.Action == api.Type || input.Action == api.Select
	asksForSecret := step.Dialog != nil && input.Text != nil && secret.Name(step.Dialog.Message)
	known.learn(input.Typed())
	plan := &act.Plan{Secret: takesText && step.On.Secret || asksForSecret || known.hide(input.Typed()) != input.Typed()}
	if c := step.On.Control; c != nil {
		input.Element, plan.Control = 1, view.Control{Role: c.Role, Name: c.Name} // a person's control has no number
	}
	if c := step.To.Control; c != nil {
		input.To, plan.To = 1, view.Control{Role: c.Role, Name: c.Name}
	}
	if plan.Secret && takesText {
		input.Action, input.Option = api.Type, ""
	}
	entry := entryOf(input, plan)
	if entry.Control, entry.Dialog = step.On.Control, step.Dialog; entry.Dialog != nil {
		if entry.Dialog.Message = known.brief(entry.Dialog.Message, 300); !plan.Secret {
			entry.Dialog.Typed = known.brief(input.Typed(), 80)
		}
	}
	entry.BeforeURL, entry.BeforeTitle = site.Redact(step.Before.URL), fence.Clip(step.Before.Title, 200)
	if entry.Before.Missing = journal.MissingFailed; step.Before.JPEG != nil {
		entry.Before = journal.Picture{Marks: marksByHand(step)}
	}
	return entry
}

// marksByHand frame the control, and dot where the pointer went if no control is there.
func marksByHand(step byhand.Step) (marks []picture.Mark) {
	if step.On.Box.Width > 0 {
		marks = append(marks, picture.Mark{Kind: picture.Frame, Box: step.On.Box})
	}
	for _, spot := range []*picture.Box{startOf(step), endOf(step)} {
		if spot != nil && *spot != step.On.Box {
			marks = append(marks, picture.Mark{Kind: picture.Dot, Box: *spot})
		}
	}
	return marks
}
