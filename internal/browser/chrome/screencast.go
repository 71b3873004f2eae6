package chrome

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
)

// redrawWait bounds the wait for a page to be drawn at its own size again: a frozen one never is.
const redrawWait = 2 * time.Second

// screencast says whether Chrome is to send frames. The tab's lock guards it.
type screencast struct{ wanted, suspended bool }

func (s screencast) isOn() bool { return s.wanted && !s.suspended }

// Screencast calls show with a JPEG whenever the tab's picture changes, until stop is called. drawn is by
// Chrome's clock. show must not block.
func (t *Tab) Screencast(show func(jpeg []byte, drawn time.Time)) (stop func()) {
	stopListening := On(t.session, page.ScreencastFrame, func(e page.EventScreencastFrame) {
		Send(t.session, page.ScreencastFrameAck, page.ScreencastFrameAckParams{SessionID: e.SessionID})
		show(e.Data, time.UnixMilli(int64(e.Metadata.Timestamp*1000)))
	})
	t.setScreencast(&t.cast.wanted, true)
	return func() {
		t.setScreencast(&t.cast.wanted, false)
		stopListening()
	}
}

// setScreencast sets a field of t.cast, and starts or stops Chrome's frames to match.
func (t *Tab) setScreencast(field *bool, value bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	was, d := t.cast.isOn(), t.setup.Device
	switch *field = value; {
	case t.cast.isOn() == was:
	case was:
		Send(t.session, page.StopScreencast, cdp.Empty{})
	default:
		Send(t.session, page.StartScreencast, page.StartScreencastParams{
			Format: "jpeg", Quality: new(int64(quality)), MaxWidth: int64(d.Width), MaxHeight: int64(d.Height), SendLastFrame: new(true),
		})
	}
}

// suspendScreencast holds frames back during a capture with a clip. Chrome zooms the page itself for one,
// so its frames would flicker and show things beside their masks.
func (t *Tab) suspendScreencast() (resume func()) {
	t.setScreencast(&t.cast.suspended, true)
	return func() {
		t.mu.Lock()
		wanted := t.cast.wanted
		t.mu.Unlock()
		if wanted { // only a plain capture proves that the zoom has left the screen
			ctx, cancel := context.WithTimeout(context.Background(), redrawWait)
			defer cancel()
			_, _ = Do(ctx, t, page.CaptureScreenshot, page.CaptureScreenshotParams{Format: "jpeg", Quality: new(int64(1)), OptimizeForSpeed: new(true)})
		}
		t.setScreencast(&t.cast.suspended, false)
	}
}
