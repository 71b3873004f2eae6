package fonts

import (
	"bytes"
	"cmp"
	"io"
	"log"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/fontscan"
	"golang.org/x/image/font/gofont/goregular"
)

// preferred are the families to try first. Those for Latin lead, as the Chinese ones have only some of
// Vietnamese and would mix two designs in a word. Simplified Chinese is named, or Japanese forms would win.
var preferred = []string{
	"Helvetica Neue", "Segoe UI", "Noto Sans",
	"PingFang SC", "Hiragino Sans GB", "STHeiti", "Heiti SC", "Geeza Pro", "Arial Unicode MS",
	"Microsoft YaHei", "SimSun",
	"Noto Sans CJK SC", "Noto Sans SC", "Noto Sans Arabic", "Noto Sans Hebrew",
	"DejaVu Sans", "WenQuanYi Micro Hei", "WenQuanYi Zen Hei", "Liberation Sans", "Arial",
}

// systemFonts lists the installed fonts in the order to try them, or none if they cannot be scanned.
var systemFonts = sync.OnceValue(func() []fontscan.Footprint {
	// The scan fails unless it can save an index, and a service's own cache folder is often read-only.
	scratch, err := os.MkdirTemp("", "roombrowser-fonts-")
	if err != nil {
		return nil
	}
	defer os.RemoveAll(scratch)
	found, _ := fontscan.SystemFonts(log.New(io.Discard, "", 0), scratch)
	return inOrder(found)
})

func inOrder(found []fontscan.Footprint) []fontscan.Footprint {
	// LastResort claims every character.
	found = slices.DeleteFunc(found, func(f fontscan.Footprint) bool { return strings.Contains(f.Family, "lastresort") })
	places := map[string]int{}
	for i, family := range preferred {
		places[font.NormalizeFamily(family)] = i - len(preferred)
	}
	rank := func(f fontscan.Footprint) int {
		if place, ok := places[f.Family]; ok || strings.Contains(f.Family, "sans") {
			return place
		}
		return 1
	}
	slices.SortStableFunc(found, func(a, b fontscan.Footprint) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(oddness(a.Aspect), oddness(b.Aspect)))
	})
	return found
}

// oddness is how far a face is from upright and regular.
func oddness(a font.Aspect) float64 {
	odd := math.Abs(float64(a.Weight-font.WeightNormal)) + 1000*math.Abs(float64(a.Stretch-font.StretchNormal))
	if a.Style != font.StyleNormal {
		odd += 1000
	}
	return odd
}

// library picks the font for each character. It is a shaping.Fontmap.
type library struct {
	fonts   []fontscan.Footprint
	faces   map[fontscan.Location]*font.Face // nil for one that cannot be read
	builtIn *font.Face
	latest  *font.Face
}

func newLibrary(fonts []fontscan.Footprint) *library {
	builtIn, _ := font.ParseTTF(bytes.NewReader(goregular.TTF)) // compiled in, and known to parse
	return &library{fonts: fonts, faces: map[fontscan.Location]*font.Face{}, builtIn: builtIn, latest: builtIn}
}

// ResolveFace returns the first font that has r, else the built-in one, which draws a box for what it lacks.
func (l *library) ResolveFace(r rune) *font.Face {
	if unicode.IsMark(r) && draws(l.latest, r) { // only its letter's font can place an accent
		return l.latest
	}
	l.latest = l.builtIn
	for _, f := range l.fonts {
		if !f.Runes.Contains(r) || holdsEmoji(f) {
			continue
		}
		if face := l.face(f); face != nil && draws(face, r) {
			l.latest = face
			break
		}
	}
	return l.latest
}

func (l *library) face(f fontscan.Footprint) *font.Face {
	face, tried := l.faces[f.Location]
	if !tried {
		face = load(f.Location)
		l.faces[f.Location] = face
	}
	return face
}

// draws is false for a bitmap font, and for outlines in a private format, as in newer PingFang.
func draws(face *font.Face, r rune) bool {
	id, ok := face.NominalGlyph(r)
	if ok {
		_, ok = face.GlyphDataOutline(id)
	}
	return ok
}

func load(at fontscan.Location) *font.Face {
	file, err := os.Open(at.File)
	if err != nil {
		return nil
	}
	defer file.Close()
	loaders, err := opentype.NewLoaders(file)
	if err != nil || int(at.Index) >= len(loaders) {
		return nil
	}
	parsed, err := font.NewFont(loaders[at.Index])
	if err != nil {
		return nil
	}
	return font.NewFace(parsed)
}
