package procedure

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/internal/testkit/propertytest"
)

var opening = journal.Step{Kind: journal.Open, Address: "https://example.com/a?b=1"}

func act(in api.Step, role, name string) journal.Step {
	step := journal.Step{Kind: journal.Act, Input: &in}
	if role != "" {
		in.Element, step.Control = 7, &journal.Control{Role: role, Name: name}
	}
	return step
}

func TestFromJournal(t *testing.T) {
	secret := act(api.Step{Action: api.Type}, "textbox", "API key")
	secret.Secret = true
	drag := act(api.Step{Action: api.Drag, To: 9}, "button", "Card")
	drag.To = &journal.Control{Role: "button", Name: "Done"}
	data, err := FromJournal("job", "Do: it", journal.Setting{Device: "phone"}, []journal.Step{
		opening,
		{Kind: journal.Pause, Pause: api.SignIn, URL: "https://id.example.com/login"},
		{Kind: journal.Takeover, By: "maya"},
		act(api.Step{Action: api.Wait}, "", ""),
		act(api.Step{Action: api.Type, Text: new("")}, "textbox", "Month"),
		{Kind: journal.Pause, Pause: api.Irreversible},
		act(api.Step{Action: api.Click, Caption: "Pay ${now}"}, "button", "Pay (Action; db-7)"),
		act(api.Step{Action: api.Hover, X: new(10.5), Y: new(20.0)}, "", ""),
		act(api.Step{Action: api.Press, Key: "Enter"}, "textbox", "Month"),
		act(api.Step{Action: api.Dialog, Accept: new(false)}, "", ""),
		drag,
		{Kind: journal.Takeover, By: "maya"},
		act(api.Step{Action: api.Back}, "", ""),
		secret,
	})
	if err != nil {
		t.Fatal(err)
	}
	const want = `# Play it with: roombrowser play procedure.yaml
version: 1
name: job
purpose: "Do: it"
device: phone
steps:
  - open: https://example.com/a?b=1
  - sign_in: https://id.example.com/login
  - type: textbox "Month"
    text: ""
  - click: button "Pay (Action; db-7)"
    caption: "Pay $${now}"
  - hover:
    x: 10.5
    y: 20
  - press: Enter
    element: textbox "Month"
  - dialog: dismiss
  - drag: button "Card"
    to: button "Done"
  - ask: A person did this part by hand. Do it, then continue.
  - back:
  - ask: Fill in textbox "API key", then continue.
`
	if diff := cmp.Diff(want, string(data)); diff != "" {
		t.Error(diff)
	}
	if got := len(load(t, string(data), nil).Steps); got != 11 {
		t.Errorf("it loads as %d steps", got)
	}
}

func TestAnAgentsOwnSignInBecomesOneStep(t *testing.T) {
	steps := []journal.Step{
		opening,
		act(api.Step{Action: api.Type, Text: new("admin")}, "textbox", "User"),
		act(api.Step{Action: api.Type}, "textbox", "Password"),
		act(api.Step{Action: api.Click}, "button", "Log in"),
		act(api.Step{Action: api.Click}, "button", "Edit"),
	}
	steps[0].URL, steps[2].Secret, steps[4].Control.Under = "http://localhost/login", true, "Notes"
	for i := range 3 {
		steps[i].Picture.Missing = journal.MissingSignIn
	}
	data, err := FromJournal("job", "", journal.Setting{}, steps)
	if err != nil {
		t.Fatal(err)
	}
	got := load(t, strings.NewReplacer("# user", "user", "# password", "password").Replace(string(data)), nil).Steps[1:]
	want := []Step{
		{Action: SignIn, Value: "http://localhost/login", User: "admin", PasswordEnv: "SITE_PASSWORD", Timeout: DefaultTimeout},
		{Action: api.Click, Control: `button "Edit"`, Under: "Notes", Timeout: DefaultTimeout},
	}
	if diff := cmp.Diff(want, got, anywhere); diff != "" {
		t.Error(diff)
	}
}

func TestRecordedTextStaysText(t *testing.T) {
	dir := t.TempDir()
	awkward := rapid.SampledFrom([]string{"$", "${", "x", "}", ": ", ":", " #", " ", "\n", "\r", "\t", `"`, "'", `\`, "- ", "*", "&", "!", "%", ",", "?", "|", "[", "]", "no", "007", "css=", "\u00a0", "\u2028", "\ufeff", "😀"})
	texts := rapid.OneOf(rapid.String(), rapid.Map(rapid.SliceOf(awkward), func(s []string) string { return strings.Join(s, "") }))
	propertytest.Check(t, func(t *rapid.T) {
		typed, name := texts.Draw(t, "typed"), texts.Draw(t, "name")
		data, err := FromJournal("job", name, journal.Setting{}, []journal.Step{opening, act(api.Step{Action: api.Type, Text: &typed}, "textbox", name)})
		if err != nil {
			t.Fatal(err)
		}
		p, err := Load(write(t, dir, "job.yaml", string(data)), nil)
		if err != nil {
			t.Fatalf("%v\n%s", err, data)
		}
		if got := p.Steps[1]; len(p.Steps) != 2 || *got.Text != typed || got.Control != `textbox "`+name+`"` {
			t.Fatalf("read %q into %q from\n%s", *got.Text, got.Control, data)
		}
	})
}

func TestADraftKeepsEveryArgumentOfAStep(t *testing.T) {
	fromPoint := act(api.Step{Action: api.Drag, X: new(5.0), Y: new(6.0), To: 9}, "", "")
	fromPoint.To = &journal.Control{Role: "button", Name: "Done"}
	data, err := FromJournal("job", "", journal.Setting{}, []journal.Step{
		opening,
		act(api.Step{Action: api.Click, Key: "ctrl + shift"}, "text", "b.png"),
		act(api.Step{Action: api.Click, Key: "Enter"}, "button", "Next"),
		act(api.Step{Action: api.Type, Text: new("more")}, "", ""),
		act(api.Step{Action: api.Drag, Path: []float64{1, 2.5, 3, 4}}, "", ""),
		fromPoint,
		act(api.Step{Action: api.Upload, File: "a, b.txt", Files: []string{"#2: ${x}.txt"}}, "file", "Photos"),
		act(api.Step{Action: api.Wait, Absent: "Importing"}, "", ""),
		act(api.Step{Action: api.Scroll, Direction: "bottom"}, "", ""),
	})
	if err != nil {
		t.Fatal(err)
	}
	byHand := "  - drag:\n    path: [[1, 2.5], [3, 4]]\n  - drag:\n    path: 1,2.5 3,4\n  - click:\n    what: Next\n"
	along, next := Step{Action: api.Drag, Path: []float64{1, 2.5, 3, 4}}, Step{Action: api.Click, Control: "Next"}
	want := []Step{
		{Action: api.Click, Control: `text "b.png"`, Key: "Control+Shift"},
		{Action: api.Click, Control: `button "Next"`},
		{Action: api.Type, Text: new("more")},
		along,
		{Action: api.Drag, X: new(5.0), Y: new(6.0), To: `button "Done"`},
		{Action: api.Upload, Control: `file "Photos"`, Files: []string{"a, b.txt", "#2: ${x}.txt"}},
		{Action: api.Wait, Absent: "Importing"},
		{Action: api.Scroll, Value: "bottom"},
		along, along, next,
	}
	if diff := cmp.Diff(want, load(t, string(data)+byHand, nil).Steps[1:], cmpopts.IgnoreFields(Step{}, "At", "Timeout")); diff != "" {
		t.Errorf("(-want +got):\n%s\n%s", diff, data)
	}
}
