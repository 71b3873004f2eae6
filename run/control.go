package run

import (
	"context"

	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/consent"
	"github.com/roombrowser/roombrowser/internal/record/journal"
)

// The relay's methods in this file change who drives, and whether that is recorded. None waits for the page.

// handTo changes who drives, and makes a step of a takeover.
func (y *relay) handTo(change consent.Drives) {
	y.handing.Lock()
	defer y.handing.Unlock()
	if y.questions.now().Driver == change.Member || y.life.Err() != nil {
		return
	}
	if y.letGo(); change.Lost && y.recorder.isStanding() && y.tabs.Current() != nil {
		return
	}
	y.recorder.stand(false)
	y.stopRecording()
	y.endTakeover()
	y.questions.apply(change)
	y.beginTakeover()
}

// record turns the recording on or off. Either leaves the owner driving, if they did.
func (y *relay) record(on bool) {
	y.handing.Lock()
	defer y.handing.Unlock()
	state := y.questions.now()
	if on == y.recorder.isOn() || y.life.Err() != nil {
		return
	}
	if !on {
		y.stopRecording()
		y.beginTakeover()
		return
	}
	var idle int
	if state.Driver == state.Owner && !y.touched.Load() {
		idle = y.takeover
	}
	if y.endTakeover(); state.Driver != state.Owner {
		y.letGo()
		y.questions.apply(consent.Drives{Member: state.Owner})
	}
	y.wire.forget()
	listening := y.recorder.start(idle)
	y.enqueue(func(ctx context.Context, _ *chrome.Tab) { await(ctx, listening) })
}

// letGo leaves nothing of one controller's for the next.
func (y *relay) letGo() {
	y.popups.clear()
	y.enqueue(func(ctx context.Context, tab *chrome.Tab) {
		y.hand.LetGo(tab)
		y.popups.clear()
		y.pictures.awaitFixed(ctx) // or the last step's picture would show what the person types
	})
}

func (y *relay) stopRecording() {
	if !y.recorder.isOn() {
		return
	}
	given := make(chan struct{})
	if y.tabs.Current() == nil {
		close(given)
	} else {
		y.enqueue(func(context.Context, *chrome.Tab) { close(given) })
	}
	y.recorder.stop(given)
}

// beginTakeover makes a step of the driver's turn, if a person drives. It comes after the last steps of a recording.
func (y *relay) beginTakeover() {
	member := y.questions.now().Driver
	if member == consent.Agent || y.steps.count() >= maxSteps {
		return
	}
	y.touched.Store(false)
	step := journal.Step{Kind: journal.Takeover, By: member, Line: member + " took over"}
	if y.recorder.isWriting() {
		y.enqueue(func(ctx context.Context, _ *chrome.Tab) {
			y.recorder.awaitWritten(ctx)
			if entry, err := y.steps.add(step); err == nil {
				y.pictures.takeNow(entry.N, nil)
			}
		})
	} else if entry, err := y.steps.add(step); err == nil {
		y.takeover = entry.N
	}
}

func (y *relay) endTakeover() {
	if y.takeover > 0 {
		y.pictures.takeSettled(y.takeover, nil)
	}
	y.takeover = 0
}
