package find

import (
	"math"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/judge/words"
)

// The parts of a candidate's text.
const (
	ownName = iota
	place
	context
	parts
)

// worth is how much a word counts in each part.
var worth = [parts]float64{ownName: 1, place: 0.9, context: 0.6}

// The shares of a score. They add up to 1.
const (
	coverageShare  = 0.56 // how much of the description the candidate has
	precisionShare = 0.16 // how much of its own name the description has
	roleShare      = 0.16
	phraseShare    = 0.08 // the description's words, side by side and in order
	optionalShare  = 0.04
)

// fit is a match, and whether it is good enough to act on unseen.
type fit struct {
	Match
	whole    bool      // it has every word
	complete bool      // and is the kind of control that was asked for
	spelt    bool      // its own name is the description
	worths   []float64 // of the part in which it has each word that counts
}

// evidence is what one candidate has of a query.
type evidence struct {
	index     int
	terms     []found
	precision float64
	phrase    float64
	role      bool
	kindred   bool // its role looks like one that was asked for
	spelt     bool
}

// found is the best match of one term.
type found struct{ likeness, worth float64 }

func (f found) value() float64 { return f.likeness * f.worth }

// fits scores the candidates that have at least half of the description, in page order.
func (q *query) fits(candidates []Candidate) []fit {
	var all []evidence
	holders := make([]int, len(q.terms))
	for i, c := range candidates {
		e, ok := q.examine(c)
		if !ok {
			continue
		}
		e.index = i
		all = append(all, e)
		for t, f := range e.terms {
			if f.likeness > 0 {
				holders[t]++
			}
		}
	}
	// A word that every row has says less than one that few have.
	weights := make([]float64, len(q.terms))
	for t, n := range holders {
		weights[t] = 1 / (1 + math.Log10(float64(max(n, 1)))/4)
	}
	var fits []fit
	for _, e := range all {
		if f, ok := q.score(e, weights); ok {
			fits = append(fits, f)
		}
	}
	return fits
}

func (q *query) examine(c Candidate) (evidence, bool) {
	own, where := splitName(c.Name)
	text := [parts][]words.Word{ownName: split(own), place: split(where), context: split(c.Context)}
	e := evidence{terms: make([]found, len(q.terms)), role: slices.Contains(q.roles, c.Role)}
	e.kindred = family(c.Role) == "button" && slices.ContainsFunc(q.roles, func(role string) bool { return family(role) == "button" || role == "listbox" })
	if len(q.terms) == 0 {
		e.precision = 1
		return e, q.text != "" && strings.Contains(c.Name, q.text)
	}
	described := make([]bool, len(text[ownName]))
	for part, ws := range text {
		hits := vocabulary().Scan(ws)
		for i, t := range q.terms {
			likeness, start, end := t.bestIn(ws, hits)
			if f := (found{likeness, worth[part]}); f.value() > e.terms[i].value() {
				e.terms[i] = f
			}
			for w := start; part == ownName && w < end; w++ {
				described[w] = true
			}
		}
	}
	for _, is := range described {
		if is {
			e.precision += 1 / float64(len(described))
		}
	}
	name := slices.Concat(text[ownName], text[place])
	if q.isSpeltLike(text[ownName]) {
		e.precision, e.phrase, e.spelt = 1, 1, true
		for i := range e.terms {
			e.terms[i] = found{same, worth[ownName]}
		}
	} else {
		e.phrase = q.orderIn(name)
	}
	return e, e.role || slices.ContainsFunc(e.terms, func(f found) bool { return f.likeness > 0 })
}

// isSpeltLike reports whether name is the whole description but for spaces: "wi-fi" and "WiFi".
func (q *query) isSpeltLike(name []words.Word) bool {
	rest := ""
	for _, w := range q.words {
		if w.IsNumber() {
			return slices.EqualFunc(q.words, name, sameText) // 1.23 is not 12.3
		}
		rest += w.Text
	}
	for _, w := range name {
		var ok bool
		if rest, ok = strings.CutPrefix(rest, w.Text); !ok {
			return false
		}
	}
	return rest == ""
}

// orderIn is the share of the description's neighbouring words that are neighbours in name too.
func (q *query) orderIn(name []words.Word) float64 {
	share := 0.0
	for i := 1; i < len(q.words); i++ {
		if indexOf(name, q.words[i-1:i+1]) >= 0 {
			share += 1 / float64(len(q.words)-1)
		}
	}
	return share
}

func (q *query) score(e evidence, weights []float64) (fit, bool) {
	var total, present, coverage, optional float64
	var worths []float64
	roleInName, inName := false, false
	for i, t := range q.terms {
		f := e.terms[i]
		// A role word that leads a description, and is in the name, was a verb: "select orders".
		if t.optional && (i > 0 || !t.isRole || f.worth < worth[ownName] || !q.hasRequired()) {
			if f.worth > worth[context] {
				optional += f.value() / float64(len(q.terms))
				roleInName = roleInName || t.isRole
			}
			continue
		}
		if t.isNumber() && f.likeness == 0 {
			return fit{}, false
		}
		roleInName = roleInName || t.isRole
		if !t.optional {
			worths = append(worths, f.worth)
		}
		total += weights[i]
		coverage += weights[i] * f.value()
		present += weights[i] * f.likeness
		inName = inName || f.worth > worth[context]
	}
	switch {
	case total > 0:
		coverage /= total
		if present/total < enough {
			return fit{}, false
		}
	case roleInName || len(q.terms) == 0: // "menu" is first a name, and then a role
		coverage, inName = 1, true
	case e.role:
		coverage, inName = 0.5, true
	default:
		return fit{}, false
	}
	score := coverageShare*coverage + precisionShare*e.precision + phraseShare*e.phrase + optionalShare*optional
	if e.role {
		score += roleShare * coverage
	}
	rightKind := len(q.roles) == 0 || e.role || e.kindred || roleInName
	whole := inName && q.isAllIn(e)
	// Every tool of a row has the row's words, so Reply is not "approve Dora" for standing beside an approval.
	standsBy := slices.Contains(worths, worth[context]) && !slices.Contains(worths, worth[ownName]) && !e.role && !roleInName
	return fit{Match{e.index, min(score, 1)}, whole, whole && rightKind && !standsBy, e.spelt, worths}, true
}

// enough lets one word of two fit, if it is the word itself or a synonym.
const enough = 0.36

// isAllIn reports whether every word that counts is there beyond doubt. Rows differ by a letter
// (Maria, Marian), so outside the control's own name no slip is forgiven.
func (q *query) isAllIn(e evidence) bool {
	for i, t := range q.terms {
		f := e.terms[i]
		if !t.optional && (f.likeness < slip || f.worth < worth[ownName] && f.likeness < synonym) {
			return false
		}
	}
	return true
}
