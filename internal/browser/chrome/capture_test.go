package chrome

import (
	"bytes"
	"context"
	"image/jpeg"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
)

func TestAnEnlargedPictureThatIsGivenUpLeavesNoZoomBehind(t *testing.T) {
	tab, _ := open(t)
	if _, err := evaluate(t, tab, `document.body.innerHTML = '<div style="position: fixed; inset: 0 auto 0 0; width: 400px; background: #000"></div>'`); err != nil {
		t.Fatal(err)
	}
	Send(tab.session, runtime.Evaluate, runtime.EvaluateParams{Expression: `for (const end = Date.now() + 400; Date.now() < end;);`})
	enlarged := page.CaptureScreenshotParams{Format: "jpeg", Clip: &page.Viewport{Width: 1280, Height: 800, Scale: 1.5}}
	brief, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, _ = tab.Capture(brief, enlarged) // the page is too busy for it
	if _, err := tab.Capture(t.Context(), enlarged); err != nil {
		t.Fatal(err)
	}
	shot, err := tab.Screenshot(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	img, err := jpeg.Decode(bytes.NewReader(shot))
	if err != nil {
		t.Fatal(err)
	}
	if red, _, _, _ := img.At(500, 100).RGBA(); red < 0x8000 || img.Bounds().Dx() != 1280 {
		t.Errorf("the page stays zoomed, in a picture of %v", img.Bounds())
	}
}
