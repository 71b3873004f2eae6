package picture

import (
	"image"
	"image/draw"
	"math"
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
		to := func(pix []uint8) plane { return plane{pix, size.X, 1} }
		luma, chroma := newScaler(from.Size(), 1, size), newScaler(from.Size(), 2, size)
		luma.scale(to(small.Y), plane{s.Y, s.YStride, 1})
		chroma.scale(to(small.Cb), plane{s.Cb, s.CStride, 1})
		chroma.scale(to(small.Cr), plane{s.Cr, s.CStride, 1})
		draw.Draw(dst, dst.Rect, small, image.Point{}, draw.Src)
		return dst
	}
	whole, scaler := Resize(src, from.Size()), newScaler(from.Size(), 1, size)
	for channel := range 4 {
		scaler.scale(plane{dst.Pix[channel:], dst.Stride, 4}, plane{whole.Pix[channel:], whole.Stride, 4})
	}
	return dst
}

// plane is one channel of a picture. Its samples are step bytes apart.
type plane struct {
	pix          []uint8
	stride, step int
}

// tap makes one sample from those that start at first. Its weights add up to 1<<weightBits.
type tap struct {
	first   int
	weights []int32
}

const weightBits = 10

type scaler struct {
	across, down []tap
	row          []int32
}

// newScaler scales a plane that has one sample for every spacing pixels of from.
func newScaler(from image.Point, spacing int, to image.Point) scaler {
	return scaler{taps(from.X, spacing, to.X), taps(from.Y, spacing, to.Y), make([]int32, (from.X+spacing-1)/spacing)}
}

func (s scaler) scale(dst, src plane) {
	for y, down := range s.down {
		row := s.row
		clear(row)
		for i, weight := range down.weights {
			line := src.pix[(down.first+i)*src.stride:]
			if src.step == 1 {
				for x, v := range line[:len(row)] {
					row[x] += weight * int32(v)
				}
				continue
			}
			for x := range row {
				row[x] += weight * int32(line[x*src.step])
			}
		}
		out := dst.pix[y*dst.stride:]
		for x, across := range s.across {
			sum := int32(1 << (2*weightBits - 1))
			for i, v := range row[across.first:][:len(across.weights)] {
				sum += v * across.weights[i]
			}
			out[x*dst.step] = uint8(min(max(sum>>(2*weightBits), 0), 255))
		}
	}
}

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
		weights, given := make([]int32, last-first+1), int32(0)
		for k := range weights {
			sum += weight(first + k)
			weights[k] = int32(math.Round(sum/total*(1<<weightBits))) - given
			given += weights[k]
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
