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
