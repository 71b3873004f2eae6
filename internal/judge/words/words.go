// Package words splits the text of pages into words, and finds the phrases of a vocabulary in it,
// whatever their case, accents or script.
package words

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Word is a run of letters, a run of digits, or one character of a script that has no spaces.
type Word struct {
	Text   string // in lower case, without accents
	accent rune   // the sum of its accents, so that xóa and xoá are one word and xoa is another
}

// IsNumber reports whether w is made of digits.
func (w Word) IsNumber() bool { return kindOf(w.first()) == digit }

// IsUnspaced reports whether w is one character of a script that has no spaces.
func (w Word) IsUnspaced() bool { return kindOf(w.first()) == unspaced }

func (w Word) first() rune {
	r, _ := utf8.DecodeRuneInString(w.Text)
	return r
}

type kind int

const (
	gap kind = iota
	letter
	digit
	unspaced
)

func kindOf(r rune) kind {
	switch {
	case unicode.IsDigit(r):
		return digit
	case !unicode.IsLetter(r) && !unicode.IsMark(r), unicode.Is(unicode.Variation_Selector, r):
		return gap
	case r >= 0xe00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)):
		return unspaced
	}
	return letter
}

// Split returns the words of prose.
func Split(text string) []Word { return split(text, false) }

// SplitCode returns the words of identifiers, where a capital starts a word: deleteUser, HTMLExport.
func SplitCode(text string) []Word { return split(text, true) }

func split(text string, atCapitals bool) []Word {
	text = norm.NFKC.String(strings.Map(visible, text))
	found := make([]Word, 0, len(text)/4+1)
	start, current, previous := 0, gap, rune(0)
	for i, r := range text {
		next := kindOf(r)
		if next != current || next == unspaced || atCapitals && startsWord(previous, text[i:]) {
			if current != gap {
				found = append(found, fold(text[start:i]))
			}
			start, current = i, next
		}
		previous = r
	}
	if current != gap {
		found = append(found, fold(text[start:]))
	}
	return slices.DeleteFunc(found, func(w Word) bool { return w.Text == "" }) // a stray accent
}

// visible drops soft hyphens and zero-width marks, which do not part a word for its reader.
func visible(r rune) rune {
	if r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r) {
		return -1
	}
	return r
}

func startsWord(previous rune, rest string) bool {
	r, size := utf8.DecodeRuneInString(rest)
	next, _ := utf8.DecodeRuneInString(rest[size:])
	return unicode.IsUpper(r) && (unicode.IsLower(previous) || unicode.IsLower(next))
}

// plainLetters spells the letters that Unicode does not take apart into a base and an accent.
var plainLetters = map[rune]string{'đ': "d", 'ß': "ss", 'æ': "ae", 'œ': "oe", 'ø': "o", 'ł': "l", 'ı': "i", 'ς': "σ"}

func fold(word string) Word {
	word = strings.ToLower(word)
	if !strings.ContainsFunc(word, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return Word{Text: word}
	}
	var text strings.Builder
	var accent rune
	for _, r := range norm.NFD.String(word) {
		if plain, ok := plainLetters[r]; ok || r >= 0x300 && r <= 0x36f {
			text.WriteString(plain)
			accent += r
		} else {
			text.WriteRune(r)
		}
	}
	return Word{Text: norm.NFC.String(text.String()), accent: accent}
}

// Join returns the texts of ws with a space between them.
func Join(ws []Word) string {
	texts := make([]string, len(ws))
	for i, w := range ws {
		texts[i] = w.Text
	}
	return strings.Join(texts, " ")
}
