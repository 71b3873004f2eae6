package procedure

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
)

var separators = strings.NewReplacer("-", "_", " ", "_")

func foldKey(key string) string { return separators.Replace(fold(key)) }

// step reads one entry of a file's steps.
func (l *loader) step(file string, n *node) {
	at := Place{file, n.line}
	if n.kind == text { // such as "- back"
		n = &node{kind: mapping, pairs: []pair{{n.line, n.text, &node{}}}}
	}
	if n.kind != mapping {
		l.fail(at, `a step is an action and its value, such as "- click: Save".`)
		return
	}
	entries := l.entries(file, n, foldKey)
	i := slices.IndexFunc(entries, func(p pair) bool { return actionNamed(p.key) != nil })
	if i < 0 {
		l.noAction(at, entries)
		return
	}
	head := entries[i]
	a, rest := actionNamed(head.key), slices.Delete(entries, i, i+1)
	if i := slices.IndexFunc(rest, func(p pair) bool { return p.key == a.valueAs }); i >= 0 && head.value.kind == nothing {
		head.value = rest[i].value
		rest = slices.Delete(rest, i, i+1)
	}

	s := Step{At: Place{file, head.line}, Action: a.name, Timeout: DefaultTimeout}
	before := len(l.problems)
	l.readValue(&s, a, head)
	l.readArguments(&s, a, rest)
	if len(l.problems) == before {
		if message := mismatch(s); message != "" {
			l.fail(s.At, "%s %s.", s.Action, message)
		}
	}
	l.checkOrder(s, a)
	if a.name != Include {
		l.steps = append(l.steps, s)
	} else if len(l.problems) == before {
		l.include(s)
	}
}

func (l *loader) noAction(at Place, entries []pair) {
	l.opened = true // it may be a misspelt open, and one message is enough
	i := slices.IndexFunc(entries, func(p pair) bool { _, known := arguments[p.key]; return !known })
	if i < 0 {
		l.fail(at, `this step has no action. An argument goes under its step, with no "-" of its own.`)
		return
	}
	names := make([]string, len(actions))
	for i, a := range actions {
		names[i] = a.name
	}
	key := entries[i].key
	hint := didYouMean(key, names, "Use one of: "+strings.Join(names, ", ")+".")
	if name, _, found := strings.Cut(strings.ReplaceAll(key, ":", "_"), "_"); found && actionNamed(name) != nil {
		key, hint = name+"…", `Write "`+name+`: " with a colon and a space.`
	}
	l.fail(Place{at.File, entries[i].line}, "unknown action %.40q. %s", key, hint)
}

func (l *loader) readValue(s *Step, a *action, head pair) {
	switch {
	case a.name == Set:
		l.assign(s.At.File, head)
	case a.value == nil && head.value.kind != nothing:
		l.fail(s.At, "%s takes no value.", a.name)
	case a.value != nil && (head.value.kind != nothing || !a.optional):
		l.readField(s, *a.value, head)
	}
}

func (l *loader) readArguments(s *Step, a *action, given []pair) {
	known := a.arguments()
	missing := slices.Clone(a.needs)
	for _, p := range given {
		at := Place{s.At.File, p.line}
		missing = slices.DeleteFunc(missing, func(name string) bool { return name == p.key })
		switch {
		case slices.Contains(known, p.key):
			l.readField(s, arguments[p.key], p)
		case p.key == "password":
			l.fail(at, "%s.", errPassword)
		case p.key == "confirmed":
			l.fail(at, "a procedure cannot approve its own steps. The owner does, or play it with --trust-site.")
		case actionNamed(p.key) != nil:
			l.fail(at, `a step has one action, and this one has %s and %s. Start the next with "- ".`, a.name, p.key)
		case known == nil:
			l.fail(at, "%s takes no %.40q beside it. Check the indentation.", a.name, p.key)
		default:
			l.fail(at, "%s takes no %.40q. %s", a.name, p.key, didYouMean(p.key, known, "It takes: "+strings.Join(known, ", ")+"."))
		}
	}
	for _, name := range missing {
		l.fail(s.At, "%s needs %s beside it.", a.name, name)
	}
}

func (l *loader) readField(s *Step, f field, p pair) {
	at := Place{s.At.File, p.line}
	if p.value.kind == nothing {
		l.fail(at, `%s needs %s. Put it in quotes if it is empty or starts with "#".`, p.key, f.about)
		return
	}
	if f.many && p.value.kind == list {
		l.readList(s, f, p)
		return
	}
	if !l.isText(at, p) {
		return
	}
	value, ok := l.expand(at, p.value.text)
	if !ok {
		return
	}
	switch err := f.read(s, value); {
	case errors.Is(err, errUnfit):
		l.fail(at, "%s needs %s, not %.60q. %s", p.key, f.about, value, didYouMean(fold(value), f.choices, ""))
	case errors.Is(err, errMaybeSecret):
		l.fail(at, "%s needs %s.", p.key, f.about)
	case err != nil:
		l.fail(at, "%s.", err)
	}
}

