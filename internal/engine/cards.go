package engine

import (
	"bytes"
	"context"
	"image"
	"image/draw"
	"image/jpeg"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/audience/live"
	"github.com/roombrowser/roombrowser/internal/front/rest"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/internal/record/picture"
)

// A pause's picture reaches the journal a moment after the pause. A card waits this long for it, and then goes without.
const (
	cardPictureWithin = 5 * time.Second
	cardPictureRetry  = 50 * time.Millisecond
)

// owners implements rest.Owners.
type owners struct{ *Engine }

// Waiting leaves out a pause that is not yet a step: nobody has been called to it, and a procedure may be filling it in.
// A stop that has outlasted an engine has its step under an earlier id.
func (o owners) Waiting(member string) (waiting []rest.Waiting) {
	for _, h := range o.runs.where(func(h *held) bool { return member == "" || h.owner.Member == member }) {
		state, _ := h.State()
		for _, pause := range state.Pauses {
			if pause.Kind == api.Stopped || slices.ContainsFunc(state.Steps, func(step watch.Step) bool { return step.Pause == pause.ID }) {
				waiting = append(waiting, rest.Waiting{Run: h.id, Member: h.owner.Member, ID: pause.ID, Kind: pause.Kind})
			}
		}
	}
	return waiting
}

func (o owners) Card(ctx context.Context, who api.Caller, run, id string) (rest.Card, error) {
	h, err := o.runs.enter(who, run)
	if err != nil {
		return rest.Card{}, err
	}
	defer o.runs.leave(h)
	state, _ := h.State()
	i := slices.IndexFunc(state.Pauses, func(pause watch.Pause) bool { return id == "" || pause.ID == id })
	if i < 0 {
		return rest.Card{}, api.Errorf(api.NotFound, "No such question is open in this run. GET /v1/pauses lists those that are.")
	}
	card := rest.Card{Pause: state.Pauses[i], Live: live.URL(o.url, h.token)}
	if card.Kind == api.SignIn || card.Kind == api.Stopped {
		return card, nil
	}
	if state.Dialog != nil && !state.Private {
		card.Dialog = state.Dialog.Message
	}
	if stored := awaitPicture(ctx, h.journal, card.ID); stored.File != "" {
		if card.Picture, err = marked(h.journal.Dir(), stored, card.Box); err != nil {
			o.log.Warn("a card has no picture", "run", h.id, "error", err)
		}
	}
	return card, nil
}

// awaitPicture finds a pause's picture in the journal. Unlike a live frame it has its secrets masked, so it may leave for a chat.
func awaitPicture(ctx context.Context, j *journal.Journal, question string) journal.Picture {
	ctx, cancel := context.WithTimeout(ctx, cardPictureWithin)
	defer cancel()
	for {
		for _, step := range j.Steps() {
			if step.Kind == journal.Pause && step.Question == question && step.Picture.File+step.Picture.Missing != "" {
				return step.Picture
			}
		}
		select {
		case <-ctx.Done():
			return journal.Picture{}
		case <-time.After(cardPictureRetry):
		}
	}
}

// marked draws a stored picture's marks on it or, if it has none, a frame round the control.
func marked(dir string, stored journal.Picture, control *watch.Box) ([]byte, error) {
	data, err := os.ReadFile(filepath.Join(dir, stored.File))
	if err != nil {
		return nil, err
	}
	page, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(page.Bounds())
	draw.Draw(canvas, canvas.Rect, page, canvas.Rect.Min, draw.Src)
	if len(stored.Marks) == 0 && control != nil {
		width, height := float64(canvas.Rect.Dx()), float64(canvas.Rect.Dy())
		box := picture.Box{X: control.X * width, Y: control.Y * height, Width: control.Width * width, Height: control.Height * height}
		stored.Marks = []picture.Mark{{Kind: picture.Frame, Box: box}}
	}
	new(picture.Painter).Draw(canvas, stored.Marks, 1)
	return picture.Encode(canvas)
}
