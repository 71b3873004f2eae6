package find

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/roombrowser/roombrowser/internal/judge/words"
)

//go:embed vocabulary.txt
var vocabularyText string

var vocabulary = sync.OnceValue(func() *words.Vocabulary { return words.Parse(vocabularyText) })

// Only so many words count, which bounds the work that one description or one control can cause.
const (
	maxQueryWords = 40
	maxTextBytes  = 600
)

// query is a description, taken apart.
type query struct {
	text  string // as typed, for a name that is only a symbol
	words []words.Word
	terms []term
	roles []string // that its role words fit
}

// term is a word or phrase of a description.
type term struct {
	words    []words.Word
	synonyms []string // classes of the vocabulary
	optional bool     // a filler or role word: it helps where it matches, and may be missing
	isRole   bool
	likeness map[string]float64 // to the words of candidates, which repeat from row to row
}

func (t term) isNumber() bool { return t.words[0].IsNumber() }

func parseQuery(what string) query {
	q := query{text: squeeze(what)}
	spelt := strings.Fields(what)
	for i, word := range spelt { // the sign in "+ button" or "Milk +"
		if sign := loneSymbols[word]; (sign == "plus" || sign == "minus") && (i == 0 || i == len(spelt)-1) {
			spelt[i] = sign
		}
	}
	q.words = split(strings.Join(spelt, " "))
	q.words = q.words[:min(len(q.words), maxQueryWords)]
	done := 0
	for _, hit := range vocabulary().Scan(q.words) {
		q.addPlain(q.words[done:hit.Start])
		done = hit.End
		t := term{words: q.words[hit.Start:hit.End], optional: hit.Is("filler", "role"), isRole: hit.Is("role")}
		for _, class := range hit.Classes {
			if strings.HasPrefix(class, "=") {
				t.synonyms = append(t.synonyms, class)
			} else if t.isRole {
				q.roles = append(q.roles, class)
			}
		}
		// A sign may only adorn a name, as in "+ New".
		t.optional = t.optional || len(spelt) > 1 && hit.Start == 0 && strings.HasPrefix(q.text, "+ ")
		q.add(t)
	}
	q.addPlain(q.words[done:])
	q.excuseGrammar()
	// With nothing else to go by, fillers are the name: "Top", "the blue button". In "main menu" the role word is.
	if !slices.ContainsFunc(q.terms, func(t term) bool { return !t.optional || len(t.synonyms) > 0 }) {
		for i, t := range q.terms {
			q.terms[i].optional = t.isRole || t.words[0].Text == "the" || i == 0 && isArticle(t) && len(q.terms) > 1
		}
	}
	return q
}

// excuseGrammar makes optional the s of "Finn's comment", and the last word of "data folder", but not of "new folder".
func (q *query) excuseGrammar() {
	isOwning := strings.Contains(q.text, "'s") || strings.Contains(q.text, "’s")
	named := false
	for i, t := range q.terms {
		word := t.words[0].Text
		if word == "s" && isOwning || named && i == len(q.terms)-1 && len(t.words) == 1 && slices.Contains(kindNouns, word) {
			q.terms[i].optional = true
		}
		if !t.optional {
			named = len(t.synonyms) == 0 && (named || !slices.ContainsFunc(q.terms[:i], func(t term) bool { return !t.optional }))
		}
	}
}

// kindNouns say what a named thing is, which a page shows by a picture.
var kindNouns = []string{"file", "folder", "directory", "tile", "panel"}

func isArticle(t term) bool { return t.words[0].Text == "a" || t.words[0].Text == "an" }

func (q *query) hasRequired() bool {
	return slices.ContainsFunc(q.terms, func(t term) bool { return !t.optional })
}

// addPlain adds words that the vocabulary lacks. Text without spaces becomes overlapping pairs of
// characters, so that any part of a name matches. Numbers in a row stay one: a date, a version.
func (q *query) addPlain(ws []words.Word) {
	for i, w := range ws {
		switch {
		case w.IsNumber() && i > 0 && ws[i-1].IsNumber():
			last := &q.terms[len(q.terms)-1]
			last.words = ws[i-len(last.words) : i+1]
		case w.IsUnspaced() && i+1 < len(ws) && ws[i+1].IsUnspaced():
			q.add(term{words: ws[i : i+2]})
		case !w.IsUnspaced() || i == 0 || !ws[i-1].IsUnspaced():
			q.add(term{words: ws[i : i+1]})
		}
	}
}

func (q *query) add(t term) {
	t.likeness = map[string]float64{}
	q.terms = append(q.terms, t)
}

// symbols spells out the characters that pages use as icons.
var symbols = strings.NewReplacer("×", " close ", "✕", " close ", "✖", " close ", "⚙", " settings ", "☰", " menu ", "🔍", " search ", "🔎", " search ",
	"🛒", " cart ", "🗑", " delete ", "✎", " edit ", "✏", " edit ", "⋮", " more ", "⋯", " more ", "🔔", " notifications ", "★", " star ", "☆", " star ",
	"♥", " heart ", "❤", " heart ", "↻", " refresh ", "⟳", " refresh ", "🏠", " home ", "📎", " attach ")

// loneSymbols are only icons when they are the whole name.
var loneSymbols = map[string]string{
	"+": "plus", "＋": "plus", "-": "minus", "−": "minus", "–": "minus", "－": "minus", "?": "help", "…": "more", "...": "more",
	">": "next", "›": "next", "»": "next", "→": "next", "<": "previous", "‹": "previous", "«": "previous", "←": "previous",
}

func split(text string) []words.Word {
	if word, ok := loneSymbols[text]; ok {
		text = word
	}
	text = text[:min(len(text), maxTextBytes)]
	if strings.ContainsFunc(text, func(r rune) bool { return r >= '×' }) {
		text = symbols.Replace(text)
	}
	return words.Split(text)
}
