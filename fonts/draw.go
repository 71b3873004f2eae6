package fonts

import (
	"image"
	"image/color"
	"image/draw"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
)

// glyph is a shape and its place on the baseline, in pixels from the text's corner.
type glyph struct {
	face *font.Face
	id   font.GID
	x, y float32
}

func (t *Text) place(line shaping.Line, dot fixed.Point26_6) {
	for _, run := range line {
		for _, g := range run.Glyphs {
			t.glyphs = append(t.glyphs, glyph{run.Face, g.GlyphID, float32(dot.X+g.XOffset) / 64, float32(dot.Y-g.YOffset) / 64})
			dot.X += g.Advance
		}
	}
}

// Draw draws the text with its top left corner at that point.
func (t *Text) Draw(dst draw.Image, at image.Point, ink color.Color) {
	if len(t.glyphs) == 0 {
		return
	}
	overhang := int(t.size/2) + 1 // accents and swashes reach past a line's box
	area := image.Rectangle{Max: t.Size}.Inset(-overhang)
	mask := image.NewAlpha(area)
	t.trace(area).Draw(mask, area, image.Opaque, image.Point{})
	draw.DrawMask(dst, area.Add(at), image.NewUniform(ink), image.Point{}, mask, area.Min, draw.Over)
	t.drawEmoji(dst, at)
}

func (t *Text) trace(area image.Rectangle) *vector.Rasterizer {
	t.set.mu.Lock()
	defer t.set.mu.Unlock()
	pen := vector.NewRasterizer(area.Dx(), area.Dy())
	for _, g := range t.glyphs {
		outline, _ := g.face.GlyphDataOutline(g.id)
		scale := t.size / float32(g.face.Upem())
		for _, segment := range outline.Segments {
			var x, y [3]float32
			for i, p := range segment.Args {
				x[i], y[i] = g.x-float32(area.Min.X)+p.X*scale, g.y-float32(area.Min.Y)-p.Y*scale
			}
			switch segment.Op {
			case opentype.SegmentOpMoveTo:
				pen.ClosePath()
				pen.MoveTo(x[0], y[0])
			case opentype.SegmentOpLineTo:
				pen.LineTo(x[0], y[0])
			case opentype.SegmentOpQuadTo:
				pen.QuadTo(x[0], y[0], x[1], y[1])
			case opentype.SegmentOpCubeTo:
				pen.CubeTo(x[0], y[0], x[1], y[1], x[2], y[2])
			}
		}
	}
	pen.ClosePath()
	return pen
}
