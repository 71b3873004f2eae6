package api

import (
	"slices"
	"strings"
)

// modifierNames gives the DOM's name for each way of writing a modifier key.
var modifierNames = map[string]string{
	"control": "Control", "ctrl": "Control", "alt": "Alt", "option": "Alt", "shift": "Shift",
	"meta": "Meta", "cmd": "Meta", "command": "Meta", "super": "Meta", "win": "Meta",
}

// Modifiers reads keys to hold, such as Shift+Alt, as the DOM names them. ok is false if one is no modifier.
func Modifiers(text string) (names []string, ok bool) {
	for word := range strings.FieldsSeq(strings.NewReplacer("+", " ", ",", " ").Replace(strings.ToLower(text))) {
		name := modifierNames[word]
		if name == "" {
			return nil, false
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names, true
}

// Held names the modifiers that a click or a drag holds, or is "".
func (s Step) Held() string {
	if s.Action == Press || !slices.Contains(strings.Fields(actionNamed(s.Action).takes), "key") {
		return ""
	}
	names, _ := Modifiers(s.Key)
	return strings.Join(names, "+")
}
