package procedure

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/judge/site"
)

// A field is a value that a step can hold: how it is read, and what editors are told of it.
type field struct {
	about   string
	choices []string // for editors
	many    bool     // it may be a list, whose items are read in turn
	read    func(s *Step, value string) error
}

// An action says what a step takes. The validator and the JSON Schema are both made from these.
type action struct {
	name     string
	about    string
	value    *field   // nil if it takes none
	optional bool     // the value may be left out
	valueAs  string   // the name that browser_act gives the value, which is understood too
	needs    []string // arguments
	may      []string
	pageless bool // it can come before the first open
}

var (
	apart  = []string{"under", "href", "nth"}
	spot   = append([]string{"x", "y"}, apart...)
	held   = append([]string{"key"}, spot...)
	within = append([]string{"element", "what"}, apart...)
	common = []string{"caption", "timeout"}
)

var actions = []action{
	{name: Open, about: "Go to an address.", value: &address, valueAs: "url", pageless: true},
	{name: api.Click, about: "Click a control, or the point x, y.", value: &control, valueAs: "what", optional: true, may: append([]string{"if_shown", "unless"}, held...)},
	{name: api.DoubleClick, about: "Double-click a control, or the point x, y.", value: &control, valueAs: "what", optional: true, may: held},
	{name: api.RightClick, about: "Right-click a control, or the point x, y.", value: &control, valueAs: "what", optional: true, may: held},
	{name: api.Hover, about: "Move the pointer to a control, or to the point x, y.", value: &control, valueAs: "what", optional: true, may: spot},
	{name: api.Type, about: "Replace a field's content with text, or with no control add it at the focus.", value: &control, valueAs: "what", optional: true, needs: []string{"text"}, may: apart},
	{name: api.Select, about: "Choose an option of a dropdown.", value: &control, valueAs: "what", needs: []string{"option"}, may: apart},
	{name: api.Drag, about: "Drag a control to another, or to the point x, y. With no control, drag along path, or from x, y.", value: &control, valueAs: "what", optional: true, may: append([]string{"to", "path"}, held...)},
	{name: api.Upload, about: "Give file, or files, to a control.", value: &control, valueAs: "what", may: append([]string{"file", "files"}, apart...)},
	{name: api.Press, about: "Press a key, such as Enter or Control+a.", value: words("a key"), valueAs: "key", may: within},
	{name: api.Scroll, about: "Scroll the page, or the box that holds element.", value: &direction, valueAs: "direction", may: within},
	{name: api.Wait, about: "Wait until text shows and absent is gone, or briefly for the page to change.", value: words("text"), valueAs: "text", optional: true, may: []string{"absent"}},
	{name: api.Ask, about: "Hand the page to the person with a request.", value: words("a request"), valueAs: "text"},
	{name: api.Tab, about: "Switch to the tab with this number.", value: &tab},
	{name: api.NewTab, about: "Open an address in a new tab.", value: &address, valueAs: "text"},
	{name: api.CloseTab, about: "Close the current tab."},
	{name: api.Dialog, about: "Answer the open native dialog.", value: &answer, valueAs: "accept", may: []string{"text"}},
	{name: api.Eval, about: "Evaluate an expression. It needs --allow-eval.", value: words("an expression"), valueAs: "text"},
	{name: api.Back, about: "Go back."},
	{name: api.Forward, about: "Go forward."},
	{name: api.Reload, about: "Reload the page."},
	{name: Assert, about: "Fail unless text shows, the address holds url, and absent is gone.", value: words("text"), valueAs: "text", optional: true, may: []string{"url", "absent"}},
	{name: SignIn, about: "Let the person sign in, or sign in with user and password_env.", value: &address, optional: true, may: []string{"user", "password_env"}, pageless: true},
	{name: Highlight, about: "Frame a control in the pictures and the video.", value: &control, valueAs: "what", may: apart},
	{name: Spotlight, about: "Dim everything but a control in the pictures and the video.", value: &control, valueAs: "what", may: apart},
	{name: Annotate, about: "Label a control in the pictures and the video.", value: &control, valueAs: "what", needs: []string{"text"}, may: apart},
	{name: Mask, about: "Hide text, or css=SELECTOR, in every later picture and frame.", value: &hidden, pageless: true},
	{name: Blackout, about: "Hide the whole page in pictures and frames, or show it again.", value: &toggle, pageless: true},
	{name: Screenshot, about: "Save a PNG in the output folder.", value: &pngName, may: append([]string{"scale", "of"}, apart...)},
	{name: Sleep, about: "Let time pass, such as 1.5s.", value: &pause, pageless: true},
	{name: Set, about: "Give variables new values from here on.", pageless: true},
	{name: Note, about: "Add a line to the replay and the live view.", value: words("text"), valueAs: "text", pageless: true},
	{name: Include, about: "Play another procedure's steps. The path is relative to this file.", value: words("a path"), pageless: true},
}

