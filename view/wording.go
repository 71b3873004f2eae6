package view

import (
	"regexp"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/find"
)

// badge is what may follow an entry of a menu: "Comments 4 in moderation".
var badge = regexp.MustCompile(`^\d{1,3} `)

// beforeBadge is the one entry of the page's menus that what names but for a badge.
func beforeBadge(what string, all []listed) []listed {
	entries := only(all, func(l listed) bool {
		rest, starts := strings.CutPrefix(spelt(l.Name), spelt(what))
		return l.Area == surround && l.Modal == all[0].Modal && starts && badge.MatchString(rest)
	})
	if len(entries) != 1 {
		return nil
	}
	return entries
}

var (
	ordinals = []string{"last", "first", "second", "third", "fourth", "fifth"}
	ordinal  = regexp.MustCompile(`(?i)^\s*(?:the\s+)?(` + strings.Join(ordinals, "|") + `)\s+(.+)`)
)

// byOrdinal is the control that "the second Apply" means, if all that the rest fits best have one name.
func byOrdinal(what string, all []listed) []listed {
	said := ordinal.FindStringSubmatch(what)
	if said == nil || strings.HasPrefix(spelt(said[2]), " name ") {
		return nil
	}
	all = only(all, func(l listed) bool { return l.Modal == all[0].Modal })
	var kinds []find.Candidate
	seen := map[find.Candidate]bool{}
	for _, l := range all {
		if kind := (find.Candidate{Role: l.Role, Name: l.ownName()}); !seen[kind] {
			kinds, seen[kind] = append(kinds, kind), true
		}
	}
	index, _ := find.Pick(said[2], kinds)
	twins := only(all, func(l listed) bool {
		return index >= 0 && l.Role == kinds[index].Role && l.ownName() == kinds[index].Name
	})
	nth := slices.Index(ordinals, strings.ToLower(said[1]))
	if nth == 0 {
		nth = len(twins)
	}
	if len(twins) < 2 || nth > len(twins) {
		return nil
	}
	return twins[nth-1 : nth]
}

// buttonAmongFields is the one button of a dialog that starts with what, as "Rename and Save" does, if only fields come as near.
func buttonAmongFields(what string, nearest []listed) []listed {
	buttons := only(nearest, func(l listed) bool { return l.Role != "textbox" && l.Role != "checkbox" && l.Role != "radio" })
	if len(buttons) != 1 || buttons[0].Modal == 0 || !strings.HasPrefix(spelt(buttons[0].Name), spelt(what)) {
		return nil
	}
	return buttons
}

// onlyCounts reports whether a control counts what has been done, where what asks to do it: "1 approved comment" is not "approve comment".
func onlyCounts(what string, l listed) bool {
	if !badge.MatchString(l.Name) {
		return false
	}
	verb, _, _ := strings.Cut(strings.TrimSpace(spelt(what)), " ")
	return strings.Contains(spelt(l.ownName()), " "+strings.TrimSuffix(verb, "e")+"ed ")
}
