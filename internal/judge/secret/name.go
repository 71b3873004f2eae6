// Package secret says what is secret, by a field's name or by a value's look, and finds a known secret however it is written.
package secret

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

//go:embed names.txt
var namesText string

// Rules are the judgement as regular expressions that Go and JavaScript read alike, for the page script, which must judge a field without asking.
type Rules struct {
	Name  string `json:"name"`  // matches the plain words of a secret's name
	About string `json:"about"` // unless this does
	Card  string `json:"card"`  // matches the digits of a card number, but for their checksum

	Stems []string `json:"stems"` // a secret's name holds one, once it has lost its spaces
	Zeros []rune   `json:"zeros"` // of each script's digits
}

// PageRules returns the rules.
var PageRules = sync.OnceValue(func() Rules {
	classes := readClasses(namesText)
	anywhere, last := phrases(classes["anywhere"], true), phrases(classes["last"], true)
	secrets := phrases(slices.Concat(classes["anywhere"], classes["last"]), false)
	return Rules{
		Name:  anywhere + "|" + last + "(?: ?" + phrases(classes["filler"], false) + `| ?\d+ )* ?$`,
		About: secrets + " ?" + phrases(classes["after"], false) + "|" + phrases(classes["before"], true) + `.{0,16}` + secrets,
		Card:  issued, Stems: stems(), Zeros: zeros,
	}
})

var nameRules = sync.OnceValues(func() (name, about *regexp.Regexp) {
	return regexp.MustCompile(PageRules().Name), regexp.MustCompile(PageRules().About)
})

// stems spare nearly every name the rules, which are slow to compile and to run.
var stems = sync.OnceValue(func() (all []string) {
	classes := readClasses(namesText)
	for _, phrase := range slices.Concat(classes["anywhere"], classes["last"]) {
		all = append(all, unspaced(phrase))
	}
	return all
})

func unspaced(text string) string { return strings.ReplaceAll(text, " ", "") }

// longestName is in bytes. What is longer is prose, and no name.
const longestName = 400

var aside = regexp.MustCompile(`[(（][^)）]*[)）]`)

// Name reports whether a field with this label or identifier takes a secret: a password, a one-time code, a card's number or code, or a key.
func Name(name string) bool {
	if len(name) > longestName {
		return false
	}
	whole := plain(name)
	if joined := unspaced(whole); !slices.ContainsFunc(stems(), func(stem string) bool { return strings.Contains(joined, stem) }) {
		return false
	}
	names, about := nameRules()
	return (names.MatchString(whole) || names.MatchString(plain(aside.ReplaceAllString(name, " ")))) && !about.MatchString(whole)
}

// AskedFor reports whether a question asks for a secret. Each sentence is judged as if it were the label of a field.
func AskedFor(question string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(question, func(r rune) bool { return strings.ContainsRune(".?!,:;\n。？", r) }), Name)
}

var (
	wordEnd = regexp.MustCompile(`(\p{Ll})(\p{Lu})|(\p{L})(\d)`)
	gap     = regexp.MustCompile(`[^\p{L}\p{M}\p{N}#]+`)
)

// plain is a name's words in lower case, each followed by a space.
func plain(name string) string {
	name = wordEnd.ReplaceAllString(norm.NFKC.String(name), "$1$3 $2$4")
	return strings.TrimLeft(gap.ReplaceAllString(strings.ToLower(name)+" ", " "), " ")
}

func readClasses(text string) map[string][]string {
	classes, class := map[string][]string{}, ""
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "" || line[0] == '#' {
			continue
		}
		if line[0] != ' ' {
			class, line, _ = strings.Cut(line, ":")
		}
		for phrase := range strings.SplitSeq(line, ",") {
			if phrase = strings.TrimSpace(plain(phrase)); phrase != "" {
				classes[class] = append(classes[class], phrase)
			}
		}
	}
	return classes
}

// phrases matches any of the list up to a word's end. With start it also looks at where it begins:
// a long word may end a compound (Kreditkartennummer), and a short one may not (spin).
func phrases(list []string, start bool) string {
	const longWord = 5
	var free, bound []string
	for _, phrase := range list {
		pattern := strings.ReplaceAll(phrase, " ", " ?")
		if last, _ := utf8.DecodeLastRuneInString(phrase); !isUnspaced(last) {
			pattern += " "
		}
		first, _ := utf8.DecodeRuneInString(phrase)
		if !start || isUnspaced(first) || utf8.RuneCountInString(phrase) >= longWord && !strings.Contains(phrase, " ") {
			free = append(free, pattern)
		} else {
			bound = append(bound, pattern)
		}
	}
	if len(bound) > 0 {
		free = append(free, "(?:^|[^a-zà-ÿа-я])(?:"+strings.Join(bound, "|")+")")
	}
	return "(?:" + strings.Join(free, "|") + ")"
}

func isUnspaced(r rune) bool {
	return r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}
