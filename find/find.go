// Package find ranks a page's controls against a description in everyday words. It forgives case,
// accents, a typo, filler words and synonyms, and never a wrong number.
package find

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Candidate is a control that a description may mean.
type Candidate struct {
	Role    string
	Name    string // as listed, with any column and row: Edit (Action; db-7)
	Context string // its placeholder, value, link target and heading
}

// Match is a candidate that fits.
type Match struct {
	Index int     // among the candidates
	Score float64 // from 0 to 1; only comparable within one ranking
}

const (
	maxMatches = 5
	alsoRan    = 0.6  // a match with less than this share of the best score is noise
	clearLead  = 0.06 // the lead in score below which two matches are a tie
)

// Rank returns the candidates that fit what: at most five, best first, in page order when equal,
// and none when nothing fits.
func Rank(what string, candidates []Candidate) []Match {
	var matches []Match
	for _, f := range rank(what, candidates) {
		matches = append(matches, f.Match)
	}
	return matches
}

func rank(what string, candidates []Candidate) []fit {
	q := parseQuery(what)
	fits := q.fits(candidates)
	slices.SortStableFunc(fits, func(a, b fit) int { return cmp.Compare(b.Score, a.Score) })
	fits = fits[:min(len(fits), maxMatches)]
	if i := slices.IndexFunc(fits, func(f fit) bool { return f.Score < alsoRan*fits[0].Score }); i >= 0 {
		return fits[:i]
	}
	return fits
}

// Pick returns the one candidate that what means, for a caller that acts without looking. It takes
// an exact name first, alone or with its role (Search button, button "Search"), and then a description
// whose every word fits. On a tie or a poor fit, index is -1 and nearest lists up to five candidates.
func Pick(what string, candidates []Candidate) (index int, nearest []int) {
	switch exact := named(what, candidates); len(exact) {
	case 0:
	case 1:
		return exact[0], nil
	default:
		return -1, exact[:min(len(exact), maxMatches)]
	}
	fits := rank(what, candidates)
	for _, f := range fits {
		if f.complete && !listed.MatchString(what) && !namesAnotherRow(what, candidates[f.Index].Name) && !slices.ContainsFunc(fits, f.isRivalledBy) {
			return f.Index, nil
		}
	}
	if len(fits) == 0 {
		fits = rank(withoutDigits(what), candidates) // the neighbours of a row that has gone
	}
	for _, f := range fits {
		nearest = append(nearest, f.Index)
	}
	return -1, nearest
}

// listed matches a control as answers and recorded procedures give it: button "Save".
var listed = regexp.MustCompile(`^\s*([a-z]+) "(?s:(.*))"\s*$`)

// named lists the candidates that have exactly the name what, by the strictest reading that finds any.
func named(what string, candidates []Candidate) []int {
	what = squeeze(what)
	if what == "" {
		return nil
	}
	readings := []func(name, role string) bool{
		func(name, _ string) bool { return name == what },
		func(name, role string) bool { return name+" "+role == what },
		func(name, _ string) bool { return strings.EqualFold(name, what) },
		func(name, role string) bool { return strings.EqualFold(name+" "+role, what) },
	}
	if parts := listed.FindStringSubmatch(what); parts != nil {
		wantRole, want := parts[1], squeeze(parts[2])
		readings = append(readings,
			func(name, role string) bool { return role == wantRole && name == want },
			func(name, role string) bool { return role == wantRole && strings.EqualFold(name, want) },
			func(name, role string) bool { return family(role) == family(wantRole) && strings.EqualFold(name, want) },
			func(name, role string) bool { return family(role) == family(wantRole) && isMoved(want, name) },
			func(name, role string) bool { return role == wantRole && saysTwice(want, name) })
	}
	for _, is := range readings {
		var found []int
		for i, c := range candidates {
			if is(squeeze(c.Name), c.Role) {
				found = append(found, i)
			}
		}
		if found != nil {
			return found
		}
	}
	return nil
}

// family joins the roles that a new layout may swap for one another.
func family(role string) string {
	switch role {
	case "link", "menuitem", "tab":
		return "button"
	case "searchbox", "combobox", "spinbutton":
		return "textbox"
	case "switch":
		return "checkbox"
	}
	return role
}

// namesAnotherRow reports whether both names give a row, and not the same: db is not db-replica.
func namesAnotherRow(what, name string) bool {
	return rowOf(what) != "" && rowOf(name) != "" && !strings.EqualFold(rowOf(what), rowOf(name))
}

// isMoved reports whether name is what a new layout has made of want: the same control of the same row, in another column or none.
func isMoved(want, name string) bool {
	wantOwn, _ := splitName(want)
	own, _ := splitName(name)
	// Procedures were recorded while a row could be named by its checkbox.
	row := rowOf(want)
	return strings.EqualFold(own, wantOwn) && row != "" && (strings.EqualFold(row, rowOf(name)) || row == "Select "+rowOf(name))
}

// saysTwice reports whether want is name with words repeated, as procedures were recorded where a page says a thing for the eye and for a screen reader.
func saysTwice(want, name string) bool {
	wanted, has := strings.Fields(want), strings.Fields(name)
	return len(wanted) > len(has) && slices.Equal(slices.Compact(slices.Sorted(slices.Values(wanted))), slices.Compact(slices.Sorted(slices.Values(has))))
}

func rowOf(name string) string {
	_, place := splitName(name)
	return squeeze(place[strings.LastIndex(place, ";")+1:])
}

// splitName parts "Edit (Action; db-7)" into the control's own name and its place.
func splitName(name string) (own, place string) {
	start, end := strings.Index(name, " ("), strings.LastIndex(name, ")")
	if start < 0 || end < start {
		return name, ""
	}
	return name[:start] + name[end+1:], name[start+2 : end]
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

func withoutDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' {
			return ' '
		}
		return r
	}, text)
}
