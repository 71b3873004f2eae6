package guide

import (
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"io"
	"strings"

	"github.com/roombrowser/roombrowser/fonts"
	"github.com/roombrowser/roombrowser/gifguide"
	"github.com/roombrowser/roombrowser/internal/record/picture"
)

// phoneWidth is the widest GIF of a phone's run.
const phoneWidth = 480

// WriteGIF writes the guide as a GIF, laid out for the size that most of its pictures have.
func (g Guide) WriteGIF(w io.Writer) error {
	painter := new(picture.Painter)
	options, sizes := gifguide.Options{Title: oneLine(g.Title), Fonts: &painter.Fonts, Page: image.Pt(800, 500)}, map[image.Point]int{}
	for _, step := range g.Steps {
		if p := step.Picture; p != nil {
			if sizes[p.size()]++; sizes[p.size()] > sizes[options.Page] {
				options.Page = p.size()
			}
		}
	}
	if g.Phone {
		options.MaxWidth = phoneWidth
	}
	frames := make([]gifguide.Step, len(g.Steps))
	for i, step := range g.Steps {
		frame := gifguide.Step{Caption: step.Caption, Detail: step.Note, Address: step.Address}
		if step.Picture != nil {
			frame.Picture, frame.Overlay, frame.Focus = step.load, step.overlay(painter), step.focus()
		} else {
			frame.Picture = func() (image.Image, error) { return image.NewGray(image.Rectangle{Max: options.Page}), nil }
			frame.Overlay = func(img *image.RGBA, _ float64) { step.drawCard(img, painter) }
		}
		frames[i] = frame
	}
	if g.Start != "" && len(frames) > 0 && strings.TrimSuffix(frames[0].Address, "/") == strings.TrimSuffix(g.Start, "/") {
		frames[0].Address = "Start at " + g.Start
	} else if g.Start != "" && len(frames) > 0 {
		frames[0].Detail = "Start at " + g.Start + " · " + cmp.Or(frames[0].Detail, "It leads to this page.")
	}
	return gifguide.Write(w, frames, options)
}

// load returns the step's picture with its blurs, so that nothing made from it can show what they hide.
func (s Step) load() (image.Image, error) {
	page, err := s.Picture.Load()
	if err != nil || len(s.blurs) == 0 && page.Bounds().Size() == s.Picture.size() {
		return page, err
	}
	img := picture.Resize(page, s.Picture.size())
	for _, box := range s.blurs {
		picture.Blur(img, box)
	}
	return img, nil
}

func (s Step) overlay(painter *picture.Painter) func(*image.RGBA, float64) {
	return func(img *image.RGBA, scale float64) { painter.Draw(img, s.Picture.Marks, scale) }
}

func (s Step) focus() image.Rectangle {
	b := s.Picture.Focus
	return image.Rect(int(b.X), int(b.Y), int(b.X+b.Width), int(b.Y+b.Height))
}

var (
	backColour   = color.RGBA{0xdd, 0xe2, 0xeb, 0xff}
	inkColour    = color.RGBA{0x16, 0x1b, 0x26, 0xff}
	buttonColour = color.RGBA{0x2f, 0x6f, 0xed, 0xff}
)

// drawCard fills a frame that has no picture. A dialog's card looks like the dialog, with its button marked.
func (s Step) drawCard(img *image.RGBA, painter *picture.Painter) {
	const padding, gap = 28, 14
	draw.Draw(img, img.Rect, image.NewUniform(backColour), image.Point{}, draw.Src)
	width := max(1, min(420, img.Rect.Dx()-3*padding))
	body := cmp.Or(map[Card]string{dialogCard: s.Note, signInCard: "The site shows its sign-in form. Fill it in, then go on to the next step."}[s.Card], s.Caption)
	heading := painter.Fonts.Layout(cmp.Or(s.Card.Heading(), "No picture of this step"), fonts.Style{Size: 28, Width: width, Lines: 2})
	text := painter.Fonts.Layout(body, fonts.Style{Size: 19, Width: width, Lines: 6})
	label := painter.Fonts.Layout(s.Button, fonts.Style{Size: 17, Width: width, Lines: 1})

	size, button := image.Pt(width, heading.Size.Y+gap+text.Size.Y), label.Size.Add(image.Pt(2*padding, gap))
	if s.Button != "" {
		size.Y += 2*gap + button.Y
	}
	inner := image.Rectangle{Max: size}.Add(img.Rect.Size().Sub(size).Div(2))
	picture.Rounded{Rect: inner.Inset(-padding), Radius: gap}.Fill(img, color.White)
	heading.Draw(img, inner.Min, inkColour)
	text.Draw(img, inner.Min.Add(image.Pt(0, heading.Size.Y+gap)), inkColour)
	if s.Button == "" {
		return
	}
	at := inner.Max.Sub(button)
	picture.Rounded{Rect: image.Rectangle{Min: at, Max: inner.Max}, Radius: 8}.Fill(img, buttonColour)
	label.Draw(img, at.Add(image.Pt(padding, gap/2)), color.White)
	painter.Draw(img, []picture.Mark{{Kind: picture.Frame, Box: picture.Box{X: float64(at.X - 3), Y: float64(at.Y - 3), Width: float64(button.X + 6), Height: float64(button.Y + 6)}}}, 1)
}
