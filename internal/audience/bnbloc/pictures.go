package bnbloc

import (
	"bytes"
	"cmp"
	"image"
	"image/jpeg"

	"golang.org/x/image/draw"

	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/record/picture"
)

// The room's limits on a frame, and the least that we shrink one to.
const (
	maxFrameBytes = 1 << 20
	maxFrameSide  = 4096
	minFrameBytes = 32 << 10
)

// pictures decides what the room sees. Everyone there sees it.
type pictures struct {
	budget  int          // bytes
	shown   *watch.Frame // what the room has, before shrinking; nil if we do not know
	private bool         // the room may have a private frame
	card    *watch.Frame
}

// next returns the picture to post, or nil if the room's is still right.
// exposed says that the owner has chosen to let the room see a private page.
func (p *pictures) next(frame *watch.Frame, state watch.State, exposed bool) *watch.Frame {
	private := state.Private || frame != nil && frame.Private
	switch {
	case private && !exposed && !state.Private && !p.private && p.shown != nil:
		return nil // a new document is not judged yet: keep the last picture, and flash no card
	case private && !exposed:
		frame = p.cardOf(cmp.Or(state.Width, 1280), cmp.Or(state.Height, 800))
	case frame == nil:
		return nil
	}
	p.private = private && exposed
	if frame == p.shown {
		return nil
	}
	p.shown = frame
	return fit(frame, p.budget)
}

// covered reports whether the latest picture is the card.
func (p *pictures) covered() bool { return p.card != nil && p.shown == p.card }

// forget makes next return a picture again.
func (p *pictures) forget() { p.shown = nil }

// tighten makes later frames smaller than one of that size, which was refused.
func (p *pictures) tighten(refused int) {
	if refused > 0 {
		p.budget = max(refused/2, minFrameBytes)
	}
}

func (p *pictures) cardOf(width, height int) *watch.Frame {
	if p.card == nil || p.card.Width != width || p.card.Height != height {
		p.card = encode(drawCard(width, height))
	}
	return p.card
}

// fit shrinks a frame until the room takes it. It returns nil for one that cannot be decoded.
func fit(frame *watch.Frame, budget int) *watch.Frame {
	if len(frame.JPEG) <= budget && max(frame.Width, frame.Height) <= maxFrameSide {
		return frame
	}
	whole, err := jpeg.Decode(bytes.NewReader(frame.JPEG))
	if err != nil {
		return nil
	}
	size := whole.Bounds().Size()
	for scale := min(0.75, maxFrameSide/float64(max(size.X, size.Y))); ; scale *= 0.7 {
		small := image.NewRGBA(image.Rect(0, 0, max(int(float64(size.X)*scale), 1), max(int(float64(size.Y)*scale), 1)))
		draw.ApproxBiLinear.Scale(small, small.Bounds(), whole, whole.Bounds(), draw.Src, nil)
		if frame = encode(small); len(frame.JPEG) <= budget {
			return frame
		}
	}
}

func encode(img image.Image) *watch.Frame {
	data, _ := picture.Encode(img) // it fails only for a size far above the room's
	return &watch.Frame{JPEG: data, Width: img.Bounds().Dx(), Height: img.Bounds().Dy()}
}
