package view

import (
	"context"
	"errors"
	"slices"

	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/record/picture"
)

// Glance is where things are on a picture of the tab.
type Glance struct {
	Secrets  []picture.Box // the secret fields that are filled, where the page repeats them, and any frame that does not say
	Readable bool          // one of them shows its characters
	Asks     bool          // a secret field is shown, filled or not
	Boxes    []picture.Box // of the controls asked for; zero for one that has gone
	Scale    float64       // picture pixels for each of the page's
}

// SameSecrets reports whether two glances saw the secrets in the same places.
func (g Glance) SameSecrets(other Glance) bool {
	return len(g.Secrets) == len(other.Secrets) && !slices.ContainsFunc(g.Secrets, func(box picture.Box) bool { return !slices.Contains(other.Secrets, box) })
}

// placement maps a frame's coordinates to its parent's, or the main frame's to the picture's.
type placement struct{ X, Y, Scale float64 }

func (p placement) box(b picture.Box) picture.Box {
	return picture.Box{X: p.X + b.X*p.Scale, Y: p.Y + b.Y*p.Scale, Width: b.Width * p.Scale, Height: b.Height * p.Scale}
}

func (p placement) within(outer placement) placement {
	return placement{outer.X + p.X*outer.Scale, outer.Y + p.Y*outer.Scale, p.Scale * outer.Scale}
}

// Glance looks for the secrets and these controls, in every frame that shows. It is quick: it reads no text until a secret is known.
func (r *Reader) Glance(ctx context.Context, tab *chrome.Tab, controls ...Control) (Glance, error) {
	r.meet(ctx, tab)
	handles := make([]Handle, len(controls))
	for i, c := range controls {
		handles[i] = c.Handle
	}
	version := r.secrets.Version()
	g := Glance{Boxes: make([]picture.Box, len(controls))}
	err := g.look(ctx, r, tab.Main(), handles, nil)
	if err == nil && r.secrets.Version() != version { // a secret that it has just met may show elsewhere too
		g = Glance{Boxes: make([]picture.Box, len(controls))}
		err = g.look(ctx, r, tab.Main(), handles, nil)
	}
	return g, err
}

func (g *Glance) look(ctx context.Context, r *Reader, frame *chrome.Frame, handles []Handle, at *placement) error {
	var seen struct {
		Boxes          []picture.Box
		Readable, Asks bool
		Controls       []*picture.Box
		Frames         map[string]placement
		FrameBoxes     map[string]picture.Box
		Placement      placement
	}
	if err := frame.Call(ctx, &seen, "glanceKnowing", r.patternsFor(frame), handles); err != nil {
		return err
	}
	if at == nil {
		at, g.Scale = &seen.Placement, seen.Placement.Scale
	}
	g.Readable, g.Asks = g.Readable || seen.Readable, g.Asks || seen.Asks
	for _, box := range seen.Boxes {
		g.Secrets = append(g.Secrets, at.box(box))
	}
	for i, box := range seen.Controls {
		if box != nil {
			g.Boxes[i] = at.box(*box)
		}
	}
	for id, place := range seen.Frames {
		if child := frame.Tab().Frame(id); child != nil {
			inner, cancel := context.WithTimeout(ctx, frameWait)
			err := g.look(inner, r, child, handles, new(place.within(*at)))
			if cancel(); errors.Is(err, context.DeadlineExceeded) { // after any other error it is between documents, and has no fields
				g.Secrets, g.Readable = append(g.Secrets, at.box(seen.FrameBoxes[id])), g.Readable || r.secrets.Version() > 0
			}
		}
	}
	return nil
}
