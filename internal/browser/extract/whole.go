package extract

import (
	"cmp"
	"context"
	_ "embed" // for the page script
	"errors"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
)

//go:embed cover.js
var coverJS string

// The most pixels that a picture of the whole page shows. Past them Chrome's textures give out.
const (
	MaxPictureHeight = 16_000
	maxPictureWidth  = 4_000
)

// Picture is a JPEG of the whole page, with its secrets covered. cut says that the page is longer.
func Picture(ctx context.Context, tab *chrome.Tab) (jpeg []byte, cut bool, err error) {
	cover := func(ctx context.Context, on bool) error {
		return inEveryFrame(ctx, tab, func(ctx context.Context, frame *chrome.Frame) error {
			return evaluate(ctx, frame, new(any), coverJS, "coverSecrets", on)
		})
	}
	defer cover(context.WithoutCancel(ctx), false) //nolint:errcheck // a page that has gone has no covers
	if err := cover(ctx, true); err != nil {
		return nil, false, err
	}
	metrics, err := chrome.Do(ctx, tab, page.GetLayoutMetrics, cdp.Empty{})
	if err != nil {
		return nil, false, err
	}
	zoom := cmp.Or(metrics.CSSVisualViewport.Zoom, 1)
	width, height := metrics.CSSContentSize.Width*zoom, metrics.CSSContentSize.Height*zoom
	jpeg, err = tab.Capture(ctx, page.CaptureScreenshotParams{
		Format: "jpeg", Quality: new(int64(80)), CaptureBeyondViewport: new(true),
		Clip: &page.Viewport{Width: min(width, maxPictureWidth), Height: min(height, MaxPictureHeight), Scale: 1 / tab.Device().Density},
	})
	return jpeg, height > MaxPictureHeight, err
}

// PDF prints the page. It declines while the page holds a secret, since a PDF keeps the text under any cover.
func PDF(ctx context.Context, tab *chrome.Tab) ([]byte, error) {
	err := inEveryFrame(ctx, tab, func(ctx context.Context, frame *chrome.Frame) error {
		var filled bool
		if err := evaluate(ctx, frame, &filled, "", "holdsSecret", nil); err != nil || !filled {
			return err
		}
		return api.Errorf(api.Declined, "The page holds a secret, and so would a PDF. Use show full_page, which covers it.")
	})
	if err != nil {
		return nil, err
	}
	printed, err := chrome.Do(ctx, tab, page.PrintToPDF, page.PrintToPDFParams{PrintBackground: new(true)})
	return printed.Data, err
}

// hideSecrets hides the values of the page's secret fields wherever lines repeat them.
func hideSecrets(ctx context.Context, tab *chrome.Tab, lines []string) ([]string, error) {
	lines = append([]string{}, lines...)
	err := inEveryFrame(ctx, tab, func(ctx context.Context, frame *chrome.Frame) error {
		return evaluate(ctx, frame, &lines, "", "(lines) => lines.map(echoHider())", lines)
	})
	return lines, err
}

// inEveryFrame fails for a frame that is stuck, since that one may be holding a secret.
func inEveryFrame(ctx context.Context, tab *chrome.Tab, do func(context.Context, *chrome.Frame) error) error {
	for _, frame := range tab.Frames() {
		ctx, cancel := context.WithTimeoutCause(ctx, 5*frameWait, api.Errorf(api.Timeout, "A frame of the page does not answer. Reload the page and try again."))
		err := do(ctx, frame)
		cancel()
		if err != nil && !errors.Is(err, chrome.ErrNavigated) {
			return err
		}
	}
	return nil
}
