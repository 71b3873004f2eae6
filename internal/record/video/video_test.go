package video

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/roombrowser/roombrowser/internal/record/picture"
)

func flat(t testing.TB, size image.Point, ink color.Color) []byte {
	t.Helper()
	img := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(img, img.Rect, image.NewUniform(ink), image.Point{}, draw.Src)
	jpeg, err := picture.Encode(img)
	if err != nil {
		t.Fatal(err)
	}
	return jpeg
}

func record(t testing.TB, dir string, run func(*Recorder)) {
	t.Helper()
	r, err := Record(dir)
	if err != nil {
		t.Fatal(err)
	}
	run(r)
	if err := r.Close(); err != nil {
		t.Fatal(err)
	}
}

// scenes records a run on a fake clock, and paces it.
func scenes(t *testing.T, run func(*Recorder)) (all []scene, spooled int) {
	t.Helper()
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) { record(t, dir, run) })
	spool, err := os.ReadFile(filepath.Join(dir, spoolName))
	if err == nil {
		spooled, err = pace(bytes.NewReader(spool), func(s scene) error { all = append(all, s); return nil })
	}
	if err != nil {
		t.Fatal(err)
	}
	return all, spooled
}

func TestThePointerArrivesBeforeThePageChanges(t *testing.T) {
	all, _ := scenes(t, func(r *Recorder) {
		r.Cue(Cue{Caption: "Opened"})
		r.Frame([]byte("before"), 100)
		r.Dwell()
		r.Cue(Cue{Caption: "Clicked", Spot: &picture.Box{X: 30, Y: 40}, Press: true})
		r.Frame([]byte("after"), 100)
		r.Dwell()
	})
	stays, places := map[string]int{}, map[point]bool{}
	for _, s := range all {
		if stays[s.caption]++; s.pointer != nil {
			places[*s.pointer] = true
		}
		if after := string(s.page.jpeg) == "after"; after && s.ripple > 0 || (after || s.ripple > 0) && *s.pointer != (point{30, 40}) {
			t.Fatalf("on the page %s the pointer is at %v, pressing %v", s.page.jpeg, s.pointer, s.ripple)
		}
	}
	if stays["Opened"] < Rate || stays["Clicked"] < Rate || len(places) < Rate/2 {
		t.Errorf("the captions stay for %v frames, and the pointer has %d places", stays, len(places))
	}
}

func TestThinkingIsCutAndAHoldIsNot(t *testing.T) {
	spinner := func(r *Recorder) {
		for range 600 {
			r.Frame([]byte("spinner"), 100)
			time.Sleep(100 * time.Millisecond)
		}
	}
	all, spooled := scenes(t, func(r *Recorder) {
		r.Cue(Cue{Caption: "Opened"})
		spinner(r)
		r.Frame([]byte("last"), 100)
	})
	if len(all) > 7*Rate || spooled > 50 || string(all[len(all)-1].page.jpeg) != "last" {
		t.Errorf("a minute of thinking kept %d frames and lasts %d", spooled, len(all))
	}
	for name, during := range map[string]func(*Recorder){"moving": spinner, "still": func(*Recorder) { time.Sleep(time.Minute) }} {
		all, _ = scenes(t, func(r *Recorder) {
			r.Frame([]byte("page"), 100)
			r.Cue(Cue{Hold: time.Minute})
			during(r)
			r.Frame([]byte("last"), 100)
		})
		if len(all) < 60*Rate || len(all) > 63*Rate {
			t.Errorf("a minute's hold on a %s page lasts %d frames", name, len(all))
		}
	}
}

func TestASpoolOutlastsACrashButNotANewerVersion(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, spoolName)
	record(t, dir, func(r *Recorder) { r.Wake(); r.Frame([]byte("one"), 1); r.Frame([]byte("cut short"), 1) })
	spool, _ := os.ReadFile(path)
	if err := os.WriteFile(path, spool[:len(spool)-3], 0o600); err != nil {
		t.Fatal(err)
	}
	record(t, dir, func(r *Recorder) { r.Frame([]byte("two"), 1) })
	spool, _ = os.ReadFile(path)
	var got string
	if _, err := readSpool(bytes.NewReader(spool), func(e entry) error { got += string(e.jpeg); return nil }); err != nil || got != "onetwo" {
		t.Errorf("read %q, %v", got, err)
	}
	if _, err := pace(strings.NewReader(`{"version":2}`+"\n"), nil); err == nil || !strings.Contains(err.Error(), "newer") {
		t.Error(err)
	}
}

var small = Format{320, 180}

