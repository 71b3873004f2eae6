package run

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/browser/tabs"
	"github.com/roombrowser/roombrowser/view"
)

const (
	// screenWait is how long a frame waits for its page to be checked. After that it goes to the owner alone.
	screenWait = 250 * time.Millisecond

	// A page that keeps changing is judged again this often. A secret field that appears is noticed at once.
	rejudge = time.Second

	firstFrameWait = 300 * time.Millisecond // a page that is not being drawn sends no frame by itself
)

// screencast sends the current tab's frames to those who watch. Chrome sends frames only while somebody does.
type screencast struct {
	life     *life
	tabs     *tabs.Set
	reader   *view.Reader
	pages    *pages
	masks    *masks
	pictures *pictures

	mu      sync.Mutex
	viewers map[*func(watch.Frame)]bool
	current watch.Frame
	scale   float64 // frame pixels for each of the page's
	stop    context.CancelFunc
	stopped chan struct{}
}

// watch calls show with the current frame and each later one, until stop is called.
func (c *screencast) watch(show func(watch.Frame)) (stop func()) {
	c.mu.Lock()
	if len(c.viewers) == 0 {
		ctx, cancel := context.WithCancel(c.life)
		earlier, stopped := c.stopped, make(chan struct{})
		c.viewers, c.current, c.stop, c.stopped = map[*func(watch.Frame)]bool{}, watch.Frame{}, cancel, stopped
		c.life.spawn(func() {
			defer close(stopped)
			if earlier != nil {
				<-earlier
			}
			c.broadcast(ctx)
		})
	}
	c.viewers[&show] = true
	current := c.current
	c.mu.Unlock()
	if current.JPEG != nil {
		show(current)
	}
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if !c.viewers[&show] {
			return
		}
		if delete(c.viewers, &show); len(c.viewers) == 0 {
			c.stop()
			c.current = watch.Frame{}
		}
	}
}

// forgetFrame makes a new viewer wait for the next frame.
func (c *screencast) forgetFrame() { locked(&c.mu, func() { c.current.JPEG = nil }) }

func (c *screencast) frameScale() float64 { return guarded(&c.mu, func() float64 { return c.scale }) }

func (c *screencast) publish(frame watch.Frame) {
	c.mu.Lock()
	c.current = frame
	viewers := slices.Collect(maps.Keys(c.viewers))
	c.mu.Unlock()
	for _, show := range viewers {
		(*show)(frame)
	}
}

// broadcast publishes the frames of whichever tab is the current one.
func (c *screencast) broadcast(ctx context.Context) {
	for ctx.Err() == nil {
		if changed, tab := c.life.changes(), c.tabs.Current(); tab == nil {
			await(ctx, changed)
		} else {
			(&screening{screencast: c, tab: tab}).serve(ctx)
		}
	}
}

// screening checks each frame of a tab before anyone but the owner sees it.
type screening struct {
	*screencast
	tab *chrome.Tab

	asks    bool // a secret field showed at the last check
	tainted bool // frames that are still on their way may show a private page
}

func (s *screening) serve(ctx context.Context) {
	frames := make(chan []byte, 1)
	defer s.masks.screencast(s.tab, s.pages.isSigningIn, func(jpeg []byte) {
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
		changed := s.life.changes()
		if s.tabs.Current() != s.tab {
			return
		}
		fresh := false
		select {
		case <-ctx.Done():
			return
		case <-changed:
			if again == nil && s.pages.latest().address != s.tab.Now().URL { // a script has changed it, perhaps with no new frame
				again = time.After(screenWait)
			}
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
		forSecret := hidden && !s.pages.isPrivate() && (private || s.masks.secretsVersion() > 0)
		if frame.JPEG != nil && (fresh || frame.Private && !hidden || frame.Masked != nil && !forSecret) {
			if frame.Private, frame.Masked = hidden, nil; forSecret {
				frame.Masked = sync.OnceValue(s.masked)
			}
			s.publish(frame)
		}
		if again = nil; !sure || frame.JPEG == nil || s.tainted {
			again = time.After(screenWait)
		}
		if private {
			again = time.After(rejudge)
		}
	}
}

func (s *screening) masked() []byte {
	shot := s.pictures.shoot(s.tab, view.Control{})
	if <-shot.taken; shot.err != nil {
		return nil
	}
	return shot.jpeg
}

// retake takes a picture that is newer than any frame that waits.
func (s *screening) retake(ctx context.Context, frames <-chan []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, pictureWait)
	defer cancel()
	jpeg, err := s.masks.screenshot(ctx, s.tab)
	select {
	case <-frames:
	default:
	}
	return jpeg, err
}

// check says whether the page is private now, and whether that could be made sure of.
func (s *screening) check(ctx context.Context) (private, sure bool) {
	judged := s.pages.latest()
	switch {
	case s.tab.Now().Blocked: // it cannot be asked, and cannot change either
		sure = judged.isOf(s.tab)
	case !s.tab.Navigating():
		sure = s.inspect(ctx, judged)
	}
	return s.pages.isHidden(), sure
}

func (s *screening) inspect(ctx context.Context, judged judgement) (sure bool) {
	quick, cancel := context.WithTimeout(ctx, screenWait)
	defer cancel()
	glance, err := s.reader.Glance(quick, s.tab)
	if err != nil {
		return false
	}
	young := time.Since(judged.since) < rejudge && time.Since(judged.at) > screenWait // it may still be drawing itself
	if !judged.isOf(s.tab) || judged.address != s.tab.Now().URL || glance.Asks != s.asks || young || time.Since(judged.at) >= rejudge {
		slow, cancel := context.WithTimeout(ctx, rejudge)
		defer cancel()
		known := s.masks.secretsVersion()
		if _, judged, err = s.pages.survey(slow, s.tab, glimpse); err == nil && s.masks.knowsMoreThan(known) {
			glance, err = s.reader.Glance(slow, s.tab)
		}
		if err != nil {
			return false
		}
	}
	if s.asks = glance.Asks; s.asks {
		s.pages.log.SawSecretField(s.tab)
	}
	locked(&s.mu, func() { s.scale = glance.Scale })
	if judged.readable != glance.Readable {
		s.pages.setReadable(glance.Readable)
	}
	return true
}
