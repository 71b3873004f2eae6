package secret

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Pattern finds one secret however it is written. Its parts are regular expressions that Go and JavaScript read alike, and capture nothing.
type Pattern struct {
	Before string `json:"before"`
	Value  string `json:"value"`
	After  string `json:"after"`
}

// The less chance there is of meeting a value by accident, the more freely it is matched. These are lengths in characters.
const (
	shortest    = 3  // anything shorter is hidden only in its field
	unambiguous = 6  // from here on it is hidden without its name before it
	distinct    = 8  // also inside a word, unless it is a word itself
	unique      = 12 // in any case and grouping, if it has a digit
	uniqueWords = 16 // or without one
	longest     = 64 // a longer one is matched in pieces, since a page may wrap or cut it
)

const (
	other   = "[^0-9A-Za-z\u00c0-\u1fff\u3040-\u30fa\u30fc-\ud7a3\uff10-\uff19]" // neither letter nor digit
	escaped = `%(?:25)*[0-9A-Fa-f]{2}`

	anyGap    = "(?:" + escaped + "|" + other + ")*"
	digitGap  = "(?:[\\s\u00a0\u2009\u200b\u202f\u2010-\u2015+-]|%(?:25)*20)*"
	unseenGap = "[\n\u00ad\u200b]*" // between elements, or where a word may break
	nameGap   = `(?:[\s:：=|"'+-]|` + escaped + `)*`

	wordStart   = `(?:^|[^0-9A-Za-z]|\\[nt]|` + escaped + ")"
	wordEnding  = "(?:$|[^0-9A-Za-z])"
	numberStart = `(?:^|[^0-9.,/-]|(?:^|[^0-9])[.,/-]|` + escaped + ")" // so that no part of a price or a date fits
	numberEnd   = "(?:$|[^0-9.,/-]|[.,/-](?:$|[^0-9]))"
)

var shortNames = []string{"cvv", "cvv2", "cvc", "cvc2", "csc", "security code", "pin", "password"}

// piece is a pattern, with the part of the value that it finds.
type piece struct {
	Pattern
	text string
}

// piecesOf returns nothing for a value that cannot be told from ordinary text.
func piecesOf(v Seen) []piece {
	value := []rune(strings.TrimSpace(v.Value))
	core := slices.DeleteFunc(slices.Clone(value), isGap)
	digits := len(slices.DeleteFunc(slices.Clone(core), func(r rune) bool { return digitOf(r) < 0 }))
	one := func(before, pattern, after string) []piece {
		return []piece{{Pattern{before, pattern, after}, string(value)}}
	}
	switch numeric := digits == len(core); {
	case len(core) == 0, len(value) < shortest, slices.Contains(stems(), strings.ToLower(string(value))): // hiding "password" would tell it
		return nil
	case v.Common, len(value) < unambiguous, numeric && digits < unambiguous:
		before, after := wordStart+namesPattern(v.Names)+nameGap, wordEnding
		if numeric {
			after = numberEnd
		}
		return one(before, spell(value, unseenGap, false), after)
	case len(core) > longest:
		var pieces []piece
		for from := 0; from < len(core); from += longest / 2 {
			part := core[min(from, len(core)-longest/2):][:longest/2]
			pieces = append(pieces, piece{Pattern{Value: spell(part, anyGap, true)}, string(part)})
		}
		return pieces
	case len(core) >= uniqueWords, len(core) >= unique && digits > 0:
		first := slices.Index(value, core[0])
		last := len(value)
		for isGap(value[last-1]) {
			last--
		}
		return one("", "(?:"+spell(value[:first], "", false)+")?"+spell(core, anyGap, true)+"(?:"+spell(value[last:], "", false)+")?", "")
	case numeric && !strings.ContainsFunc(string(value), func(r rune) bool { return isGap(r) && r != ' ' && r != '-' }):
		return one(numberStart, spell(core, digitGap, false), numberEnd)
	case len(value) >= distinct && (digits > 0 || len(core) < len(value)):
		return one("", spell(value, unseenGap, false), "")
	}
	return one(wordStart, spell(value, unseenGap, false), wordEnding)
}

func isGap(r rune) bool { return !unicode.IsLetter(r) && digitOf(r) < 0 }

func namesPattern(names []string) string {
	var patterns []string
	for _, name := range slices.Concat(names, shortNames) {
		if core := slices.DeleteFunc([]rune(name), isGap); len(core) > 0 && len(core) <= longest {
			patterns = append(patterns, spell(core, anyGap, true)+`(?:[\])]|%5[Dd])?`)
		}
	}
	return "(?:" + strings.Join(patterns, "|") + ")"
}

// spell matches the characters with gap between them, each as a page, an address or JSON would write it.
func spell(text []rune, gap string, anyCase bool) string {
	patterns := make([]string, len(text))
	for i, r := range text {
		var forms []rune
		if d := digitOf(r); d >= 0 {
			for _, zero := range zeros {
				forms = append(forms, zero+rune(d))
			}
		} else if forms = []rune{r}; anyCase {
			forms = append(forms, unicode.ToLower(r), unicode.ToUpper(r))
		}
		switch {
		case unicode.IsSpace(r):
			patterns[i] = "(?:[\\s\u00a0+]|" + inAddress(r) + "|" + inAddress('+') + ")+"
		case isGap(r):
			patterns[i] = "(?:" + inAddress(r) + `|\\?` + regexp.QuoteMeta(string(r)) + ")"
		default:
			spellings := []string{"[" + string(forms) + "]"}
			for _, form := range forms {
				if form >= utf8.RuneSelf {
					spellings = append(spellings, inAddress(form))
				}
			}
			patterns[i] = "(?:" + strings.Join(spellings, "|") + ")"
		}
	}
	return strings.Join(patterns, gap)
}

// inAddress matches a character's escapes, also in an address that lies inside another.
func inAddress(r rune) string {
	var pattern strings.Builder
	for _, b := range []byte(string(r)) {
		fmt.Fprintf(&pattern, "%%(?:25)*(?:%02X|%02[1]x)", b)
	}
	return pattern.String()
}
