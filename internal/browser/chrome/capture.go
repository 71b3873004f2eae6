package chrome

import (
	"cmp"
	"context"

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

// BeginScreenshot is Screenshot in two halves. Unless ScreenshotsOverlap, finish is nil.
func (t *Tab) BeginScreenshot() (finish func(context.Context) ([]byte, error)) {
	if !t.ScreenshotsOverlap() {
		return nil
	}
	t.capturing.RLock()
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
	if params.Clip != nil {
		defer t.suspendScreencast()()
	}
	shot, err := Do(ctx, t, page.CaptureScreenshot, params)
	return shot.Data, err
}
