package secret

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Hidden stands where a secret was.
const Hidden = "•••"

// mostPerSite keeps a page that makes up secrets from slowing its run, or from crowding out another site's.
// Past it a secret is still hidden in its field.
const mostPerSite = 500

// Seen is a secret, and where it turned up.
type Seen struct {
	Value  string
	Site   string
	Field  string   // tells its field from all others, if it was in one
	Names  []string // of that field
	Common bool     // like an expiry date, it may be ordinary text too, whatever its length
}

// Known is the secrets that a run has met. They are in memory alone. Its zero value is ready, and safe for concurrent use.
type Known struct {
	mu      sync.Mutex
	secrets []*known // replaced and never changed in place, so that a search needs no lock
	version int
}

type known struct {
	Seen
	finders []finder
	sites   map[string]bool // that have shown that they have it; Known's lock guards it
}

type finder struct {
	Pattern
	stem     string // in the folded text wherever the pattern fits
	compiled func() *regexp.Regexp
}

// Learn adds a secret. It replaces its own beginning, which the same field held while it was being typed.
func (k *Known) Learn(seen Seen) {
	seen.Value = strings.ToValidUTF8(seen.Value, "")
	k.mu.Lock()
	defer k.mu.Unlock()
	count := 0
	for _, s := range k.secrets {
		if s.Value == seen.Value && (seen.Field == "" || s.Field == seen.Field || slices.Equal(s.Names, seen.Names)) {
			k.showedAt(s, seen.Site)
			return
		}
		if s.Site == seen.Site {
			count += len(s.finders)
		}
	}
	added := &known{Seen: seen, sites: map[string]bool{seen.Site: true}}
	for _, p := range piecesOf(seen) {
		added.finders = append(added.finders, finder{p.Pattern, fold(p.text), sync.OnceValue(func() *regexp.Regexp {
			return regexp.MustCompile(p.Before + "(" + p.Value + ")" + p.After)
		})})
	}
	if len(added.finders) == 0 || count+len(added.finders) > mostPerSite {
		return
	}
	k.secrets = slices.DeleteFunc(slices.Clone(k.secrets), func(s *known) bool {
		return seen.Field != "" && s.Field == seen.Field && strings.HasPrefix(seen.Value, s.Value) && !Value(s.Value)
	})
	k.secrets = append(k.secrets, added)
	k.version++
}

func (k *Known) showedAt(s *known, site string) {
	if !s.sites[site] {
		s.sites[site] = true
		k.version++
	}
}

// Version changes whenever Patterns may. It is 0 while no secret is known.
func (k *Known) Version() int {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.version
}

// Patterns are for the documents of a site, to find the secrets on their pictures.
// A site gets only those that it has shown that it has, so that no secret enters another site's process.
func (k *Known) Patterns(site string) []Pattern {
	k.mu.Lock()
	defer k.mu.Unlock()
	patterns := []Pattern{}
	for _, s := range k.secrets {
		for _, f := range s.finders {
			if s.sites[site] {
				patterns = append(patterns, f.Pattern)
			}
		}
	}
	return patterns
}

// Hide returns text without the secrets.
func (k *Known) Hide(text string) string {
	k.hide([]*string{&text})
	return text
}

// HideInAddress is Hide for an address. It leaves the origin alone, which a page is judged by.
func (k *Known) HideInAddress(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		return scheme + "://" + rest[:end+1] + k.Hide(rest[end+1:])
	}
	return address
}

// HideLines is Hide for lines that a secret may run across.
func (k *Known) HideLines(lines []string) []string {
	lines = slices.Clone(lines)
	texts := make([]*string, len(lines))
	for i := range lines {
		texts[i] = &lines[i]
	}
	k.hide(texts)
	return lines
}

// HideAt takes the secrets out of texts that a site shows one after the other, and notes that it has them.
func (k *Known) HideAt(site string, texts []*string) {
	found := k.hide(texts)
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, s := range found {
		k.showedAt(s, site)
	}
}

func (k *Known) hide(texts []*string) (found []*known) {
	k.mu.Lock()
	secrets := k.secrets
	k.mu.Unlock()
	if len(secrets) == 0 {
		return nil
	}
	var joined strings.Builder
	for _, text := range texts {
		joined.WriteString(*text)
		joined.WriteByte('\n')
	}
	var spans []span
	folded := foldings(joined.String())
	for _, s := range secrets {
		before := len(spans)
		for _, f := range s.finders {
			if strings.Contains(folded, f.stem) {
				spans = append(spans, f.find(joined.String())...)
			}
		}
		if len(spans) > before {
			found = append(found, s)
		}
	}
	cut(texts, merged(spans))
	return found
}

func (f finder) find(text string) (spans []span) {
	for from := 0; ; {
		match := f.compiled().FindStringSubmatchIndex(text[from:])
		if match == nil {
			return spans
		}
		spans = append(spans, span{from + match[2], from + match[3]})
		from += match[3] // what ends this one may start the next
	}
}

func merged(spans []span) (apart []span) {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	for _, s := range spans {
		if last := len(apart) - 1; last >= 0 && s.from <= apart[last].to {
			apart[last].to = max(apart[last].to, s.to)
		} else {
			apart = append(apart, s)
		}
	}
	return apart
}

// cut hides spans of the texts, which count as if each text had a newline after it.
func cut(texts []*string, spans []span) {
	start := 0
	for _, text := range texts {
		end, done := start+len(*text), 0
		for len(spans) > 0 && spans[0].to <= start {
			spans = spans[1:]
		}
		var kept strings.Builder
		for i := 0; i < len(spans) && spans[i].from < end && end > start; i++ {
			kept.WriteString((*text)[done:max(spans[i].from-start, 0)] + Hidden)
			done = min(spans[i].to, end) - start
		}
		if kept.Len() > 0 {
			*text = kept.String() + (*text)[done:]
		}
		start = end + 1
	}
}

// fold keeps a text's digits and its ASCII letters, in lower case. Searching that is a hundred times quicker than a pattern.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r|0x20 && r|0x20 <= 'z' {
			return r | 0x20
		}
		if d := digitOf(r); d >= 0 {
			return '0' + rune(d)
		}
		return -1
	}, text)
}

var escape = regexp.MustCompile(`%[0-9A-Fa-f]{2}`)

// foldings folds the text, and the text with each layer of an address's escapes undone.
func foldings(text string) string {
	const layers = 3
	all := fold(text)
	for range layers {
		plain := escape.ReplaceAllStringFunc(text, func(code string) string {
			b, _ := strconv.ParseUint(code[1:], 16, 8) // the pattern admits nothing else
			return string([]byte{byte(b)})
		})
		if plain == text {
			break
		}
		text, all = plain, all+" "+fold(plain)
	}
	return all
}
