package editor

import (
	"context"
	"image"
	"image/color"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/record/guide"
	"github.com/roombrowser/roombrowser/internal/testkit/picturetest"
	"github.com/roombrowser/roombrowser/internal/testkit/viewertest"
)

// serve edits three steps on one noisy page. What is saved goes to the channel, and a PDF cannot be.
func serve(t *testing.T) (address string, saved chan guide.Output) {
	page := &guide.Picture{Width: 320, Height: 200, Load: func() (image.Image, error) { return picturetest.Noise(320, 200, 1), nil }}
	g := guide.Guide{Title: "Pay", Steps: []guide.Step{{Caption: "One", Picture: page}, {Caption: "Two", Picture: page}, {Caption: "Three", Picture: page}}}
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	saved = make(chan guide.Output, 1)
	e := New(Config{Guide: g, File: "pay.gif", Save: func(ctx context.Context, g guide.Guide, file string) error {
		out, err := g.Render(ctx, file, func(context.Context, []byte) ([]byte, error) { return nil, api.Errorf(api.Internal, "No Chrome.") })
		if err == nil {
			saved <- out
		}
		return err
	}}, listener)
	go e.Serve(t.Context()) //nolint:errcheck // the test would see no page
	return e.URL(), saved
}

func TestAPersonDropsRewordsBlursAndSaves(t *testing.T) {
	const status = `document.getElementById('status').innerText`
	address, saved := serve(t)
	v := viewertest.Start(t)
	v.Open(address, 1000)
	v.Sees(`count.innerText + ' ' + document.images[0].naturalWidth`, "3 of 3 steps 320")
	v.Drag("li:nth-child(1) .picture", 0.25, 0.75)
	v.Click("li:nth-child(1) .spread")
	v.Click("li:nth-child(2) .drop")
	v.Type("li:nth-child(3) .caption", "<b>Last</b>")
	v.Click(`[data-format=".pdf"]`)
	v.Sees(status, "No Chrome.")
	v.Click(`[data-format=".md"]`)
	v.Sees(status, "Saved pay.md")

	out := <-saved
	if text := string(out.Data); !strings.Contains(text, `## 2. \<b\>Last`) || strings.Contains(text, "Two") || len(out.Pictures) != 2 {
		t.Errorf("%d pictures with:\n%s", len(out.Pictures), text)
	}
	for name, jpeg := range out.Pictures {
		img, isBright := picturetest.Decode(t, jpeg), func(c color.RGBA) bool { return c.G > 170 }
		middle, _ := img.SubImage(image.Rect(90, 60, 230, 140)).(*image.RGBA)
		if picturetest.Count(middle, isBright) > 0 || picturetest.Count(img, isBright) == 0 {
			t.Errorf("%s is not blurred in its middle alone", name)
		}
	}
	v.Open(address+"?again", 360)
	v.Sees(`[count.innerText, document.querySelectorAll('.blur').length, document.documentElement.scrollWidth > innerWidth].join()`, "2 of 3 steps,3,false")
}

func TestOnlyTheEditorsOwnPageCanSave(t *testing.T) {
	address, saved := serve(t)
	const edits = `{"format": ".md", "steps": [{"step": 1}]}`
	for _, c := range []struct {
		address, site, body string
		want                int
	}{
		{strings.TrimSuffix(address, "/") + "x/", "same-origin", edits, http.StatusNotFound},
		{address, "cross-site", edits, http.StatusForbidden},
		{address, "same-origin", strings.Replace(edits, ".md", "/../other.md", 1), http.StatusBadRequest},
		{address, "same-origin", strings.Replace(edits, "1", "4", 1), http.StatusBadRequest},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, c.address+"save", strings.NewReader(c.body))
		request.Header.Set("Sec-Fetch-Site", c.site)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if _ = response.Body.Close(); response.StatusCode != c.want || len(saved) > 0 {
			t.Errorf("%+v: %s", c, response.Status)
		}
	}
}
