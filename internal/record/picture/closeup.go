package picture

import (
	"image"
	"image/color"
	"image/draw"
	"math"
)

var (
	closeUpEdge   = color.RGBA{0x16, 0x1b, 0x26, 0xff}
	closeUpShadow = color.NRGBA{0x16, 0x1b, 0x26, 0x20}
)

// Sizes of a closer view, in the page's pixels.
const (
	tallControl  = 64 // one that is taller can be read as it is
	closeUpWidth = 300
	closeUpSide  = 36 // of the page on each side of the control
	leastZoom    = 1.3
)

// Show returns a page at size, with overlay (which may be nil) drawn on it. Where that helps, it also holds a closer view of focus,
// with closeScale pixels for each of the page's. That view lies where it hides least.
func Show(page image.Image, size image.Point, overlay func(*image.RGBA, float64), focus image.Rectangle, closeScale float64) *image.RGBA {
	drawn := func(size image.Point) *image.RGBA {
		img := Resize(page, size)
		if overlay != nil {
			overlay(img, float64(size.X)/float64(page.Bounds().Dx()))
		}
		return img
	}
	img, whole := drawn(size), image.Rectangle{Max: page.Bounds().Size()}
	scale := float64(size.X) / float64(whole.Dx())
	if focus = focus.Intersect(whole); focus.Empty() || focus.Dy() > tallControl || closeScale < leastZoom*scale {
		return img
	}
	part := surroundings(focus, whole)
	control, room := scaled(focus, scale), scaled(part, closeScale).Size()
	place, found := quietest(img, room, control)
	if !found {
		return img
	}
	closer := Resize(drawn(whole.Max).SubImage(part), room)
	join(img, control, place)
	edge := Rounded{place, 2}
	edge.band(img, 0, 7, closeUpShadow)
	draw.Draw(img, place, closer, image.Point{}, draw.Src)
	edge.band(img, -0.5, 2, closeUpEdge)
	return img
}

func scaled(r image.Rectangle, scale float64) image.Rectangle {
	at := func(p image.Point) image.Point {
		return image.Pt(pixels(float64(p.X)*scale), pixels(float64(p.Y)*scale))
	}
	return image.Rectangle{Min: at(r.Min), Max: at(r.Max)}
}

// surroundings is the part of a page that a closer view shows. Of a wide control it is the start, where its label is.
func surroundings(focus, whole image.Rectangle) image.Rectangle {
	part := focus.Inset(-closeUpSide)
	part.Min.X -= max(0, closeUpWidth-part.Dx()) / 2
	part.Max.X = part.Min.X + closeUpWidth
	shift := image.Pt(max(0, -part.Min.X)-max(0, part.Max.X-whole.Max.X), max(0, -part.Min.Y)-max(0, part.Max.Y-whole.Max.Y))
	return part.Add(shift).Intersect(whole)
}

// quietest finds the place of that size that hides least of the picture, near the control and clear of it.
func quietest(img *image.RGBA, size image.Point, control image.Rectangle) (best image.Rectangle, found bool) {
	const cell, clearance, distanceCost = 8, 24, 0.08
	across, down := img.Rect.Dx()/cell, img.Rect.Dy()/cell
	// busy sums, for all cells above and left of each corner, those that are not of one brightness.
	busy := make([]int, (across+1)*(down+1))
	at := func(x, y int) *int { return &busy[y*(across+1)+x] }
	for y := range down {
		for x := range across {
			if *at(x+1, y+1) = *at(x, y+1) + *at(x+1, y) - *at(x, y); !isFlat(img, image.Rect(x, y, x+1, y+1), cell) {
				*at(x+1, y+1)++
			}
		}
	}
	wide, high, least := size.X/cell+1, size.Y/cell+1, math.Inf(1)
	for y := 1; y+high < down; y++ {
		for x := 1; x+wide < across; x++ {
			place := image.Rectangle{Max: size}.Add(image.Pt(x, y).Mul(cell))
			way := middle(place).Sub(middle(control))
			hidden := *at(x+wide, y+high) - *at(x, y+high) - *at(x+wide, y) + *at(x, y)
			if cost := float64(hidden) + distanceCost*math.Hypot(float64(way.X), float64(way.Y)); cost < least && !place.Overlaps(control.Inset(-clearance)) {
				best, least, found = place, cost, true
			}
		}
	}
	return best, found
}

func isFlat(img *image.RGBA, cell image.Rectangle, side int) bool {
	const faint = 48 // a rule or a card's edge
	low, high := uint8(255), uint8(0)
	for y := cell.Min.Y * side; y < cell.Max.Y*side; y++ {
		for x := cell.Min.X * side; x < cell.Max.X*side; x++ {
			green := img.Pix[img.PixOffset(x, y)+1]
			low, high = min(low, green), max(high, green)
		}
	}
	return high-low < faint
}

func middle(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }

// join draws a dotted line from a control to its closer view, which passes behind text.
func join(img *image.RGBA, control, view image.Rectangle) {
	const spacing = 9
	from, way := middle(control), middle(view).Sub(middle(control))
	dots := max(1, int(math.Hypot(float64(way.X), float64(way.Y))/spacing))
	for i := range dots {
		if p := from.Add(way.Mul(i).Div(dots)); !p.In(control.Inset(-2*stroke)) && isFlat(img, image.Rectangle{Min: p, Max: p}.Inset(-3).Intersect(img.Rect), 1) {
			dot := Rounded{image.Rectangle{Min: p, Max: p}.Inset(-2), 2}
			dot.band(img, solid, 0.5, white)
			dot.band(img, solid, -0.5, closeUpEdge)
		}
	}
}
