package picture

import (
	"image"
	"image/color"
	"image/draw"

	"github.com/roombrowser/roombrowser/fonts"
)

// Red is the colour of marks.
var Red = color.RGBA{0xe5, 0x1c, 0x23, 0xff}

var (
	white = color.RGBA{0xff, 0xff, 0xff, 0xff}
	shade = color.RGBA{0x06, 0x08, 0x10, 0xa0}
)

// Sizes in CSS pixels.
const (
	gap        = 1 // between a control and its frame; more would cover a field's label
	spill      = 6 // of a spotlight round its control
	stroke     = 4
	halo       = 1.5 // white round the red, so that a mark shows on a red or dark page
	corner     = 3
	dotRadius  = 8
	ringRadius = 17
	labelSize  = 17
	labelWidth = 340
	labelLines = 5
)

// smallest is the scale below which marks stop shrinking with the picture, so that they stay easy to see.
const smallest = 0.8

// Painter draws marks. Its zero value is ready, and it is safe for concurrent use.
// It holds the fonts that its labels needed, so keep one only for one job.
type Painter struct {
	Fonts fonts.Set
}

// Draw draws marks on a picture of the viewport that has scale pixels per CSS pixel.
// The viewport's corner is img's, which may be a sub-image. Marks with no place on it are left out.
func (p *Painter) Draw(img *image.RGBA, marks []Mark, scale float64) {
	unit := max(scale, smallest)
	var lit []image.Rectangle
	var rest []func()
	for _, mark := range Drawable(marks) {
		area := mark.Box.pixels(scale).Add(img.Rect.Min)
		if mark.Box == (Box{}) || !area.Inset(-1).Overlaps(img.Rect) {
			continue
		}
		// A control at the picture's edge still gets all four sides.
		inner := within(area.Inset(-pixels(gap*unit)), img.Rect.Inset(pixels(stroke*unit)))
		switch mark.Kind {
		case Spotlight:
			lit = append(lit, area.Inset(-pixels(spill*unit)))
		case Frame:
			rest = append(rest, func() { frame(img, inner, corner*unit, stroke*unit, halo*unit) })
		case Dot:
			rest = append(rest, func() { dot(img, area.Min.Add(area.Max).Div(2), unit) })
		case Annotate:
			rest = append(rest, func() {
				frame(img, inner, corner*unit, stroke*unit, halo*unit)
				p.label(img, inner.Inset(-pixels(stroke*unit)), mark.Text, unit)
			})
		}
	}
	if len(lit) > 0 {
		dim(img, lit, 2*corner*unit)
	}
	for _, paint := range rest { // over the dimming, whatever their order
		paint()
	}
}

func pixels(length float64) int { return int(length + 0.5) }

// within moves each corner of r into limit.
func within(r, limit image.Rectangle) image.Rectangle {
	into := func(p image.Point) image.Point {
		return image.Pt(min(max(p.X, limit.Min.X), limit.Max.X), min(max(p.Y, limit.Min.Y), limit.Max.Y))
	}
	return image.Rectangle{Min: into(r.Min), Max: into(r.Max)}
}

func frame(img *image.RGBA, inner image.Rectangle, radius, width, edge float64) {
	shape, width := Rounded{inner, radius}, float64(pixels(width))
	shape.band(img, 0, width+edge, white)
	shape.band(img, 0, width, Red)
}

func dot(img *image.RGBA, centre image.Point, unit float64) {
	circle := func(radius float64) Rounded {
		return Rounded{image.Rectangle{Min: centre, Max: centre}.Inset(-pixels(radius * unit)), radius * unit}
	}
	ring := circle(ringRadius)
	ring.Fill(img, color.NRGBA{Red.R, Red.G, Red.B, 0x38})
	frame(img, ring.Rect, ring.Radius, 2*unit, halo*unit)
	circle(dotRadius+halo).Fill(img, white)
	circle(dotRadius).Fill(img, Red)
}

// label writes text below target, or above it where there is no room.
func (p *Painter) label(img *image.RGBA, target image.Rectangle, text string, unit float64) {
	padding, margin := image.Pt(pixels(12*unit), pixels(6*unit)), pixels(6*unit)
	room := img.Rect.Inset(margin)
	laid := p.Fonts.Layout(text, fonts.Style{Size: labelSize * unit, Width: max(1, min(pixels(labelWidth*unit), room.Dx()-2*padding.X)), Lines: labelLines})
	if laid.Size.X == 0 {
		return
	}
	size := laid.Size.Add(padding.Mul(2))
	at := image.Pt(target.Min.X, target.Max.Y+margin)
	if at.Y+size.Y > room.Max.Y {
		at.Y = target.Min.Y - margin - size.Y
	}
	at = image.Pt(max(min(at.X, room.Max.X-size.X), room.Min.X), max(at.Y, room.Min.Y))
	plate := Rounded{image.Rectangle{Min: at, Max: at.Add(size)}, 2 * corner * unit}
	plate.band(img, -1, halo*unit, white)
	plate.Fill(img, Red)
	laid.Draw(img, at.Add(padding), white)
}

// dim darkens everything but the lit areas.
func dim(img *image.RGBA, lit []image.Rectangle, radius float64) {
	originals := make([]*image.RGBA, len(lit))
	for i, area := range lit {
		originals[i] = image.NewRGBA(area.Intersect(img.Rect))
		draw.Draw(originals[i], area, img, area.Min, draw.Src)
	}
	draw.Draw(img, img.Rect, image.NewUniform(shade), image.Point{}, draw.Over)
	for i, original := range originals {
		draw.DrawMask(img, original.Rect, original, original.Rect.Min, Rounded{lit[i], radius}.mask(img.Rect, solid, 0), original.Rect.Min, draw.Over)
	}
}
