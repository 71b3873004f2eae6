// Package picturetest makes and measures pictures for tests.
package picturetest

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"math/rand/v2"
	"regexp"
	"testing"

	"github.com/roombrowser/roombrowser/internal/record/picture"
)

// Flat is a picture of one colour.
func Flat(width, height int, c color.Color) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	Fill(img, img.Rect, c)
	return img
}

// Fill paints an area.
func Fill(img draw.Image, area image.Rectangle, c color.Color) {
	draw.Draw(img, area, image.NewUniform(c), image.Point{}, draw.Src)
}

// Noise is a picture that compresses badly. The same seed gives the same picture.
func Noise(width, height int, seed uint64) *image.RGBA {
	img, random := image.NewRGBA(image.Rect(0, 0, width, height)), rand.New(rand.NewPCG(seed, 1))
	for i := range img.Pix {
		img.Pix[i] = uint8(random.Uint32())
		if i%4 == 3 {
			img.Pix[i] = 0xff
		}
	}
	return img
}

// JPEG encodes a picture as a run's journal holds it.
func JPEG(t testing.TB, img image.Image) []byte {
	t.Helper()
	data, err := picture.Encode(img)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Decode decodes a JPEG.
func Decode(t testing.TB, data []byte) *image.RGBA {
	t.Helper()
	img, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return picture.Resize(img, img.Bounds().Size())
}

// Play returns a GIF's frames as a viewer sees them, and their delays.
func Play(t testing.TB, data []byte) (frames []*image.RGBA, delays []int) {
	t.Helper()
	g, err := gif.DecodeAll(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	screen := image.NewRGBA(image.Rect(0, 0, g.Config.Width, g.Config.Height))
	for _, frame := range g.Image {
		draw.Draw(screen, frame.Rect, frame, frame.Rect.Min, draw.Over)
		frames = append(frames, picture.Resize(screen, screen.Rect.Size()))
	}
	return frames, g.Delay
}

var embedded = regexp.MustCompile(`data:image/jpeg;base64,([\w+/=]+)`)

// InPage returns the JPEGs that a page of HTML holds.
func InPage(t testing.TB, page string) (pictures []*image.RGBA) {
	t.Helper()
	for _, match := range embedded.FindAllStringSubmatch(page, -1) {
		data, err := base64.StdEncoding.DecodeString(match[1])
		if err != nil {
			t.Fatal(err)
		}
		pictures = append(pictures, Decode(t, data))
	}
	return pictures
}

// IsRed reports whether c is a mark's colour, give or take a JPEG's loss.
func IsRed(c color.RGBA) bool { return c.R > 180 && c.G < 100 && c.B < 100 }

// Count is the number of pixels that pass the test.
func Count(img *image.RGBA, test func(color.RGBA) bool) (n int) {
	for y := img.Rect.Min.Y; y < img.Rect.Max.Y; y++ {
		for x := img.Rect.Min.X; x < img.Rect.Max.X; x++ {
			if test(img.RGBAAt(x, y)) {
				n++
			}
		}
	}
	return n
}
