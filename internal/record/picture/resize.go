package picture

import (
	"encoding/binary"
	"image"
	"image/draw"
	"math"
	"slices"
)

// Fit is the largest size of the same shape as size that is within limit. It never enlarges.
func Fit(size, limit image.Point) image.Point {
	scale := min(1, float64(limit.X)/float64(size.X), float64(limit.Y)/float64(size.Y))
	return image.Pt(max(1, int(math.Round(float64(size.X)*scale))), max(1, int(math.Round(float64(size.Y)*scale))))
}

// Resize returns a copy of an opaque picture at that size, with its origin at 0, 0.
//
// It scales a JPEG's planes in integers before it converts them, which is several times faster
// than x/image/draw with the same filter.
func Resize(src image.Image, size image.Point) *image.RGBA {
	from := src.Bounds()
	dst := image.NewRGBA(image.Rectangle{Max: size})
	if from.Size() == size {
		draw.Draw(dst, dst.Rect, src, from.Min, draw.Src)
		return dst
	}
	if s, ok := src.(*image.YCbCr); ok && from.Min == (image.Point{}) && s.SubsampleRatio == image.YCbCrSubsampleRatio420 {
		small := image.NewYCbCr(dst.Rect, image.YCbCrSubsampleRatio444)
		scalePlane := func(to, pix []uint8, stride, spacing int) {
			turned := turn(pix, stride, (from.Dx()+spacing-1)/spacing, taps(from.Dy(), spacing, size.Y))
			copy(to, turn(turned, size.Y, size.Y, taps(from.Dx(), spacing, size.X)))
		}
		scalePlane(small.Y, s.Y, s.YStride, 1)
		scalePlane(small.Cb, s.Cb, s.CStride, 2)
		scalePlane(small.Cr, s.Cr, s.CStride, 2)
		draw.Draw(dst, dst.Rect, small, image.Point{}, draw.Src)
		return dst
	}
	whole, across := Resize(src, from.Size()), taps(from.Dx(), 1, size.X)
	turned := turn(whole.Pix, whole.Stride, whole.Stride, taps(from.Dy(), 1, size.Y))
	for channel := range 4 { // every fourth row now belongs to one channel
		for i, v := range turn(turned[channel*size.Y:], 4*size.Y, size.Y, across) {
			dst.Pix[4*i+channel] = v
		}
	}
	return dst
}

// tap makes one sample from those that start at first. Its weights add up to 1<<weightBits,
// and a negative one has wrapped round.
type tap struct {
	first   int
	weights []uint64
}

const (
	weightBits = 7
	lanes      = 0x0001_0001_0001_0001 // four sums of 16 bits in one word
	headroom   = 96                    // keeps a sum above zero where the filter undershoots
)

// turn scales each column of a plane and returns the columns as rows, so two turns scale a picture.
// It weighs eight columns at once, in the lanes of two words.
func turn(pix []uint8, stride, width int, down []tap) []uint8 {
	pix = append(slices.Clip(pix), make([]uint8, 8)...) // the last word of the last row may reach past it
	height := len(down)
	out := make([]uint8, (width+8)*height)
	for x := 0; x < width; x += 8 {
		rows := out[x*height:]
		for y, t := range down {
			even := uint64(headroom<<weightBits+1<<(weightBits-1)) * lanes
			odd, at := even, t.first*stride+x
			for _, weight := range t.weights {
				word := binary.LittleEndian.Uint64(pix[at : at+8])
				even += word & (0xff * lanes) * weight
				odd += word >> 8 & (0xff * lanes) * weight
				at += stride
			}
			for at := y; at < 8*height; at += 2 * height {
				rows[at], rows[at+height] = level[uint16(even)>>weightBits], level[uint16(odd)>>weightBits]
				even, odd = even>>16, odd>>16
			}
		}
	}
	return out[:width*height]
}

// level turns the top bits of a lane into a sample.
var level = func() (table [1 << (16 - weightBits)]uint8) {
	for i := range table {
		table[i] = uint8(min(max(i-headroom, 0), 255))
	}
	return table
}()

func taps(pixels, spacing, to int) []tap {
	samples := (pixels + spacing - 1) / spacing
	ratio := float64(pixels) / float64(spacing) / float64(to)
	filter, reach := catmullRom, 2*max(ratio, 1)
	if spacing > 1 { // colour is blurred already
		filter, reach = tent, max(ratio, 1)
	}
	all := make([]tap, to)
	for i := range all {
		centre := (float64(i)+0.5)*ratio - 0.5
		first, last := max(int(math.Floor(centre-reach))+1, 0), min(int(math.Ceil(centre+reach))-1, samples-1)
		weight := func(at int) float64 { return filter(math.Abs(float64(at)-centre) / max(ratio, 1)) }
		var total, sum float64
		for at := first; at <= last; at++ {
			total += weight(at)
		}
		// Rounding the running sum makes the weights add up exactly, so flat colours stay as they are.
		weights, given := make([]uint64, last-first+1), 0
		for k := range weights {
			sum += weight(first + k)
			due := int(math.Round(sum / total * (1 << weightBits)))
			weights[k], given = uint64(due-given), due
		}
		all[i] = tap{first, weights}
	}
	return all
}

func tent(t float64) float64 { return 1 - t }

func catmullRom(t float64) float64 {
	if t < 1 {
		return (1.5*t-2.5)*t*t + 1
	}
	return ((-0.5*t+2.5)*t-4)*t + 2
}
