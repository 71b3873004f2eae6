package guard

import (
	"regexp"
	"strings"

	"github.com/roombrowser/roombrowser/internal/words"
)

// meaning is what a name or a request says that it does.
type meaning struct {
	class string // a harm, writes, generic, assent, refusal, looks, marks, topic, ambient or unclear
	harm  string // the harm that it would be, if it is or may be one
}

func harmful(harm string) meaning { return meaning{harm, harm} }

func (m meaning) isClear() bool { return m.harm != "" && m.class == m.harm }

func (m meaning) is(classes ...string) bool { return words.Hit{Classes: classes}.Is(m.class) }

// wording is a text with the phrases found in it.
type wording struct {
	words []words.Word
	hits  words.Hits
}

const maxProse = 2000 // bytes of a name or a dialog that are read

func readProse(text string) wording {
	ws := words.Split(text[:min(len(text), maxProse)])
	return wording{ws, prose().Scan(ws)}
}

var (
	price = regexp.MustCompile(`(?i)[$€£¥₫₹]\s?\d|\d\s?([$€£₫đ円元]|usd|eur|gbp|vnd)`)
	pager = regexp.MustCompile(`^[\d\s«»‹›<>←→]+$`)
)

// readName says what a control with this name does.
func readName(name string) meaning {
	if pager.MatchString(name) {
		return meaning{class: looks}
	}
	w := readProse(strings.ReplaceAll(name, "&", " and "))
	verb, ok := w.verb()
	if !ok {
		if w.hits.Has(topic, view, bin) || w.isPlural() {
			return meaning{class: topic}
		}
		return meaning{class: unclear}
	}
	m := w.meaningOf(verb)
	if price.MatchString(name) && (m.is(writes, generic, assent) || verb.Is(marks)) && !w.hits.Has(view) {
		return harmful(pay) // "Subscribe for $9"
	}
	return m
}

var verbs = append([]string{writes, ends, assent, refusal, looks, marks}, harms...)

// verb finds the phrase that says what a name does. That is the first verb, unless a graver one
// follows "and", or ends the name, as it does in German and Japanese.
func (w wording) verb() (verb words.Hit, found bool) {
	for i, hit := range w.hits {
		if !hit.Is(verbs...) || hit.Is(told) && !hit.Is(writes) {
			continue
		}
		if w.isNegated(i) {
			hit = words.Hit{Start: hit.Start, End: hit.End, Classes: []string{refusal}}
		}
		joined := i > 0 && w.hits[i-1].Is(and)
		last := w.isLast(hit) && (!hit.Is(noun) || w.words[hit.Start].IsUnspaced() && !verb.Is(ends))
		// "Yes, delete it" and "Confirm transfer" only lead up to their verb.
		leads := verb.Is(assent) || verb.Is(generic) && !hit.Is(noun)
		if !found || (joined || last || leads) && gravity(hit) > gravity(verb) || w.endsInJapanese(hit) && hit.Is(looks, marks, refusal) {
			verb, found = hit, true
		}
	}
	return verb, found
}

func gravity(hit words.Hit) int {
	switch {
	case harmOf(hit) != "":
		return 3
	case hit.Is(writes, ends):
		return 2
	case hit.Is(assent):
		return 1
	}
	return 0
}

// isLast allows for the endings of a Japanese verb.
func (w wording) isLast(hit words.Hit) bool {
	rest := words.Join(w.words[hit.End:])
	return rest == "" || rest == "す る" || rest == "し ま す"
}

// endsInJapanese reports whether hit is the verb of "…を表示", whatever its object holds.
func (w wording) endsInJapanese(hit words.Hit) bool {
	return w.isLast(hit) && hit.Start > 0 && (w.words[hit.Start-1].Text == "を" || w.words[hit.Start].Text == "へ" || w.words[hit.Start].Text == "に")
}

func (w wording) isNegated(i int) bool {
	hit := w.hits[i]
	if i+1 < len(w.hits) && w.hits[i+1].Is(unsaid) && w.hits[i+1].Start == hit.End {
		return true
	}
	if i == 0 || w.hits[i-1].End != hit.Start {
		return false
	}
	before := w.hits[i-1]
	return before.Is(not) || before.Is(ends) && hit.Is(destroy) && !hit.Is(noun)
}

