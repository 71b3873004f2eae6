package guard

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/roombrowser/roombrowser/internal/judge/words"
)

func (c Control) hints() words.Hits {
	return markup().Scan(words.SplitCode(c.Hints[:min(len(c.Hints), maxProse)]))
}

// meaning reads the control's name, or its icon if it has none, in the light of what is around it.
func (c Control) meaning() meaning {
	name, isIcon := strings.CutSuffix(c.Name, " (icon)")
	m := readName(name)
	switch {
	case m.is(destroy) && len(words.Split(name)) <= 2 && c.Dialog == "" && c.isInBasket():
		return meaning{class: marks}
	case isIcon && strings.EqualFold(name, "remove"):
		return meaning{class: writes, harm: destroy} // icon sets call their cross so
	case m.is(unclear) && (isIcon || len(words.Split(name)) == 0):
		return c.iconMeaning()
	case m.is(joins) && c.isNearPrice(), m.is(joins, marks, looks) && c.Submits && c.takesCard():
		return meaning{class: writes, harm: pay}
	case m.is(looks) && c.savesEdits():
		return meaning{class: writes}
	case m.is(topic) && len(readProse(name).hits) == 0 && !c.mayBeEnglishPlace():
		return meaning{class: unclear}
	case m.is(joins):
		return meaning{class: marks}
	case m.is(cancels) && c.Dialog == "" && c.standsByDeal():
		return meaning{class: writes, harm: cut}
	case m.is(closes) && c.Dialog == "":
		return meaning{class: unclear}
	case m.is(cancels, closes):
		return meaning{class: refusal}
	}
	return m
}

// mayBeEnglishPlace doubts a word that is taken for a place only by its ending: "Mentés" is Hungarian for "Save".
func (c Control) mayBeEnglishPlace() bool {
	foreign := strings.ContainsFunc(c.Name, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) })
	return !foreign && (c.Role != "button" || c.opens() || !c.isFilledIn())
}

func (c Control) iconMeaning() meaning {
	if strings.Contains(c.Name, "🗑") {
		return harmful(destroy)
	}
	if hit, ok := c.hints().First(harms...); ok {
		return harmful(harmOf(hit))
	}
	return meaning{class: unclear}
}

func (c Control) isInBasket() bool {
	heading := readProse(c.Heading)
	return len(heading.words) <= commandWords && heading.hits.Has(basket)
}

func (c Control) isNearPrice() bool {
	return price.MatchString(c.Heading+" "+c.Row+" "+c.Dialog) || paidPlan.MatchString(c.Heading)
}

var paidPlan = regexp.MustCompile(`(?i)\b(plans?|pricing|billing|premium|checkout|payment)\b`)

// standsByDeal reports whether the control is in the row of a record, or under a heading such as "Order 77".
func (c Control) standsByDeal() bool {
	heading := readProse(c.Heading).hits
	return len(words.Split(c.Row)) > commandWords || heading.Has(deal) && !heading.Has(verbs...)
}

// opens reports whether the control plainly only opens something. Inside a dialog, a class with
// "modal" in it is that dialog's own.
func (c Control) opens() bool {
	return c.Popup || strings.HasSuffix(c.Name, "…") || strings.HasSuffix(c.Name, "...") || c.Dialog == "" && c.hints().Has(opener)
}

// chooses reports whether the control only holds a value or picks what is shown.
func (c Control) chooses() bool {
	return c.takesText() || c.shows() || slices.Contains([]string{"checkbox", "radio", "switch", "listbox", "slider", "menuitemcheckbox", "menuitemradio"}, c.Role)
}

func (c Control) shows() bool {
	return slices.Contains([]string{"tab", "treeitem", "row", "gridcell", "columnheader", "heading"}, c.Role) || c.Tag == "summary" || c.Tag == "th"
}

func (c Control) takesText() bool {
	return slices.Contains([]string{"textbox", "searchbox", "combobox", "spinbutton"}, c.Role) || c.Tag == "textarea"
}

// The longest name, in words or in characters of a script without spaces, that reads as a command.
const (
	commandWords      = 5
	commandCharacters = 14
)

// isItem reports whether the control is named by its content, as a mail's row is by its subject.
func (c Control) isItem() bool {
	if c.Tag == "button" || c.Tag == "input" || c.Role == "menuitem" {
		return false
	}
	ws := words.Split(c.Name)
	if c.Tag == "tr" || len(ws) > commandCharacters {
		return true
	}
	return len(ws) > commandWords && !slices.ContainsFunc(ws, words.Word.IsUnspaced)
}

func (c Control) startsWithCommand() bool {
	hit, ok := readProse(c.Name).hits.First(verbs...)
	return ok && hit.Start == 0 && gravity(hit) > 0
}

// titlesRow reports whether the control is the name of a record, which opens it.
func (c Control) titlesRow() bool {
	return c.Role == "link" && c.Name != "" && c.Row != c.Name && strings.HasPrefix(c.Row, c.Name)
}

var cardLabel = regexp.MustCompile(`(?i)card|cv[cv]|卡|カード|thẻ|tarjeta|carte|karte`)

func (c Control) takesCard() bool {
	return c.Form != nil && slices.ContainsFunc(c.Form.Fields, func(f Field) bool {
		return f.Secret && f.Type != "password" && cardLabel.MatchString(f.Name)
	})
}

// asked is the question of the control's dialog. A red button makes any question a grave one.
func (c Control) asked() question {
	q := readDialog(c.Dialog)
	if q.harm == "" && q.direct && c.hints().Has(alarming) {
		q.harm = writes
	}
	return q
}

// sendsOnEnter reports whether the field is a chat's, where a line leaves at once and often by websocket.
func (c Control) sendsOnEnter() bool {
	hits := readProse(c.Name).hits
	if hits.Has(looks) && !hits.Has(chat) || c.Role == "searchbox" || c.Tag != "input" && c.Form != nil && len(c.Form.Fields) > 1 {
		return false
	}
	return hits.Has(chat) || hits.Has(letter) && (c.Tag == "input" || strings.ContainsAny(c.Name, "#@"))
}
