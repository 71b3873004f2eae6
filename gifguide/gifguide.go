// Package gifguide turns pictures and captions into a GIF that walks through them, within a size budget.
//
// Each step is one frame, with its number and caption on a band below the picture. It shows for as long as
// its text takes to read: at least 1.5 s, and the last 3 s. Each frame has a palette of its own, by [MedianCut], and is never dithered.
package gifguide

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"runtime"
	"sync/atomic"
	"unicode"

	"golang.org/x/sync/errgroup"

	"github.com/roombrowser/roombrowser/fonts"
	"github.com/roombrowser/roombrowser/internal/record/picture"
)

// Step is one frame of a guide. Its functions may be called more than once, and from several goroutines.
type Step struct {
	Number  int // 0 for its place in the list, from 1
	Caption string
	Detail  string // smaller, below the caption
	Address string // for a bar above the picture, which all frames have if any step has one

	// Focus is the part of the picture that matters, in its own pixels. If it comes out small, the frame also shows it closer.
	Focus image.Rectangle

	// Picture loads the picture, which is opaque. Only a few are in memory at a time.
	Picture func() (image.Image, error)

	// Overlay, if set, draws on the picture once it has been scaled by scale, so that marks stay sharp.
	Overlay func(img *image.RGBA, scale float64)
}

// Options bound a guide. The zero value is ready.
type Options struct {
	Title string // for a bar at the top of each frame

	MaxWidth int // default 800; pictures are never enlarged
	MaxBytes int // default 8,000,000

	// Page is the size of the pictures, by default the first one's. Others are fitted into it.
	Page image.Point

	// Fonts draws the captions. Set it to share fonts that the caller has loaded already.
	Fonts *fonts.Set
}

const (
	defaultWidth = 800
	defaultBytes = 8_000_000
	tallest      = 2400 // pixels of picture; the width follows

	stepDelay    = 150 // hundredths of a second
	lastDelay    = 300
	longestDelay = 1500
	letterDelay  = 6 // about 170 words a minute

	maxWorkers = 4 // each holds a few pictures
)

// shrinks are the scales to try. Below the last a page's text cannot be read, so steps are dropped instead.
var shrinks = []float64{1, 0.9, 0.8, 0.7, 0.6}

// Write writes the guide. One that would pass MaxBytes shrinks, and then drops every other step
// until it fits; the first, which says so, and the last stay. Nothing is written unless all frames could be made.
func Write(w io.Writer, steps []Step, o Options) error {
	if len(steps) == 0 {
		return errors.New("gifguide: a guide needs at least one step")
	}
	steps = numbered(steps)
	count, detail := len(steps), steps[0].Detail
	if o.Page.X <= 0 || o.Page.Y <= 0 {
		first, err := steps[0].load()
		if err != nil {
			return err
		}
		o.Page = first.Bounds().Size()
	}
	full := picture.Fit(o.Page, image.Pt(cmp.Or(max(o.MaxWidth, 0), defaultWidth), tallest))
	budget, captions := cmp.Or(o.MaxBytes, defaultBytes), cmp.Or(o.Fonts, new(fonts.Set))

	var density float64 // bytes for each step at full size, as the last attempt found them
	for shrink := 0; ; {
		scale := shrinks[shrink]
		last := shrink == len(shrinks)-1 && len(steps) <= 2
		// Trying what cannot fit would cost a long run minutes.
		if last || density*scale*scale*float64(len(steps)) <= float64(budget) {
			page := image.Pt(int(math.Ceil(float64(full.X)*scale)), int(math.Ceil(float64(full.Y)*scale)))
			sheet := newSheet(page, o.Title, steps, captions)
			frames, perFrame, err := encodeAll(sheet, budget-fileOverhead)
			if err == nil {
				return writeFile(w, sheet.size, frames)
			} else if !errors.Is(err, errTooLarge) || last {
				return err
			}
			density = perFrame / (scale * scale)
		}
		if shrink < len(shrinks)-1 {
			shrink++
		} else {
			steps = everyOther(steps)
			steps[0].Detail = fmt.Sprintf("This file has room for only %d of the %d steps. %s", len(steps), count, detail)
		}
	}
}

var errTooLarge = errors.New("gifguide: MaxBytes is too small for the first and the last step")

// encodeAll makes every frame, or gives up with errTooLarge and the mean size of those that it made.
// A frame depends on the one before, so each worker takes a stretch of them.
func encodeAll(s *sheet, budget int) (frames [][]byte, perFrame float64, err error) {
	frames = make([][]byte, len(s.steps))
	var spent, made atomic.Int64
	group, ctx := errgroup.WithContext(context.Background())
	workers := min(runtime.GOMAXPROCS(0), maxWorkers, (len(frames)+1)/2)
	for worker := range workers {
		from, to := worker*len(frames)/workers, (worker+1)*len(frames)/workers
		group.Go(func() error {
			var encoder frameEncoder
			var before *image.RGBA
			for i := max(from-1, 0); i < to && ctx.Err() == nil; i++ {
				now, err := s.compose(i)
				if err != nil {
					return err
				}
				if i >= from {
					frames[i] = encoder.encode(before, now, s.steps[i].delay(i == len(frames)-1))
					made.Add(1)
					if spent.Add(int64(len(frames[i]))) > int64(budget) {
						return errTooLarge
					}
				}
				before = now
			}
			return nil
		})
	}
	err = group.Wait()
	return frames, float64(spent.Load()) / float64(made.Load()), err
}

// delay is the time that the step's text takes to read. A Chinese, Japanese or Korean sign says more than a letter.
func (s Step) delay(last bool) int {
	needed := 0
	for _, r := range s.Caption + s.Detail {
		if needed += letterDelay; unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) {
			needed += letterDelay * 3 / 2
		}
	}
	if last {
		needed = max(needed, lastDelay)
	}
	return min(max(needed, stepDelay), longestDelay)
}

func numbered(steps []Step) []Step {
	all := make([]Step, len(steps))
	for i, step := range steps {
		step.Number = cmp.Or(step.Number, i+1)
		all[i] = step
	}
	return all
}

func everyOther(steps []Step) []Step {
	var kept []Step
	for i := 0; i < len(steps)-1; i += 2 {
		kept = append(kept, steps[i])
	}
	return append(kept, steps[len(steps)-1])
}

func (s Step) load() (image.Image, error) {
	if s.Picture == nil {
		return nil, fmt.Errorf("gifguide: step %d has no picture", s.Number)
	}
	img, err := s.Picture()
	if err != nil {
		return nil, fmt.Errorf("gifguide: the picture of step %d: %w", s.Number, err)
	}
	if img == nil || img.Bounds().Empty() {
		return nil, fmt.Errorf("gifguide: the picture of step %d is empty", s.Number)
	}
	return img, nil
}
