package guard

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/judge/words"
)

// consequences are what a pause says of each class.
var consequences = map[string]struct {
	harm api.Harm
	why  string
}{
	destroy: {api.HarmDelete, "it would delete something"},
	pay:     {api.HarmPay, "it would pay or move money"},
	send:    {api.HarmSend, "it would send something to other people"},
	publish: {api.HarmPublish, "it would publish, merge or deploy something"},
	grant:   {api.HarmGrant, "it would change who has access"},
	cut:     {api.HarmStop, "it would stop, cancel or revoke something"},
	replace: {api.HarmDelete, "it would overwrite something"},
	bind:    {api.HarmSign, "it would approve or sign something"},
	execute: {api.HarmRun, "it would run a command or code"},
	warning: {api.HarmUnclear, "the page says that it cannot be undone"},
	writes:  {api.HarmSave, "it would change something on the site"},
	unclear: {api.HarmUnclear, "it sends a request that may change something on the site"},
}

func pause(class string) Verdict {
	return Verdict{Pause: true, Why: consequences[class].why, Harm: consequences[class].harm}
}

// Confirm judges the confirm() that a step has raised. It always pauses, since the page itself asks.
func Confirm(s Step, message string) Verdict {
	s = s.resolved()
	s.Control.Dialog = message
	v := pause(cmp.Or(readDialog(message).harm, s.meaning().harm, unclear)).about(s, nil)
	v.Why = "the page asks for confirmation"
	return v
}

// about says which later steps are like the one that paused. r is nil if no request is known.
func (v Verdict) about(s Step, r *Request) Verdict {
	if v.Pause && !v.Harm.Graver(api.HarmSave) && s.changesAccess() {
		v = pause(grant)
	}
	switch scopes := v.Harm.Scopes(); {
	case !v.Pause || len(scopes) == 1:
	case !slices.Contains(scopes, api.Always):
		v.Like = s.wording()
	case r == nil && s.Action == api.Click && s.savesBySocket() && s.wording() != "":
		v.Like = "websocket: " + s.wording()
	case r != nil && v != pause(warning):
		v.Like = Shape(s.URL, *r)
	}
	return v
}

// quotation is the name of a record inside a control's name or a question.
var quotation = regexp.MustCompile(`“[^”]*”|„[^“”]*[“”]|"[^"]*"|«[^»]*»|「[^」]*」|‘[^’]*’|\B'[^']*'\B|\S+[.@/]\w\S*`)

// shortcut is the key that a menu names after an item.
var shortcut = regexp.MustCompile(`\s+(Del|Entf|Suppr|F\d\d?|((Ctrl|Strg|Cmd|Alt|Shift)\s?\+\s?|[⌘⌥⇧⌃]\s?)+\S+|[⌫⌦])$`)

// questionWords is how much of a dialog tells it from others.
const questionWords = 12

// wording is what the step says, less the names and numbers of the records that it is about.
// A "Yes" says nothing without its question, nor an "Apply" without its choice.
func (s Step) wording() string {
	c := s.Control
	switch byKey := s.Action == api.Press && s.runsCode(); {
	case byKey && c.isTerminal():
		return "a line in a terminal"
	case byKey, s.Action == api.Click && s.runsOnClick() && c.Code && s.Socket: // a cell is named after what it holds
		return "what an editor of code holds"
	}
	name := c.Name
	if c.Role == "menuitem" {
		name = shortcut.ReplaceAllString(name, "")
	}
	text := plainWords(name, maxProse)
	if text == "" {
		text = plainWords(c.Hints, questionWords)
	}
	switch {
	case text == "":
		return ""
	case s.Action == api.Select:
		return plainWords(s.Option, maxProse) + " in " + text
	case s.Action == api.Drag:
		return "drag to " + plainWords(s.Drop.Name, maxProse)
	case s.Action == api.Press:
		return strings.ToLower(s.Key) + " in " + text
	case c.chosenCommand() != "":
		return text + ": " + plainWords(c.chosenCommand(), maxProse)
	case readName(c.Name).isClear():
		return text
	case c.Dialog != "":
		question, _, _ := strings.Cut(c.Dialog, "?")
		return text + ": " + plainWords(question, questionWords)
	case c.meaning().is(assent):
		return text + ": " + plainWords(c.Heading, questionWords)
	}
	return text
}

func plainWords(text string, most int) string {
	ws := slices.DeleteFunc(words.Split(quotation.ReplaceAllString(text[:min(len(text), maxProse)], " ")), words.Word.IsNumber)
	return words.Join(ws[:min(len(ws), most)])
}
