package guide

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/internal/record/picture"
)

// Sight is what is known of how a step looked.
type Sight struct {
	Page  *Picture // on which it was taken, with its control marked; or nil
	URL   string   // of that page
	After *Picture // the plain page after it; or nil
}

const (
	resultCaption = "Done. The page now looks like this."
	carefulNote   = "Check the page first: this cannot be undone."
)

// Make words a run's steps for a reader. sight is asked about each by its number.
func Make(title string, steps []journal.Step, sight func(n int) Sight) Guide {
	m := maker{Guide: Guide{Version: version, Title: limited(title)}, replies: map[string]string{}}
	for _, s := range steps {
		if s.Kind == journal.Answer {
			m.replies[s.Question] = s.Reply
		}
	}
	var result Step
	var endsInNote bool
	for _, s := range journal.Standing(steps) {
		seen := sight(s.N)
		m.tell(s, seen)
		if s.Picture.Missing == journal.MissingSignIn {
			m.signIn(s.URL)
		}
		if s.Kind != journal.Pause && (seen.After != nil || s.Kind == journal.Act && actionOf(s) != api.Wait) {
			result, endsInNote = Step{Caption: resultCaption, Address: s.URL, Picture: seen.After}, s.Kind == journal.Note
			if actionOf(s) == api.Wait {
				result.Caption = cmp.Or(captionOf(s), resultCaption)
			}
		}
	}
	// A procedure's closing caption on a plain page is the result already.
	if last := m.latest().Picture; result.Picture != nil && (last == nil || last.ID != result.Picture.ID || !endsInNote) {
		m.add(result)
	} else if m.checking {
		m.Steps[len(m.Steps)-1].Caption = limited("Done. " + m.latest().Caption)
	}
	return m.Guide
}

type maker struct {
	Guide
	replies map[string]string // by question

	handedOver bool      // the latest step gives the reader the page, so a takeover needs no card of its own
	checking   bool      // the latest step asks the reader to check the page
	awaited    api.Pause // what the next act had to be approved for
}

func (m *maker) add(step Step) {
	step.Caption, step.Note, step.Address = limited(step.Caption), limited(step.Note), limited(step.Address)
	if step.Picture != nil {
		step.Picture = new(*step.Picture)
		if marks := step.Picture.Marks; len(marks) == 1 && marks[0].Kind == picture.Frame {
			step.Picture.Focus = marks[0].Box
		}
	}
	m.Steps, m.handedOver, m.checking = append(m.Steps, step), false, false
}

// limited ends a text in an ellipsis where the editor could not hold it.
func limited(text string) string { return fence.Clip(oneLine(text), maxText) }

func (m *maker) handOver(step Step) {
	m.add(step)
	m.handedOver = true
}

func (m *maker) latest() Step {
	if len(m.Steps) == 0 {
		return Step{}
	}
	return m.Steps[len(m.Steps)-1]
}

func (m *maker) signIn(address string) {
	if m.latest().Card != signInCard {
		m.handOver(Step{Card: signInCard, Caption: "Sign in with your own account", Note: "If you are signed in already, go on.", Address: address})
	}
}

func (m *maker) tell(s journal.Step, seen Sight) {
	switch s.Kind {
	case journal.Open:
		m.open(s, seen)
	case journal.Act:
		m.act(s, seen)
	case journal.Pause:
		m.pause(s, seen)
	case journal.Takeover:
		if !m.handedOver {
			m.handOver(Step{Card: byHandCard, Caption: "Do this part by hand, until your page looks like the next picture", Note: "These steps were not recorded.", Address: s.URL})
		}
	case journal.Note:
		m.note(s, seen)
	}
}

// checked matches the line of a procedure's assert that has no caption.
var checked = regexp.MustCompile(`^Checked that ("|the address holds ")`)

// note keeps what a procedure's author wrote, and turns what the run reported of itself into a request.
func (m *maker) note(s journal.Step, seen Sight) {
	switch {
	case seen.Page == nil:
	case s.Line == "Signed in": // the next step shows the page that it led to
		m.signIn(s.URL)
	default:
		m.add(Step{Caption: checked.ReplaceAllString(s.Line, "Check that $1"), Address: seen.URL, Picture: seen.Page})
		m.checking = checked.MatchString(s.Line)
	}
}

// open makes no step of where a run began, unless it has a caption: the next step shows that page.
func (m *maker) open(s journal.Step, seen Sight) {
	address, first := cmp.Or(s.Address, s.URL), len(m.Steps) == 0
	if first {
		m.Start = limited(address)
	}
	step := Step{Caption: "Go to " + address, Address: address, Picture: seen.Page}
	if caption := captionOf(s); caption != "" {
		step.Caption, step.Note = caption, step.Caption
	} else if first {
		return
	}
	m.add(step)
}

