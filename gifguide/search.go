package gifguide

import (
	"cmp"
	"math"
	"slices"
)

// search finds a palette's nearest colour. It looks outward from those of the same brightness,
// and stops where brightness alone puts the rest further away than the best so far.
type search struct {
	entries []entry          // by brightness
	start   [3*255 + 1]int32 // for each brightness, the first entry that has at least that
}

type entry struct {
	r, g, b, brightness int32
	index               int
}

func entryOf(c rgb, index int) entry {
	r, g, b := int32(c[0]), int32(c[1]), int32(c[2])
	return entry{r, g, b, r + g + b, index}
}

func newSearch(palette []rgb) *search {
	s := &search{entries: make([]entry, len(palette))}
	for i, c := range palette {
		s.entries[i] = entryOf(c, i)
	}
	slices.SortStableFunc(s.entries, func(a, b entry) int { return cmp.Compare(a.brightness, b.brightness) })
	at := 0
	for brightness := range s.start {
		for at < len(s.entries) && int(s.entries[at].brightness) < brightness {
			at++
		}
		s.start[brightness] = int32(at)
	}
	return s
}

func (s *search) nearest(c rgb) (index int) {
	want, best := entryOf(c, 0), int32(math.MaxInt32/3)
	try := func(e *entry) (goOn bool) {
		if d := e.brightness - want.brightness; d*d >= 3*best {
			return false
		}
		r, g, b := e.r-want.r, e.g-want.g, e.b-want.b
		if distance := r*r + g*g + b*b; distance < best {
			best, index = distance, e.index
		}
		return true
	}
	up := int(s.start[want.brightness])
	for down := up - 1; up < len(s.entries) || down >= 0; up, down = up+1, down-1 {
		if up < len(s.entries) && !try(&s.entries[up]) {
			up = len(s.entries)
		}
		if down >= 0 && !try(&s.entries[down]) {
			down = -1
		}
	}
	return index
}
