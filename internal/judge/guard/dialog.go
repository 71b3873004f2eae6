package guard

import "strings"

// question is what a dialog asks about.
type question struct {
	harm   string // "" if it names none
	direct bool   // it asks or warns, and is not just a form with a title

	aboutCookies bool
}

// titleReach is how many words into a dialog its title reaches.
const titleReach = 4

// readDialog finds the harm in a dialog's text. That holds the names of its buttons too, so a
// verb counts only in the title, in a question, or beside a warning.
func readDialog(text string) question {
	w := readProse(text)
	q := question{direct: strings.ContainsAny(text, "?？") || w.hits.Has(doubt, warning)}
	if w.hits.Has(cookies) && !w.hits.Has(warning) {
		return question{aboutCookies: true} // its small print says "withdraw" and "delete"
	}
	for i, hit := range w.hits {
		harm := harmOf(hit)
		if hit.Is(ends) && w.isFollowedBy(i, deal, standing) {
			harm = cut
		}
		if harm == "" || w.isNegated(i) || hit.Is(adjusts) && w.isFollowedBy(i, view) {
			continue
		}
		inTitle := hit.Start < titleReach && (i == 0 || !w.hits[0].Is(looks, writes))
		if inTitle || hit.Is(told) || q.direct && (!hit.Is(noun) || i > 0 && w.hits[i-1].Is(doubt)) {
			return question{harm: harm, direct: q.direct || hit.Is(told)}
		}
	}
	if w.hits.Has(warning) {
		q.harm = warning
	}
	return q
}

// isFollowedBy reports whether the phrase after the i-th, within two words, is of one of classes.
func (w wording) isFollowedBy(i int, classes ...string) bool {
	return i+1 < len(w.hits) && w.hits[i+1].Is(classes...) && w.hits[i+1].Start <= w.hits[i].End+2
}