func (m *maker) pause(s journal.Step, seen Sight) {
	switch {
	case s.Secret:
		field := "the marked field"
		if name, named := strings.CutPrefix(s.Line, "Paused for a person to fill in "); named && name != `""` {
			field = name
		}
		m.handOver(Step{Caption: "Fill in " + field + " with your own details", Address: seen.URL, Picture: seen.Page})
	case s.Pause == api.SignIn:
		m.signIn(s.URL)
	case s.Pause == api.Asked:
		step := Step{Card: byHandCard, Caption: strings.TrimPrefix(s.Line, "Asked: "), Address: s.URL}
		if reply := m.replies[s.Question]; reply != "" {
			step.Note = `The answer here was: "` + fence.Clip(reply, 200) + `"`
		}
		m.handOver(step)
	default:
		m.awaited = s.Pause
	}
}

func (m *maker) act(s journal.Step, seen Sight) {
	action := actionOf(s)
	step := Step{Caption: instruction(*s.Made()), Address: seen.URL, Picture: seen.Page}
	switch {
	case action == api.Wait, action == api.Eval && s.Did == "":
		return
	case s.Before.Missing == journal.MissingSignIn || seen.Page == nil && m.latest().Card == signInCard && s.Picture.Missing == journal.MissingSignIn:
		m.signIn(s.URL)
		return
	case action == api.Scroll && m.latest().Caption == step.Caption && s.Did == "":
		return
	case action == api.Dialog:
		step = dialogStep(s, !strings.HasSuffix(*s.Made(), "Cancel"))
	}
	if caption := captionOf(s); caption != "" && caption != step.Caption {
		step.Caption, step.Note = caption, strings.TrimSpace(step.Caption+". "+step.Note)
	}
	if action != api.Dialog && (s.ApprovedBy != "" || s.Permission != "") && m.awaited != api.LeavingSite && m.awaited != api.Uploading {
		step.Note = strings.TrimSpace(step.Note + " " + carefulNote)
	}
	m.awaited = ""
	if m.add(step); action != api.Dialog && s.Dialog != nil {
		m.add(dialogStep(s, true))
	}
}

func dialogStep(s journal.Step, accepted bool) Step {
	dialog := cmp.Or(s.Dialog, new(journal.Dialog))
	buttons := map[bool]string{true: "OK", false: "Cancel"}
	switch dialog.Kind {
	case "alert":
		accepted = true
	case "beforeunload":
		buttons[true] = "Leave"
	}
	step := Step{Card: dialogCard, Button: buttons[accepted], Note: dialog.Message, Address: cmp.Or(s.BeforeURL, s.URL)}
	if step.Caption = "Click " + step.Button + " in the browser's dialog"; accepted && dialog.Typed != "" {
		step.Caption = `Type "` + dialog.Typed + `" into the browser's dialog, and click OK`
	}
	return step
}

func actionOf(s journal.Step) string {
	if s.Kind != journal.Act || s.Input == nil {
		return ""
	}
	return s.Input.Action
}

// captionOf is the step's line if somebody wrote it, and else "".
func captionOf(s journal.Step) string {
	if s.Did != "" || s.Kind == journal.Open && !strings.HasPrefix(s.Line, "Opened") || s.Input != nil && s.Input.Caption != "" {
		return s.Line
	}
	return ""
}

// verbOf finds the action that a made line starts with, and the rest of the line.
func verbOf(line string) (step api.Step, rest string, found bool) {
	actions := api.Actions()
	i := slices.IndexFunc(actions, func(action string) bool {
		return strings.HasPrefix(line+" ", api.Step{Action: action}.Verb().Done+" ")
	})
	if i < 0 {
		return step, line, false
	}
	step.Action = actions[i]
	return step, strings.TrimPrefix(line, step.Verb().Done), true
}

// rewordings put what means nothing to a reader in other words.
var rewordings = []struct {
	from *regexp.Regexp
	to   string
}{
	{regexp.MustCompile(`^([^"]*) the page at \d+, \d+$`), "$1 the marked spot"},
	{regexp.MustCompile(`^Drag (.*) to the page at \d+, \d+$`), "Drag $1 to the marked spot"},
	{regexp.MustCompile(`^Type "" into `), "Clear "},
	{regexp.MustCompile(`^Type a secret into (.*)`), "Fill in $1 with your own details"},
	{regexp.MustCompile(`^(Type|Choose) •••$`), "Fill in the marked field"},
	{regexp.MustCompile(`^([^"]*) •••$`), "$1 the marked control"},
}

// instruction turns a made line into a request: Clicked "Export" into Click "Export".
// It starts from the line and not from the step's arguments, since only the line has been masked.
func instruction(line string) string {
	step, rest, found := verbOf(line)
	if !found {
		return line
	}
	line = step.Verb().ToDo + rest
	for _, r := range rewordings {
		line = r.from.ReplaceAllString(line, r.to)
	}
	return line
}