func TestEncodeKeepsColoursAndChecksTheFile(t *testing.T) {
	for _, c := range []struct {
		ink    color.RGBA
		failed string
	}{{color.RGBA{0x20, 0xa0, 0xe0, 0xff}, ""}, {color.RGBA{0x12, 0x12, 0x12, 0xff}, ""}, {color.RGBA{A: 0xff}, "not mostly black"}} {
		dir := t.TempDir()
		path := filepath.Join(dir, "-odd name:1.mp4")
		record(t, dir, func(r *Recorder) { r.Frame(flat(t, image.Pt(160, 100), c.ink), 160) })
		checks, err := Encode(t.Context(), "", dir, path, small)
		if err != nil || len(checks) != 5 {
			t.Fatal(checks, err)
		}
		for _, check := range checks {
			if check.OK == (check.Name == c.failed) {
				t.Errorf("%v: %+v", c.ink, check)
			}
		}
		pixels, err := exec.CommandContext(t.Context(), "ffmpeg", "-i", "file:"+path, "-frames:v", "1", "-pix_fmt", "rgb24", "-f", "rawvideo", "-").Output()
		if err != nil {
			t.Fatal(err)
		}
		for i, want := range []uint8{c.ink.R, c.ink.G, c.ink.B} {
			if got := pixels[3*(small.X*small.Y/2+small.X/2)+i]; max(got, want)-min(got, want) > 5 {
				t.Errorf("%v: channel %d plays as %d", c.ink, i, got)
			}
		}
	}
}

func TestEncodeSaysWhyItCannot(t *testing.T) {
	dir := t.TempDir()
	record(t, dir, func(r *Recorder) { r.Cue(Cue{Caption: "Opened"}) })
	if _, err := Encode(t.Context(), "", dir, filepath.Join(dir, "a.mp4"), small); err == nil || !strings.Contains(err.Error(), "no frames") {
		t.Error(err)
	}
	record(t, dir, func(r *Recorder) { r.Card("Signing in") })
	if _, err := Encode(t.Context(), "", dir, filepath.Join(dir, "missing", "a.mp4"), small); err == nil || !strings.Contains(err.Error(), "No such file") {
		t.Error(err)
	}
}

func TestAnFFmpegThatCannotEncodeIsFoundOutBeforeTheRun(t *testing.T) {
	for script, says := range map[string]string{
		"echo ' V....D mpeg4  MPEG-4 part 2'":         "with libx264",
		"echo 'libavcodec.so is missing' >&2; exit 1": "libavcodec.so is missing",
	} {
		bin := t.TempDir()
		if err := os.WriteFile(filepath.Join(bin, "ffmpeg"), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
		t.Setenv("PATH", bin)
		if _, err := FindFFmpeg(); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: %v", script, err)
		}
	}
}

func TestThePointerLeavesNoTrace(t *testing.T) {
	still := scene{page: &entry{Width: 160, jpeg: flat(t, image.Pt(160, 100), color.White)}}
	var want, got bytes.Buffer
	c := newCanvas(small)
	for i, at := range []*point{nil, {0, 0}, {81, 33}, {500, -70}, {159, 99}, nil} {
		got.Reset()
		if still.pointer = at; c.write(&got, still) != nil || i == 2 && bytes.Equal(got.Bytes(), want.Bytes()) {
			t.Fatalf("no pointer was drawn at %v", at)
		}
		if i == 0 {
			want.Write(got.Bytes())
		}
	}
	if !bytes.Equal(got.Bytes(), want.Bytes()) {
		t.Error("the last frame differs from the first")
	}
}

// BenchmarkLength draws videos of a page that changes every second, and reports the most heap that was live.
func BenchmarkLength(b *testing.B) {
	jpeg := flat(b, image.Pt(1280, 800), color.White)
	for _, length := range []time.Duration{time.Minute, 10 * time.Minute} {
		b.Run(length.String(), func(b *testing.B) {
			dir, began := b.TempDir(), time.Now()
			record(b, dir, func(r *Recorder) {
				r.write(entry{At: began, Cue: &Cue{Caption: "A long wait", Hold: length}})
				for at := time.Duration(0); at < length; at += time.Second {
					r.write(entry{At: began.Add(at), Size: len(jpeg), Width: 1280, jpeg: jpeg})
				}
			})
			spool, err := os.Open(filepath.Join(dir, spoolName))
			if err != nil {
				b.Fatal(err)
			}
			defer spool.Close()
			var most uint64
			for b.Loop() {
				c, n := newCanvas(Wide), 0
				if _, err := pace(spool, func(s scene) error {
					if n++; n%(10*Rate) == 0 {
						var stats runtime.MemStats
						runtime.GC()
						runtime.ReadMemStats(&stats)
						most = max(most, stats.HeapAlloc)
					}
					return c.write(io.Discard, s)
				}); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(most)/1e6, "live-MB")
		})
	}
}
