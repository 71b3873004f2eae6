package view

import (
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
)

// Toggle says how a control that a click turns on and off stands in the latest reading, and how a click would leave it.
// Each is "" where a procedure's click could not depend on it.
func (r *Reader) Toggle(number int) (now, next string) {
	r.mu.Lock()
	page := r.latest
	r.mu.Unlock()
	if page != nil {
		if i := slices.IndexFunc(page.items, func(it item) bool { return it.number == number }); i >= 0 {
			return page.items[i].toggle()
		}
	}
	return "", ""
}

// toggle has no word for a collapsed control: a menu that the pointer has opened is expanded too, and its click is not meant to close it.
func (it item) toggle() (now, next string) {
	has := func(state string) bool { return slices.Contains(strings.Fields(it.State), state) }
	ticks := it.Role == "checkbox" || it.Role == "switch" || it.Role == "menuitemcheckbox"
	switch {
	case ticks && has("checked=true"):
		return api.Checked, api.Unchecked
	case ticks && has("checked=false"):
		return api.Unchecked, api.Checked
	case has("expanded=true"):
		return api.Expanded, ""
	case has("expanded=false") && it.Role == "button": // a link or a tree's row also leads somewhere
		return "", api.Expanded
	}
	return "", ""
}
