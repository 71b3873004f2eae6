// Package picture draws marks and masks on pictures of a page, so that the page itself is never changed.
package picture

import (
	"image"
	"math"
	"slices"
)

// Box is a rectangle in the picture's pixels, which are CSS pixels of the viewport.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Scaled is the box on a picture that is scale times as large.
func (b Box) Scaled(scale float64) Box {
	return Box{X: b.X * scale, Y: b.Y * scale, Width: b.Width * scale, Height: b.Height * scale}
}

// Mark points something out on a picture.
type Mark struct {
	Kind string `json:"kind"`
	Box  Box    `json:"box"`
	Text string `json:"text,omitempty"` // an annotation's label
}

// The kinds of Mark.
const (
	Frame     = "frame"     // a red frame round Box: the control that was acted on, or a highlight
	Dot       = "dot"       // a red dot at Box's centre: where a control that has gone was pressed
	Spotlight = "spotlight" // everything but Box is dimmed
	Annotate  = "annotate"  // a frame with Text beside it
)

// Drawable returns the marks whose boxes are finite, as what a page measures need not be.
func Drawable(marks []Mark) []Mark {
	return slices.DeleteFunc(slices.Clone(marks), func(m Mark) bool {
		sum := m.Box.X + m.Box.Y + m.Box.Width + m.Box.Height
		return math.IsNaN(sum) || math.IsInf(sum, 0)
	})
}

// pixels is the smallest rectangle that holds the box at that scale.
func (b Box) pixels(scale float64) image.Rectangle {
	const far = 1 << 20 // beyond any picture, and safe to add to
	at := func(round func(float64) float64, v float64) int { return int(round(min(max(v*scale, -far), far))) }
	return image.Rect(at(math.Floor, b.X), at(math.Floor, b.Y), at(math.Ceil, b.X+b.Width), at(math.Ceil, b.Y+b.Height))
}
