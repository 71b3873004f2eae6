package guard

import (
	"slices"
	"strings"
)

// What a "Save" or an "Apply" does depends on what was chosen or edited before it.

// chosenCommand is the option, such as "Move to Trash", that the control would carry out, or "".
func (c Control) chosenCommand() string {
	if !readName(c.Name).is(generic, assent) {
		return ""
	}
	for _, edit := range c.Edits {
		if strings.HasPrefix(edit.Type, "select") && beforeChoice(edit.To).Pause {
			return edit.To
		}
	}
	return ""
}

// changesRights reports whether an edit of the control's form is to a role, a key or a password.
func (c Control) changesRights() bool {
	return slices.ContainsFunc(c.Edits, func(edit Edit) bool {
		name := readProse(edit.Name + " " + strings.Join(strings.FieldsFunc(edit.Key, func(r rune) bool { return r == '_' || r == '-' }), " "))
		isChoice := strings.HasPrefix(edit.Type, "select") || edit.Type == "checkbox" || edit.Type == "radio"
		return edit.Secret || !edit.Picks && isChoice && (name.hits.Has(rights) || readProse(edit.To).hits.Has(rights))
	})
}
