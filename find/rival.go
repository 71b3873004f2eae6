package find

import "slices"

// isRivalledBy reports whether other may be meant as well as f, which has every word.
func (f fit) isRivalledBy(other fit) bool {
	isNear, isAhead := other.Score > f.Score-clearLead, other.Score >= f.Score+clearLead
	switch {
	case other.Index == f.Index, f.spelt && !other.spelt:
		return false
	case !other.whole: // "Delete project" is as likely a bare Delete as a Remove under the heading Project
		return isNear && slices.Contains(f.worths, worth[context]) && f.sharesNameWith(other)
	case f.namesMoreThan(other):
		return isAhead
	}
	return isNear || other.namesMoreThan(f)
}

// namesMoreThan reports whether f has in its name a word that other has only beside it, and the reverse holds of none.
func (f fit) namesMoreThan(other fit) bool {
	more := false
	for i, w := range f.worths {
		if w <= worth[context] && other.worths[i] > worth[context] {
			return false
		}
		more = more || w > worth[context] && other.worths[i] <= worth[context]
	}
	return more
}

func (f fit) sharesNameWith(other fit) bool {
	for i, w := range f.worths {
		if w == worth[ownName] && other.worths[i] == w {
			return true
		}
	}
	return false
}
