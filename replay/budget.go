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

// A grade is how fine a picture is kept.
type grade struct {
	scale    float64
	quality  int
	smallest int // the width below which it does not shrink
}

// grades are tried in turn. Quality goes first, since a coarse large picture reads better than a fine small one.
var (
	grades = []grade{{1, picture.Quality, 240}, {1, 45, 240}, {0.8, 42, 240}, {0.68, 40, 240}, {0.57, 38, 240}, {0.48, 38, 240}, {0.4, 38, 240}, {0.32, 38, 240}}
	tiny   = []grade{{0.19, 38, 120}, {0.1, 38, 60}} // only for pictures that must stay
)

const (
	widest      = 1280
	tallest     = 8192
	maxWorkers  = 4
	imageMarkup = 200 // bytes round a picture's data, generously
	sample      = 4   // the fewest pictures that tell whether a grade has a chance
)

// A slot names a picture: a step's own, or its result.
type slot struct {
	step   int // its index
	result bool
}

// still is a picture as the replay holds it. One with no data could not be read.
type still struct {
	jpeg []byte
	size image.Point
}

func (s still) cost() int { return base64.StdEncoding.EncodedLen(len(s.jpeg)) + imageMarkup }

// choice is the pictures that have been chosen from some steps.
type choice struct {
	steps  []Step
	stills map[slot]still
	spent  int
}

// choose returns the pictures that fit in budget.
func choose(steps []Step, holders []int, budget int) map[slot]still {
	must, rest := byWorth(steps, holders)
	c := &choice{steps: steps, stills: map[slot]still{}}
	if c.tryAll(slices.Concat(must, rest), grades[:1], budget) {
		return c.stills
	}
	share := max(budget/3, budget*len(must)/(len(must)+len(rest)))
	last := grades[len(grades)-1]
	if !c.tryAll(must, grades, share) && !c.tryAll(must, []grade{last, tiny[0]}, budget) {
		c.take(must, tiny[1], budget, false)
	}
	if !c.tryAll(rest, grades[:len(grades)-1], budget-c.spent) {
		c.take(rest, last, budget-c.spent, false)
	}
	return c.stills
}

// tryAll takes all the pictures at the first grade at which they fit, or none.
func (c *choice) tryAll(order []slot, grades []grade, room int) bool {
	return slices.ContainsFunc(grades, func(g grade) bool { return c.take(order, g, room, true) })
}

// take makes pictures in order until room is spent, so a long run costs no more than what it keeps.
// With allOrNone it gives up as soon as the rest is unlikely to fit.
func (c *choice) take(order []slot, g grade, room int, allOrNone bool) (all bool) {
	var made []still
	spent := 0
	keep := func() {
		for i, s := range made {
			c.stills[order[i]], c.spent = s, c.spent+s.cost()
		}
	}
	for batch := range slices.Chunk(order, min(runtime.GOMAXPROCS(0), maxWorkers)) {
		for _, s := range develop(c.steps, batch, g) {
			spent += s.cost()
			seen := float64(len(made) + 1) // the more there are, the better they tell of the rest
			hopeless := seen >= sample && float64(spent)/seen*float64(len(order)) > (1+1.5/seen)*float64(room)
			switch {
			case allOrNone && (hopeless || spent > room):
				return false
			case spent > room:
				keep()
				return false
			}
			made = append(made, s)
		}
	}
	keep()
	return true
}

// byWorth sorts the pictures. One that several steps play is worth what the worthiest of them is.
func byWorth(steps []Step, holders []int) (must, rest []slot) {
	var shown, decisive, acts, results, scrolls []slot
	for i, step := range steps {
		own, result := &acts, &results
		switch {
		case step.Kind == Pause || step.ApprovedBy != "" || step.Outcome != "":
			own, result = &decisive, &decisive
		case step.Kind == Scroll:
			own, result = &scrolls, &scrolls
		}
		if holders[i] != none {
			*own, shown = append(*own, slot{step: holders[i]}), append(shown, slot{step: holders[i]})
		}
		if step.Result != nil {
			*result, shown = append(*result, slot{i, true}), append(shown, slot{i, true})
		}
	}
	if len(shown) == 0 {
		return nil, nil
	}
	seen := map[slot]bool{}
	fresh := func(list []slot) []slot {
		return evenly(slices.DeleteFunc(list, func(s slot) bool {
			again := seen[s]
			seen[s] = true
			return again
		}))
	}
	must = slices.Concat(fresh([]slot{shown[0], shown[len(shown)-1]}), fresh(decisive))
	return must, slices.Concat(fresh(acts), fresh(results), fresh(scrolls))
}

// evenly orders a list so that however many are taken from the front, they are spread over all of it:
// the middle, then the quarters, then the eighths, each round itself in that order.
func evenly(list []slot) []slot {
	order, taken := make([]slot, 0, len(list)), make([]bool, len(list))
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

func develop(steps []Step, batch []slot, g grade) []still {
	stills := make([]still, len(batch))
	var workers sync.WaitGroup
	for i, at := range batch {
		load, overlay := steps[at.step].JPEG, steps[at.step].Overlay
		if at.result {
			load, overlay = steps[at.step].Result, nil
		}
		workers.Go(func() {
			if s, err := g.still(load, overlay); err == nil {
				stills[i] = s
			}
		})
	}
	workers.Wait()
	return stills
}

func (g grade) still(load func() ([]byte, error), overlay func(*image.RGBA, float64)) (still, error) {
	data, err := load()
	if err != nil {
		return still{}, err
	}
	config, err := jpeg.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return still{}, err
	}
	width := max(int(float64(min(config.Width, widest))*g.scale), g.smallest)
	size := picture.Fit(image.Pt(config.Width, config.Height), image.Pt(width, tallest))
	if overlay == nil && size.X == config.Width && (g.quality == picture.Quality || size.X <= g.smallest) {
		return still{data, size}, nil
	}
	src, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		return still{}, err
	}
	img := picture.Resize(src, size)
	if overlay != nil {
		overlay(img, float64(size.X)/float64(config.Width))
	}
	var out bytes.Buffer
	err = jpeg.Encode(&out, img, &jpeg.Options{Quality: g.quality})
	return still{out.Bytes(), size}, err
}
