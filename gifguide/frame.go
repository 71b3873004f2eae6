package gifguide

import (
	"bytes"
	"image"

	"github.com/roombrowser/roombrowser/internal/record/picture"
)

// frameColours leaves one of a palette's 256 places for transparency.
const frameColours = 255

var markColour = rgbOf(picture.Red)

// frameEncoder encodes one frame after another, reusing its tables.
type frameEncoder struct {
	colours        histogram
	whole, changes []uint8
}

// encode returns the frame that turns before, which is nil for the first, into now.
func (e *frameEncoder) encode(before, now *image.RGBA, delay int) []byte {
	area := now.Rect
	if before != nil {
		area = changedArea(before, now)
	}
	e.colours.count(now, area)
	palette := e.colours.palette(frameColours, []rgb{markColour})
	e.whole = e.colours.indexes(e.whole[:0], now, area, palette)
	block := frameBlock(area, palette, e.whole, delay)
	if before == nil {
		return block
	}

	// Leaving unchanged pixels transparent wins after a small change, and loses on a new page,
	// where the old page's shapes would be cut out of the new one's flat colours.
	transparent := uint8(len(palette))
	e.changes = append(e.changes[:0], e.whole...)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		old, fresh, out := row(before, area, y), row(now, area, y), e.changes[(y-area.Min.Y)*area.Dx():]
		for x := range area.Dx() {
			if pixel(old, x) == pixel(fresh, x) {
				out[x] = transparent
			}
		}
	}
	if sparse := frameBlock(area, palette, e.changes, delay); len(sparse) < len(block) {
		return sparse
	}
	return block
}

// changedArea is the smallest rectangle round the pixels that differ. A frame cannot be empty, so neither is it.
func changedArea(before, now *image.RGBA) image.Rectangle {
	var area image.Rectangle
	for y := now.Rect.Min.Y; y < now.Rect.Max.Y; y++ {
		old, fresh := row(before, now.Rect, y), row(now, now.Rect, y)
		if bytes.Equal(old, fresh) {
			continue
		}
		left, right := 0, now.Rect.Dx()
		for left < right && pixel(old, left) == pixel(fresh, left) {
			left++
		}
		for left < right && pixel(old, right-1) == pixel(fresh, right-1) {
			right--
		}
		area = area.Union(image.Rect(left, y, right, y+1))
	}
	if area.Empty() {
		return image.Rect(0, 0, 1, 1)
	}
	return area
}

func row(img *image.RGBA, area image.Rectangle, y int) []uint8 {
	return img.Pix[img.PixOffset(area.Min.X, y):][:4*area.Dx()]
}
