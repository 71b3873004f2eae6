// Package picture draws marks and masks on pictures of a page, so that the page itself is never changed.
package picture

// Box is a rectangle in the picture's pixels, which are CSS pixels of the viewport.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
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
