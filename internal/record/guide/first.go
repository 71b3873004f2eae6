package guide

import (
	"image"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/internal/record/picture"
)

// The replays of 0.1.0 carry no guide. They have each step's line and the page after it, with the mark drawn in.

func readFirstFormat(root *html.Node) (Guide, error) {
	var steps []journal.Step
	var after []*Picture
	for node := range root.Descendants() {
		if node.Data != "li" || !strings.HasPrefix(attribute(node, "id"), "step-") {
			continue
		}
		var own *Picture
		if plays, _ := strconv.Atoi(attribute(node, "data-plays")); plays > 0 && plays <= len(after) {
			own = after[plays-1]
		} else if img := first(node, "img"); img != nil {
			var err error
			if own, err = pictureIn(img); err != nil {
				return Guide{}, err
			}
		}
		steps, after = append(steps, stepIn(node, len(steps)+1)), append(after, own)
	}
	g := Make(textOf(first(root, "h1")), steps, func(n int) Sight {
		step, seen := steps[n-1], Sight{Page: after[n-1], URL: steps[n-1].URL, After: after[n-1]}
		if n == 1 || step.Kind != journal.Act || after[n-2] == nil {
			return seen
		}
		spot, gone := dotOn(seen.Page)
		if gone || seen.Page == nil || step.URL != steps[n-2].URL {
			seen.Page, seen.URL = new(*after[n-2]), steps[n-2].URL
		}
		if gone && steps[n-2].Kind != journal.Pause { // a pause has the control framed already
			seen.Page.Marks = []picture.Mark{{Kind: picture.Dot, Box: spot}}
		}
		return seen
	})
	for _, p := range after {
		g.Phone = g.Phone || p != nil && p.Width <= phoneWidth && p.Height > p.Width
	}
	return g, nil
}

func stepIn(li *html.Node, n int) journal.Step {
	s := journal.Step{N: n, Kind: attribute(li, "class"), Line: textOf(first(li, "line")), URL: textOf(first(li, "address"))}
	s.ApprovedBy = strings.TrimPrefix(textOf(first(li, "approved")), "Approved by ")
	if strings.HasPrefix(textOf(first(li, "missing")), "Sign-in") {
		s.Picture.Missing = journal.MissingSignIn
	}
	input, _, made := verbOf(s.Line)
	switch {
	case s.Kind == journal.Pause:
		s.Secret = strings.HasPrefix(s.Line, "Paused for a person to fill in ")
		if input.Action == api.Ask {
			s.Pause = api.Asked
		} else if strings.HasPrefix(s.Line, "Paused before leaving") {
			s.Pause = api.LeavingSite
		}
	case s.Kind != "":
	case !made && (n == 1 || strings.HasPrefix(s.Line, "Opened ")):
		s.Kind = journal.Open
	default:
		s.Kind, s.Input = journal.Act, &input
	}
	return s
}

// first finds the first element inside a node with that tag or class, or nil.
func first(node *html.Node, name string) *html.Node {
	for inner := range node.Descendants() {
		if inner.Type == html.ElementNode && (inner.Data == name || attribute(inner, "class") == name) {
			return inner
		}
	}
	return nil
}

// dotOn finds the mark of a control that had gone: a red dot, a gap, and a red ring.
func dotOn(p *Picture) (spot picture.Box, found bool) {
	if p == nil {
		return spot, false
	}
	page, err := p.Load()
	if err != nil {
		return spot, false
	}
	img := picture.Resize(page, page.Bounds().Size())
	isRed := func(x, y int) bool {
		c := img.RGBAAt(x, y)
		return c.R > 150 && int(c.R)-int(c.G) > 90 && int(c.R)-int(c.B) > 90
	}
	around := func(at image.Point, radius int, red bool) bool {
		for _, way := range []image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
			near, far := at.Add(way.Mul(radius)), at.Add(way.Mul(radius+1))
			if far.In(img.Rect) && (isRed(near.X, near.Y) || isRed(far.X, far.Y)) != red {
				return false
			}
		}
		return true
	}
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			if at := image.Pt(x, y); isRed(x, y) && around(at, 5, true) && around(at, 9, false) && around(at, 17, true) {
				return picture.Box{X: float64(x), Y: float64(y)}, true
			}
		}
	}
	return spot, false
}
