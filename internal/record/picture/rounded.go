package picture

import (
	"image"
	"image/color"
	"image/draw"
	"math"
)

// Rounded is a rectangle with round corners.
type Rounded struct {
	Rect   image.Rectangle
	Radius float64
}

// solid is a band's inner edge when it has none.
const solid = -math.MaxFloat64

// Fill paints the shape, with smooth edges.
func (r Rounded) Fill(img *image.RGBA, ink color.Color) { r.band(img, solid, 0, ink) }

// band paints what lies between two distances from the shape's outline. Distances inside it are negative.
func (r Rounded) band(img *image.RGBA, from, to float64, ink color.Color) {
	mask := r.mask(img.Rect, from, to)
	draw.DrawMask(img, mask.Rect, image.NewUniform(ink), image.Point{}, mask, mask.Rect.Min, draw.Over)
}

func (r Rounded) mask(clip image.Rectangle, from, to float64) *image.Alpha {
	mask := image.NewAlpha(r.Rect.Inset(-int(to) - 1).Intersect(clip))
	halfX, halfY := float64(r.Rect.Dx())/2, float64(r.Rect.Dy())/2
	radius := min(r.Radius, halfX, halfY)
	for y := mask.Rect.Min.Y; y < mask.Rect.Max.Y; y++ {
		dy := math.Abs(float64(y-r.Rect.Min.Y)+0.5-halfY) - halfY + radius
		for x := mask.Rect.Min.X; x < mask.Rect.Max.X; x++ {
			dx := math.Abs(float64(x-r.Rect.Min.X)+0.5-halfX) - halfX + radius
			distance := max(dx, dy) - radius
			if dx > 0 && dy > 0 {
				distance = math.Hypot(dx, dy) - radius
			}
			if covered := min(to-distance, distance-from) + 0.5; covered > 0 {
				mask.Pix[mask.PixOffset(x, y)] = uint8(min(covered, 1) * 255)
			}
		}
	}
	return mask
}
