package api

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Used returns the step less the arguments that its action cannot use, and a note that names them, or "".
func (s Step) Used() (used Step, note string) {
	if isBlank(s.What) {
		s.What = ""
	}
	if isBlank(s.Absent) {
		s.Absent = ""
	}
	takes := append(strings.Fields(actionNamed(s.Action).takes), "action", "caption")
	winner, losers := s.rivals()
	var foreign, outdone []string
	for field, value := range reflect.ValueOf(&s).Elem().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case slices.Contains(takes, name) && !slices.Contains(losers, name):
			continue
		case isEmpty(value):
		case slices.Contains(takes, name):
			outdone = append(outdone, name)
		default:
			foreign = append(foreign, name)
		}
		value.SetZero()
	}
	var notes []string
	if foreign != nil {
		notes = append(notes, fmt.Sprintf("%s does not use %s.", s.Action, strings.Join(foreign, " or ")))
	}
	if s.Action == Type && slices.Contains(foreign, "key") {
		notes = append(notes, "For a key, add a step with the action press.")
	}
	if outdone != nil {
		notes = append(notes, fmt.Sprintf("%s went by %s, and did not use %s.", s.Action, winner, strings.Join(outdone, " or ")))
	}
	return s, strings.Join(notes, " ")
}

// rivals says which way of naming its place the step goes by, and which others give way to it.
func (s Step) rivals() (winner string, losers []string) {
	switch {
	case s.Action == Drag && len(s.Path) > 0:
		return "path", []string{"element", "what", "to", "x", "y"}
	case s.Element > 0:
		winner, losers = "element", []string{"what"}
	case s.What != "":
		winner = "what"
	default:
		return "", nil
	}
	if s.Action == Drag && s.To == 0 {
		return winner, losers // x and y are where it ends
	}
	return winner, append(losers, "x", "y")
}

// isEmpty is also true of "", 0 and false: some models fill in every argument.
func isEmpty(value reflect.Value) bool {
	return value.IsZero() || reflect.Indirect(value).IsZero() || value.Kind() == reflect.Slice && value.Len() == 0
}
