package chrome

import (
	"cmp"
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
)

// quality is the JPEG quality of pictures and frames.
const quality = 70

// Screenshot takes a JPEG of the viewport, with one pixel per pixel of the device's width and height.
func (t *Tab) Screenshot(ctx context.Context) ([]byte, error) {
	if t.setup.Device.Density != 1 {
		return t.scaled(ctx, plainPicture(), 1)
	}
	return t.Capture(ctx, plainPicture())
}

// ScreenshotsOverlap reports whether what a picture shows is fixed by the page's next frame, long before Chrome returns it.
// That holds only for an unscaled picture from a Chrome with our flags.
func (t *Tab) ScreenshotsOverlap() bool { return t.setup.Device.Density == 1 && !t.browser.Attached() }

// BeginScreenshot is Screenshot in two halves. Unless ScreenshotsOverlap, and while the page is zoomed, finish is nil.
func (t *Tab) BeginScreenshot() (finish func(context.Context) ([]byte, error)) {
	if !t.ScreenshotsOverlap() {
		return nil
	}
	t.capturing.RLock()
	if t.isZoomed() {
		t.capturing.RUnlock()
		return nil
	}
	reply := Start(t.session, page.CaptureScreenshot, plainPicture())
	return func(ctx context.Context) ([]byte, error) {
		defer t.capturing.RUnlock()
		var shot page.CaptureScreenshotResult
		err := reply.Wait(ctx, &shot)
		return shot.Data, err
	}
}

func plainPicture() page.CaptureScreenshotParams {
	return page.CaptureScreenshotParams{Format: "jpeg", Quality: new(int64(quality)), OptimizeForSpeed: new(true)}
}

// Enlarged takes a fine "jpeg" or a "png" of the viewport, drawn anew at scale times the size of a Screenshot.
func (t *Tab) Enlarged(ctx context.Context, format string, scale float64) ([]byte, error) {
	const fine = 92
	return t.scaled(ctx, page.CaptureScreenshotParams{Format: page.CaptureScreenshotFormat(format), Quality: new(int64(fine)), OptimizeForSpeed: new(true)}, scale)
}

func (t *Tab) scaled(ctx context.Context, params page.CaptureScreenshotParams, scale float64) ([]byte, error) {
	metrics, err := Do(ctx, t, page.GetLayoutMetrics, cdp.Empty{})
	if err != nil {
		return nil, err
	}
	// A clip is in the document's coordinates times the site's zoom, and a page with no viewport tag is shown shrunk.
	d, shown := t.setup.Device, metrics.CSSVisualViewport
	zoom := cmp.Or(shown.Zoom, 1)
	params.Clip = &page.Viewport{
		X: shown.PageX * zoom, Y: shown.PageY * zoom, Width: float64(d.Width) / shown.Scale, Height: float64(d.Height) / shown.Scale,
		Scale: scale * shown.Scale / d.Density,
	}
	return t.Capture(ctx, params)
}

// Capture takes any picture of the tab, one at a time.
func (t *Tab) Capture(ctx context.Context, params page.CaptureScreenshotParams) ([]byte, error) {
	t.capturing.Lock()
	defer t.capturing.Unlock()
	if err := t.awaitUnzoomed(ctx); err != nil {
		return nil, err
	}
	if params.Clip == nil {
		shot, err := Do(ctx, t, page.CaptureScreenshot, params)
		return shot.Data, err
	}
	resume, document := t.suspendScreencast(), t.Now().Document
	reply := Start(t.session, page.CaptureScreenshot, params)
	var shot page.CaptureScreenshotResult
	err := t.Await(ctx, reply, &shot)
	if err == nil || Refused(err) {
		resume()
		return shot.Data, err
	}
	t.update(func() { t.zoomed = true })
	go func() {
		t.outlast(reply, document)
		t.emulate(t.session)
		resume()
		t.update(func() { t.zoomed = false })
	}()
	return nil, err
}

// isZoomed reports whether Chrome may still be zooming the page for a capture with a clip, which its caller has given up.
// Another capture would take that zoom for the page's own and put it back for good, and every mask would lie beside its secret.
func (t *Tab) isZoomed() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.zoomed
}

func (t *Tab) awaitUnzoomed(ctx context.Context) error {
	for {
		state, changed := t.State()
		switch {
		case state.Ended:
			return ErrGone
		case state.Blocked:
			return ErrBlocked
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case !t.isZoomed():
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

// outlast waits for the end of a capture. Chrome may never answer one whose document has gone, or whose window is not drawn.
func (t *Tab) outlast(reply *Reply, document int) {
	const longest = 20 * time.Second // unless the page is blocked
	for {
		state, changed := t.State()
		if state.Document != document {
			return
		}
		ctx, cancel := context.WithTimeout(context.Background(), longest)
		woken, _ := reply.waitUnless(ctx, nil, changed)
		late := ctx.Err() != nil
		if cancel(); !woken && (!late || !state.Blocked) {
			return
		}
	}
}