// readList reads a list's items up to its first mistake. An item may itself be a list, as a point is.
func (l *loader) readList(s *Step, f field, p pair) {
	before := len(l.problems)
	for _, item := range p.value.items {
		if l.read++; l.read > maxEntries {
			l.giveUp(Place{s.At.File, p.line}, "its lists make the procedure longer than %d entries.", maxEntries)
		}
		if len(l.problems) > before || l.read > maxEntries {
			return
		}
		l.readField(s, f, pair{item.line, p.key, item})
	}
}

// mismatch says how a step's fields, each fine alone, do not go together.
func mismatch(s Step) string {
	point := s.X != nil
	switch {
	case point != (s.Y != nil):
		return "needs both x and y"
	case (s.Nth > 0 || s.Under+s.Href != "") && s.Control == "":
		return "has under, href or nth, but no control"
	case s.Unless != "" && s.Control == "":
		return "has unless, but no control"
	case s.Under+s.Href != "" && strings.HasPrefix(s.Control, api.SelectorPrefix):
		return "takes under and href only with a description, not with a selector"
	}
	switch s.Action {
	case api.Click, api.DoubleClick, api.RightClick, api.Hover:
		if point == (s.Control != "") {
			return `needs either a control, or x and y. Put a control in quotes if it starts with "#"`
		}
	case api.Drag:
		return dragMismatch(s)
	case api.Type:
		if s.Control == "" && *s.Text == "" {
			return "needs a control to clear"
		}
	case api.Upload:
		if n := len(api.Step{File: s.File, Files: s.Files}.AllFiles()); n == 0 || n > api.MaxFiles {
			return fmt.Sprintf("needs file beside it, or files with at most %d", api.MaxFiles)
		}
	case Assert:
		if s.Value+s.URL+s.Absent == "" {
			return "needs text that must show, or url or absent beside it"
		}
	case SignIn:
		if (s.User == "") != (s.PasswordEnv == "") {
			return "needs both user and password_env, or neither"
		}
		if s.User != "" && s.Value == "" {
			return "needs the sign-in's address, so that the password goes to that origin only"
		}
	}
	return ""
}

func dragMismatch(s Step) string {
	point, n := s.X != nil, len(s.Path)
	switch {
	case n > 0 && (point || s.Control+s.To != ""):
		return "takes path in place of a control, to, x and y"
	case n > 0 && (n < 4 || n%2 != 0 || n > 2*api.MaxPath):
		return fmt.Sprintf("needs in path an x and a y for each of 2 to %d points, not %d numbers", api.MaxPath, n)
	case n == 0 && s.Control == "" && (!point || s.To == ""):
		return `needs a control, or path, or x and y with to. Put a control in quotes if it starts with "#"`
	case s.Control != "" && point == (s.To != ""):
		return "needs either to, or x and y"
	}
	return ""
}

func (l *loader) checkOrder(s Step, a *action) {
	switch {
	case l.opened:
	case s.Action == Open:
		l.opened = true
	case s.Action == SignIn && s.Value != "":
		l.opened = true
	case s.Action == SignIn || !a.pageless:
		l.opened = true
		l.fail(s.At, "%s comes before any page is open. Start with open: ADDRESS.", s.Action)
	}
}

// entries returns a mapping's pairs with their keys folded, less any duplicates.
func (l *loader) entries(file string, n *node, fold func(string) string) []pair {
	if l.read += len(n.pairs); l.read > maxEntries {
		l.giveUp(Place{file, n.line}, "includes and aliases make the procedure longer than %d entries.", maxEntries)
		return nil
	}
	var pairs []pair
	lines := map[string]int{}
	for _, p := range n.pairs {
		p.key = fold(p.key)
		if line, ok := lines[p.key]; ok {
			l.fail(Place{file, p.line}, "%.40q is already given on line %d.", p.key, line)
			continue
		}
		lines[p.key] = p.line
		pairs = append(pairs, p)
	}
	return pairs
}

func (l *loader) isText(at Place, p pair) bool {
	if p.value.kind == list || p.value.kind == mapping {
		l.fail(at, `%s takes text, not a list or a mapping. Put text that starts with "[" or "{" in quotes, and line arguments up under their action.`, p.key)
		return false
	}
	return true
}
