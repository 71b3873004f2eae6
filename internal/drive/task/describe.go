package task

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/front/tools"
	"github.com/roombrowser/roombrowser/internal/judge/site"
)

// A control is one of an answer's numbered lines. No page text can start like one.
type control struct {
	number int
	role   string
	label  string // role and name, such as: button "Send"
	state  string // the rest of its line
}

const quoted = `"(?:[^"\\\n]|\\.)*"`

var controlLine = regexp.MustCompile(`(?m)^\[(\d+)\] ((\S+) ` + quoted + `)(.*)$`)

func controlsOf(page string) []control {
	var controls []control
	for _, m := range controlLine.FindAllStringSubmatch(page, -1) {
		number, _ := strconv.Atoi(m[1])
		controls = append(controls, control{number: number, label: m[2], role: m[3], state: m[4]})
	}
	return controls
}

// describe says what a call does, in words that stay true when the page numbers its controls anew.
func (s *Session) describe(call tools.Call) string {
	switch args := call.Args.(type) {
	case *api.OpenArgs:
		return join("open", site.Redact(args.URL), args.Device)
	case *api.ViewArgs:
		return join("view", args.Show, args.Match, when(args.Screenshot, "with a screenshot"), when(args.Part > 1, "part "+strconv.Itoa(args.Part)))
	case *api.FindArgs:
		return join("find", quote(args.What))
	case *api.ActArgs:
		steps := []string{s.describeStep(args.Step)}
		for _, step := range args.Then {
			steps = append(steps, s.describeStep(step))
		}
		return strings.Join(steps, ", then ")
	case *api.CloseArgs:
		return "close"
	}
	return "a call that cannot be read"
}

func (s *Session) describeStep(step api.Step) string {
	words := []string{step.Action, step.Key, step.Direction, cmp.Or(s.nameOf(step.Element), quote(step.What)), quote(cmp.Or(step.Typed(), step.Option, step.Absent, strings.Join(step.AllFiles(), ", ")))}
	if step.Action == api.Type && (step.Element == 0 || s.controls[step.Element].secret()) { // a field that has yet to be found may be a secret one
		words = words[:len(words)-1]
	}
	words = append(words, when(step.To > 0, "to "+s.nameOf(step.To)), when(step.Tab > 0, strconv.Itoa(step.Tab)))
	if step.HasPoint() {
		words = append(words, fmt.Sprintf("at %g,%g", *step.X, *step.Y))
	}
	if step.Accept != nil {
		words = append(words, when(*step.Accept, "accept"), when(!*step.Accept, "dismiss"))
	}
	return join(words...)
}

func (s *Session) nameOf(number int) string {
	return cmp.Or(s.controls[number].label, when(number > 0, fmt.Sprintf("[%d]", number)))
}

func (c control) secret() bool { return strings.HasPrefix(c.state, " secret") }

func quote(text string) string { return when(text != "", strconv.Quote(oneLine(text, 120))) }

func when(condition bool, word string) string {
	if condition {
		return word
	}
	return ""
}

func join(words ...string) string {
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}
