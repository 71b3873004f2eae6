package run

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/browser/tabs"
	"github.com/roombrowser/roombrowser/internal/consent"
	"github.com/roombrowser/roombrowser/internal/record"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/internal/record/picture"
	"github.com/roombrowser/roombrowser/internal/record/video"
	"github.com/roombrowser/roombrowser/view"
)

// stillEcho is how long the frames that a still sets off go on arriving.
const stillEcho = 200 * time.Millisecond

// film is the recording of a run's video. Chrome's frames have one pixel per CSS pixel, which
// blurs at 1080p, so they show only movement: whatever the video dwells on is a still of its own size.
type film struct {
	life       *life
	run, dir   string
	tabs       *tabs.Set
	reader     *view.Reader
	pages      *pages
	masks      *masks
	pictures   *pictures
	screencast *screencast
	questions  *questions

	plan *act.Plan // of the latest act; only the call under way uses it

	mu         sync.Mutex
	recorder   *video.Recorder // nil for a run without a video
	stopFrames func()
	deaf       time.Time // frames until then would only blur a still
	last       []byte    // and so would this one again
}

func (f *film) deafen(d time.Duration) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.deaf = time.Now().Add(d)
}

// What a card says in place of a page that may be in no record.
var cards = map[string]string{
	journal.MissingSignIn:   "Signing in",
	journal.MissingWithheld: "A page of another site",
	journal.MissingSecret:   "A page that shows a secret",
}

func formatOf(device chrome.Device) video.Format {
	if device.Mobile {
		return video.Upright
	}
	return video.Wide
}

func (f *film) recording() *video.Recorder {
	return guarded(&f.mu, func() *video.Recorder { return f.recorder })
}

func (f *film) start() error {
	if f.recording() != nil {
		return nil
	}
	recorder, err := video.Record(f.dir)
	if err != nil {
		return err
	}
	f.deafen(pageWait) // until the first still: a frame of the blank tab may arrive after its page has been judged
	stop := f.screencast.watch(func(frame watch.Frame) {
		withheld := f.pages.whyUnpictured() != ""
		if f.questions.now().Driver != consent.Agent {
			recorder.Wake()
		}
		f.mu.Lock()
		defer f.mu.Unlock()
		if !frame.Private && !withheld && time.Now().After(f.deaf) && !bytes.Equal(frame.JPEG, f.last) {
			recorder.Frame(frame.JPEG, frame.Width)
		}
		f.last = frame.JPEG
	})
	locked(&f.mu, func() { f.recorder, f.stopFrames = recorder, stop })
	return nil
}

func (f *film) cue(cue video.Cue) {
	if recorder := f.recording(); recorder != nil {
		cue.Caption = f.masks.hide(cue.Caption)
		recorder.Cue(cue)
	}
}

// announce shows a step that is about to be done.
func (f *film) announce(ctx context.Context, a *attempt) {
	recorder := f.recording()
	if recorder == nil {
		return
	}
	if a.plan != nil && a.plan == f.plan { // the approved rest of a step whose input has been shown
		recorder.Wake()
		return
	}
	f.plan = a.plan
	f.still(false) // aiming may have scrolled
	cue := video.Cue{Caption: a.entry.Line}
	if plan := a.plan; plan != nil && plan.Spot != (picture.Box{}) {
		cue.Spot, cue.Target, cue.Press = &plan.Spot, plan.Box, a.step.Action != api.Hover
		cue.To = f.dropOf(ctx, a.step, plan.To)
	}
	f.cue(cue)
}

// dropOf is where a drag ends, or nil for another step.
func (f *film) dropOf(ctx context.Context, step api.Step, to view.Control) *picture.Box {
	switch {
	case step.Action != api.Drag:
	case step.To == 0:
		return &picture.Box{X: *step.X, Y: *step.Y}
	case to.Frame != nil:
		if glance, err := f.reader.Glance(ctx, to.Frame.Tab(), to); err == nil {
			return &glance.Boxes[0]
		}
	}
	return nil
}

// still adds a sharp picture of the page, or a card if the page may be in no record.
// With outcome, the video dwells on it for as long as its step needs to be read.
func (f *film) still(outcome bool) {
	recorder := f.recording()
	if recorder == nil {
		return
	}
	f.pictures.awaitFixed(f.life)
	tab, missing := f.tabs.Current(), f.pages.whyUnpictured()
	if missing == "" && tab != nil {
		f.deafen(pageWait)
		defer f.deafen(stillEcho)
		jpeg, err := f.takeStill(tab)
		if missing = f.pages.whyUnpictured(); err == nil && missing == "" {
			recorder.Frame(jpeg, tab.Device().Width)
		} else if missing == "" && errors.Is(err, errUnmasked) {
			missing = journal.MissingSecret
		}
	}
	if card := cards[missing]; card != "" {
		f.deafen(stillEcho) // or a late frame of the page before would replace it
		recorder.Card(card)
	}
	if outcome {
		recorder.Dwell()
	}
}

func (f *film) takeStill(tab *chrome.Tab) ([]byte, error) {
	ctx, cancel := context.WithTimeout(f.life, pictureWait)
	defer cancel()
	device := tab.Device()
	scale := formatOf(device).Scale(device.Width, device.Height)
	jpeg, boxes, err := f.masks.enlarge(ctx, tab, "jpeg", scale)
	if err != nil {
		return nil, err
	}
	for i, b := range boxes {
		boxes[i] = b.Scaled(scale)
	}
	return picture.Mask(jpeg, boxes)
}

// stop ends the recording, if there is one.
func (f *film) stop() error {
	var recorder *video.Recorder
	if locked(&f.mu, func() { recorder, f.recorder = f.recorder, nil }); recorder == nil {
		return nil
	}
	f.stopFrames()
	return recorder.Close()
}

// save encodes what was recorded. The run has ended, so a failure is one of the video's checks.
func (f *film) save(ctx context.Context, closed *api.Closed, recording error, workspace string, place api.Stage, device chrome.Device) {
	if !video.Recorded(f.dir) {
		return
	}
	scratch := filepath.Join(f.dir, "video.mp4")
	checks, err := video.Encode(ctx, place.FFmpeg, f.dir, scratch, formatOf(device))
	if closed.Checks = checks; err == nil {
		closed.Video, err = saveCopy(scratch, workspace, place.Out, cmp.Or(place.Name, f.run)+".mp4")
	}
	if err = errors.Join(recording, err); err != nil {
		closed.Checks = append(closed.Checks, api.Check{Name: "written", Detail: err.Error()})
	}
}

func saveCopy(from, workspace, out, name string) (string, error) {
	file, err := os.Open(from)
	if err != nil {
		return "", err
	}
	defer file.Close()
	folder, err := record.OpenFolder(workspace, out)
	if err != nil {
		return "", err
	}
	defer folder.Close()
	return folder.Save(name, func(w io.Writer) error {
		_, err := io.Copy(w, file)
		return err
	})
}
