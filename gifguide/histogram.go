package gifguide

import (
	"encoding/binary"
	"image"
	"image/color"
)

type rgb [3]uint8

func rgbOf(c color.Color) rgb {
	r, g, b, _ := c.RGBA()
	return rgb{uint8(r >> 8), uint8(g >> 8), uint8(b >> 8)}
}

// packed is a colour as it lies in an image.RGBA, without its alpha.
type packed uint32

func pixel(row []uint8, x int) packed {
	return packed(binary.LittleEndian.Uint32(row[4*x:]) & 0xffffff)
}

func (p packed) rgb() rgb { return rgb{uint8(p), uint8(p >> 8), uint8(p >> 16)} }

// shade is a colour, and how many pixels have it.
type shade struct {
	colour rgb
	index  uint8 // in the palette, once there is one
	pixels uint32
}

// histogram counts a picture's exact colours. The usual grid of five or six bits a channel
// would merge the near whites and greys that interfaces are made of.
type histogram struct {
	shades []shade
	slots  []uint32 // an open hash table of places in shades, from 1
	shift  int      // leaves as many bits of a hash as slots needs
	total  int
}

func (h *histogram) count(img *image.RGBA, area image.Rectangle) {
	h.shades, h.total = h.shades[:0], area.Dx()*area.Dy()
	h.rehash(14)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		line := row(img, area, y)
		for x, width := 0, area.Dx(); x < width; {
			c, start := pixel(line, x), x
			for x++; x < width && pixel(line, x) == c; {
				x++
			}
			slot := h.slot(c.rgb())
			if *slot == 0 {
				h.shades = append(h.shades, shade{colour: c.rgb()})
				*slot = uint32(len(h.shades))
			}
			h.shades[*slot-1].pixels += uint32(x - start)
			if 2*len(h.shades) > len(h.slots) {
				h.rehash(32 - h.shift + 2)
			}
		}
	}
}

func (h *histogram) rehash(bits int) {
	h.slots, h.shift = append(h.slots[:0], make([]uint32, 1<<bits)...), 32-bits
	for i, s := range h.shades {
		*h.slot(s.colour) = uint32(i + 1)
	}
}

// slot is where c is in the table, or where it would go.
func (h *histogram) slot(c rgb) *uint32 {
	const scatter = 0x9e3779b1
	at := (uint32(c[0]) | uint32(c[1])<<8 | uint32(c[2])<<16) * scatter >> h.shift
	for h.slots[at] != 0 && h.shades[h.slots[at]-1].colour != c {
		at = (at + 1) & uint32(len(h.slots)-1)
	}
	return &h.slots[at]
}

// A picture with more than manyShades is a photograph or noise. Its rare shades, those of fewer
// than rarePixels, are most of the work and need less care than an interface's.
const (
	manyShades = 1 << 16
	rarePixels = 4
)

// assign gives each shade its place in the palette. A photograph's rare shades share one search
// with their neighbours in a grid of five bits a channel.
func (h *histogram) assign(palette []rgb) {
	search := newSearch(palette)
	var cells [1 << 15]uint16 // places, from 1
	for i, s := range h.shades {
		if len(h.shades) <= manyShades || s.pixels >= rarePixels {
			h.shades[i].index = uint8(search.nearest(s.colour))
			continue
		}
		r, g, b := s.colour[0]>>3, s.colour[1]>>3, s.colour[2]>>3
		cell := &cells[int(r)<<10|int(g)<<5|int(b)]
		if *cell == 0 {
			*cell = uint16(search.nearest(rgb{r<<3 + 4, g<<3 + 4, b<<3 + 4}) + 1)
		}
		h.shades[i].index = uint8(*cell - 1)
	}
	for i, c := range palette { // however rare, a colour of the palette is itself
		if place := *h.slot(c); place != 0 {
			h.shades[place-1].index = uint8(i)
		}
	}
}

// indexes appends, for each pixel that was counted, the place of the palette's nearest colour.
func (h *histogram) indexes(out []uint8, img *image.RGBA, area image.Rectangle, palette []rgb) []uint8 {
	h.assign(palette)
	last, index := ^packed(0), uint8(0)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		line := row(img, area, y)
		for x := range area.Dx() {
			if c := pixel(line, x); c != last {
				last, index = c, h.shades[*h.slot(c.rgb())-1].index
			}
			out = append(out, index)
		}
	}
	return out
}
