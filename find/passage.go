package find

import (
	"cmp"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/judge/words"
)

// Passage is a place in one of a page's texts.
type Passage struct {
	Index  int // among the texts
	Offset int // in bytes, at most a few sentences before the words
}

// window is how many bytes of a long text are compared at once. The words must be that near each other.
const window = 240

// Passages returns up to most texts that have every word of what that counts, the closest fit first.
// Prose is full of synonyms, so only case, accents, endings and a slip are forgiven.
func Passages(what string, texts []string, most int) []Passage {
	q := parseQuery(what)
	terms := slices.DeleteFunc(slices.Clone(q.terms), func(t term) bool { return t.optional })
	if len(terms) == 0 {
		return nil
	}
	type scored struct {
		Passage
		score float64
	}
	var all []scored
	for i, text := range texts {
		best := scored{}
		for from := 0; from < len(text) && (from == 0 || from+window/2 < len(text)); from += window / 2 {
			start, end := wordsWithin(text, from, from+window)
			if score := q.scoreText(terms, words.Split(text[start:end])); score > 0 && (score >= best.score+clearLead || best.score == 0) {
				best = scored{Passage{i, start + offsetOf(terms[0], text[start:end])}, score}
			}
		}
		if best.score > 0 {
			all = append(all, best)
		}
	}
	slices.SortStableFunc(all, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	var passages []Passage
	for _, s := range all[:min(len(all), most)] {
		passages = append(passages, s.Passage)
	}
	return passages
}

// wordsWithin widens a range of text to whole words, where the script has any.
func wordsWithin(text string, from, to int) (start, end int) {
	const longestWord = 40
	start, end = from, min(to, len(text))
	for start > 0 && text[start-1] != ' ' && (from-start < longestWord || text[start]&0xc0 == 0x80) {
		start--
	}
	for end < len(text) && text[end] != ' ' && (end-to < longestWord || text[end]&0xc0 == 0x80) {
		end++
	}
	return start, end
}

// offsetOf is where text spells a term's first word, or else 0.
func offsetOf(t term, text string) int {
	word := t.words[0].Text
	for i := range text {
		if i+len(word) <= len(text) && strings.EqualFold(text[i:i+len(word)], word) {
			return i
		}
	}
	return 0
}

func (q *query) scoreText(terms []term, ws []words.Word) float64 {
	score := 0.0
	for _, t := range terms {
		likeness, _, _ := t.bestIn(ws, nil)
		if likeness < slip || likeness == slip && len(t.words[0].Text) < 6 {
			return 0
		}
		score += likeness / float64(len(terms))
	}
	return score + phraseShare*q.orderIn(ws) + optionalShare*min(1, float64(len(q.words))/float64(len(ws)))
}

// Fits reports whether a candidate has every word of what that counts, and one at least in its name.
func Fits(what string, c Candidate) bool {
	q := parseQuery(what)
	fits := q.fits([]Candidate{c})
	return len(fits) == 1 && fits[0].whole
}
