package picture_test

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"testing"

	"golang.org/x/image/draw"
	"pgregory.net/rapid"

	"github.com/roombrowser/roombrowser/internal/record/picture"
	"github.com/roombrowser/roombrowser/internal/testkit/picturetest"
	"github.com/roombrowser/roombrowser/internal/testkit/propertytest"
)

var (
	white   = color.RGBA{0xff, 0xff, 0xff, 0xff}
	magenta = color.RGBA{0xff, 0, 0xff, 0xff}
)

func TestMaskLeavesNothingOfWhatItHides(t *testing.T) {
	page := picturetest.Flat(200, 120, white)
	picturetest.Fill(page, image.Rect(33, 21, 91, 47), magenta)
	picturetest.Fill(page, image.Rect(180, 100, 200, 120), magenta)
	masked, err := picture.Mask(picturetest.JPEG(t, page), []picture.Box{{X: 33.4, Y: 21.4, Width: 57.2, Height: 25.2}, {X: 180, Y: 100, Width: 1e12, Height: 500}})
	if err != nil {
		t.Fatal(err)
	}
	got := picturetest.Decode(t, masked)
	if n := picturetest.Count(got, func(c color.RGBA) bool { return int(c.R)-int(c.G) > 40 }); n > 0 {
		t.Errorf("%d pixels still show the hidden colour", n)
	}
	if got.Rect != page.Rect || got.RGBAAt(130, 70) != white {
		t.Errorf("the rest of the page changed: %v, %v", got.Rect, got.RGBAAt(130, 70))
	}
}

func TestMaskWithNothingToHideKeepsTheBytes(t *testing.T) {
	data := picturetest.JPEG(t, picturetest.Noise(40, 40, 1))
	for _, boxes := range [][]picture.Box{nil, {{X: 100, Y: 100, Width: 5, Height: 5}}, {{X: 10, Y: 10}}} {
		if got, err := picture.Mask(data, boxes); err != nil || !bytes.Equal(got, data) {
			t.Errorf("%v: changed the picture, or failed: %v", boxes, err)
		}
	}
}

