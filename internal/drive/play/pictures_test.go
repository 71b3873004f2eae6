package play_test

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/record/video"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

func (j *job) png(name string) image.Image {
	j.t.Helper()
	img, err := png.Decode(bytes.NewReader(j.File("browser-runs/" + name)))
	if err != nil {
		j.t.Fatal(err)
	}
	return img
}

// watchLive returns a function that gives every frame that a guest got until the run ended.
func watchLive(t *testing.T, live string) func() [][]byte {
	t.Helper()
	socket, response, err := websocket.DefaultDialer.DialContext(t.Context(), strings.Replace(live, "http", "ws", 1)+"/ws", nil)
	if err != nil {
		t.Fatal(err)
	}
	_ = response.Body.Close()
	got := make(chan [][]byte, 1)
	go func() {
		var frames [][]byte
		for {
			kind, data, err := socket.ReadMessage()
			if err != nil {
				got <- frames
				return
			}
			if kind == websocket.BinaryMessage {
				frames = append(frames, data)
			}
		}
	}()
	return func() [][]byte {
		_ = socket.Close()
		return <-got
	}
}

func TestNothingMaskedIsInAnyPictureOrFrame(t *testing.T) {
	const style = `<style>.pay { background: #f0f; width: 90px; height: 60px } b, input { color: #f0f; font: bold 50px sans-serif }
		body { border-left: 40px solid #0f0; height: 3000px } @keyframes roam { to { left: 500px; top: 200px } }</style>`
	framed, _ := producttest.Site(t, map[string]string{"/": style + `<div class=pay></div><b>Ana Pérez</b>`})
	j := newJob(t, map[string]string{
		"/": style + `<script>new MutationObserver(() => hit('changed')).observe(document.documentElement, { attributes: true })</script>
			<div class=pay style="position: relative; left: 0; top: 0; animation: roam 1s 3 alternate"></div><p><b>ANA</b> <b>P</b><b>érez</b></p><input aria-label=Name>
			<iframe src="` + strings.Replace(framed, "127.0.0.1", "localhost", 1) + `"></iframe><span id=host></span>
			<script>host.attachShadow({ mode: 'closed' }).innerHTML = '<div class=pay style="background: #f0f; height: 30px; width: 30px"></div>'</script>
			<p style="margin-top: 500px"><a href=/next>Next</a>`,
		"/next": style + `<div class=pay style="margin: 300px"></div>`,
	})
	cmd, until := j.start(`
  - mask: css=.pay
  - mask: Ana Pérez
  - open: SITE
  - sleep: 1500ms
  - type: Name
    text: Ana Pérez
  - screenshot: first
    scale: 1.5
  - click: Next
`, "--video")
	_, live, _ := strings.Cut(until("Live view"), ": ")
	liveFrames := watchLive(t, live)
	until("Encoding")
	if err := cmd.Wait(); err != nil {
		t.Fatal(err, j.evidence().Error)
	}

	pictured := map[string]bool{}
	check := func(kind string) func(image.Image) {
		return func(img image.Image) {
			if pictured[kind] = pictured[kind] || shows(img, isGreen); shows(img, isMagenta) {
				t.Fatalf("%s shows what is masked", kind)
			}
		}
	}
	for _, img := range j.replayPictures() {
		check("the replay")(img)
	}
	check("the screenshot")(j.png("first.png"))
	for _, frame := range liveFrames() {
		img, err := jpeg.Decode(bytes.NewReader(frame))
		if err != nil {
			t.Fatal(err)
		}
		check("the live view")(img)
	}
	videoFrames(t, filepath.Join(j.Workspace, "browser-runs/job.mp4"), image.Point(video.Wide), check("the video"))
	for _, kind := range []string{"the replay", "the screenshot", "the live view", "the video"} {
		if !pictured[kind] {
			t.Errorf("%s never shows the rest of the page", kind)
		}
	}
	if bytes.Contains(j.File("browser-runs/job.html"), []byte("Pérez")) {
		t.Error("a line of the replay holds the masked text")
	}
	j.wantHits()
}

func TestMarksBlackoutAndScreenshots(t *testing.T) {
	j := newJob(t, map[string]string{"/": `<meta name=viewport content="width=device-width"><body style="margin: 0">
		<div style="height: 2000px"></div><button style="width: 120px; height: 40px; border: 0; background: #0f0">Far down</button><div style="height: 900px"></div>`})
	j.play(0, `
  - open: SITE
  - screenshot: button.png
    of: Far down
    scale: 3
  - highlight: Far down
  - screenshot: marked.png
  - hover: Far down
  - screenshot: plain.png
  - blackout: true
  - screenshot: hidden.png
`, "--device", "phone")
	button, marked, plain, hidden := j.png("button.png"), j.png("marked.png"), j.png("plain.png"), j.png("hidden.png")
	if r, g, b, _ := button.At(2, 2).RGBA(); button.Bounds().Size() != image.Pt(360, 120) || !isGreen(r, g, b) {
		t.Errorf("the button's picture is %v, or is of something else", button.Bounds())
	}
	if marked.Bounds().Size() != image.Pt(390, 844) || !shows(marked, isRed) || shows(plain, isRed) {
		t.Errorf("a mark must last until the next act, on a picture of the phone: %v", marked.Bounds())
	}
	if !shows(plain, isGreen) || shows(hidden, isGreen) {
		t.Error("the blackout must hide the page, from its step on")
	}
}

func TestAnAgentsVideoShowsACardForASignIn(t *testing.T) {
	j := newJob(t, map[string]string{
		"/":      `<body style="background: #0f0">`,
		"/login": `<title>Sign in</title><body style="background: #f0f"><form><input aria-label=User><input type=password aria-label=Password><button>Sign in</button></form>`,
	})
	ctx, who := t.Context(), j.Caller()
	producttest.WantOK(t, j.Link.Open(ctx, who, api.OpenArgs{URL: j.site, Device: "phone", Video: true}))
	if head := j.Link.Open(ctx, who, api.OpenArgs{URL: j.site + "/login"}).Head; head.Pause != api.SignIn {
		t.Fatalf("got %+v", head)
	}
	closed := producttest.WantOK(t, j.Link.Close(ctx, who, api.CloseArgs{})).Head.Closed[0]
	if closed.Video != "browser-runs/"+closed.Run+".mp4" || len(closed.Checks) != 5 || closed.Checks[1].Detail != "1080×1920" {
		t.Fatalf("got %+v", closed)
	}
	var page []bool
	videoFrames(t, filepath.Join(j.Workspace, closed.Video), image.Point(video.Upright), func(img image.Image) {
		if page = append(page, shows(img, isGreen)); shows(img, isMagenta) {
			t.Fatal("the video shows the sign-in")
		}
	})
	if !page[0] || page[len(page)-1] {
		t.Errorf("the video must start with the page and end with a card; its frames show the page: %v", page)
	}
}
