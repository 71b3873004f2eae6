package fonts

import (
	"bytes"
	"image"
	"image/png"
	"slices"
	"strings"
	"unicode"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/segmenter"
	"golang.org/x/image/draw"
	"golang.org/x/text/width"
)

// holdsEmoji is true of Noto's and Apple's colour fonts. They also claim digits and spaces, so they are used for emoji alone.
func holdsEmoji(f fontscan.Footprint) bool { return strings.Contains(f.Family, "coloremoji") }

// emojiFaces has, for each rune that is part of an emoji, the font with its picture. It has nil for the others.
func (l *library) emojiFaces(text []rune) []*font.Face {
	faces := make([]*font.Face, len(text))
	var clusters segmenter.Segmenter
	clusters.Init(text)
	for each := clusters.GraphemeIterator(); each.Next(); {
		if cluster := each.Grapheme(); isEmoji(cluster.Text) {
			face := l.emojiFace(cluster.Text[0])
			for i := range cluster.Text {
				faces[cluster.Offset+i] = face
			}
		}
	}
	return faces
}

// isEmoji is false for a symbol that is text unless it asks otherwise, such as © or ↔.
func isEmoji(cluster []rune) bool {
	const asEmoji, asText, firstPictograph = '\ufe0f', '\ufe0e', 0x1f000
	first := cluster[0]
	byDefault := unicode.Is(unicode.So, first) && width.LookupRune(first).Kind() == width.EastAsianWide || first >= firstPictograph
	return slices.Contains(cluster, asEmoji) || byDefault && !slices.Contains(cluster, asText)
}

func (l *library) emojiFace(r rune) *font.Face {
	for _, f := range l.fonts {
		if !holdsEmoji(f) || !f.Runes.Contains(r) {
			continue
		}
		if face := l.face(f); face != nil && len(face.BitmapSizes()) > 0 {
			return face
		}
	}
	return nil
}

func (t *Text) drawEmoji(dst draw.Image, at image.Point) {
	t.set.mu.Lock()
	defer t.set.mu.Unlock()
	for _, g := range t.glyphs {
		bitmap, ok := g.face.GlyphDataBitmap(g.id)
		if !ok || bitmap.Format != font.PNG {
			continue
		}
		src, err := png.Decode(bytes.NewReader(bitmap.Data))
		if err != nil {
			continue
		}
		extents, _ := g.face.GlyphExtents(g.id)
		scale := t.size / float32(g.face.Upem())
		left, top := g.x+extents.XBearing*scale, g.y-extents.YBearing*scale
		area := image.Rect(int(left+.5), int(top+.5), int(left+extents.Width*scale+.5), int(top-extents.Height*scale+.5))
		draw.CatmullRom.Scale(dst, area.Add(at), src, src.Bounds(), draw.Over, nil)
	}
}
