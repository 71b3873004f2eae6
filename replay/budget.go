package replay

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/jpeg"
	"runtime"
	"slices"
	"sync"

	"github.com/roombrowser/roombrowser/internal/record/picture"
)

// widths are the limits to try, until the pictures that must stay fit.
var widths = []int{1280, 960, 640, 400, 240, 120}

const (
	tallest     = 8192
	maxWorkers  = 4
	imageMarkup = 160 // bytes round a picture's data, generously
)

// still is a picture as the replay holds it. One with no data could not be read.
type still struct {
	jpeg []byte
	size image.Point
}

// choose returns the pictures that fit in budget, by the index of their step. It makes them in the
// order of their worth and stops when the budget is spent, so a long run costs no more than a short one.
func choose(steps []Step, holders []int, budget int) map[int]still {
	must, rest := byWorth(steps, holders)
	var chosen map[int]still
	for _, width := range widths {
		chosen = map[int]still{}
		left := budget
		take := func(order []int) (all bool) {
			for batch := range slices.Chunk(order, min(runtime.GOMAXPROCS(0), maxWorkers)) {
				for i, s := range develop(steps, batch, width) {
					if left -= base64.StdEncoding.EncodedLen(len(s.jpeg)) + imageMarkup; left < 0 {
						return false
					}
					chosen[batch[i]] = s
				}
			}
			return true
		}
		if take(must) {
			take(rest)
			break
		}
	}
	return chosen
}

// byWorth sorts the steps that hold a picture. A picture is worth what its worthiest step is.
func byWorth(steps []Step, holders []int) (must, rest []int) {
	var shown, pauses, acts, scrolls []int
	for i, holder := range holders {
		if holder == none {
			continue
		}
		shown = append(shown, holder)
		switch steps[i].Kind {
		case Pause:
			pauses = append(pauses, holder)
		case Scroll:
			scrolls = append(scrolls, holder)
		default:
			acts = append(acts, holder)
		}
	}
	if len(shown) == 0 {
		return nil, nil
	}
	seen := map[int]bool{}
	fresh := func(list []int) []int {
		return slices.DeleteFunc(list, func(holder int) bool {
			again := seen[holder]
			seen[holder] = true
			return again
		})
	}
	ends := fresh([]int{shown[0], shown[len(shown)-1]})
	must = slices.Concat(ends, evenly(fresh(pauses)))
	rest = evenly(fresh(acts))
	return must, append(rest, evenly(fresh(scrolls))...)
}

// evenly orders a list so that however many are taken from the front, they are spread over all of it:
// the middle, then the quarters, then the eighths, each round itself in that order.
func evenly(list []int) []int {
	order, taken := make([]int, 0, len(list)), make([]bool, len(list))
	for k := 1; len(order) < len(list); k++ {
		place := 0.0
		for bits, part := k, 0.5; bits > 0; bits, part = bits>>1, part/2 {
			place += float64(bits&1) * part
		}
		if i := int(place * float64(len(list))); !taken[i] {
			taken[i] = true
			order = append(order, list[i])
		}
	}
	return order
}

func develop(steps []Step, batch []int, width int) []still {
	stills := make([]still, len(batch))
	var workers sync.WaitGroup
	for i, index := range batch {
		workers.Go(func() {
			if s, err := steps[index].still(width); err == nil {
				stills[i] = s
			}
		})
	}
	workers.Wait()
	return stills
}

func (s Step) still(width int) (still, error) {
	data, err := s.JPEG()
	if err != nil {
		return still{}, err
	}
	config, err := jpeg.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return still{}, err
	}
	size := picture.Fit(image.Pt(config.Width, config.Height), image.Pt(width, tallest))
	if s.Overlay == nil && size.X == config.Width {
		return still{data, size}, nil
	}
	src, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		return still{}, err
	}
	img := picture.Resize(src, size)
	if s.Overlay != nil {
		s.Overlay(img, float64(size.X)/float64(config.Width))
	}
	data, err = picture.Encode(img)
	return still{data, size}, err
}
