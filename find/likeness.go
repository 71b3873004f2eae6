package find

import (
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/judge/words"
)

// How alike two words are.
const (
	same      = 1.0
	inflected = 0.92 // invoice, invoices
	synonym   = 0.8
	slip      = 0.72 // a letter missing, extra or swapped with its neighbour
	partial   = 0.66 // the start of a word, or part of a compound
	misspelt  = 0.6  // another letter, which often makes another word
)

// bestIn finds the words of ws, from start up to end, that are most like t.
func (t term) bestIn(ws []words.Word, hits words.Hits) (best float64, start, end int) {
	if i := indexOf(ws, t.words); i >= 0 {
		return same, i, i + len(t.words)
	}
	if hit, ok := hits.First(t.synonyms...); ok {
		best, start, end = synonym, hit.Start, hit.End
	}
	if t.optional || t.isNumber() || t.words[0].IsUnspaced() {
		return best, start, end
	}
	for i := 0; i+len(t.words) <= len(ws); i++ {
		text := ws[i].Text
		if len(t.words) > 1 {
			if text != t.words[0].Text {
				continue
			}
			text = words.Join(ws[i : i+len(t.words)])
		} else if ws[i].IsNumber() {
			continue
		}
		value, known := t.likeness[text]
		if !known {
			value = likeness(words.Join(t.words), text)
			t.likeness[text] = value
		}
		if value > best && (value > slip || !t.contradicts(hits, i)) {
			best, start, end = value, i, i+len(t.words)
		}
	}
	return best, start, end
}

// contradicts reports whether t and the word at i are both known, as different things: then one
// is no typo of the other (sign in, sign up).
func (t term) contradicts(hits words.Hits, i int) bool {
	return len(t.synonyms) > 0 && slices.ContainsFunc(hits, func(h words.Hit) bool { return h.Start == i && !h.Is(t.synonyms...) })
}

func sameText(a, b words.Word) bool { return a.Text == b.Text }

func indexOf(ws, phrase []words.Word) int {
	for i := 0; i+len(phrase) <= len(ws); i++ {
		if slices.EqualFunc(ws[i:i+len(phrase)], phrase, sameText) {
			return i
		}
	}
	return -1
}

// likeness compares a word of the description with a different word of a candidate.
func likeness(asked, seen string) float64 {
	a, b := []rune(asked), []rune(seen)
	short, long := min(len(a), len(b)), max(len(a), len(b))
	switch {
	case short >= 3 && stem(asked) == stem(seen):
		return inflected
	case short < 3 || isOpposite(asked, seen) || isOpposite(seen, asked):
		return 0
	case long >= 4 && isSlip(a, b) && (long > 4 || len(a) <= len(b)) && (long > 5 || a[0] == b[0] || short == long):
		return slip
	case strings.HasPrefix(seen, asked), len(a) >= 5 && strings.Contains(seen, asked), len(b) >= 5 && strings.HasPrefix(asked, seen):
		return partial
	case short >= 5 && withinEdits(a, b, 1), long >= 8 && a[0] == b[0] && withinEdits(a, b, 2):
		return misspelt
	}
	return 0
}

func stem(word string) string {
	for _, ending := range []string{"ies", "ing", "es", "ed", "s", "e", "y"} {
		if base, ok := strings.CutSuffix(word, ending); ok && len(base) >= 3 {
			return base
		}
	}
	return word
}

// isOpposite reports whether a is b with a prefix that turns it round, as in unsubscribe.
func isOpposite(a, b string) bool {
	prefix, ok := strings.CutSuffix(a, b)
	return ok && slices.Contains([]string{"un", "de", "dis", "des", "in", "non"}, prefix)
}

func isSlip(a, b []rune) bool {
	if len(a) != len(b) {
		return withinEdits(a, b, 1)
	}
	a, b = withoutCommonStart(a, b)
	return isSwap(a, b) && slices.Equal(a[2:], b[2:])
}

// withinEdits reports whether so many letters added, dropped, changed or swapped turn a into b.
func withinEdits(a, b []rune, edits int) bool {
	a, b = withoutCommonStart(a, b)
	if len(a) == 0 || len(b) == 0 {
		return len(a)+len(b) <= edits
	}
	return edits > 0 && (withinEdits(a[1:], b, edits-1) || withinEdits(a, b[1:], edits-1) || withinEdits(a[1:], b[1:], edits-1) ||
		isSwap(a, b) && withinEdits(a[2:], b[2:], edits-1))
}

func isSwap(a, b []rune) bool { return len(a) >= 2 && len(b) >= 2 && a[0] == b[1] && a[1] == b[0] }

func withoutCommonStart(a, b []rune) (restA, restB []rune) {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	return a, b
}
