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
	barColour    = color.RGBA{0xee, 0xf0, 0xf4, 0xff}
	detailColour = color.RGBA{0xc3, 0xcb, 0xd9, 0xff}
	accentColour = color.RGBA{0x2f, 0x6f, 0xed, 0xff}
)

const (
	padding     = 12
	trackHeight = 4
	badgeHeight = 28
	numberSize  = 15
	barHeight   = 30
	narrow      = 500 // below this width captions are smaller, and may take more lines
)

// sheet is the layout that all frames of a guide share: the title, the address, the page, a line of progress, and the band.
type sheet struct {
	steps    []Step
	fonts    *fonts.Set
	captions []*fonts.Text
	details  []*fonts.Text
	title    *fonts.Text     // or nil
	bar      image.Rectangle // of the address
	size     image.Point
	page     image.Point
	badge    image.Point
}

func newSheet(page image.Point, title string, steps []Step, set *fonts.Set) *sheet {
	s := &sheet{steps: steps, fonts: set, page: page, badge: image.Pt(badgeHeight, badgeHeight)}
	for i := range steps {
		s.badge.X = max(s.badge.X, s.number(i).Size.X+padding)
	}
	style := fonts.Style{Size: 18, Width: max(1, page.X-s.badge.X-3*padding), Lines: 3}
	if page.X < narrow {
		style.Size, style.Lines = 16, 4
	}
	if title != "" {
		s.title = set.Layout(title, fonts.Style{Size: style.Size - 2, Width: max(1, page.X-2*padding), Lines: 2})
		s.bar = s.bar.Add(image.Pt(0, s.title.Size.Y+padding))
	}
	band := badgeHeight
	for _, step := range steps {
		caption, detail := set.Layout(step.Caption, style), set.Layout(step.Detail, fonts.Style{Size: style.Size - 3, Width: style.Width, Lines: style.Lines - 1})
		s.captions, s.details = append(s.captions, caption), append(s.details, detail)
		if band = max(band, caption.Size.Y+detail.Size.Y); step.Address != "" {
			s.bar.Max = s.bar.Min.Add(image.Pt(page.X, barHeight))
		}
	}
	s.size = image.Pt(page.X, s.bar.Max.Y+page.Y+trackHeight+band+2*padding)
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
	page := picture.Show(src, size, step.Overlay, step.Focus, 1)

	frame := image.NewRGBA(image.Rectangle{Max: s.size})
	if size != s.page {
		fill(frame, frame.Rect, marginColour)
	}
	draw.Draw(frame, page.Rect.Add(s.page.Sub(size).Div(2)).Add(image.Pt(0, s.bar.Max.Y)), page, image.Point{}, draw.Src)
	s.drawTop(frame, step.Address)
	s.drawBand(frame, i)
	return frame, nil
}

func (s *sheet) drawTop(frame *image.RGBA, address string) {
	if s.title != nil {
		at := image.Pt(padding, padding/2)
		if s.title.RightToLeft {
			at.X = s.size.X - padding - s.title.Size.X
		}
		fill(frame, image.Rect(0, 0, s.size.X, s.bar.Min.Y), bandColour)
		s.title.Draw(frame, at, color.White)
	}
	if s.bar.Empty() {
		return
	}
	fill(frame, s.bar, barColour)
	text := s.fonts.Layout(address, fonts.Style{Size: numberSize, Width: max(1, s.size.X-2*padding), Lines: 1})
	text.Draw(frame, s.bar.Min.Add(image.Pt(padding, (barHeight-text.Size.Y)/2)), bandColour)
}

func (s *sheet) drawBand(frame *image.RGBA, i int) {
	track := image.Rect(0, 0, s.size.X, trackHeight).Add(image.Pt(0, s.bar.Max.Y+s.page.Y))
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

	at := centred(0, s.captions[i].Size.Y+s.details[i].Size.Y)
	write := func(text *fonts.Text, ink color.Color) {
		if at.X = badge.Max.X + padding; text.RightToLeft {
			at.X = s.size.X - padding - text.Size.X
		}
		text.Draw(frame, at, ink)
		at.Y += text.Size.Y
	}
	write(s.captions[i], color.White)
	write(s.details[i], detailColour)
}

func fill(img *image.RGBA, area image.Rectangle, c color.RGBA) {
	draw.Draw(img, area, image.NewUniform(c), image.Point{}, draw.Src)
}