var arguments = map[string]field{
	"text":     {about: "a value", read: func(s *Step, v string) error { s.Text = &v; return nil }},
	"option":   filled("an option's label or value", func(s *Step) *string { return &s.Option }),
	"file":     filled("a file in the workspace", func(s *Step) *string { return &s.File }),
	"files":    {about: "a list of files in the workspace", many: true, read: readFile},
	"path":     {about: "a list of CSS pixels, x and y for each point, such as [10, 20, 300, 20]", many: true, read: readPath},
	"key":      {about: "keys to hold, such as Control or Shift+Alt", read: readModifiers},
	"what":     control,
	"url":      filled("a part of the address", func(s *Step) *string { return &s.URL }),
	"absent":   filled("text that must not show", func(s *Step) *string { return &s.Absent }),
	"user":     filled("a user name", func(s *Step) *string { return &s.User }),
	"caption":  {about: "the step's line in the replay, guide and video", read: func(s *Step, v string) error { s.Caption = v; return nil }},
	"element":  control,
	"of":       control,
	"to":       {about: control.about, read: func(s *Step, v string) (err error) { s.To, err = readControl(v); return }},
	"under":    filled("the heading above the control", func(s *Step) *string { return &s.Under }),
	"href":     filled("the path that the link leads to", func(s *Step) *string { return &s.Href }),
	"nth":      whole("which of several equal controls, from 1", func(s *Step) *int { return &s.Nth }),
	"x":        coordinate(func(s *Step) **float64 { return &s.X }),
	"y":        coordinate(func(s *Step) **float64 { return &s.Y }),
	"timeout":  duration(func(s *Step) *time.Duration { return &s.Timeout }),
	"scale":    {about: "a number from 1 to 3", read: func(s *Step, v string) (err error) { s.Scale, err = readNumber(v, 1, 3); return }},
	"if_shown": onOrOff("true", "false"),
	"unless":   state,
	"password_env": {about: "the name of an environment variable that ends in _PASSWORD", read: func(s *Step, v string) error {
		s.PasswordEnv = v
		if !passwordEnv.MatchString(v) {
			return errMaybeSecret
		}
		return nil
	}},
}

var (
	control   = field{about: "a control's description, or css=SELECTOR", read: func(s *Step, v string) (err error) { s.Control, err = readControl(v); return }}
	hidden    = field{about: "text, or css=SELECTOR", read: func(s *Step, v string) (err error) { s.Value, err = readControl(v); return }}
	address   = field{about: "an address that starts with http:// or https://", read: readAddress}
	pngName   = field{about: "a bare file name, such as home.png", read: readPNGName}
	tab       = whole("a tab's number, from 1", func(s *Step) *int { return &s.Tab })
	pause     = duration(func(s *Step) *time.Duration { return &s.Duration })
	toggle    = onOrOff("true", "false")
	answer    = onOrOff("accept", "dismiss")
	direction = field{about: "up, down, left, right, top or bottom", choices: api.Directions, read: func(s *Step, v string) error {
		s.Value = fold(v)
		return unless(slices.Contains(api.Directions, s.Value))
	}}
	states = []string{api.Expanded, api.Checked, api.Unchecked}
	state  = field{about: "expanded, checked or unchecked", choices: states, read: func(s *Step, v string) error {
		s.Unless = fold(v)
		return unless(slices.Contains(states, s.Unless))
	}}
)

// A field's reader returns one of these, and the message is made from the field's description.
var (
	errUnfit       = errors.New("unfit")
	errMaybeSecret = errors.New("unfit, and not to be quoted")
)

