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

// indexes appends, for each pixel that was counted, the place of the palette's nearest colour.
func (h *histogram) indexes(out []uint8, img *image.RGBA, area image.Rectangle, palette []rgb) []uint8 {
	search := newSearch(palette)
	for i := range h.shades {
		h.shades[i].index = uint8(search.nearest(h.shades[i].colour))
	}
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
