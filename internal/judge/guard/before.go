package guard

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
)

// Before is the first net: it pauses a step whose wording is clear, before any input. What it
// lets through is judged again at the wire, so it leaves "Save" and "Add" to that.
func Before(s Step) Verdict {
	s = s.resolved()
	return before(s).about(s, nil)
}

func before(s Step) Verdict {
	switch s.Action {
	case api.Click:
		if s.runsOnClick() {
			return pause(execute)
		}
		if v := beforeClick(s.Control); v.Pause || !s.savesBySocket() {
			return v
		}
		return pause(cmp.Or(s.Control.meaning().harm, writes))
	case api.Press:
		return beforeKey(s)
	case api.Select:
		if !s.Control.Staged {
			return beforeChoice(s.Option)
		}
	case api.Drag:
		if drop := readProse(s.Drop.Name); !s.Drop.isItem() && (drop.hits.Has(bin) || s.Drop.meaning().class == destroy) {
			return pause(destroy)
		}
	case api.Dialog:
		if harm := s.Control.asked().harm; harm != "" {
			return pause(harm)
		}
	}
	return Verdict{}
}

// resolved turns every way of pressing a control into a click on it.
func (s Step) resolved() Step {
	if s.Action == api.Type && s.Breaks && s.Control.isTerminal() {
		s.Key = "Enter"
	}
	key, modified := s.key()
	switch {
	case s.Action == api.DoubleClick:
		s.Action = api.Click
	case s.Action != api.Press && (s.Action != api.Type || s.Key == ""):
	case s.runsCode():
		s.Action = api.Press
	case key == "enter" && s.Submitter.Role != "" && s.Control.Tag != "textarea" && (s.Submitter.meaning().class != unclear || !s.Control.sendsOnEnter()):
		s.Action, s.Control = api.Click, s.Submitter
	case (key == "enter" || key == "space") && !modified && !s.Control.takesText() && s.Control.Role != "":
		s.Action = api.Click
	default:
		s.Action = api.Press
	}
	return s
}

// key is the step's key in lower case, and whether Control, Meta or Alt is held with it.
func (s Step) key() (key string, modified bool) {
	parts := strings.Split(strings.ToLower(s.Key), "+")
	key = strings.TrimSpace(parts[len(parts)-1])
	if alias, ok := keyAliases[key]; ok && s.Key != "" {
		key = alias
	}
	return key, slices.ContainsFunc(parts[:len(parts)-1], func(m string) bool { return strings.TrimSpace(m) != "shift" })
}

var keyAliases = map[string]string{"": "space", "spacebar": "space", "return": "enter", "numpadenter": "enter", "del": "delete", "esc": "escape"}

func beforeClick(c Control) Verdict {
	if c.Role == "option" {
		return beforeChoice(c.Name)
	}
	if c.opens() || c.chooses() || c.isItem() {
		return Verdict{}
	}
	m := c.meaning()
	if c.Href != "" { // a link shows a page, unless its address says the same as its name and that is not a file's
		if target := readRequest(Request{Method: http.MethodGet, URL: c.Href}); m.is(destroy, cut) && target.class == m.class && !strings.Contains(c.Name, ".") && !c.onlyAsks(target) {
			return pause(m.harm)
		}
		return Verdict{}
	}
	if m.isClear() {
		return pause(m.harm)
	}
	if command := c.chosenCommand(); command != "" {
		return beforeChoice(command)
	}
	if q := c.asked(); q.harm != "" && (m.is(assent, generic) || m.is(writes) && q.direct) {
		return pause(q.harm)
	}
	if harm := readDialog(c.Heading).harm; harm != "" && c.Dialog == "" && m.is(assent) {
		return pause(harm) // the page is the question
	}
	if c.Submits && c.takesCard() && !m.is(refusal) {
		return pause(pay)
	}
	return Verdict{}
}

// beforeChoice takes an option for a command only if it can be nothing else: "Transfer" may be a
// kind of payment to filter by.
func beforeChoice(option string) Verdict {
	w := readProse(option)
	if verb, ok := w.verb(); ok && !verb.Is(noun) && verb.Is(destroy, cut, publish) && len(w.words) <= commandWords && w.meaningOf(verb).isClear() {
		return pause(harmOf(verb))
	}
	return Verdict{}
}

func beforeKey(s Step) Verdict {
	c := s.Control
	switch key, modified := s.key(); {
	case s.runsCode():
		return pause(execute)
	case (key == "delete" || key == "backspace" && modified) && !c.takesText():
		return pause(destroy)
	case key != "enter" || !c.takesText():
	case modified && c.Role == "textbox" && !isEditor.MatchString(c.Name+" "+c.Hints):
		return pause(send)
	case !strings.Contains(strings.ToLower(s.Key), "shift") && c.sendsOnEnter():
		return pause(send)
	}
	return Verdict{}
}

// isEditor matches the fields where Control+Enter runs a query, which the wire can read.
var isEditor = regexp.MustCompile(`(?i)sql|query|search|filter|codemirror|cm-content|monaco|inputarea|ace_text`)
