// Package fonts draws short texts, such as captions, in the system's own fonts.
//
// Each character comes from the first font that has it. Text is shaped, put in reading order and
// wrapped by width, between Chinese or Japanese characters too. Emoji have their colours where
// a font holds them as pictures. With no system font a built-in one
// draws Latin, Greek and Cyrillic, and a box for every other character.
package fonts

import (
	"cmp"
	"image"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/go-text/typesetting/bidi"
	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/norm"
)

// maxRunes bounds the work for one text. It is more than a picture has room for.
const maxRunes = 2000

// lineSpacing leaves room for stacked Vietnamese accents and Arabic descenders.
const lineSpacing = 1.45

// Set is the system's fonts. Its zero value is ready, and it is safe for concurrent use.
// A font is read when a text first needs it and may take tens of megabytes, so keep a Set only for one job.
type Set struct {
	mu      sync.Mutex
	library *library
	shaper  shaping.HarfbuzzShaper
}

// Style says how a text is laid out.
type Style struct {
	Size  float64 // of the font, in pixels
	Width int     // where lines wrap; 0 for nowhere
	Lines int     // after so many the text ends in an ellipsis; 0 for no limit
}

// Text is a text that has been laid out.
type Text struct {
	// Size is the room that it takes, in pixels.
	Size image.Point
	// RightToLeft says that it reads from the right, and that its lines are aligned there.
	RightToLeft bool

	set    *Set
	glyphs []glyph
	size   float32
}

// Layout lays out text as one paragraph. Line breaks and other control characters count as spaces.
func (s *Set) Layout(text string, style Style) *Text {
	runes, cut := clean(text)
	laid := &Text{set: s, size: float32(style.Size)}
	if len(runes) == 0 || !(style.Size > 0) {
		return laid
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.library == nil {
		s.library = newLibrary(systemFonts())
	}

	laid.RightToLeft = readsFromRight(runes)
	config := shaping.WrapConfig{Direction: di.DirectionLTR, TruncateAfterLines: style.Lines, TextContinues: cut}
	if laid.RightToLeft {
		config.Direction = di.DirectionRTL
	}
	levels := embeddingLevels(runes, laid.RightToLeft)
	config.Truncator = s.shape([]rune("…"), levels[len(runes):], config.Direction, style.Size)[0]
	width := style.Width
	if width <= 0 {
		width = math.MaxInt32
	}
	var wrapper shaping.LineWrapper
	lines, truncated := wrapper.WrapParagraph(config, width, runes, shaping.NewSliceIterator(s.shape(runes, levels, config.Direction, style.Size)))

	for i, line := range lines {
		putInOrder(line, levels, len(runes)-truncated)
		laid.Size.X = max(laid.Size.X, advance(lines[i]).Ceil())
	}
	height := int(math.Round(style.Size * lineSpacing))
	laid.Size.Y = height * len(lines)
	for i, line := range lines {
		// A baseline of its own for each font would make lines jump.
		dot := fixed.P(0, i*height+int(math.Round(float64(height)/2+0.36*style.Size)))
		if laid.RightToLeft {
			dot.X = fixed.I(laid.Size.X) - advance(line)
		}
		laid.place(line, dot)
	}
	return laid
}

// shape makes runs that each have one font and one bidirectional level.
func (s *Set) shape(text []rune, levels []bidi.Level, direction di.Direction, size float64) []shaping.Output {
	var segmenter shaping.Segmenter
	var inputs []shaping.Input
	emoji := s.library.emojiFaces(text)
	whole := shaping.Input{Text: text, RunEnd: len(text), Direction: direction, Size: fixed.Int26_6(size * 64)}
	for _, input := range segmenter.Split(whole, s.library) {
		if input.Face == nil { // nothing but spaces
			input.Face = s.library.ResolveFace(' ')
		}
		for at := input.RunStart; at < input.RunEnd; at++ {
			if at == 0 || levels[at] != levels[at-1] || emoji[at] != emoji[at-1] || at == input.RunStart && emoji[at] == nil {
				part := input
				part.RunStart, part.Face = at, cmp.Or(emoji[at], input.Face)
				inputs = append(inputs, part)
			}
			inputs[len(inputs)-1].RunEnd = at + 1
		}
	}
	runs := make([]shaping.Output, len(inputs))
	for i, input := range inputs {
		runs[i] = s.shaper.Shape(input)
	}
	return runs
}

func clean(text string) (runes []rune, cut bool) {
	if cut = len(text) > 4*maxRunes; cut {
		text = text[:4*maxRunes]
	}
	words := strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	runes = []rune(norm.NFC.String(strings.Join(words, " "))) // composed, a letter and its accents come from one font
	return runes[:min(len(runes), maxRunes)], cut || len(runes) > maxRunes
}

func advance(line shaping.Line) (sum fixed.Int26_6) {
	for _, run := range line {
		sum += run.Advance
	}
	return sum
}

// readsFromRight goes by the first letter, as Unicode does.
func readsFromRight(text []rune) bool {
	i := slices.IndexFunc(text, unicode.IsLetter)
	return i >= 0 && embeddingLevels(text[i:i+1], false)[0]%2 == 1
}

// embeddingLevels has the bidirectional level of each rune, and last that of the paragraph.
func embeddingLevels(text []rune, rightToLeft bool) []bidi.Level {
	direction, levels := bidi.LeftToRight, make([]bidi.Level, len(text)+1)
	if rightToLeft {
		direction, levels[len(text)] = bidi.RightToLeft, 1
	}
	var paragraph bidi.Paragraph
	runs := paragraph.Segment(text, direction)
	// The runs tell only directions apart, so a number after Arabic and the English after it are one run.
	// The levels are worked out, and not exported.
	resolved := reflect.ValueOf(runs).FieldByName("levels")
	for at := range min(resolved.Len(), len(text)) {
		levels[at] = bidi.Level(resolved.Index(at).Int())
	}
	return levels
}

// putInOrder sorts a line's runs from left to right. The wrapper's own order knows two levels only,
// which swaps the words round a number in an Arabic name within an English sentence.
// A run that starts at end or later is the ellipsis.
func putInOrder(line shaping.Line, levels []bidi.Level, end int) {
	level := func(run shaping.Output) bidi.Level {
		if run.Runes.Offset >= end {
			return levels[len(levels)-1]
		}
		return levels[run.Runes.Offset]
	}
	for depth := slices.Max(levels); depth > 0; depth-- {
		for start := 0; start < len(line); start++ {
			stop := start
			for stop < len(line) && level(line[stop]) >= depth {
				stop++
			}
			slices.Reverse(line[start:stop])
			start = stop
		}
	}
}
