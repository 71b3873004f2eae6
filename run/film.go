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
	recorder *video.Recorder
	stop     func()
	plan     *act.Plan // of the latest act; only the call under way uses it

	mu   sync.Mutex
	deaf time.Time // frames until then would only blur a still
	last []byte    // and so would this one again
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
}

func formatOf(device chrome.Device) video.Format {
	if device.Mobile {
		return video.Upright
	}
	return video.Wide
}

func (r *Run) filming() (f *film) {
	r.locked(func() { f = r.stage.film })
	return f
}

func (r *Run) startFilm() error {
	if r.filming() != nil {
		return nil
	}
	recorder, err := video.Record(r.config.Journal.Dir())
	if err != nil {
		return err
	}
	f := &film{recorder: recorder}
	f.deafen(pageWait) // until the first still: a frame of the blank tab may arrive after its page has been judged
	f.stop = r.Frames(func(frame watch.Frame) {
		var driven, withheld bool
		r.locked(func() { driven, withheld = r.control.member != "", r.whyUnpictured() != "" })
		if driven {
			recorder.Wake()
		}
		f.mu.Lock()
		defer f.mu.Unlock()
		if !frame.Private && !withheld && time.Now().After(f.deaf) && !bytes.Equal(frame.JPEG, f.last) {
			recorder.Frame(frame.JPEG, frame.Width)
		}
		f.last = frame.JPEG
	})
	r.locked(func() { r.stage.film = f })
	return nil
}

func (r *Run) cue(cue video.Cue) {
	var f *film
	r.locked(func() { f, cue.Caption = r.stage.film, r.stage.hide(cue.Caption) })
	if f != nil {
		f.recorder.Cue(cue)
	}
}

// stageDeed gets the pictures ready for a step that is about to be done.
func (r *Run) stageDeed(ctx context.Context, d *deed) {
	r.hideDeed(ctx, d)
	r.locked(func() { r.stage.pins = nil })
	f := r.filming()
	if f == nil {
		return
	}
	if d.plan != nil && d.plan == f.plan { // the approved rest of a step whose input has been shown
		f.recorder.Wake()
		return
	}
	f.plan = d.plan
	r.filmStill(false) // aiming may have scrolled
	cue := video.Cue{Caption: d.entry.Line}
	if plan := d.plan; plan != nil && plan.Spot != (picture.Box{}) {
		cue.Spot, cue.Target, cue.Press = &plan.Spot, plan.Box, d.entry.Input.Action != api.Hover
		cue.To = r.dropOf(ctx, *d.entry.Input, plan.To)
	}
	r.cue(cue)
}

// dropOf is where a drag ends, or nil for another step.
func (r *Run) dropOf(ctx context.Context, step api.Step, to view.Control) *picture.Box {
	switch {
	case step.Action != api.Drag:
	case step.To == 0:
		return &picture.Box{X: *step.X, Y: *step.Y}
	case to.Frame != nil:
		if glance, err := r.reader.Glance(ctx, to.Frame.Tab(), to); err == nil {
			return &glance.Boxes[0]
		}
	}
	return nil
}

// filmStep shows how a step that has just been recorded left the page.
func (r *Run) filmStep(entry journal.Step) {
	if entry.Pause == api.Asked {
		r.cue(video.Cue{Caption: entry.Input.Typed()})
	}
	r.filmStill(entry.Kind != journal.Pause)
}

// filmStill adds a sharp picture of the page, or a card if the page may be in no record.
// With outcome, the video dwells on it for as long as its step needs to be read.
func (r *Run) filmStill(outcome bool) {
	f := r.filming()
	if f == nil {
		return
	}
	r.awaitPicture(r.life)
	var tab *chrome.Tab
	var missing string
	r.locked(func() { tab, missing = r.tabs.current, r.whyUnpictured() })
	if missing == "" {
		f.deafen(pageWait)
		defer f.deafen(stillEcho)
		jpeg, err := r.takeStill(tab)
		if r.locked(func() { missing = r.whyUnpictured() }); err == nil && missing == "" {
			f.recorder.Frame(jpeg, tab.Device().Width)
		}
	}
	if card := cards[missing]; card != "" {
		f.deafen(stillEcho) // or a late frame of the page before would replace it
		f.recorder.Card(card)
	}
	if outcome {
		f.recorder.Dwell()
	}
}

func (r *Run) takeStill(tab *chrome.Tab) ([]byte, error) {
	ctx, cancel := context.WithTimeout(r.life, pictureWait)
	defer cancel()
	device := tab.Device()
	scale := formatOf(device).Scale(device.Width, device.Height)
	jpeg, boxes, err := r.enlarge(ctx, tab, "jpeg", scale)
	if err != nil {
		return nil, err
	}
	for i, b := range boxes {
		boxes[i] = b.Scaled(scale)
	}
	return picture.Mask(jpeg, boxes)
}

// stopFilm ends the recording, if there is one.
func (r *Run) stopFilm() error {
	var f *film
	if r.locked(func() { f, r.stage.film = r.stage.film, nil }); f == nil {
		return nil
	}
	f.stop()
	return f.recorder.Close()
}

// saveVideo encodes what was recorded. The run has ended, so a failure is one of the video's checks.
func (r *Run) saveVideo(ctx context.Context, closed *api.Closed, recording error) {
	dir := r.config.Journal.Dir()
	if !video.Recorded(dir) {
		return
	}
	device, _ := deviceOf(r.setting.Device, r.setting.Viewport)
	scratch := filepath.Join(dir, "video.mp4")
	checks, err := video.Encode(ctx, r.stage.ffmpeg, dir, scratch, formatOf(device))
	if closed.Checks = checks; err == nil {
		closed.Video, err = r.saveCopy(cmp.Or(r.stage.name, r.id)+".mp4", scratch)
	}
	if err = errors.Join(recording, err); err != nil {
		closed.Checks = append(closed.Checks, api.Check{Name: "written", Detail: err.Error()})
	}
}

func (r *Run) saveCopy(name, from string) (string, error) {
	file, err := os.Open(from)
	if err != nil {
		return "", err
	}
	defer file.Close()
	folder, err := record.OpenFolder(r.owner.Workspace, r.stage.out)
	if err != nil {
		return "", err
	}
	defer folder.Close()
	return folder.Save(name, func(w io.Writer) error {
		_, err := io.Copy(w, file)
		return err
	})
}
