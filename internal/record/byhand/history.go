package byhand

import (
	"slices"

	"github.com/roombrowser/roombrowser/internal/api"
)

// History is a tab's list of pages.
type History struct {
	CurrentIndex int
	Entries      []Visit
}

// A Visit is one entry of a History, in the words of Chrome's protocol.
type Visit struct {
	ID             int
	URL            string
	UserTypedURL   string
	TransitionType string
}

// byAddress are the ways to a page that Chrome's own bars offer.
var byAddress = []string{"typed", "address_bar", "generated", "keyword", "keyword_generated", "auto_bookmark"}

// Travel is the step, if any, with which a person went from one state of a tab's history to the next by Chrome's own
// buttons or its address bar. Following a link is none: its click is the step.
func Travel(before, after History, reloaded bool) (step api.Step, is bool) {
	if before.CurrentIndex >= len(before.Entries) || after.CurrentIndex >= len(after.Entries) {
		return step, false
	}
	now := after.Entries[after.CurrentIndex]
	known := slices.IndexFunc(before.Entries, func(v Visit) bool { return v.ID == now.ID })
	switch {
	case reloaded:
		return api.Step{Action: api.Reload}, true
	case known < 0:
		// A page that replaces its own entry keeps the way by which it was reached.
		isFurther := after.CurrentIndex > 0 && after.Entries[after.CurrentIndex-1].ID == before.Entries[before.CurrentIndex].ID
		return api.Step{Action: Open, Text: &now.UserTypedURL}, isFurther && slices.Contains(byAddress, now.TransitionType)
	case known == before.CurrentIndex:
		return step, false
	case known == before.CurrentIndex-1:
		return api.Step{Action: api.Back}, true
	case known == before.CurrentIndex+1:
		return api.Step{Action: api.Forward}, true
	}
	return api.Step{Action: Open, Text: &now.URL}, true
}
