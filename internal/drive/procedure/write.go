package procedure

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/record/journal"
)

// FromJournal writes a run's steps as a procedure. Controls are named by what they are,
// a sign-in becomes sign_in, and what a person did by hand becomes an ask.
func FromJournal(name, purpose string, s journal.Setting, steps []journal.Step) ([]byte, error) {
	var w writer
	for len(steps) > 0 {
		step := steps[0]
		w.record(step)
		steps = steps[1:]
		if filled := filledSignIn(step, steps); filled != nil {
			w.signIn(step.URL, filled)
			steps = steps[len(filled):]
		}
	}
	if w.steps == 0 {
		return nil, errors.New("the run has no steps to write down")
	}
	var head strings.Builder
	fmt.Fprintf(&head, "# Play it with: roombrowser play procedure.yaml\nversion: %d\n", Version)
	for _, top := range [][2]string{{"name", name}, {"purpose", purpose}, {"device", s.Device}, {"viewport", s.Viewport}} {
		if top[1] != "" {
			fmt.Fprintf(&head, "%s: %s\n", top[0], scalar(top[1]))
		}
	}
	return []byte(head.String() + "steps:\n" + w.text.String()), nil
}

// filledSignIn returns the steps with which an agent signed in after step, as it may on a trusted server, or nil.
func filledSignIn(step journal.Step, after []journal.Step) []journal.Step {
	n := 0
	for ; n < len(after) && step.Picture.Missing == journal.MissingSignIn && after[n].Kind == journal.Act; n++ {
		step = after[n]
	}
	if !slices.ContainsFunc(after[:n], func(s journal.Step) bool { return s.Secret }) {
		return nil
	}
	return after[:n]
}

type writer struct {
	text  strings.Builder
	steps int

	// handedOver says that the last step written gives the page to the person,
	// so their takeover and the agent's waiting for them are part of it.
	handedOver bool

	secretField string // the latest that the person was asked to fill in
}

func (w *writer) record(step journal.Step) {
	switch {
	case step.Kind == journal.Open:
		w.action(Open, cmp.Or(step.Address, step.URL))
	case step.Input != nil && step.Input.Action == api.Ask:
		w.handOver(api.Ask, step.Input.Typed())
	case step.Secret && (!w.handedOver || step.Kind == journal.Pause && step.Control.Listed() != w.secretField):
		w.secretField = step.Control.Listed()
		w.handOver(api.Ask, "Fill in "+cmp.Or(step.Control.Listed(), "the secret field")+", then continue.")
	case step.Secret: // the next key or field of the same secret
	case step.Kind == journal.Pause && step.Pause == api.SignIn && !w.handedOver:
		w.handOver(SignIn, step.URL)
	case step.Kind == journal.Takeover && !w.handedOver:
		w.handOver(api.Ask, "A person did this part by hand. Do it, then continue.")
	case step.Kind == journal.Note:
		w.action(Note, step.Line)
	case step.Kind == journal.Act && step.Input != nil:
		w.act(step)
	}
}

func (w *writer) act(step journal.Step) {
	in, control := step.Input, step.Control.Listed()
	switch in.Action {
	case api.Wait:
		if w.handedOver && in.Typed()+in.Absent == "" {
			return
		}
		w.action(in.Action, in.Typed())
		if w.argument("absent", in.Absent); in.Typed()+in.Absent != "" {
			w.argument("timeout", "45s") // as long as the agent was ready to wait
		}
	case api.Press:
		w.action(in.Action, in.Key)
		w.argument("element", control)
	case api.Scroll:
		w.action(in.Action, in.Direction)
		w.argument("element", control)
	case api.Tab:
		w.action(in.Action, strconv.Itoa(in.Tab))
	case api.Dialog:
		answer := "dismiss"
		if in.Accept != nil && *in.Accept {
			answer = "accept"
		}
		w.action(in.Action, answer)
		w.argument("text", in.Typed())
	case api.NewTab, api.Eval:
		w.action(in.Action, in.Typed())
	case api.Back, api.Forward, api.Reload, api.CloseTab:
		w.action(in.Action, "")
	default:
		w.onControl(step)
	}
	if c := step.Control; c != nil {
		w.argument("under", c.Under)
		if w.argument("href", c.Href); c.Nth > 0 {
			w.argument("nth", strconv.Itoa(c.Nth))
		}
		if in.Action == api.Click && in.Held() == "" {
			w.argument("unless", c.Becomes) // a site that remembers it would have the click undo it
		}
	}
	if step.By != "" && in.Action == api.Click && step.Control != nil && putsAway.MatchString(step.Control.Name) {
		w.text.WriteString("    if_shown: true\n")
	}
	w.argument("caption", in.Caption)
}

