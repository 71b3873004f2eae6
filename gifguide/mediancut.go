package gifguide

import (
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"slices"

	"github.com/roombrowser/roombrowser/internal/record/picture"
)

// MedianCut is a [draw.Quantizer] for pictures of interfaces, which it takes to be opaque.
//
// Colours that cover large areas enter the palette exactly, so flat stays flat. The rest are cut
// into boxes, always the box with the greatest error along its widest channel.
type MedianCut struct {
	// Keep are colours that enter the palette exactly if the picture has them at all.
	Keep color.Palette
}

var _ draw.Quantizer = MedianCut{}

// Quantize appends up to cap(p)-len(p) colours to p.
func (q MedianCut) Quantize(p color.Palette, m image.Image) color.Palette {
	img, ok := m.(*image.RGBA)
	if !ok {
		img = picture.Resize(m, m.Bounds().Size())
	}
	keep := make([]rgb, len(q.Keep))
	for i, c := range q.Keep {
		keep[i] = rgbOf(c)
	}
	var h histogram
	h.count(img, img.Rect)
	for _, c := range h.palette(cap(p)-len(p), keep) {
		p = append(p, color.RGBA{c[0], c[1], c[2], 0xff})
	}
	return p
}

const (
	flatShare  = 500 // a colour is flat if one pixel in so many has it
	flatPlaces = 8   // flat colours take at most one place in so many
)

// palette chooses at most size colours for the pixels that were counted.
func (h *histogram) palette(size int, keep []rgb) []rgb {
	var palette []rgb
	var flat, rest []shade
	sample := 1 // of the rare shades, one in so many stands for the others
	if len(h.shades) > manyShades {
		sample = 4 * len(h.shades) / manyShades
	}
	for i, s := range h.shades {
		switch {
		case len(palette) < size && (len(h.shades) <= size || slices.Contains(keep, s.colour)):
			palette = append(palette, s.colour)
		case int(s.pixels)*flatShare >= h.total:
			flat = append(flat, s)
		case s.pixels >= rarePixels:
			rest = append(rest, s)
		case i%sample == 0:
			s.pixels *= uint32(sample)
			rest = append(rest, s)
		}
	}
	slices.SortStableFunc(flat, func(a, b shade) int { return cmp.Compare(b.pixels, a.pixels) })
	exact := min(len(flat), (size-len(palette))/flatPlaces)
	for _, s := range flat[:exact] {
		palette = append(palette, s.colour)
	}
	for _, b := range cut(append(rest, flat[exact:]...), size-len(palette)) {
		palette = append(palette, b.mean)
	}
	return palette
}

// box is a set of colours that one place in the palette stands for.
type box struct {
	shades []shade
	mean   rgb
	error  float64 // the squared distances of its pixels from the mean
	widest int     // the channel with most of that error
}

func cut(shades []shade, count int) []box {
	if len(shades) == 0 || count <= 0 {
		return nil
	}
	boxes := []box{newBox(shades)}
	for len(boxes) < min(count, len(shades)) {
		worst := 0
		for i := range boxes {
			if boxes[i].error > boxes[worst].error {
				worst = i
			}
		}
		low, high := boxes[worst].split()
		boxes[worst] = newBox(low)
		boxes = append(boxes, newBox(high))
	}
	return boxes
}

func newBox(shades []shade) box {
	var pixels uint64
	var sum, squares [3]uint64
	for _, s := range shades {
		n, r, g, b := uint64(s.pixels), uint64(s.colour[0]), uint64(s.colour[1]), uint64(s.colour[2])
		pixels += n
		sum[0], sum[1], sum[2] = sum[0]+n*r, sum[1]+n*g, sum[2]+n*b
		squares[0], squares[1], squares[2] = squares[0]+n*r*r, squares[1]+n*g*g, squares[2]+n*b*b
	}
	b, most := box{shades: shades}, 0.0
	for c := range sum {
		b.mean[c] = uint8((sum[c] + pixels/2) / pixels)
		if spread := float64(squares[c]) - float64(sum[c])*float64(sum[c])/float64(pixels); len(shades) > 1 {
			b.error += spread
			if spread > most {
				most, b.widest = spread, c
			}
		}
	}
	return b
}

// split parts a box of several colours at its median pixel. Neither half is empty.
func (b box) split() (low, high []shade) {
	var pixels [256]int
	total, top := 0, uint8(0)
	for _, s := range b.shades {
		pixels[s.colour[b.widest]] += int(s.pixels)
		total += int(s.pixels)
		top = max(top, s.colour[b.widest])
	}
	median := uint8(0)
	for below := pixels[0]; 2*below < total && median+1 < top; below += pixels[median] {
		median++
	}
	n := 0
	for i, s := range b.shades {
		if s.colour[b.widest] <= median {
			b.shades[n], b.shades[i] = s, b.shades[n]
			n++
		}
	}
	return b.shades[:n], b.shades[n:]
}
