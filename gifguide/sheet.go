package gifguide

import (
	"image"
	"image/color"
	"image/draw"
	"strconv"

	"github.com/roombrowser/roombrowser/fonts"
	"github.com/roombrowser/roombrowser/internal/record/picture"
)

// None of these is red: that is kept for marks.
var (
	bandColour   = color.RGBA{0x16, 0x1b, 0x26, 0xff}
	marginColour = color.RGBA{0xe5, 0xe7, 0xeb, 0xff}
	trackColour  = color.RGBA{0x39, 0x41, 0x52, 0xff}
	accentColour = color.RGBA{0x2f, 0x6f, 0xed, 0xff}
)

const (
	padding     = 12
	trackHeight = 4
	badgeHeight = 28
	numberSize  = 15
	narrow      = 500 // below this width captions are smaller, and may take more lines
)

// sheet is the layout that all frames of a guide share: the page, a line of progress, and the band.
type sheet struct {
	steps    []Step
	fonts    *fonts.Set
	captions []*fonts.Text
	size     image.Point
	page     image.Point
	badge    image.Point
}

func newSheet(page image.Point, steps []Step, set *fonts.Set) *sheet {
	s := &sheet{steps: steps, fonts: set, page: page, badge: image.Pt(badgeHeight, badgeHeight)}
	for i := range steps {
		s.badge.X = max(s.badge.X, s.number(i).Size.X+padding)
	}
	style := fonts.Style{Size: 18, Width: max(1, page.X-s.badge.X-3*padding), Lines: 3}
	if page.X < narrow {
		style.Size, style.Lines = 16, 4
	}
	band := badgeHeight
	for _, step := range steps {
		caption := set.Layout(step.Caption, style)
		s.captions = append(s.captions, caption)
		band = max(band, caption.Size.Y)
	}
	s.size = image.Pt(page.X, page.Y+trackHeight+band+2*padding)
	return s
}

func (s *sheet) number(i int) *fonts.Text {
	return s.fonts.Layout(strconv.Itoa(s.steps[i].Number), fonts.Style{Size: numberSize})
}

// compose draws the frame of step i.
func (s *sheet) compose(i int) (*image.RGBA, error) {
	step := s.steps[i]
	src, err := step.load()
	if err != nil {
		return nil, err
	}
	size := picture.Fit(src.Bounds().Size(), s.page)
	if spare := s.page.Sub(size); spare.X <= 2 && spare.Y <= 2 { // only rounding
		size = s.page
	}
	page := picture.Resize(src, size)
	if step.Overlay != nil {
		step.Overlay(page, float64(size.X)/float64(src.Bounds().Dx()))
	}

	frame := image.NewRGBA(image.Rectangle{Max: s.size})
	if size != s.page {
		fill(frame, frame.Rect, marginColour)
	}
	draw.Draw(frame, page.Rect.Add(s.page.Sub(size).Div(2)), page, image.Point{}, draw.Src)
	s.drawBand(frame, i)
	return frame, nil
}

func (s *sheet) drawBand(frame *image.RGBA, i int) {
	track := image.Rect(0, s.page.Y, s.size.X, s.page.Y+trackHeight)
	band := image.Rect(0, track.Max.Y, s.size.X, s.size.Y)
	fill(frame, band, bandColour)
	fill(frame, track, trackColour)
	track.Max.X = s.size.X * (i + 1) / len(s.steps)
	fill(frame, track, accentColour)

	centred := func(x, height int) image.Point { return image.Pt(x, band.Min.Y+(band.Dy()-height)/2) }
	badge := image.Rectangle{Max: s.badge}.Add(centred(padding, s.badge.Y))
	picture.Rounded{Rect: badge, Radius: badgeHeight / 2}.Fill(frame, accentColour)
	number := s.number(i)
	number.Draw(frame, badge.Min.Add(s.badge.Sub(number.Size).Div(2)), color.White)

	caption, x := s.captions[i], badge.Max.X+padding
	if caption.RightToLeft {
		x = s.size.X - padding - caption.Size.X
	}
	caption.Draw(frame, centred(x, caption.Size.Y), color.White)
}

func fill(img *image.RGBA, area image.Rectangle, c color.RGBA) {
	draw.Draw(img, area, image.NewUniform(c), image.Point{}, draw.Src)
}
