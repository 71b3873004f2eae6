package view

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/record/picture"
)

// Masks say what pictures must not show, besides the secrets.
type Masks struct {
	Selectors, Texts []string
}

// Trail is where the masked things have been on a picture of the tab.
type Trail struct {
	Boxes    []picture.Box
	Followed bool      // they were being followed all that time
	Painted  bool      // and it was this document that the tab showed
	Now      time.Time // by Chrome's clock
	Moved    time.Time // when they last moved in the main frame, likewise
}

// Trail says where the masked things have been since lag before drawn, which is by Chrome's clock, or zero for now.
// The first call for a document begins to follow them. A frame that cannot say is masked whole.
func (r *Reader) Trail(ctx context.Context, tab *chrome.Tab, masks Masks, drawn time.Time, lag time.Duration) (Trail, error) {
	r.meet(ctx, tab)
	selectors, texts := append([]string{}, masks.Selectors...), append([]string{}, masks.Texts...) // null is no list
	for tries := 3; ; tries-- {                                                                    // a secret that one frame has just told of may show in another
		version := r.secrets.Version()
		trail, err := r.trailIn(ctx, tab.Main(), selectors, texts, max(drawn.UnixMilli(), 0), lag.Milliseconds())
		if steady := r.secrets.Version() == version; err != nil || steady || tries == 1 {
			trail.Followed = trail.Followed && steady
			return trail, err
		}
	}
}

// trailIn gives boxes in the frame's own coordinates, or for the main frame in the picture's.
func (r *Reader) trailIn(ctx context.Context, frame *chrome.Frame, args ...any) (Trail, error) {
	var seen struct {
		Now, Moved        int64
		Followed, Painted bool
		Sightings         []struct {
			Boxes     []picture.Box
			Placement placement
			Frames    []struct {
				ID        string
				Box       picture.Box
				Placement placement
			}
		}
	}
	if err := frame.Call(ctx, &seen, "maskTrail", append([]any{r.patternsFor(frame)}, args...)...); err != nil {
		return Trail{}, err
	}
	boxes, inside := map[picture.Box]bool{}, map[string]Trail{}
	for _, sighting := range seen.Sightings {
		for _, box := range sighting.Boxes {
			boxes[sighting.Placement.box(box)] = true
		}
		for _, element := range sighting.Frames {
			inner, asked := inside[element.ID]
			if child := frame.Tab().Frame(element.ID); child != nil && !asked {
				bounded, cancel := context.WithTimeout(ctx, frameWait)
				inner, _ = r.trailIn(bounded, child, args...) // after an error it was not followed
				cancel()
				inside[element.ID] = inner
			}
			if !inner.Followed {
				boxes[sighting.Placement.box(element.Box)] = true
			}
			for _, box := range inner.Boxes {
				boxes[sighting.Placement.box(overlap(element.Placement.box(box), element.Box))] = true
			}
		}
	}
	return Trail{slices.Collect(maps.Keys(boxes)), seen.Followed, seen.Painted, time.UnixMilli(seen.Now), time.UnixMilli(seen.Moved)}, nil
}

// overlap has no size if a and b do not meet.
func overlap(a, b picture.Box) picture.Box {
	x, y := max(a.X, b.X), max(a.Y, b.Y)
	return picture.Box{X: x, Y: y, Width: max(min(a.X+a.Width, b.X+b.Width)-x, 0), Height: max(min(a.Y+a.Height, b.Y+b.Height)-y, 0)}
}
