package run

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/internal/record/picture"
)

const (
	frameLag = 300 * time.Millisecond  // a frame may show the page as it was this long before its time stamp
	atRest   = 1200 * time.Millisecond // after so long without a frame, no other is on its way

	hiddenText = "•••"
)

func (s *staging) addMask(mask string) {
	if selector, ok := api.Selector(mask); ok {
		s.masks.Selectors = append(slices.Clip(s.masks.Selectors), selector)
		return
	}
	s.masks.Texts = append(slices.Clip(s.masks.Texts), mask)
	words := strings.Fields(regexp.QuoteMeta(strings.ToValidUTF8(mask, "")))
	s.hidden = append(s.hidden, regexp.MustCompile(`(?i)`+strings.Join(words, `(\s|\+|%20)*`)))
}

func (s *staging) isMasking() bool { return len(s.masks.Selectors)+len(s.masks.Texts) > 0 }

// hide takes masked text out of a line, since captions are drawn on pictures too.
func (s *staging) hide(line string) string {
	for _, text := range s.hidden {
		line = text.ReplaceAllLiteralString(line, hiddenText)
	}
	return line
}

func (s *staging) hideIn(entry *journal.Step) {
	entry.Line, entry.Title, entry.URL, entry.Address = s.hide(entry.Line), s.hide(entry.Title), s.hide(entry.URL), s.hide(entry.Address)
}

// hideDeed keeps the made line of a step from quoting a control that is masked, or what goes into it.
func (r *Run) hideDeed(ctx context.Context, d *deed) {
	var s staging
	r.locked(func() { s = r.stage })
	if d.plan == nil || d.plan.Control.Frame == nil || d.entry.Input.Caption != "" || !s.blackout && !s.isMasking() {
		return
	}
	step, control := *d.entry.Input, d.plan.Control
	masked := true // unless the page says otherwise
	if !s.blackout {
		_ = control.Frame.Call(ctx, &masked, "isMasked", control.Handle, append([]string{}, s.masks.Selectors...))
	}
	if masked {
		d.entry.Line = step.Verb().Done + " " + hiddenText
	} else if step.Text != nil { // before the line cuts it short
		step.Text = new(s.hide(*step.Text))
		d.entry.Line = entryOf(step, d.plan).Line
	}
}

// veil adds a mask, or turns the blackout on or off.
func (r *Run) veil(ctx context.Context, args api.ScriptArgs) error {
	r.awaitPicture(ctx)
	if selector, ok := api.Selector(args.Text); ok {
		if err := r.checkSelectors(ctx, selector); err != nil {
			return err
		}
	}
	r.update(func() {
		if r.stage.veiled++; args.Op == api.OpMask {
			r.stage.addMask(args.Text)
		} else {
			r.stage.blackout = args.On
		}
		r.audience.current.JPEG = nil // a new viewer waits for the next
	})
	r.filmStill(false)
	return nil
}

func wholeOf(tab *chrome.Tab) []picture.Box {
	return []picture.Box{{Width: float64(tab.Device().Width), Height: float64(tab.Device().Height)}}
}

// takeMasked takes a picture, and says which parts of it the masks cover.
func (r *Run) takeMasked(ctx context.Context, tab *chrome.Tab, take func(context.Context) ([]byte, error)) ([]byte, []picture.Box, error) {
	var s staging
	r.locked(func() { s = r.stage })
	if s.blackout || !s.isMasking() {
		data, err := take(ctx)
		if s.blackout {
			return data, wholeOf(tab), err
		}
		return data, nil, err
	}
	before, err := r.reader.Trail(ctx, tab, s.masks, time.Time{}, 0)
	if err != nil {
		return nil, nil, err
	}
	data, err := take(ctx)
	if err != nil {
		return nil, nil, err
	}
	trail, err := r.reader.Trail(ctx, tab, s.masks, before.Now, 0)
	if err == nil && !trail.Followed {
		err = chrome.ErrNavigated
	}
	return data, trail.Boxes, err
}