var passwordEnv = regexp.MustCompile(`^\w+_PASSWORD$`)

// maxDuration bounds a sleep or a timeout.
const maxDuration = time.Hour

func unless(fits bool) error {
	if fits {
		return nil
	}
	return errUnfit
}

func words(about string) *field {
	f := filled(about, func(s *Step) *string { return &s.Value })
	return &f
}

func filled(about string, in func(*Step) *string) field {
	return field{about: about, read: func(s *Step, v string) error {
		*in(s) = v
		return unless(strings.TrimSpace(v) != "")
	}}
}

func whole(about string, in func(*Step) *int) field {
	return field{about: about, read: func(s *Step, v string) error {
		n, err := strconv.Atoi(strings.TrimSpace(v))
		*in(s) = n
		return unless(err == nil && n > 0)
	}}
}

func coordinate(in func(*Step) **float64) field {
	return field{about: "a number of CSS pixels, such as 120 or 64.5", read: func(s *Step, v string) error {
		n, err := readNumber(v, 0, math.MaxInt16)
		*in(s) = &n
		return err
	}}
}

func duration(in func(*Step) *time.Duration) field {
	return field{about: "a duration with its unit, such as 500ms, 1.5s or 2m, up to 1h", read: func(s *Step, v string) error {
		d, err := time.ParseDuration(strings.Join(strings.Fields(strings.ToLower(v)), ""))
		*in(s) = d
		return unless(err == nil && d >= 0 && d <= maxDuration)
	}}
}

func onOrOff(on, off string) field {
	return field{about: on + " or " + off, choices: []string{on, off}, read: func(s *Step, v string) error {
		s.On = slices.Contains([]string{on, "true", "yes", "on"}, fold(v))
		return unless(s.On || slices.Contains([]string{off, "false", "no", "off"}, fold(v)))
	}}
}

func readNumber(v string, least, most float64) (float64, error) {
	n, err := strconv.ParseFloat(strings.TrimSpace(v), 64)
	return n, unless(err == nil && n >= least && n <= most)
}

func readControl(v string) (string, error) {
	v = strings.TrimSpace(v)
	if prefix, selector, ok := strings.Cut(v, "="); ok && fold(prefix) == "css" {
		return api.SelectorPrefix + strings.TrimSpace(selector), unless(selector != "")
	}
	return v, unless(v != "")
}

func readFile(s *Step, v string) error {
	s.Files = append(s.Files, v)
	return unless(strings.TrimSpace(v) != "")
}

func readPath(s *Step, v string) error {
	for number := range strings.FieldsSeq(strings.ReplaceAll(v, ",", " ")) {
		n, err := readNumber(number, 0, math.MaxInt16)
		if err != nil {
			return err
		}
		s.Path = append(s.Path, n)
	}
	return unless(strings.TrimSpace(v) != "")
}

func readModifiers(s *Step, v string) error {
	s.Key = strings.TrimSpace(v)
	_, ok := api.Modifiers(v)
	return unless(ok && s.Key != "")
}

func readAddress(s *Step, v string) error {
	s.Value = strings.TrimSpace(v)
	u := site.Parse(s.Value)
	if u == nil {
		return errUnfit
	}
	if _, ok := u.User.Password(); ok {
		return errPassword
	}
	return nil
}

var errPassword = fmt.Errorf("a password does not belong in a procedure. Use %s with user and password_env", SignIn)

func readPNGName(s *Step, v string) error {
	s.Value = strings.TrimSpace(v)
	if !strings.HasSuffix(strings.ToLower(s.Value), ".png") {
		s.Value += ".png"
	}
	return unless(isFileName(s.Value))
}

var fileName = regexp.MustCompile(`^[^.\p{Cc}/\\:*?"<>|][^\p{Cc}/\\:*?"<>|]*$`)

// isFileName reports whether every platform takes name as a visible file in the folder it is joined to.
func isFileName(name string) bool { return len(name) <= 200 && fileName.MatchString(name) }

func actionNamed(name string) *action {
	if i := slices.IndexFunc(actions, func(a action) bool { return a.name == name }); i >= 0 {
		return &actions[i]
	}
	return nil
}

func (a *action) arguments() []string {
	if a.name == Set || a.name == Include {
		return nil
	}
	return slices.Concat(a.needs, a.may, common)
}
