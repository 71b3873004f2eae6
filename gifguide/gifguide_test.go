package gifguide

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/roombrowser/roombrowser/fonts"
	"github.com/roombrowser/roombrowser/internal/record/picture"
	"github.com/roombrowser/roombrowser/internal/testkit/picturetest"
	"github.com/roombrowser/roombrowser/internal/testkit/propertytest"
)

var sharedFonts fonts.Set

func stepsOf(pages ...image.Image) (steps []Step) {
	for _, page := range pages {
		steps = append(steps, Step{Caption: "Clicked", Picture: func() (image.Image, error) { return page, nil }})
	}
	return steps
}

func guide(t *testing.T, steps []Step, o Options) []byte {
	t.Helper()
	var out bytes.Buffer
	o.Fonts = &sharedFonts
	if err := Write(&out, steps, o); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestTimingAndLooping(t *testing.T) {
	page := picturetest.Flat(200, 100, color.White)
	for count, want := range map[int][]int{1: {300}, 4: {150, 150, 150, 300}} {
		g, err := gif.DecodeAll(bytes.NewReader(guide(t, slices.Repeat(stepsOf(page), count), Options{})))
		if err != nil || !slices.Equal(g.Delay, want) || g.LoopCount != 0 {
			t.Errorf("%d steps: %v, %v", count, g, err)
		}
	}
}

func TestAFrameLastsAsLongAsItsTextTakesToRead(t *testing.T) {
	for _, c := range []struct {
		step Step
		want int
	}{
		{Step{Caption: "Click"}, 150},
		{Step{Caption: strings.Repeat("word ", 20)}, 600},
		{Step{Caption: strings.Repeat("word ", 10), Detail: strings.Repeat("word ", 10)}, 600},
		{Step{Caption: strings.Repeat("导出", 10)}, 300},
		{Step{Caption: strings.Repeat("word ", 500)}, 1500},
	} {
		if got := c.step.delay(false); got != c.want {
			t.Errorf("%.20q: %d, want %d", c.step.Caption, got, c.want)
		}
	}
}

func TestASmallControlIsAlsoShownCloserAndNothingHidesThePage(t *testing.T) {
	green, control := color.RGBA{0x11, 0x99, 0x55, 0xff}, image.Rect(600, 300, 680, 324)
	page := picturetest.Flat(1280, 800, color.White)
	picturetest.Fill(page, control, green)
	greens := func(step Step, o Options) int {
		frames, _ := picturetest.Play(t, guide(t, []Step{step}, o))
		return picturetest.Count(frames[0], func(c color.RGBA) bool { return c == green })
	}
	step := stepsOf(page)[0]
	plain := greens(step, Options{})
	step.Focus, step.Address = control, "https://example.com"
	if closer := greens(step, Options{Title: "Export"}); closer != plain+control.Dx()*control.Dy() {
		t.Errorf("the control has %d pixels, and %d without a closer view", closer, plain)
	}
}

func TestWidths(t *testing.T) {
	for _, c := range []struct{ page, limit, want int }{{1280, 0, 800}, {390, 480, 390}, {600, 480, 480}} {
		frames, _ := picturetest.Play(t, guide(t, stepsOf(picturetest.Flat(c.page, 40, color.White)), Options{MaxWidth: c.limit}))
		if got := frames[0].Rect.Dx(); got != c.want {
			t.Errorf("%+v: %d wide", c, got)
		}
	}
}

func TestTheBandHidesNothingAndGrowsForTheLongestCaption(t *testing.T) {
	green := color.RGBA{0x11, 0x99, 0x55, 0xff}
	steps := stepsOf(picturetest.Flat(300, 100, green), picturetest.Flat(300, 100, green))
	short, _ := picturetest.Play(t, guide(t, steps, Options{}))
	steps[1].Caption = strings.Repeat("Nhấn để xuất hóa đơn ", 500)
	long, _ := picturetest.Play(t, guide(t, steps, Options{}))
	if extra := long[0].Rect.Dy() - short[0].Rect.Dy(); extra < 40 || extra > 80 {
		t.Errorf("the band grew by %d", extra)
	}
	for i, frame := range long {
		page, text := picturetest.Count(frame, func(c color.RGBA) bool { return c == green }), picturetest.Count(frame, func(c color.RGBA) bool { return c.R > 200 })
		if page != 300*100 || text < 50 {
			t.Errorf("frame %d has %d pixels of the page and %d of text", i, page, text)
		}
	}
}

func TestAPageOfAnotherShapeIsFittedIn(t *testing.T) {
	steps := stepsOf(picturetest.Flat(200, 100, color.White), picturetest.Flat(100, 200, color.Black))
	var scale float64
	steps[1].Overlay = func(_ *image.RGBA, s float64) { scale = s }
	frames, _ := picturetest.Play(t, guide(t, steps, Options{}))
	if scale != 0.5 || frames[1].RGBAAt(100, 50) != (color.RGBA{A: 0xff}) || frames[1].RGBAAt(10, 50) != marginColour {
		t.Errorf("scale %v, middle %v, side %v", scale, frames[1].RGBAAt(100, 50), frames[1].RGBAAt(10, 50))
	}
}

func TestMarksAndFlatColoursAreExactAmongNoise(t *testing.T) {
	page, flats := picturetest.Noise(300, 300, 1), []color.RGBA{{0xff, 0xff, 0xff, 0xff}, {0xfd, 0xfd, 0xfe, 0xff}}
	picturetest.Fill(page, image.Rect(0, 0, 20, 20), flats[0])
	picturetest.Fill(page, image.Rect(20, 0, 40, 20), flats[1])
	steps := stepsOf(page)
	steps[0].Overlay = func(img *image.RGBA, _ float64) { img.SetRGBA(100, 100, picture.Red) }
	frames, _ := picturetest.Play(t, guide(t, steps, Options{}))
	for at, want := range map[image.Point]color.RGBA{{10, 10}: flats[0], {30, 10}: flats[1], {100, 100}: picture.Red} {
		if got := frames[0].RGBAAt(at.X, at.Y); got != want {
			t.Errorf("%v is %v, want %v", at, got, want)
		}
	}
	shown := picture.Resize(frames[0].SubImage(page.Rect), page.Rect.Size())
	if quality := psnr(t, []*image.RGBA{page}, []*image.RGBA{shown}); quality < 25.5 { // an even grid of 256 colours has 26.8
		t.Errorf("the noise has %.1f dB", quality)
	}
}

func TestOnlyWhatChangedIsStored(t *testing.T) {
	before, after := picturetest.Noise(200, 200, 1), picturetest.Noise(200, 200, 1)
	picturetest.Fill(after, image.Rect(5, 5, 15, 15), color.White)
	one, two := guide(t, stepsOf(before), Options{}), guide(t, stepsOf(before, after), Options{})
	frames, _ := picturetest.Play(t, two)
	if len(two) > len(one)*11/10 || frames[1].RGBAAt(10, 10).G < 240 || frames[1].RGBAAt(99, 99) != frames[0].RGBAAt(99, 99) {
		t.Errorf("%d bytes after %d; the change shows as %v", len(two), len(one), frames[1].RGBAAt(10, 10))
	}
}

func TestFramesOfFewColoursPlayBackExactly(t *testing.T) {
	propertytest.Check(t, func(rt *rapid.T) {
		var encoder frameEncoder
		var want []*image.RGBA
		var blocks [][]byte
		var before *image.RGBA
		now, place := picturetest.Flat(24, 24, color.White), rapid.IntRange(0, 24)
		for range rapid.IntRange(1, 5).Draw(rt, "frames") {
			now = picture.Resize(now, now.Rect.Size())
			for range rapid.IntRange(0, 6).Draw(rt, "changes") {
				area := image.Rect(place.Draw(rt, "x0"), place.Draw(rt, "y0"), place.Draw(rt, "x1"), place.Draw(rt, "y1"))
				picturetest.Fill(now, area, color.Gray{rapid.Uint8().Draw(rt, "grey")})
			}
			blocks, want, before = append(blocks, encoder.encode(before, now, 1)), append(want, now), now
		}
		var out bytes.Buffer
		if err := writeFile(&out, now.Rect.Size(), blocks); err != nil {
			rt.Fatal(err)
		}
		got, _ := picturetest.Play(t, out.Bytes())
		if !slices.EqualFunc(got, want, func(a, b *image.RGBA) bool { return bytes.Equal(a.Pix, b.Pix) }) {
			rt.Fatal("the frames differ")
		}
	})
}

func TestTheBudgetShrinksAndThenDropsEveryOtherStep(t *testing.T) {
	var pages []image.Image
	for i := range 6 {
		page := picturetest.Noise(160, 100, uint64(i))
		picturetest.Fill(page, image.Rect(0, 0, 20, 20), color.Gray{uint8(40 * i)})
		pages = append(pages, page)
	}
	full := len(guide(t, stepsOf(pages...), Options{}))
	for _, c := range []struct {
		budget, widest int
		want           []int
	}{{full, 160, []int{0, 1, 2, 3, 4, 5}}, {full - 1, 144, []int{0, 1, 2, 3, 4, 5}}, {full / 3, 96, []int{0, 2, 4, 5}}} {
		data := guide(t, stepsOf(pages...), Options{MaxBytes: c.budget})
		frames, delays := picturetest.Play(t, data)
		var got []int
		for _, frame := range frames {
			got = append(got, (int(frame.RGBAAt(3, 3).R)+20)/40)
		}
		if len(data) > c.budget || frames[0].Rect.Dx() != c.widest || !slices.Equal(got, c.want) || delays[len(delays)-1] != lastDelay {
			t.Errorf("%+v: %d bytes, %d wide, steps %v, delays %v", c, len(data), frames[0].Rect.Dx(), got, delays)
		}
	}
}

func TestAFailureWritesNothing(t *testing.T) {
	page := picturetest.Noise(50, 50, 1)
	unreadable := Step{Picture: func() (image.Image, error) { return nil, errors.New("no such file") }}
	for want, c := range map[string]struct {
		steps  []Step
		budget int
	}{
		"at least one step":     {},
		"step 2: no such file":  {steps: append(stepsOf(page), unreadable)},
		"step 1 has no picture": {steps: []Step{{}}},
		"is empty":              {steps: stepsOf(&image.RGBA{})},
		"too small":             {steps: stepsOf(page, page, page, page), budget: 100},
	} {
		var out bytes.Buffer
		if err := Write(&out, c.steps, Options{MaxBytes: c.budget, Fonts: &sharedFonts}); err == nil || !strings.Contains(err.Error(), want) || out.Len() > 0 {
			t.Errorf("got %v and %d bytes, want %q", err, out.Len(), want)
		}
	}
}

func TestMedianCutServesImageGIF(t *testing.T) {
	page := drawnPage(&sharedFonts, 0).SubImage(image.Rect(200, 30, 500, 200))
	var out bytes.Buffer
	if err := gif.Encode(&out, page, &gif.Options{NumColors: 256, Quantizer: MedianCut{}, Drawer: draw.Src}); err != nil {
		t.Fatal(err)
	}
	got, _ := picturetest.Play(t, out.Bytes())
	if quality := psnr(t, []*image.RGBA{picture.Resize(page, page.Bounds().Size())}, got); quality < 45 {
		t.Errorf("%.1f dB", quality)
	}
}

func TestMedianCutFillsOnlyTheRoomItIsGiven(t *testing.T) {
	propertytest.Check(t, func(t *rapid.T) {
		page := picturetest.Noise(rapid.IntRange(1, 30).Draw(t, "width"), 30, rapid.Uint64().Draw(t, "seed"))
		keep, room := page.At(0, 29), rapid.IntRange(0, 255).Draw(t, "room")
		got := MedianCut{Keep: color.Palette{keep}}.Quantize(append(make(color.Palette, 0, 1+room), color.Transparent), page)
		if len(got) > 1+room || got[0] != color.Transparent || room > 0 && !slices.Contains(got, keep) {
			t.Fatalf("%d colours: %v", len(got), got)
		}
	})
}

func TestSearchFindsTheNearestColour(t *testing.T) {
	colours := rapid.Custom(func(t *rapid.T) rgb { return packed(rapid.Uint32().Draw(t, "colour") * 2654435761).rgb() })
	propertytest.Check(t, func(t *rapid.T) {
		palette, want := rapid.SliceOfN(colours, 1, 255).Draw(t, "palette"), colours.Draw(t, "want")
		distance := func(c rgb) (sum int) {
			for i := range c {
				sum += (int(c[i]) - int(want[i])) * (int(c[i]) - int(want[i]))
			}
			return sum
		}
		got := palette[newSearch(palette).nearest(want)]
		if best := slices.MinFunc(palette, func(a, b rgb) int { return distance(a) - distance(b) }); distance(got) != distance(best) {
			t.Fatalf("got %v, want %v", got, best)
		}
	})
}
