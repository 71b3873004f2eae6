package words

import (
	"fmt"
	"slices"
	"strings"
)

// Vocabulary maps phrases to the classes that they belong to. It is safe for concurrent use.
type Vocabulary struct {
	byFirst map[string][]phrase // longest first
}

type phrase struct {
	words   []Word
	classes []string
	// Without its accents a short word is often another one (thêm, them), and a long one is not.
	accentsOptional bool
}

const unambiguousLength = 5

// Parse reads lines of the form "class class: phrase, phrase". A line that starts with a space goes
// on with the classes of the one before, and # starts a comment. A vocabulary is part of the
// program, so Parse panics on a malformed one.
func Parse(texts ...string) *Vocabulary {
	v := &Vocabulary{byFirst: map[string][]phrase{}}
	var classes []string
	for line := range strings.Lines(strings.Join(texts, "\n")) {
		line, _, _ = strings.Cut(line, "#")
		if strings.TrimSpace(line) == "" {
			continue
		}
		if line[0] != ' ' {
			names, rest, ok := strings.Cut(line, ":")
			if !ok {
				panic(fmt.Sprintf("words: no class in the line %q", line))
			}
			classes, line = strings.Fields(names), rest
		}
		for text := range strings.SplitSeq(line, ",") {
			if ws := Split(text); len(ws) > 0 {
				v.add(ws, classes)
			}
		}
	}
	for _, phrases := range v.byFirst {
		slices.SortStableFunc(phrases, func(a, b phrase) int { return len(b.words) - len(a.words) })
	}
	return v
}

func (v *Vocabulary) add(ws []Word, classes []string) {
	phrases := v.byFirst[ws[0].Text]
	if i := slices.IndexFunc(phrases, func(p phrase) bool { return slices.Equal(p.words, ws) }); i >= 0 {
		phrases[i].classes = slices.Concat(phrases[i].classes, classes)
		return
	}
	v.byFirst[ws[0].Text] = append(phrases, phrase{ws, classes, len(Join(ws)) >= unambiguousLength})
}

// Classes lists the names of all classes in order.
func (v *Vocabulary) Classes() []string {
	var names []string
	for _, phrases := range v.byFirst {
		for _, p := range phrases {
			names = append(names, p.classes...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Hit is a phrase of a vocabulary, found at the words from Start up to End.
type Hit struct {
	Start, End int
	Classes    []string
}

// Is reports whether the phrase belongs to one of classes.
func (h Hit) Is(classes ...string) bool {
	return slices.ContainsFunc(classes, func(class string) bool { return slices.Contains(h.Classes, class) })
}

// Hits are phrases in the order of their text.
type Hits []Hit

// First returns the first phrase that belongs to one of classes.
func (hs Hits) First(classes ...string) (Hit, bool) {
	for _, h := range hs {
		if h.Is(classes...) {
			return h, true
		}
	}
	return Hit{}, false
}

// Has reports whether a phrase belongs to one of classes.
func (hs Hits) Has(classes ...string) bool {
	_, ok := hs.First(classes...)
	return ok
}

// Scan finds the phrases in ws from left to right. The longest wins, so "sign out" hides "sign".
func (v *Vocabulary) Scan(ws []Word) Hits {
	var hits Hits
	for i := 0; i < len(ws); i++ {
		for _, p := range v.byFirst[ws[i].Text] {
			if p.starts(ws[i:]) {
				hits = append(hits, Hit{i, i + len(p.words), p.classes})
				i += len(p.words) - 1
				break
			}
		}
	}
	return hits
}

func (p phrase) starts(ws []Word) bool {
	return len(ws) >= len(p.words) && slices.EqualFunc(p.words, ws[:len(p.words)], func(want, got Word) bool {
		return want.Text == got.Text && (want.accent == got.accent || got.accent == 0 && p.accentsOptional)
	})
}
