package run

import (
	"context"
	_ "embed" // for the page script
	"slices"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/judge/site"
	"github.com/roombrowser/roombrowser/internal/record/picture"
	"github.com/roombrowser/roombrowser/view"
)

//go:embed before.js
var beforeJS string

// before gives an attempt the picture of the page on which it is taken. Call it just before its input.
// That is the latest step's picture, and costs a capture only if that no longer shows the control.
func (p *pictures) before(ctx context.Context, a *attempt) {
	tab := p.tabs.Current()
	if a.entry.Input == nil || tab == nil || a.before != nil || a.entry.Before.Missing != "" { // the rest of a held step has its own
		return
	}
	if a.entry.Before.Missing = p.pages.whyUnpictured(); a.entry.Before.Missing != "" || a.plan == nil {
		return
	}
	a.entry.BeforeURL, a.entry.BeforeTitle = site.Redact(tab.Now().URL), fence.Clip(p.tabs.Title(), 200)
	a.entry.Before.Marks = p.marksBefore(ctx, tab, a)
	latest := guarded(&p.mu, func() *shot { return p.latest })
	masked := latest.isOf(tab) && latest.masks == p.masks.now().version && !p.masks.knowsMoreThan(latest.secrets)
	if masked && (a.step.Action == api.Scroll || isAsPictured(ctx, tab, a.control())) {
		a.before = latest
		return
	}
	a.before = p.shoot(tab, view.Control{})
	<-a.before.fixed
}

// isOf reports whether the shot is of the tab's document, and has not failed so far.
func (s *shot) isOf(tab *chrome.Tab) bool {
	if s == nil || s.tab != tab || s.document != tab.Now().Document {
		return false
	}
	select {
	case <-s.taken:
		return s.err == nil
	default:
		return true
	}
}

// framesOf lists the main frame, and the control's if that is another of the tab's.
func framesOf(tab *chrome.Tab, control view.Control) []*chrome.Frame {
	if control.Frame == nil || control.Frame.Tab() != tab || control.Frame.Parent() == nil {
		return []*chrome.Frame{tab.Main()}
	}
	return []*chrome.Frame{tab.Main(), control.Frame}
}

// watchSincePicture has the page note what changes from now on. The next control is likely in this one's frame.
func watchSincePicture(ctx context.Context, tab *chrome.Tab, control view.Control) {
	for _, frame := range framesOf(tab, control) {
		_ = frame.Call(ctx, nil, "beingPictured") // a frame that has not heard counts as changed
	}
}

func isAsPictured(ctx context.Context, tab *chrome.Tab, control view.Control) bool {
	return !slices.ContainsFunc(framesOf(tab, control), func(frame *chrome.Frame) bool {
		var same bool
		return frame.Call(ctx, &same, "isAsPictured", control.Handle) != nil || !same
	})
}

// marksBefore frame the control, and dot the places that a frame cannot show: one on a canvas, or where a drag ends.
func (p *pictures) marksBefore(ctx context.Context, tab *chrome.Tab, a *attempt) (marks []picture.Mark) {
	box, device := a.plan.Box, tab.Device()
	if box.Width > 0 && a.step.Action != api.Scroll {
		marks = append(marks, picture.Mark{Kind: picture.Frame, Box: box})
	}
	vast := box.Width*box.Height > float64(device.Width*device.Height)/8
	switch path := a.step.Path; {
	case len(path) >= 4:
		for _, at := range []int{0, len(path) - 2} {
			marks = append(marks, picture.Mark{Kind: picture.Dot, Box: picture.Box{X: path[at], Y: path[at+1]}})
		}
	case a.step.Action == api.Drag && a.plan.To.Frame != nil && !a.step.HasPoint():
		if glance, err := p.reader.Glance(ctx, tab, a.plan.To); err == nil {
			marks = append(marks, picture.Mark{Kind: picture.Dot, Box: glance.Boxes[0]})
		}
	case a.step.HasPoint() && (a.step.Action == api.Drag || box.Width == 0 || vast):
		marks = append(marks, picture.Mark{Kind: picture.Dot, Box: picture.Box{X: *a.step.X, Y: *a.step.Y}})
	}
	return marks
}

// fallBackOn makes the page on which a step was taken stand in for the next picture, if a held navigation or a dialog allows none.
// The step may have scrolled to its control since the picture before.
func (p *pictures) fallBackOn(a *attempt) {
	if s := a.before; s != nil {
		p.inOrder(func() {}, func() {
			if <-s.taken; s.err == nil {
				p.last = s.jpeg
			}
		})
	}
}

// keepBefore stores the picture of the page on which step n was taken. It comes before the step's own.
func (p *pictures) keepBefore(n int, a *attempt) {
	if a == nil || a.before == nil {
		return
	}
	s := a.before
	p.inOrder(func() {}, func() {
		if <-s.taken; s.err == nil {
			_ = p.journal.AttachBefore(n, s.jpeg) // without it the records show the page after the step
		}
	})
}
