package guide

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/record/journal"
)

func did(action, line string) journal.Step {
	return journal.Step{Kind: journal.Act, Line: line, Input: &api.Step{Action: action}}
}

func with(s journal.Step, change func(*journal.Step)) journal.Step {
	change(&s)
	return s
}

func paused(kind api.Pause, line string) journal.Step {
	return journal.Step{Kind: journal.Pause, Pause: kind, Question: "q", Line: line}
}

func noted(line string) journal.Step { return journal.Step{Kind: journal.Note, Line: line} }

func answered(outcome api.Outcome) journal.Step {
	return journal.Step{Kind: journal.Answer, Question: "q", Outcome: outcome}
}

// told is a guide's steps, less its result, as "card: caption / note".
func told(steps ...journal.Step) (lines []string) {
	steps = slices.Insert(steps, 0, journal.Step{Kind: journal.Open, Line: "Opened example.com", Address: "https://example.com"})
	for i := range steps {
		steps[i].N = i + 1
	}
	for _, step := range Make("", steps, func(int) Sight { return Sight{Page: new(Picture)} }).Steps {
		lines = append(lines, strings.TrimSuffix(strings.TrimPrefix(string(step.Card)+": "+step.Caption+" / "+step.Note, ": "), " / "))
	}
	return lines
}

func TestAGuideSpeaksToItsReader(t *testing.T) {
	pay, wait, takeover := did(api.Click, `Clicked "Pay"`), did(api.Wait, "Waited"), journal.Step{Kind: journal.Takeover, By: "alice", Line: "alice took over"}
	approval, question := paused(api.Irreversible, "Paused for approval"), &journal.Dialog{Kind: "confirm", Message: "Go on?"}
	approved := with(pay, func(s *journal.Step) { s.ApprovedBy = "alice" })
	for name, c := range map[string]struct {
		steps []journal.Step
		want  []string
	}{
		"waits and further scrolls go": {
			[]journal.Step{did(api.Scroll, "Scrolled down"), wait, did(api.Scroll, "Scrolled down"), did(api.Type, `Typed "" into "Name"`), did(api.Click, "Clicked the page at 10, 20")},
			[]string{"Scroll down", `Clear "Name"`, "Click the marked spot"},
		},
		"a caption hides nothing": {
			[]journal.Step{with(pay, func(s *journal.Step) { s.Line, s.Did = "Check the ticket", s.Line })},
			[]string{`Check the ticket / Click "Pay".`},
		},
		"a sign-in is one card": {
			[]journal.Step{
				with(did(api.Click, `Clicked "Account"`), func(s *journal.Step) { s.Picture.Missing = journal.MissingSignIn }),
				paused(api.SignIn, "Paused for a sign-in"), takeover, answered(api.Withdrawn), wait,
			},
			[]string{`Click "Account"`, "sign_in: Sign in with your own account / If you are signed in already, go on."},
		},
		"a procedure's sign-in is that card too": {
			[]journal.Step{with(did(api.Click, `Clicked "Account"`), func(s *journal.Step) { s.Picture.Missing = journal.MissingSignIn }), noted("Signed in"), pay},
			[]string{`Click "Account"`, "sign_in: Sign in with your own account / If you are signed in already, go on.", `Click "Pay"`},
		},
		"even where no page was withheld": {
			[]journal.Step{noted("Signed in"), pay},
			[]string{"sign_in: Sign in with your own account / If you are signed in already, go on.", `Click "Pay"`},
		},
		"a check is the reader's to make": {
			[]journal.Step{noted(`Checked that "Due" shows`), noted(`Checked that the address holds "/pay"`), noted("Checked that by phone"), pay},
			[]string{`Check that "Due" shows`, `Check that the address holds "/pay"`, "Checked that by phone", `Click "Pay"`},
		},
		"a secret field has its name": {
			[]journal.Step{with(paused(api.SignIn, `Paused for a person to fill in "Card number"`), func(s *journal.Step) { s.Secret = true }), takeover},
			[]string{`Fill in "Card number" with your own details`},
		},
		"a takeover is a card": {
			[]journal.Step{takeover, takeover},
			[]string{"by_hand: Do this part by hand, until your page looks like the next picture / These steps were not recorded."},
		},
		"a recorded takeover is its steps": {
			[]journal.Step{takeover, with(pay, func(s *journal.Step) { s.By, s.Undoes = "alice", 2 })},
			[]string{`Click "Pay"`},
		},
		"an ask has its reply": {
			[]journal.Step{paused(api.Asked, "Asked: Which size?"), with(answered(api.Approved), func(s *journal.Step) { s.Reply = "Large" })},
			[]string{`by_hand: Which size? / The answer here was: "Large"`},
		},
		"an approved step warns, and its dialog is a card": {
			[]journal.Step{approval, answered(api.Approved), with(approved, func(s *journal.Step) { s.Dialog = question })},
			[]string{`Click "Pay" / ` + carefulNote, "dialog: Click OK in the browser's dialog / Go on?"},
		},
		"leaving the site needs no warning": {
			[]journal.Step{paused(api.LeavingSite, "Paused"), answered(api.Approved), approved},
			[]string{`Click "Pay"`},
		},
		"a declined step goes": {[]journal.Step{approval, answered(api.Refused)}, nil},
		"so does one whose request was dropped": {
			[]journal.Step{pay, approval, with(answered(api.Refused), func(s *journal.Step) { s.Undoes = 2 })}, nil,
		},
		"and one that led to a declined site": {
			[]journal.Step{with(pay, func(s *journal.Step) { s.Picture.Missing = journal.MissingWithheld }), paused(api.LeavingSite, "Paused"), answered(api.Refused)}, nil,
		},
		"long text ends where the editor can hold it": {
			[]journal.Step{did(api.Click, "Clicked "+strings.Repeat("é", 900))},
			[]string{"Click " + strings.Repeat("é", maxText-7) + "…"},
		},
	} {
		if diff := cmp.Diff(c.want, told(c.steps...)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestAGuideSaysWhenItIsDone(t *testing.T) {
	for line, want := range map[string][]string{
		`Checked that "Paid" shows`: {`Done. Check that "Paid" shows`},
		"It has been sent":          {"It has been sent"},
		"Signed in":                 {"Sign in with your own account", resultCaption},
	} {
		page := &Picture{ID: "picture-1"}
		var got []string
		for _, step := range Make("", []journal.Step{noted(line)}, func(int) Sight { return Sight{Page: page, After: page} }).Steps {
			got = append(got, step.Caption)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", line, diff)
		}
	}
}
