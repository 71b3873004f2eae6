package run

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
)

const (
	// screenWait is how long a frame waits for its page to be checked. After that it goes to the owner alone.
	screenWait = 250 * time.Millisecond

	// A page that keeps changing is judged again this often. A secret field that appears is noticed at once.
	rejudge = time.Second

	firstFrameWait = 300 * time.Millisecond // a page that is not being drawn sends no frame by itself
)

// audience is those who get the run's frames. Chrome sends frames only while there is one.
type audience struct {
	viewers map[*func(watch.Frame)]bool
	current watch.Frame
	scale   float64 // frame pixels for each of the page's
	stop    context.CancelFunc
	stopped chan struct{}
}

// Frames calls show with the current frame and each later one, until stop is called.
func (r *Run) Frames(show func(watch.Frame)) (stop func()) {
	r.mu.Lock()
	a := &r.audience
	if len(a.viewers) == 0 {
		ctx, cancel := context.WithCancel(r.life)
		earlier, stopped := a.stopped, make(chan struct{})
		*a = audience{viewers: map[*func(watch.Frame)]bool{}, stop: cancel, stopped: stopped}
		r.spawn(func() {
			defer close(stopped)
			if earlier != nil {
				<-earlier
			}
			r.broadcast(ctx)
		})
	}
	a.viewers[&show] = true
	current := a.current
	r.mu.Unlock()
	if current.JPEG != nil {
		show(current)
	}
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if !a.viewers[&show] {
			return
		}
		if delete(a.viewers, &show); len(a.viewers) == 0 {
			a.stop()
			a.current = watch.Frame{}
		}
	}
}

func (r *Run) publish(frame watch.Frame) {
	r.mu.Lock()
	r.audience.current = frame
	viewers := slices.Collect(maps.Keys(r.audience.viewers))
	r.mu.Unlock()
	for _, show := range viewers {
		(*show)(frame)
	}
}

func (r *Run) currentTab() (*chrome.Tab, <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.tabs.current, r.changed
}

// broadcast publishes the frames of whichever tab is the current one.
func (r *Run) broadcast(ctx context.Context) {
	for ctx.Err() == nil {
		if tab, changed := r.currentTab(); tab == nil {
			await(ctx, changed)
		} else {
			(&screening{run: r, tab: tab}).serve(ctx)
		}
	}
}

// screening checks each frame of a tab before anyone but the owner sees it.
type screening struct {
	run *Run
	tab *chrome.Tab

	asks    bool // a secret field showed at the last check
	tainted bool // frames that are still on their way may show a private page
}

func (s *screening) serve(ctx context.Context) {
	frames := make(chan []byte, 1)
	defer s.run.maskedScreencast(s.tab, func(jpeg []byte) {
		select {
		case <-frames: // only the newest matters
		default:
		}
		frames <- jpeg
	})()
	device := s.tab.Device()
	frame := watch.Frame{Width: device.Width, Height: device.Height, Private: true}
	again := time.After(firstFrameWait)
	for {
		tab, changed := s.run.currentTab()
		if tab != s.tab {
			return
		}
		fresh := false
		select {
		case <-ctx.Done():
			return
		case <-changed:
			continue
		case frame.JPEG = <-frames:
			fresh = true
		case <-again:
		}
		private, sure := s.check(ctx)
		if frame.JPEG == nil || s.tainted && !private && sure {
			if jpeg, err := s.retake(ctx, frames); err == nil {
				frame.JPEG, fresh, s.tainted = jpeg, true, false
				private, sure = s.check(ctx)
			}
		}
		s.tainted = s.tainted || private
		hidden := s.tainted || !sure
		if frame.JPEG != nil && (fresh || frame.Private && !hidden) {
			frame.Private = hidden
			s.run.publish(frame)
		}
		if again = nil; !sure || frame.JPEG == nil || s.tainted {
			again = time.After(screenWait)
		}
		if private {
			again = time.After(rejudge)
		}
	}
}

// retake takes a picture that is newer than any frame that waits.
func (s *screening) retake(ctx context.Context, frames <-chan []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, pictureWait)
	defer cancel()
	jpeg, err := s.run.maskedScreenshot(ctx, s.tab)
	select {
	case <-frames:
	default:
	}
	return jpeg, err
}

// check says whether the page is private now, and whether that could be made sure of.
func (s *screening) check(ctx context.Context) (private, sure bool) {
	r := s.run
	var judged judgement
	r.locked(func() { judged = r.judged })
	switch {
	case s.tab.Now().Blocked: // it cannot be asked, and cannot change either
		sure = judged.isOf(s.tab)
	case !s.tab.Navigating():
		sure = s.inspect(ctx, judged)
	}
	r.locked(func() { private = r.isPrivate() || r.judged.isOf(s.tab) && r.judged.readable })
	return private, sure
}

func (s *screening) inspect(ctx context.Context, judged judgement) (sure bool) {
	r := s.run
	quick, cancel := context.WithTimeout(ctx, screenWait)
	defer cancel()
	glance, err := r.reader.Glance(quick, s.tab)
	if err != nil {
		return false
	}
	young := time.Since(judged.since) < rejudge && time.Since(judged.at) > screenWait // it may still be drawing itself
	if !judged.isOf(s.tab) || glance.Asks != s.asks || young || time.Since(judged.at) >= rejudge {
		slow, cancel := context.WithTimeout(ctx, rejudge)
		defer cancel()
		if _, judged, err = r.survey(slow, s.tab, glimpse); err != nil {
			return false
		}
	}
	if s.asks = glance.Asks; s.asks {
		r.log.SawSecretField(s.tab)
	}
	r.locked(func() { r.audience.scale = glance.Scale })
	if judged.readable != glance.Readable {
		r.update(func() { r.judged.readable = glance.Readable })
	}
	return true
}
