// Package guide tells a reader how to do what a run did, as a GIF, Markdown, HTML or PDF.
// A guide is made from a run's steps or read from its replay, and can be edited before it is written.
package guide

import (
	"image"
	"slices"
	"strconv"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/record/picture"
)

// version is the format of a guide in a replay. Fields may be added without raising it.
const version = 1

// maxText is the most characters of a title, a caption, a note or an address.
const maxText = 500

// Guide is numbered steps, from 1. As JSON it is what a replay carries of it.
type Guide struct {
	Version int    `json:"version"`
	Title   string `json:"title"`
	Start   string `json:"start,omitempty"` // the address at which the reader begins
	Phone   bool   `json:"phone,omitempty"`
	Steps   []Step `json:"steps"`
}

// Step is one thing for the reader to do, with a picture or a card. The last may be the result.
type Step struct {
	Caption string   `json:"caption"`
	Note    string   `json:"note,omitempty"`
	Address string   `json:"address,omitempty"`
	Card    Card     `json:"card,omitempty"`
	Button  string   `json:"button,omitempty"` // to press in a dialog
	Picture *Picture `json:"picture,omitempty"`

	blurs []picture.Box
}

// Card is what stands in place of a picture.
type Card string

// The cards.
const (
	signInCard Card = "sign_in"
	dialogCard Card = "dialog"
	byHandCard Card = "by_hand"
)

// Heading is the card's, or "" for a step that has none.
func (c Card) Heading() string {
	return map[Card]string{signInCard: "Sign in", dialogCard: "The browser asks", byHandCard: "Your turn"}[c]
}

// Picture is a page.
type Picture struct {
	ID     string      `json:"id"` // of its element in the replay
	Width  int         `json:"width"`
	Height int         `json:"height"`
	Focus  picture.Box `json:"focus,omitzero"` // the control

	Load  func() (image.Image, error) `json:"-"`
	Marks []picture.Mark              `json:"-"` // those that Load has not drawn
}

func (p *Picture) size() image.Point { return image.Pt(p.Width, p.Height) }

// Edit is a step that stays in an edited guide, as it should be there.
type Edit struct {
	Step    int           `json:"step"` // its number before
	Caption string        `json:"caption"`
	Note    string        `json:"note"`
	Address string        `json:"address"`
	Blurs   []picture.Box `json:"blurs"` // in its picture's pixels
}

// Edited returns the guide with only these steps.
func (g Guide) Edited(edits []Edit) (Guide, error) {
	if len(edits) == 0 {
		return g, api.Errorf(api.BadInput, "That leaves no step in the guide. Keep at least one.")
	}
	before, texts := g.Steps, []string{g.Title, g.Start}
	g.Steps = nil
	for _, edit := range edits {
		if err := checkNumber(edit.Step, len(before)); err != nil {
			return g, err
		}
		step := before[edit.Step-1]
		step.Caption, step.Note, step.Address, step.blurs = edit.Caption, edit.Note, edit.Address, edit.Blurs
		g.Steps, texts = append(g.Steps, step), append(texts, edit.Caption, edit.Note, edit.Address)
	}
	if i := slices.IndexFunc(texts, func(text string) bool { return len([]rune(text)) > maxText }); i >= 0 {
		return g, api.Errorf(api.BadInput, "The text that starts %.40q has more than %d characters. Shorten it.", texts[i], maxText)
	}
	return g, nil
}

// Amended returns the guide less the steps in skips, such as "2-3,7", and with captions, such as "4=Press Export".
// All numbers are those before the change.
func (g Guide) Amended(skips, captions []string) (Guide, error) {
	edits := make([]Edit, len(g.Steps))
	for i, step := range g.Steps {
		edits[i] = Edit{Step: i + 1, Caption: step.Caption, Note: step.Note, Address: step.Address}
	}
	for _, part := range strings.FieldsFunc(strings.Join(skips, ","), func(r rune) bool { return r == ',' }) {
		from, to, err := g.stretch(part)
		if err != nil {
			return g, err
		}
		for i := from - 1; i < to; i++ {
			edits[i].Step = 0
		}
	}
	for _, caption := range captions {
		number, text, _ := strings.Cut(caption, "=")
		n, err := strconv.Atoi(strings.TrimSpace(number))
		if text = strings.TrimSpace(text); err != nil || text == "" {
			return g, api.Errorf(api.BadInput, "%.80q is not a step's number and its caption. Write it as 4='Press Export'.", caption)
		}
		if err := checkNumber(n, len(edits)); err != nil {
			return g, err
		}
		if edits[n-1].Caption = text; edits[n-1].Step == 0 {
			return g, api.Errorf(api.BadInput, "Step %d has a new caption, but is also skipped. Both go by the numbers before any step is skipped.", n)
		}
	}
	return g.Edited(slices.DeleteFunc(edits, func(e Edit) bool { return e.Step == 0 }))
}

func (g Guide) stretch(text string) (from, to int, err error) {
	first, last, isRange := strings.Cut(strings.ReplaceAll(text, "–", "-"), "-")
	if !isRange {
		last = first
	}
	from, fromErr := strconv.Atoi(strings.TrimSpace(first))
	to, toErr := strconv.Atoi(strings.TrimSpace(last))
	if fromErr != nil || toErr != nil || from > to {
		return 0, 0, api.Errorf(api.BadInput, "%.40q names no steps. Write numbers and rising ranges, as in 2-3,7.", text)
	}
	if err := checkNumber(from, len(g.Steps)); err != nil {
		return 0, 0, err
	}
	return from, to, checkNumber(to, len(g.Steps))
}

func checkNumber(n, steps int) error {
	if n < 1 || n > steps {
		return api.Errorf(api.BadInput, "The guide has no step %d: its steps are 1 to %d. --list shows them.", n, steps)
	}
	return nil
}

// oneLine is text as valid Unicode on one line.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), func(r rune) bool { return r <= ' ' || r >= 0x7f && r <= 0x9f }), " ")
}

// Unpictured lists the numbers of the steps that have neither a picture nor a card.
func (g Guide) Unpictured() (numbers []int) {
	for i, step := range g.Steps {
		if step.Picture == nil && step.Card == "" {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}