// putsAway matches the buttons of banners and welcomes, which a site shows once: the person who showed the job has used that up.
var putsAway = regexp.MustCompile(`(?i)^(` +
	`(close|dismiss|skip)( the| this)?( dialog| modal| banner| notice| notification| pop-?up| tour| intro)?|[×✕]|` +
	`(ok,? )?got it|no,? thanks|not now|maybe later|(accept|allow|reject|decline)( all| (all |necessary |essential )?cookies)|` +
	`schließen|alle (akzeptieren|ablehnen)|fermer|tout (accepter|refuser)|cerrar|(aceptar|rechazar) todas?|đóng|关闭|閉じる)[.!]?$`)

func (w *writer) onControl(step journal.Step) {
	in := step.Input
	control := step.Control.Listed()
	byPoint := in.Element == 0
	if byPoint {
		control = ""
	}
	w.action(in.Action, control)
	switch in.Action {
	case api.Type:
		fmt.Fprintf(&w.text, "    text: %s\n", scalar(escape(in.Typed())))
	case api.Select:
		w.argument("option", in.Option)
	case api.Upload:
		if files := in.AllFiles(); len(files) == 1 {
			w.argument("file", files[0])
		} else {
			w.text.WriteString("    files:\n")
			for _, file := range files {
				fmt.Fprintf(&w.text, "      - %s\n", scalar(escape(file)))
			}
		}
	case api.Drag:
		w.argument("to", step.To.Listed())
		byPoint = byPoint || step.To == nil
		if len(in.Path) > 0 {
			numbers := make([]string, len(in.Path))
			for i, n := range in.Path {
				numbers[i] = pixels(n)
			}
			fmt.Fprintf(&w.text, "    path: [%s]\n", strings.Join(numbers, ", "))
		}
	}
	w.argument("key", in.Held())
	if byPoint && in.HasPoint() {
		w.argument("x", pixels(*in.X))
		w.argument("y", pixels(*in.Y))
	}
}

func pixels(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

// signIn stands for steps that hold no password, and that a profile which is signed in would not meet.
func (w *writer) signIn(address string, filled []journal.Step) {
	w.action(SignIn, address)
	if i := slices.IndexFunc(filled, func(s journal.Step) bool { return s.Input.Action == api.Type && !s.Secret }); i >= 0 {
		fmt.Fprintf(&w.text, "    # To sign in unattended, take the # off these two lines:\n    # user: %s\n    # password_env: SITE_PASSWORD\n",
			scalar(escape(filled[i].Input.Typed())))
	}
}

func (w *writer) handOver(action, value string) {
	w.action(action, value)
	w.handedOver = true
}

func (w *writer) action(action, value string) {
	w.steps++
	w.handedOver = false
	if value != "" {
		value = " " + scalar(escape(value))
	}
	fmt.Fprintf(&w.text, "  - %s:%s\n", action, value)
}

func (w *writer) argument(name, value string) {
	if value != "" {
		fmt.Fprintf(&w.text, "    %s: %s\n", name, scalar(escape(value)))
	}
}

// escape keeps text from being read as a variable.
func escape(text string) string { return strings.ReplaceAll(text, "${", "$${") }

var plainScalar = regexp.MustCompile(`^[\pL\pN](?:[\pL\pN "'()\[\],./;=?@_+&%!-]|:[\pL\pN/])*$`)

// scalar writes text so that YAML reads the same text back, with quotes only where they are needed.
func scalar(text string) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if plainScalar.MatchString(text) && !strings.HasSuffix(text, " ") {
		return text
	}
	return strconv.Quote(text) // Go's escapes are a subset of YAML's
}
