package replay

import (
	"bytes"
	"errors"
	"fmt"
	"image/color"
	"image/gif"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/roombrowser/roombrowser/internal/testkit/picturetest"
	"github.com/roombrowser/roombrowser/internal/testkit/viewertest"
)

const (
	// onStage names the step and its picture, which is known by its width.
	onStage       = `count.innerText + ' ' + (picture.hidden ? absent.innerText : picture.naturalWidth)`
	listedWidths  = `[...document.images].filter(i => i.checkVisibility()).map(i => i.naturalWidth).join()`
	playerButton  = `play.ariaLabel`
	scrollsAcross = `document.documentElement.scrollWidth > innerWidth`
)

func TestTheReplayPlaysInChrome(t *testing.T) {
	shot := func(width int) func() ([]byte, error) {
		return serve(picturetest.JPEG(t, picturetest.Flat(width, 400, color.White)))
	}
	page := written(t, Run{Title: strings.Repeat("w", 90), Guide: "run 1.gif", Steps: []Step{
		{Line: "Opened", JPEG: shot(640), URL: "https://example.com/" + strings.Repeat("w", 300)},
		{Line: "Paused", Kind: Pause, Missing: "A sign-in."},
		{Line: "Scrolled", Kind: Scroll, SameAs: 1},
		{Line: `Clicked "<i>Pay</i>"`, ApprovedBy: "mai", JPEG: shot(648)},
	}})
	// The header does to a page what a frame's sandbox attribute does.
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "sandbox "+r.URL.RawQuery)
		_, _ = io.WriteString(w, page)
	}))
	defer site.Close()

	v := viewertest.Start(t)

	v.Open(site.URL+"/?allow-scripts", 1280)
	v.Sees(onStage, "1 / 4 640")
	v.Sees(`guide.getAttribute('href')`, "run%201.gif")
	v.Press("ArrowRight")
	v.Sees(onStage, "2 / 4 A sign-in.")
	v.Press("End")
	v.Sees(onStage, "4 / 4 648")
	v.Sees(`caption.innerText.split(/\s+/).join(' ')`, `4 Clicked "<i>Pay</i>" Agent Approved by mai`)
	v.Click("#step-3 a")
	v.Sees(onStage, "3 / 4 640")
	v.Sees(`caption.innerText.includes('same as step 1')`, "true")
	v.Click("#play")
	v.Sees(onStage+"+"+playerButton, "4 / 4 648Play")
	v.Sees(`play.click(), [count.innerText, play.ariaLabel, (play.click(), play.ariaLabel)].join()`, "1 / 4,Pause,Play")

	v.Call("Emulation.setEmulatedMedia", viewertest.Object{"media": "print"}, nil)
	v.Sees(listedWidths, "640,648")
	v.Call("Emulation.setEmulatedMedia", viewertest.Object{"media": ""}, nil)

	v.Open(site.URL+"/phone?allow-scripts#step-4", 360)
	v.Sees(onStage, "4 / 4 648")
	v.Sees(scrollsAcross, "false")

	v.Open(site.URL+"/no-scripts", 360)
	v.Sees(listedWidths, "640,648")
	v.Sees(scrollsAcross, "false")

	t.Run("a long run", func(t *testing.T) { browseLongRun(t, v.In(t)) })
	t.Run("the guide's link", func(t *testing.T) { offerGuideOnlyIfItIsThere(t, v.In(t)) })
}

const listedSteps = `[...document.querySelectorAll('#steps b')].filter(b => b.checkVisibility()).map(b => b.innerText).join()`

// saved returns the address of the replay as a file in dir.
func saved(t *testing.T, dir string, run Run) string {
	file := filepath.Join(dir, "run.html")
	if err := os.WriteFile(file, []byte(written(t, run)), 0o600); err != nil {
		t.Fatal(err)
	}
	return "file://" + filepath.ToSlash(file)
}

func browseLongRun(t *testing.T, v viewertest.Viewer) {
	var run Run
	for i := range 200 {
		run.Steps = append(run.Steps, Step{Line: "Clicked", SameAs: min(i, 1), Title: fmt.Sprint("Ticket ", i/4+1), URL: fmt.Sprint("https://example.com/", i/4+1)})
	}
	run.Steps[0].JPEG = serve(picturetest.JPEG(t, picturetest.Flat(1280, 800, color.White)))
	run.Steps[9].Line, run.Steps[9].Detail, run.Steps[9].ApprovedBy = "Check the ticket", `Clicked "Refund"`, "mai"
	run.Steps[99].Kind, run.Steps[99].Outcome = Answer, "declined"
	address := saved(t, t.TempDir(), run)

	v.Open(address, 1280)
	v.Type("#search", "ticket 33")
	v.Sees(listedSteps+` + ' ' + address.innerText + location.hash`, "129,130,131,132 https://example.com/33#step-129")
	v.Type("#search", "refund")
	v.Sees(`caption.innerText.split(/\s+/).join(' ')`, `10 Check the ticket Clicked "Refund" Agent Approved by mai same as step 1`)
	v.Open(address+"?again", 360)
	v.Click("#decisions")
	v.Sees(listedSteps, "10,100")
	v.Click("#decisions")

	v.Click("#step-135 a")
	v.Sees(`[count.innerText, ...[picture, document.getElementById('step-135')].map(e => (r => r.top >= 0 && r.bottom <= innerHeight)(e.getBoundingClientRect()))].join()`, "135 / 200,true,true")
	v.Click("#picture")
	v.Sees(`large.checkVisibility() && large.width`, "1280")
}

func offerGuideOnlyIfItIsThere(t *testing.T, v viewertest.Viewer) {
	var pixel bytes.Buffer
	dir := t.TempDir()
	address := saved(t, dir, Run{Guide: "run.gif", Steps: []Step{{Line: "Opened"}}})
	v.Open(address, 1280)
	v.Sees(`count.innerText + ' ' + guide.checkVisibility()`, "1 / 1 false")
	if err := errors.Join(gif.Encode(&pixel, picturetest.Flat(1, 1, color.White), nil), os.WriteFile(filepath.Join(dir, "run.gif"), pixel.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	v.Open(address+"?again", 1280)
	v.Sees(`guide.checkVisibility()`, "true")
}
