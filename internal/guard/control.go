package guard

import (
	"regexp"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/words"
)

func (c Control) hints() words.Hits {
	return markup().Scan(words.SplitCode(c.Hints[:min(len(c.Hints), maxProse)]))
}

// meaning reads the control's name, or its icon if it has no name.
func (c Control) meaning() meaning {
	name, isIcon := strings.CutSuffix(c.Name, " (icon)")
	m := readName(name)
	if isIcon && strings.EqualFold(name, "remove") {
		return meaning{class: writes, harm: destroy} // icon sets call their cross so
	}
	if m.class == unclear && (isIcon || len(words.Split(name)) == 0) {
		if strings.Contains(name, "🗑") {
			return harmful(destroy)
		}
		if hit, ok := c.hints().First(harms...); ok {
			return harmful(harmOf(hit))
		}
	}
	if m.is(marks, looks) && c.takesCard() && c.Submits {
		return meaning{class: writes, harm: pay} // "Subscribe" or "Next" under a card number
	}
	return m
}

// opens reports whether the control plainly only opens something.
func (c Control) opens() bool {
	return c.Popup || strings.HasSuffix(c.Name, "…") || strings.HasSuffix(c.Name, "...") || c.hints().Has(opener)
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

var cardLabel = regexp.MustCompile(`(?i)card|cv[cv]|卡|カード|thẻ|tarjeta|carte|karte`)

func (c Control) takesCard() bool {
	return c.Form != nil && slices.ContainsFunc(c.Form.Fields, func(f Field) bool {
		return f.Secret && f.Type != "password" && cardLabel.MatchString(f.Name)
	})
}

// asked is the harm that the control's dialog asks about, or "".
func (c Control) asked() string {
	harm := readDialog(c.Dialog)
	if harm == "" && c.Dialog != "" && c.hints().Has(alarming) && readProse(c.Dialog).hits.Has(doubt) {
		return writes
	}
	return harm
}

// sendsOnEnter reports whether the field is a chat's, where a line leaves at once and often by websocket.
func (c Control) sendsOnEnter() bool {
	hits := readProse(c.Name).hits
	if hits.Has(looks) && !hits.Has(chat) || c.Role == "searchbox" || c.Tag != "input" && c.Form != nil && len(c.Form.Fields) > 1 {
		return false
	}
	return hits.Has(chat) || hits.Has(letter) && (c.Tag == "input" || strings.ContainsAny(c.Name, "#@"))
}
