package guard

import (
	"regexp"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/judge/words"
)

// meaning is what a name or a request says that it does.
type meaning struct {
	class string // a class of the vocabularies, or unclear
	harm  string // the harm that it would be, if it is or may be one
}

func harmful(harm string) meaning { return meaning{harm, harm} }

func (m meaning) isClear() bool { return m.harm != "" && m.class == m.harm }

// commands reports whether a control of this meaning is pressed to change something.
func (m meaning) commands() bool { return m.is(writes, assent) || m.isClear() }

func (m meaning) is(classes ...string) bool { return slices.Contains(classes, m.class) }

// rank orders meanings by how much they call for a pause.
func (m meaning) rank(doubtCounts bool) int {
	switch {
	case m.isClear():
		return 5
	case m.is(writes):
		return 4
	case m.is(unclear, goods) && doubtCounts:
		return 3
	case m.is(unclear, goods):
		return 1
	case m.class != "":
		return 2
	}
	return 0
}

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
	pager = regexp.MustCompile(`^[\d\s«»‹›<>]+$`)
)

var conjunctions = strings.NewReplacer("&", " and ", ", ", " and ")

// readName says what a control with this name does.
func readName(name string) meaning {
	if pager.MatchString(name) {
		return meaning{class: looks}
	}
	w := readProse(conjunctions.Replace(name))
	verb, ok := w.verb()
	switch {
	case !ok && w.startsLikeVerb():
		return meaning{class: writes}
	case !ok && w.namesPlace():
		return meaning{class: topic}
	case !ok:
		return meaning{class: unclear}
	}
	m := w.meaningOf(verb)
	if m.is(writes, generic, assent, joins) && price.MatchString(name) {
		return harmful(pay) // "Subscribe for $9"
	}
	return m
}

// englishVerb matches the usual ways to coin a command that the vocabulary lacks.
var englishVerb = regexp.MustCompile(`^(\w{4,}(ize|ise|ify|ate)|(re|un|de)(process|compute|queue|load|build|seed|list|start|link|scan|send|generate|configure|assign|provision))$`)

func (w wording) startsLikeVerb() bool {
	return len(w.words) > 0 && englishVerb.MatchString(w.words[0].Text)
}

// namesPlace takes "Order history", "All mail" and "Customers" for places to go to.
func (w wording) namesPlace() bool {
	if w.hits.Has(topic, view, bin) || len(w.hits) > 0 && w.hits[0].Start == 0 && w.hits[0].Is(scope) {
		return true
	}
	ws := slices.DeleteFunc(slices.Clone(w.words), words.Word.IsNumber)
	return len(ws) == 1 && englishNoun.MatchString(ws[0].Text)
}

var englishNoun = regexp.MustCompile(`^(\w{2,}[^s]s|\w{4,}(ing|ity|tion|ment|age|ory))$`)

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
		ending := w.isLast(hit) && (hit.Is(final) || harmOf(hit) != "" && !hit.Is(noun))
		// "Yes delete it" and "Confirm transfer" only lead up to their verb.
		led := verb.Is(assent) || verb.Is(generic) && !hit.Is(noun)
		if !found || (joined || ending || led) && gravity(hit) > gravity(verb) || w.endsInJapanese(hit) {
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
	harm, alone := harmOf(verb), len(w.words) == verb.End-verb.Start
	switch {
	case verb.Is(adjusts, ends) && w.isAboutView(verb):
		return meaning{class: marks}
	case verb.Is(finalises) && w.object(verb, deal):
		return harmful(pay)
	case verb.Is(ends) && w.object(verb, deal, standing):
		return harmful(cut)
	case harm != "" && verb.Is(noun) && w.modifiesTopic(verb):
		return meaning{class: topic}
	case harm != "" && verb.Is(noun) && w.isModified(verb), harm != "" && harm != destroy && w.endsWith(verb, meta):
		return meaning{class: unclear, harm: harm}
	case harm == destroy && len(w.words) <= 3 && w.object(verb, part) && !w.object(verb, warning, scope):
		return meaning{class: writes, harm: harm}
	case harm != "":
		return harmful(harm)
	case verb.Is(cancels, closes) && w.object(verb, refusal): // "No, cancel"
		return meaning{class: refusal}
	case alone && verb.Is(cancels):
		return meaning{class: cancels}
	case alone && verb.Is(closes):
		return meaning{class: closes}
	case verb.Is(generic) && (alone || len(w.words) == 2 && w.object(verb, looks)): // "Run query"
		return meaning{class: generic}
	case verb.Is(joins):
		return meaning{class: joins}
	case verb.Is(marks) && !w.object(verb, access):
		return meaning{class: marks}
	case verb.Is(vague) && !alone && !w.object(verb, view, topic, scope, looks, part) && !slices.ContainsFunc(w.words, words.Word.IsNumber):
		return meaning{class: vague}
	case verb.Is(writes, ends, marks) && w.object(verb, access):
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

// modifiesTopic tells "Transfer history" and "Historial de pago" from "Transfer funds".
func (w wording) modifiesTopic(verb words.Hit) bool {
	return slices.ContainsFunc(w.hits, func(hit words.Hit) bool {
		return hit.Is(topic) && (hit.Start == verb.End && w.isLast(hit) || hit.Start == 0 && w.isLast(verb) && !w.endsInJapanese(verb))
	})
}

func (w wording) endsWith(verb words.Hit, class string) bool {
	last := w.hits[len(w.hits)-1]
	return last.Is(class) && last.Start >= verb.End && w.isLast(last)
}

// isModified tells "Latest post" from "Confirm transfer".
func (w wording) isModified(verb words.Hit) bool {
	return verb.Start > 0 && !w.words[verb.Start].IsUnspaced() && !w.object(verb, assent, and, generic, warning)
}