func TestMaskNeverPassesOnWhatItCannotRead(t *testing.T) {
	if got, err := picture.Mask([]byte("no JPEG"), []picture.Box{{Width: 5, Height: 5}}); err == nil || got != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func marked(scale float64, marks ...picture.Mark) *image.RGBA {
	img := picturetest.Flat(int(400*scale), int(300*scale), white)
	new(picture.Painter).Draw(img, marks, scale)
	return img
}

func TestMarks(t *testing.T) {
	box := picture.Box{X: 100, Y: 100, Width: 80, Height: 40}
	is := func(want color.RGBA) func(color.RGBA) bool { return func(c color.RGBA) bool { return c == want } }
	dark := func(c color.RGBA) bool { return c.R < 128 && c.G < 128 }
	for name, c := range map[string]struct {
		marks []picture.Mark
		want  map[image.Point]func(color.RGBA) bool
	}{
		"a frame hides nothing of its control": {
			[]picture.Mark{{Kind: picture.Frame, Box: box}},
			map[image.Point]func(color.RGBA) bool{{97, 120}: is(picture.Red), {140, 142}: is(picture.Red), {100, 100}: is(white), {179, 139}: is(white)},
		},
		"a frame at the edge keeps its sides": {
			[]picture.Mark{{Kind: picture.Frame, Box: picture.Box{X: -50, Width: 900, Height: 40}}},
			map[image.Point]func(color.RGBA) bool{{1, 20}: is(picture.Red), {398, 20}: is(picture.Red), {200, 1}: is(picture.Red)},
		},
		"a dot": {
			[]picture.Mark{{Kind: picture.Dot, Box: box}},
			map[image.Point]func(color.RGBA) bool{{140, 120}: is(picture.Red), {100, 120}: is(white)},
		},
		"two spotlights, and a frame that comes before them": {
			[]picture.Mark{{Kind: picture.Frame, Box: box}, {Kind: picture.Spotlight, Box: box}, {Kind: picture.Spotlight, Box: picture.Box{X: 300, Y: 200, Width: 20, Height: 20}}},
			map[image.Point]func(color.RGBA) bool{{140, 120}: is(white), {310, 210}: is(white), {20, 20}: dark, {96, 120}: is(picture.Red)},
		},
		"a label goes below": {
			[]picture.Mark{{Kind: picture.Annotate, Box: box, Text: "Press here"}},
			map[image.Point]func(color.RGBA) bool{{100, 170}: is(picture.Red), {98, 70}: is(white)},
		},
		"or above, with no room there": {
			[]picture.Mark{{Kind: picture.Annotate, Box: picture.Box{X: 100, Y: 260, Width: 80, Height: 30}, Text: "Press here"}},
			map[image.Point]func(color.RGBA) bool{{100, 230}: is(picture.Red)},
		},
	} {
		for _, scale := range []float64{1, 2} {
			img := marked(scale, c.marks...)
			for at, ok := range c.want {
				if got := img.RGBAAt(at.X*int(scale), at.Y*int(scale)); !ok(got) {
					t.Errorf("%s, at scale %v: %v is %v", name, scale, at, got)
				}
			}
		}
	}
}

func TestMarksWithNoPlaceDrawNothing(t *testing.T) {
	img := marked(1, picture.Mark{Kind: picture.Frame}, picture.Mark{Kind: picture.Dot, Box: picture.Box{X: math.NaN()}},
		picture.Mark{Kind: picture.Spotlight, Box: picture.Box{Y: 900, Width: 9, Height: 9}}, picture.Mark{Kind: "newer", Box: picture.Box{Width: 9, Height: 9}})
	if !bytes.Equal(img.Pix, marked(1).Pix) {
		t.Error("the picture changed")
	}
}

func TestMarksStayWithinASubImage(t *testing.T) {
	var painter picture.Painter
	propertytest.Check(t, func(t *rapid.T) {
		length := rapid.OneOf(rapid.Float64Range(-50, 150), rapid.Float64())
		mark := picture.Mark{
			Kind: rapid.SampledFrom([]string{picture.Frame, picture.Dot, picture.Spotlight, picture.Annotate}).Draw(t, "kind"),
			Box:  picture.Box{X: length.Draw(t, "x"), Y: length.Draw(t, "y"), Width: length.Draw(t, "width"), Height: length.Draw(t, "height")},
			Text: "Press here",
		}
		whole, page := picturetest.Flat(100, 100, magenta), image.Rect(20, 20, 20+rapid.IntRange(1, 60).Draw(t, "size"), 80)
		painter.Draw(whole.SubImage(page).(*image.RGBA), []picture.Mark{mark}, rapid.Float64Range(0.1, 3).Draw(t, "scale"))
		picturetest.Fill(whole, page, magenta)
		if n := picturetest.Count(whole, func(c color.RGBA) bool { return c != magenta }); n > 0 {
			t.Fatalf("%d pixels outside changed", n)
		}
	})
}

func TestResizeAgreesWithTheStandardScaler(t *testing.T) {
	propertytest.Check(t, func(rt *rapid.T) {
		side := rapid.IntRange(1, 50)
		grey := image.NewGray(image.Rect(0, 0, side.Draw(rt, "width"), side.Draw(rt, "height")))
		draw.Draw(grey, grey.Rect, picturetest.Noise(50, 50, rapid.Uint64().Draw(rt, "seed")), image.Point{}, draw.Src)
		var src image.Image = picture.Resize(grey, grey.Rect.Size())
		if rapid.Bool().Draw(rt, "JPEG") {
			src, _ = jpeg.Decode(bytes.NewReader(picturetest.JPEG(t, src)))
		}
		got := picture.Resize(src, image.Pt(side.Draw(rt, "to width"), side.Draw(rt, "to height")))
		want := image.NewRGBA(got.Rect)
		draw.CatmullRom.Scale(want, want.Rect, src, src.Bounds(), draw.Src, nil)
		for i := range want.Pix {
			if d := int(got.Pix[i]) - int(want.Pix[i]); max(d, -d) > 24 {
				rt.Fatalf("byte %d is %d, want %d", i, got.Pix[i], want.Pix[i])
			}
		}
	})
}

func TestResizeKeepsFlatColoursAndHardEdges(t *testing.T) {
	page := picturetest.Flat(128, 80, color.RGBA{0xf1, 0xf3, 0xf7, 0xff})
	picturetest.Fill(page, image.Rect(64, 0, 96, 80), color.Black)
	picturetest.Fill(page, image.Rect(96, 0, 128, 80), white)
	got := picture.Resize(page, image.Pt(80, 50))
	for x, want := range map[int]color.RGBA{0: page.RGBAAt(0, 0), 30: page.RGBAAt(0, 0), 58: {A: 0xff}, 61: white, 79: white} {
		if got.RGBAAt(x, 49) != want {
			t.Errorf("column %d is %v, want %v", x, got.RGBAAt(x, 49), want)
		}
	}
}
