package run

import (
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/record/byhand"
	"github.com/roombrowser/roombrowser/internal/record/picture"
	"github.com/roombrowser/roombrowser/internal/record/video"
)

// startOf is where the pointer pressed, or nil.
func startOf(step byhand.Step) *picture.Box {
	switch in := step.Input; {
	case step.On.Box.Width > 0:
		return &step.On.Box
	case len(in.Path) > 0:
		return &picture.Box{X: in.Path[0], Y: in.Path[1]}
	case in.HasPoint() && in.Action != api.Drag:
		return &picture.Box{X: *in.X, Y: *in.Y}
	}
	return nil
}

// endOf is where a drag ended, or nil.
func endOf(step byhand.Step) *picture.Box {
	switch in := step.Input; {
	case in.Action != api.Drag:
		return nil
	case len(in.Path) > 0:
		return &picture.Box{X: in.Path[len(in.Path)-2], Y: in.Path[len(in.Path)-1]}
	case in.HasPoint():
		return &picture.Box{X: *in.X, Y: *in.Y}
	}
	return &step.To.Box
}

// leaveOutFrames keeps a person's searching and hesitating out of the video, which shows their steps one by one instead.
func (f *film) leaveOutFrames() (resume func()) {
	f.deafen(24 * time.Hour)
	return func() { f.deafen(0) }
}

func (f *film) showByHand(step byhand.Step, line string, after byhand.Scene) {
	recorder, tab := f.recording(), f.tabs.Current()
	if recorder == nil || tab == nil {
		return
	}
	show := func(scene byhand.Scene) {
		if recorder.Wake(); scene.JPEG != nil {
			recorder.Frame(scene.JPEG, tab.Device().Width)
		}
	}
	cue := video.Cue{Caption: line}
	if show(step.Before); step.Before.JPEG != nil {
		cue.Spot, cue.To, cue.Target, cue.Press = startOf(step), endOf(step), step.On.Box, step.Input.Action != api.Hover
	}
	f.cue(cue)
	show(after)
	recorder.Dwell()
}

func (f *film) showCard(missing string) {
	if recorder := f.recording(); recorder != nil {
		recorder.Cue(video.Cue{})
		recorder.Card(cards[missing])
		recorder.Dwell()
	}
}