// maskedScreenshot is the tab's Screenshot with the masks drawn.
func (r *Run) maskedScreenshot(ctx context.Context, tab *chrome.Tab) ([]byte, error) {
	jpeg, boxes, err := r.takeMasked(ctx, tab, tab.Screenshot)
	if err != nil {
		return nil, err
	}
	return picture.Mask(jpeg, boxes)
}

// enlarge pictures the tab with scale pixels for each CSS pixel, and says which parts of it must be covered.
func (r *Run) enlarge(ctx context.Context, tab *chrome.Tab, format string, scale float64) ([]byte, []picture.Box, error) {
	ctx, cancel := context.WithTimeout(ctx, pageWait)
	defer cancel()
	document := tab.Now().Document
	data, boxes, err := r.takeMasked(ctx, tab, func(ctx context.Context) ([]byte, error) { return tab.Enlarged(ctx, format, scale) })
	glance, glanceErr := r.reader.Glance(ctx, tab)
	if err = cmp.Or(err, glanceErr); err == nil && tab.Now().Document != document {
		err = chrome.ErrNavigated // nobody has judged what it shows
	}
	return data, append(boxes, glance.Secrets...), err
}

// rawFrame is a frame as Chrome sent it.
type rawFrame struct {
	jpeg  []byte
	drawn time.Time // zero once it is known to show the page as it is now
}

// maskedScreencast is the tab's Screencast with the masks drawn. A frame that cannot be masked for sure is dropped.
func (r *Run) maskedScreencast(tab *chrome.Tab, show func(jpeg []byte)) (stop func()) {
	frames := make(chan rawFrame, 1)
	stopFrames := tab.Screencast(func(jpeg []byte, drawn time.Time) {
		select {
		case <-frames: // only the newest matters
		default:
		}
		frames <- rawFrame{jpeg, drawn}
	})
	ctx, cancel := context.WithCancel(r.life)
	done := make(chan struct{})
	go func() {
		defer close(done)
		r.maskFrames(ctx, tab, frames, show)
	}()
	return func() {
		stopFrames()
		cancel()
		<-done
	}
}

func (r *Run) maskFrames(ctx context.Context, tab *chrome.Tab, frames <-chan rawFrame, show func([]byte)) {
	var frame rawFrame
	var again <-chan time.Time
	for veiled := 0; ; {
		_, changed := r.currentTab()
		var s staging
		r.locked(func() { s = r.stage })
		if s.veiled == veiled {
			select {
			case <-ctx.Done():
				return
			case <-changed:
				continue
			case frame = <-frames:
			case <-again: // now it can be shown without the way that the masks took
				frame.drawn = time.Time{}
			}
		}
		var signingIn bool
		r.locked(func() { s, signingIn = r.stage, r.signIn != nil })
		veiled, again = s.veiled, nil
		s.blackout = s.blackout && !signingIn // only the owner gets those frames, and must see to sign in
		jpeg, sure := r.maskFrame(ctx, tab, frame, s)
		if sure {
			show(jpeg)
		}
		if s.isMasking() && (!sure || !frame.drawn.IsZero()) {
			again = time.After(atRest)
		}
	}
}

func (r *Run) maskFrame(ctx context.Context, tab *chrome.Tab, frame rawFrame, s staging) (jpeg []byte, sure bool) {
	var boxes []picture.Box
	switch {
	case frame.jpeg == nil:
		return nil, false
	case s.blackout:
		boxes = wholeOf(tab)
	case s.isMasking():
		ctx, cancel := context.WithTimeout(ctx, pictureWait)
		defer cancel()
		lag := frameLag
		if frame.drawn.IsZero() {
			lag = atRest - frameLag
		}
		trail, err := r.reader.Trail(ctx, tab, s.masks, frame.drawn, lag)
		if err != nil || !trail.Followed || !trail.Painted {
			return nil, false
		}
		boxes = trail.Boxes
	}
	jpeg, err := picture.Mask(frame.jpeg, boxes)
	return jpeg, err == nil
}
