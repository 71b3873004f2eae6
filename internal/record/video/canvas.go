package video

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"io"
	"slices"

	"golang.org/x/image/vector"

	"github.com/roombrowser/roombrowser/fonts"
	"github.com/roombrowser/roombrowser/internal/record/picture"
)

var (
	backdrop     = color.RGBA{0x22, 0x26, 0x2e, 0xff}
	cardColour   = color.RGBA{0xe4, 0xe7, 0xec, 0xff}
	cardInk      = color.RGBA{0x47, 0x50, 0x60, 0xff}
	captionPlate = color.RGBA{0x0e, 0x10, 0x15, 0xe6}
)

// canvas draws scenes. Most differ from the one before only in the pointer, so it keeps each layer.
type canvas struct {
	painter picture.Painter
	drawn   scene
	page    *image.RGBA // the backdrop and the page
	shown   image.Rectangle
	scale   float64      // of the video's pixels for a CSS pixel
	marked  *image.RGBA  // and the marks and the caption
	frame   *image.YCbCr // and the pointer
	touched image.Rectangle
}

func newCanvas(format Format) *canvas {
	bounds := image.Rectangle{Max: image.Point(format)}
	return &canvas{page: image.NewRGBA(bounds), marked: image.NewRGBA(bounds), frame: image.NewYCbCr(bounds, image.YCbCrSubsampleRatio420)}
}

// write sends the scene as one frame of raw video.
func (c *canvas) write(w io.Writer, s scene) error {
	if s.page != c.drawn.page {
		if err := c.drawPage(s.page); err != nil {
			return err
		}
	}
	if s.page != c.drawn.page || s.caption != c.drawn.caption || !slices.Equal(s.marks, c.drawn.marks) {
		copy(c.marked.Pix, c.page.Pix)
		if s.page.Card == "" {
			c.painter.Draw(c.marked.SubImage(c.shown).(*image.RGBA), s.marks, c.scale)
		}
		c.drawCaption(s)
		c.touched = c.marked.Rect
	}
	convert(c.frame, c.marked, c.touched)
	if c.drawn, c.touched = s, (image.Rectangle{}); s.pointer != nil && s.page.Card == "" {
		c.drawPointer(s)
	}
	for _, plane := range [][]byte{c.frame.Y, c.frame.Cb, c.frame.Cr} {
		if _, err := w.Write(plane); err != nil {
			return err
		}
	}
	return nil
}

func (c *canvas) drawPage(e *entry) error {
	bounds := c.page.Rect
	if e.Card != "" {
		draw.Draw(c.page, bounds, image.NewUniform(cardColour), image.Point{}, draw.Src)
		text := c.painter.Fonts.Layout(e.Card, fonts.Style{Size: 64, Width: bounds.Dx() * 4 / 5})
		text.Draw(c.page, bounds.Max.Sub(text.Size).Div(2), cardInk)
		return nil
	}
	img, err := jpeg.Decode(bytes.NewReader(e.jpeg))
	if err != nil {
		return fmt.Errorf("reading a frame: %w", err)
	}
	from := img.Bounds().Size()
	grow := Format(bounds.Max).Scale(from.X, from.Y)
	size := image.Pt(int(float64(from.X)*grow+.5), int(float64(from.Y)*grow+.5))
	if grow > 0.995 && grow < 1.005 { // a still, which any scaling would blur
		size = from
	}
	c.shown, c.scale = image.Rectangle{Max: size}.Add(bounds.Max.Sub(size).Div(2)), float64(size.X)/float64(e.Width)
	draw.Draw(c.page, bounds, image.NewUniform(backdrop), image.Point{}, draw.Src)
	draw.Draw(c.page, c.shown, picture.Resize(img, size), image.Point{}, draw.Src)
	return nil
}

