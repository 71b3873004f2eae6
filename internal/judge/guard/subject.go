package guard

import (
	"cmp"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/judge/words"
)

func readSubject(text string) words.Hits {
	return subjects().Scan(words.Split(text[:min(len(text), maxProse)]))
}

// Items is the text of what the control acts on: its own row, else those that are selected.
// "Resume all" and "New team" have no use for a selection.
func (c Control) Items() []string {
	if c.renewsHeadedKey() {
		return []string{c.Heading}
	}
	subject := cmp.Or(c.Subject, &Subject{})
	if subject.Via != "" && (readSubject(subject.Via).Has(unselective) || c.Dialog == "" && readSubject(c.Name).Has(unselective)) {
		return nil
	}
	return subject.Rows
}

// Sifts reports whether an edit is only to the filter of a list beside the step's control.
func (s Step) Sifts(edit Edit) bool {
	hit, ok := readSubject(edit.Name).First(sifts)
	return (edit.Type == "search" || edit.Type == "text" && ok && hit.Start == 0) && s.Control.Form == nil && s.Control.Dialog == "" && !s.Saves()
}

// changesAccess reports whether the step changes who may see or do something, or the key that lets them.
func (s Step) changesAccess() bool {
	c := s.Control
	if s.Action == api.Select { // one that waits for its button changes nothing yet
		return !c.Staged && setsAccess(c.Name, s.Option)
	}
	name := readSubject(c.Name)
	isTick := slices.Contains([]string{"checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"}, c.Role)
	return c.editsAccess() || s.Action == api.Click && (isTick && setsAccess(c.Name, "") ||
		name.Has(exposure) && c.meaning().is(writes) && !c.isItem() && !readProse(c.Name).hits.Has(begins) ||
		name.Has(renews) && name.Has(credential) || c.renewsHeadedKey())
}

// editsAccess reports whether an edit of the control's form is to a role, a key, a password or who is let in.
func (c Control) editsAccess() bool {
	return slices.ContainsFunc(c.Edits(), func(edit Edit) bool {
		name := edit.Name + " " + strings.Join(strings.FieldsFunc(edit.Key, func(r rune) bool { return r == '_' || r == '-' }), " ")
		isChoice := strings.HasPrefix(edit.Type, "select") || edit.Type == "checkbox" || edit.Type == "radio"
		return edit.Secret || !edit.Picks && isChoice && setsAccess(name, edit.To)
	})
}

func setsAccess(name, choice string) bool {
	return slices.ContainsFunc([]string{name, choice}, func(text string) bool {
		return readProse(text).hits.Has(rights) || readSubject(text).Has(exposure)
	})
}

// renewsHeadedKey reports whether the control is a bare "Reset" under a heading such as "API key".
func (c Control) renewsHeadedKey() bool {
	hit, ok := readSubject(c.Name).First(renews)
	return ok && hit.End-hit.Start == len(words.Split(c.Name)) && c.Type != "reset" && readSubject(c.Heading).Has(credential)
}
