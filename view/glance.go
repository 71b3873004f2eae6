package view

import (
	"context"

	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/record/picture"
)

// Glance is where things are on a picture of the tab.
type Glance struct {
	Secrets  []picture.Box // the secret fields that are filled
	Readable bool          // one of them shows its characters
	Asks     bool          // a secret field is shown, filled or not
	Boxes    []picture.Box // of the controls asked for; zero for one that has gone
	Scale    float64       // picture pixels for each of the page's
}

// placement maps a frame's coordinates to its parent's, or the main frame's to the picture's.
type placement struct{ X, Y, Scale float64 }

func (p placement) box(b picture.Box) picture.Box {
	return picture.Box{X: p.X + b.X*p.Scale, Y: p.Y + b.Y*p.Scale, Width: b.Width * p.Scale, Height: b.Height * p.Scale}
}

func (p placement) within(outer placement) placement {
	return placement{outer.X + p.X*outer.Scale, outer.Y + p.Y*outer.Scale, p.Scale * outer.Scale}
}

// Glance looks for the secret fields and these controls, in every frame that shows. It reads no text, and is quick.
func (r *Reader) Glance(ctx context.Context, tab *chrome.Tab, controls ...Control) (Glance, error) {
	r.meet(ctx, tab)
	g := Glance{Boxes: make([]picture.Box, len(controls))}
	handles := make([]Handle, len(controls))
	for i, c := range controls {
		handles[i] = c.Handle
	}
	err := g.look(ctx, tab.Main(), handles, nil)
	return g, err
}

func (g *Glance) look(ctx context.Context, frame *chrome.Frame, handles []Handle, at *placement) error {
	var seen struct {
		Boxes          []picture.Box
		Readable, Asks bool
		Controls       []*picture.Box
		Frames         map[string]placement
		Placement      placement
	}
	if err := frame.Call(ctx, &seen, "glance", handles); err != nil {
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
			_ = g.look(inner, child, handles, new(place.within(*at))) // a frame between documents has no fields
			cancel()
		}
	}
	return nil
}
