package gifguide

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/roombrowser/roombrowser/fonts"
	"github.com/roombrowser/roombrowser/internal/record/picture"
	"github.com/roombrowser/roombrowser/internal/testkit/picturetest"
)

const benchSteps = 40

var benchCaptions = []string{`Clicked "Export"`, "点击“导出”按钮，然后选择月份", "Nhấn “Tiếp tục” để xuất hóa đơn", "اضغط على زر التصدير"}

// benchGuide has the JPEGs in the folder GUIDE_FRAMES, such as a run's journal, or else drawn pages.
func benchGuide(b *testing.B) []Step {
	var pages [][]byte
	if dir := os.Getenv("GUIDE_FRAMES"); dir != "" {
		names, _ := filepath.Glob(filepath.Join(dir, "*.jpg"))
		for _, name := range names {
			data, err := os.ReadFile(name)
			if err != nil {
				b.Fatal(err)
			}
			pages = append(pages, data)
		}
		if len(pages) == 0 {
			b.Fatalf("GUIDE_FRAMES: %s has no .jpg file", dir)
		}
	} else {
		var set fonts.Set
		for i := range benchSteps {
			pages = append(pages, picturetest.JPEG(b, drawnPage(&set, i)))
		}
	}
	steps := make([]Step, benchSteps)
	for i := range steps {
		marks := []picture.Mark{{Kind: picture.Frame, Box: picture.Box{X: float64(20 + 5*i), Y: float64(90 + 15*i), Width: 120, Height: 30}}}
		steps[i] = Step{
			Number: i + 1, Caption: benchCaptions[i%len(benchCaptions)],
			Picture: func() (image.Image, error) { return jpeg.Decode(bytes.NewReader(pages[i%len(pages)])) },
			Overlay: func(img *image.RGBA, scale float64) { new(picture.Painter).Draw(img, marks, scale) },
		}
	}
	return steps
}

// drawnPage is a table of an administration page. Every other one is a new page.
func drawnPage(set *fonts.Set, n int) *image.RGBA {
	img := picturetest.Flat(1280, 800, color.White)
	for x := range 1280 {
		picturetest.Fill(img, image.Rect(x, 0, x+1, 56), color.RGBA{uint8(30 + x/12), 60, uint8(200 - x/16), 0xff})
	}
	picturetest.Fill(img, image.Rect(0, 56, 220, 800), color.RGBA{0xf1, 0xf3, 0xf7, 0xff})
	for row := range 22 {
		y, id := 80+32*row, n/2*22+row
		hue := color.RGBA{uint8(id * 53), uint8(90 + id*31%120), uint8(id * 97), 0xff}
		picture.Rounded{Rect: image.Rect(240, y, 262, y+22), Radius: 11}.Fill(img, hue)
		picturetest.Fill(img, image.Rect(240, y+27, 1260, y+28), color.Gray{0xdd})
		write := func(x int, ink color.Color, format string, args ...any) {
			set.Layout(fmt.Sprintf(format, args...), fonts.Style{Size: 14}).Draw(img, image.Pt(x, y), ink)
		}
		write(20, color.Gray{0x40}, "Section %d", row)
		write(280, color.RGBA{0x1a, 0x56, 0xdb, 0xff}, "Invoice %d for customer %x", id*7919, id*104729)
		write(640, color.Black, "Issued on day %d, due in %d days, %d.%02d in all", id%28+1, id%60, id*37, id%100)
		write(1120, hue, "%s", []string{"Paid", "Overdue", "Draft"}[(id+n%2*(row/20))%3])
	}
	return img
}

// BenchmarkGuide makes a guide of 40 steps. The goal is 2 s and 200 MB on two cores.
func BenchmarkGuide(b *testing.B) {
	steps := benchGuide(b)
	debug.FreeOSMemory()
	peak := watchMemory()
	var out bytes.Buffer
	for b.Loop() {
		out.Reset()
		if err := Write(&out, steps, Options{}); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(peak())/1e6, "peak-MB")
	b.ReportMetric(float64(out.Len())/1e3, "kB")
}

// watchMemory samples all that the Go runtime holds, until peak is called.
func watchMemory() (peak func() uint64) {
	stop, result := make(chan struct{}), make(chan uint64)
	go func() {
		samples, most := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}, uint64(0)
		for tick := time.Tick(5 * time.Millisecond); ; {
			select {
			case <-tick:
				metrics.Read(samples)
				most = max(most, samples[0].Value.Uint64()-samples[1].Value.Uint64())
			case <-stop:
				result <- most
				return
			}
		}
	}()
	return func() uint64 { close(stop); return <-result }
}

// BenchmarkBesideFFmpeg turns the same frames into a GIF with a palette for each. The goal is to be faster and
// no larger, with a PSNR at most 0.5 dB lower. Only our time includes decoding, scaling and captioning.
func BenchmarkBesideFFmpeg(b *testing.B) {
	steps := benchGuide(b)
	first, err := steps[0].load()
	if err != nil {
		b.Fatal(err)
	}
	sheet := newSheet(picture.Fit(first.Bounds().Size(), image.Pt(defaultWidth, tallest)), "", steps, new(fonts.Set))
	var frames []*image.RGBA
	var raw []byte
	for i := range steps {
		frame, err := sheet.compose(i)
		if err != nil {
			b.Fatal(err)
		}
		frames, raw = append(frames, frame), append(raw, frame.Pix...)
	}
	input := filepath.Join(b.TempDir(), "frames.rgba")
	if err := os.WriteFile(input, raw, 0o600); err != nil {
		b.Fatal(err)
	}

	measure := func(name string, write func(*bytes.Buffer) error) {
		b.Run(name, func(b *testing.B) {
			var out bytes.Buffer
			for b.Loop() {
				out.Reset()
				if err := write(&out); err != nil {
					b.Fatal(err)
				}
			}
			shown, _ := picturetest.Play(b, out.Bytes())
			b.ReportMetric(float64(out.Len())/1e3, "kB")
			b.ReportMetric(psnr(b, frames, shown), "dB")
		})
	}
	measure("gifguide", func(out *bytes.Buffer) error { return Write(out, steps, Options{}) })
	for _, dither := range []string{"sierra2_4a", "none"} { // ffmpeg's default, and its best for interfaces
		measure("ffmpeg-dither-"+dither, func(out *bytes.Buffer) error {
			ffmpeg := exec.CommandContext(b.Context(), "ffmpeg", "-v", "error",
				"-f", "rawvideo", "-pixel_format", "rgba", "-video_size", fmt.Sprintf("%dx%d", sheet.size.X, sheet.size.Y), "-framerate", "2/3", "-i", input,
				"-filter_complex", "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither="+dither, "-f", "gif", "-")
			ffmpeg.Stdout, ffmpeg.Stderr = out, os.Stderr
			return ffmpeg.Run()
		})
	}
}

// psnr is the peak signal-to-noise ratio over the red, green and blue of all frames.
func psnr(t testing.TB, want, got []*image.RGBA) float64 {
	if len(got) != len(want) || got[0].Rect != want[0].Rect {
		t.Fatalf("%d frames of %v, want %d of %v", len(got), got[0].Rect, len(want), want[0].Rect)
	}
	var squares, samples float64
	for i := range want {
		for at, v := range want[i].Pix {
			if at%4 != 3 {
				d := float64(v) - float64(got[i].Pix[at])
				squares, samples = squares+d*d, samples+1
			}
		}
	}
	return 10 * math.Log10(255*255*samples/squares)
}
