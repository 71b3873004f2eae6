package bnbloc

import (
	"bytes"
	"image"
	"image/color"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

var cardWords = []string{"This page is private.", "The owner may click here to use it.", "That shows it to everyone in the room."}

// drawCard draws what the room sees in place of a private page: a padlock, and what a click does.
func drawCard(width, height int) image.Image {
	const ground = 0xee
	card := &image.Gray{Pix: bytes.Repeat([]byte{ground}, width*height), Stride: width, Rect: image.Rect(0, 0, width, height)}
	unit := max(min(width/14, height/12), 1)
	drawPadlock(card, image.Pt(width/2, height/2-2*unit), unit)

	// Neither fails: the font is built in, and the size is positive.
	typeface, _ := opentype.Parse(goregular.TTF)
	face, _ := opentype.NewFace(typeface, &opentype.FaceOptions{Size: 0.66 * float64(unit), DPI: 72})
	pen := font.Drawer{Dst: card, Src: image.NewUniform(color.Gray{Y: 0x22}), Face: face}
	for i, line := range cardWords {
		pen.Dot = fixed.P((width-pen.MeasureString(line).Round())/2, height/2+(i+1)*unit)
		pen.DrawString(line)
	}
	return card
}

func drawPadlock(card *image.Gray, centre image.Point, unit int) {
	for row := -2 * unit; row < 2*unit; row++ {
		for column := -unit; column < unit; column++ {
			x, y := float64(column)/float64(unit), float64(row)/float64(unit)
			fromBend := math.Hypot(x, min(y+0.55, 0))
			shackle := y < 0 && fromBend > 0.42 && fromBend < 0.68
			body := y > -0.25 && y < 1.25 && math.Hypot(x, y-0.5) > 0.2
			if shackle || body {
				card.SetGray(centre.X+column, centre.Y+row, color.Gray{Y: 0x88})
			}
		}
	}
}