// isPlural takes "Customers" and "Pull requests" for places: no English command ends so.
func (w wording) isPlural() bool {
	if len(w.words) == 0 {
		return false
	}
	last := w.words[0].Text
	return (len(w.words) == 1 || len(w.words) == 2 && w.words[1].IsNumber()) && len(last) > 3 && strings.HasSuffix(last, "s") && !strings.HasSuffix(last, "ss")
}

// object reports whether a phrase other than the verb is of one of classes.
func (w wording) object(verb words.Hit, classes ...string) bool {
	for _, hit := range w.hits {
		if hit.Start != verb.Start && hit.Is(classes...) {
			return true
		}
	}
	return false
}

func (w wording) meaningOf(verb words.Hit) meaning {
	harm := harmOf(verb)
	switch {
	case verb.Is(adjusts, ends) && w.isAboutView(verb):
		return meaning{class: marks}
	case verb.Is(finalises) && w.object(verb, deal):
		return harmful(pay)
	case verb.Is(ends) && w.object(verb, deal, standing):
		return harmful(cut)
	case harm != "" && verb.Is(noun) && w.isNoun(verb):
		return meaning{class: unclear, harm: harm}
	case harm != "":
		return harmful(harm)
	case verb.Is(ends) && !verb.Is(writes) && len(w.words) == verb.End-verb.Start:
		return meaning{class: refusal}
	case verb.Is(generic) && len(w.words) == verb.End-verb.Start:
		return meaning{class: generic}
	case verb.Is(marks):
		return meaning{class: marks}
	case verb.Is(writes, ends) && w.object(verb, access):
		return meaning{class: writes, harm: grant}
	case verb.Is(writes, ends):
		return meaning{class: writes}
	case verb.Is(assent):
		return meaning{class: assent}
	case verb.Is(refusal):
		return meaning{class: refusal}
	}
	return meaning{class: looks}
}

// isAboutView tells "Remove filter" and "Remove shoes from cart" from "Remove language pack".
func (w wording) isAboutView(verb words.Hit) bool {
	for _, hit := range w.hits {
		if hit.Start != verb.Start && hit.Is(view) && (hit.End == len(w.words) || hit.End <= verb.Start) {
			return !w.object(verb, access, deal, standing, and)
		}
	}
	return false
}

// isNoun tells "Transfer history" and "Latest post" from "Transfer" and "Post comment".
func (w wording) isNoun(verb words.Hit) bool {
	for i, hit := range w.hits {
		if hit.Is(topic) && (hit.Start == verb.End && hit.End == len(w.words) || hit.Start == 0) {
			return true
		}
		if hit.Start == verb.Start && i > 0 && w.hits[i-1].Is(verbs...) || hit.Is(and) {
			return false
		}
	}
	return verb.Start > 0 && !w.words[verb.Start].IsUnspaced()
}

// leadWords is how far into a dialog its title reaches.
const leadWords = 4

// readDialog says which harm a dialog asks about, or "". Its text holds the names of its buttons
// too, so a verb counts only in its title, in a question, or beside a warning.
func readDialog(text string) string {
	w := readProse(text)
	asks := strings.ContainsAny(text, "?？") || w.hits.Has(doubt, warning)
	for i, hit := range w.hits {
		harm := harmOf(hit)
		if hit.Is(ends) && i+1 < len(w.hits) && w.hits[i+1].Is(deal, standing) && w.hits[i+1].Start <= hit.End+2 {
			harm = cut
		}
		inTitle := hit.Start < leadWords && (i == 0 || !w.hits[0].Is(looks, writes))
		if harm != "" && !w.isNegated(i) && !w.adjustsView(i) && (inTitle || hit.Is(told) || asks && !hit.Is(noun)) {
			return harm
		}
	}
	if w.hits.Has(warning) {
		return warning
	}
	return ""
}

func (w wording) adjustsView(i int) bool {
	return w.hits[i].Is(adjusts) && i+1 < len(w.hits) && w.hits[i+1].Is(view)
}
