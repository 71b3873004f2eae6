package picture

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
)

// Quality is that of every JPEG in the records. Encoding a picture again at its own quality loses next to nothing.
const Quality = 70

// bleed is how far a JPEG smears a colour past its edge, in pixels.
const bleed = 2

var maskColour = color.RGBA{0x3b, 0x42, 0x52, 0xff}

// Mask returns the JPEG with each box painted over. With no box on it, that is the JPEG itself.
func Mask(data []byte, boxes []Box) ([]byte, error) {
	if len(boxes) == 0 {
		return data, nil
	}
	src, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("masking a picture: %w", err)
	}
	img := Resize(src, src.Bounds().Size())
	if !Cover(img, boxes, 1) {
		return data, nil
	}
	return Encode(img)
}

// Cover paints over each box on a picture that has scale pixels per CSS pixel,
// and reports whether any was on it.
func Cover(img draw.Image, boxes []Box, scale float64) (covered bool) {
	for _, box := range boxes {
		area := box.pixels(scale).Inset(-bleed).Add(img.Bounds().Min)
		if box.Width > 0 && box.Height > 0 && area.Overlaps(img.Bounds()) {
			draw.Draw(img, area, image.NewUniform(maskColour), image.Point{}, draw.Src)
			covered = true
		}
	}
	return covered
}

// Encode returns the picture as a JPEG of the records' Quality.
func Encode(img image.Image) ([]byte, error) {
	var data bytes.Buffer
	err := jpeg.Encode(&data, img, &jpeg.Options{Quality: Quality})
	return data.Bytes(), err
}

// Blur makes a box of a picture unreadable for good. All that is left of it is the mean colour of cells so large
// that each holds several letters; a gentler blur can be undone.
func Blur(img *image.RGBA, box Box) {
	const cell = 40
	area := box.pixels(1).Intersect(img.Rect)
	if area.Empty() {
		return
	}
	means := Resize(img.SubImage(area), image.Pt(max(1, area.Dx()/cell), max(1, area.Dy()/cell)))
	draw.Draw(img, area, Resize(means, area.Size()), image.Point{}, draw.Src)
}