// drawCaption puts it at the bottom, or at the top if it would cover what the step is about.
func (c *canvas) drawCaption(s scene) {
	if s.caption == "" {
		return
	}
	const margin = 56
	bounds, padding := c.marked.Rect, image.Pt(32, 16)
	text := c.painter.Fonts.Layout(s.caption, fonts.Style{Size: 42, Width: min(bounds.Dx()-4*margin, 1400), Lines: 3})
	size := text.Size.Add(padding.Mul(2))
	plate := image.Rectangle{Max: size}.Add(image.Pt((bounds.Dx()-size.X)/2, bounds.Dy()-margin-size.Y))
	if f := s.focus; c.place(point{f.X, f.Y + f.Height}).Y > plate.Min.Y-margin && c.place(point{f.X, f.Y}).Y > 2*margin+size.Y {
		plate = plate.Sub(image.Pt(0, plate.Min.Y-margin))
	}
	picture.Rounded{Rect: plate, Radius: 16}.Fill(c.marked, captionPlate)
	text.Draw(c.marked, plate.Min.Add(padding), color.White)
}

func (c *canvas) place(p point) image.Point {
	return c.shown.Min.Add(image.Pt(int(p.x*c.scale), int(p.y*c.scale)))
}

// arrow is the pointer's outline round its tip, and arrowFill what lies inside it.
var (
	arrow     = []point{{-2, -5}, {-2, 41}, {9, 31}, {17, 48}, {28, 43}, {20, 27}, {33, 27}}
	arrowFill = []point{{1, 2}, {1, 34}, {10, 26}, {18.5, 44}, {24, 41.5}, {15.5, 24}, {26, 24}}
)

func (c *canvas) drawPointer(s scene) {
	const reach = 56
	tip := c.place(*s.pointer)
	corner := image.Pt((tip.X-reach)&^1, (tip.Y-reach)&^1) // colour is kept for each two pixels by two
	area := image.Rect(0, 0, 2*reach, 2*reach).Add(corner)
	patch := image.NewRGBA(area)
	draw.Draw(patch, area, c.marked, corner, draw.Src)
	if s.ripple > 0 {
		radius, red := int(12+36*s.ripple), picture.Red
		circle := picture.Rounded{Rect: image.Rectangle{Min: tip, Max: tip}.Inset(-radius), Radius: float64(radius)}
		circle.Fill(patch, color.NRGBA{red.R, red.G, red.B, uint8(170 * (1 - s.ripple))})
	}
	fillShape(patch, arrow, tip, color.White)
	fillShape(patch, arrowFill, tip, color.Black)
	c.touched = area.Intersect(c.frame.Rect)
	convert(c.frame, patch, c.touched)
}

func fillShape(img *image.RGBA, corners []point, at image.Point, ink color.Color) {
	shape, origin := vector.NewRasterizer(img.Rect.Dx(), img.Rect.Dy()), at.Sub(img.Rect.Min)
	to := shape.MoveTo
	for _, p := range corners {
		to(float32(origin.X)+float32(p.x), float32(origin.Y)+float32(p.y))
		to = shape.LineTo
	}
	shape.ClosePath()
	shape.Draw(img, img.Rect, image.NewUniform(ink), image.Point{})
}

// convert writes an area with even sides as BT.709 in the limited range, which players expect of HD video.
// The standard library knows only JPEG's colours.
func convert(dst *image.YCbCr, src *image.RGBA, area image.Rectangle) {
	for y := area.Min.Y; y < area.Max.Y; y += 2 {
		rows := [2][]uint8{src.Pix[src.PixOffset(area.Min.X, y):], src.Pix[src.PixOffset(area.Min.X, y+1):]}
		luma := [2][]uint8{dst.Y[dst.YOffset(area.Min.X, y):], dst.Y[dst.YOffset(area.Min.X, y+1):]}
		chroma := dst.COffset(area.Min.X, y)
		for x := 0; x < area.Dx(); x += 2 {
			var reds, greens, blues int32
			for i := range 4 {
				pixel := rows[i>>1][4*(x+i&1):][:3]
				r, g, b := int32(pixel[0]), int32(pixel[1]), int32(pixel[2])
				luma[i>>1][x+i&1] = uint8((11966*r + 40254*g + 4064*b + 16<<16 + 1<<15) >> 16)
				reds, greens, blues = reds+r, greens+g, blues+b
			}
			dst.Cb[chroma+x/2] = uint8((-6596*reds - 22188*greens + 28784*blues + 128<<18 + 1<<17) >> 18)
			dst.Cr[chroma+x/2] = uint8((28784*reds - 26145*greens - 2639*blues + 128<<18 + 1<<17) >> 18)
		}
	}
}
