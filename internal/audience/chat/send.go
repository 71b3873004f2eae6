package chat

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/roombrowser/roombrowser/client"
)

// An upload may fail for good where a message would pass. A card matters more than what goes with it, so it waits for fewer tries.
const (
	attachmentTries = 3
	recordTries     = 8
)

// sendNext makes the one call to the platform that is most due, so that the state is saved, and people are heard, between any two.
// engine is nil if it cannot be reached. An error ends the bot.
func (b *bot) sendNext(ctx context.Context, engine *client.Client) error {
	b.Questions = slices.DeleteFunc(b.Questions, func(q *question) bool { return q.Outcome != "" && q.MessageID == "" })
	for _, q := range b.Questions {
		switch {
		case q.Outcome != "" && b.mayWrite(q.To):
			return b.after(q.To, b.settle(ctx, q))
		case q.MessageID == "" && !q.refused && engine != nil && !b.owesNote(q.To) && b.mayWrite(q.To):
			return b.after(q.To, b.ask(ctx, engine.For(q.To.Member), q))
		}
	}
	for i, p := range b.Outbox {
		if (p.Kind == noteParcel || engine != nil) && b.mayWrite(p.To) {
			err := b.deliver(ctx, engine, p)
			if isOver(err) {
				b.Outbox = slices.Delete(b.Outbox, i, i+1)
			}
			return b.after(p.To, err)
		}
	}
	return nil
}

// owesNote keeps the reply to what a person has written, such as their code, ahead of a new card.
func (b *bot) owesNote(to client.Pairing) bool {
	return slices.ContainsFunc(b.Outbox, func(p *parcel) bool { return p.Kind == noteParcel && p.To == to })
}

func isOver(err error) bool { return err == nil || errors.Is(err, ErrRefused) }

func (b *bot) mayWrite(to client.Pairing) bool {
	wait := b.pace.wait(to.Chat, time.Now())
	b.soon(wait)
	return wait == 0
}

// after sets a chat's pace by how a call has ended.
func (b *bot) after(to client.Pairing, err error) error {
	if errors.Is(err, ErrSettings) {
		return err
	}
	if isOver(err) {
		b.pace.sent(to.Chat, time.Now())
	} else {
		asked, _ := errors.AsType[Busy](err)
		b.pace.failed(to.Chat, time.Now(), time.Duration(asked))
	}
	if errors.Is(err, ErrRefused) {
		b.Log.Printf("A message to %s was given up: %v", to.Account, err)
	} else if err != nil {
		b.Log.Printf("A message to %s will be tried again: %v", to.Account, err)
	}
	return nil
}

// ask sends the next part of a question: its picture, its whole text if that is long, and then its card.
func (b *bot) ask(ctx context.Context, owner client.Client, q *question) error {
	asked, err := owner.Question(ctx, q.Run, q.ID)
	if refusal(err) != nil {
		q.Outcome = unknown
		return nil
	} else if err != nil {
		return err
	}
	c := cardOf(asked)
	files := slices.DeleteFunc([]File{
		{Name: "page.jpg", Type: JPEG, Content: asked.Picture},
		{Name: wholeName, Type: "text/plain; charset=utf-8", Content: []byte(c.whole)},
	}, func(f File) bool { return len(f.Content) == 0 })
	if q.Files < len(files) {
		err := b.Platform.Upload(ctx, q.To.Chat, files[q.Files])
		if q.tries++; isOver(err) || q.tries >= attachmentTries {
			q.LacksWhole = err != nil && files[q.Files].Name == wholeName
			q.Files, q.tries = q.Files+1, 0
		}
		return err
	}
	if q.LacksWhole {
		c.Foot = strings.Replace(c.Foot, wholeInFile, wholeInView, 1)
	}
	id, err := b.Platform.Send(ctx, q.To.Chat, c.Message)
	if q.refused = errors.Is(err, ErrRefused); err != nil {
		return err
	}
	q.MessageID, q.Message, q.Sent, q.TakesText, q.NeedsView = id, c.Message, time.Now(), c.takesText, c.needsView
	if c.needsView {
		b.Outbox = slices.Insert(b.Outbox, 0, &parcel{To: q.To, Kind: invitationParcel, Run: q.Run})
	}
	return nil
}

func (b *bot) settle(ctx context.Context, q *question) error {
	err := b.Platform.Settle(ctx, q.To.Chat, q.MessageID, settled(q.Message, q.Outcome))
	if isOver(err) {
		b.Questions = slices.DeleteFunc(b.Questions, func(other *question) bool { return other == q })
	}
	return err
}

func (b *bot) deliver(ctx context.Context, engine *client.Client, p *parcel) error {
	m := Message{Head: p.Text}
	switch p.Kind {
	case guideParcel, replayParcel:
		return b.deliverRecord(ctx, engine.For(p.To.Member), p)
	case invitationParcel:
		link, err := engine.For(p.To.Member).Invite(ctx, p.Run)
		if refused := refusal(err); refused != nil {
			m.Head = refused.Reason
		} else if m = invitation(link, p.To.Member); err != nil {
			return err
		}
	}
	_, err := b.Platform.Send(ctx, p.To.Chat, m)
	return err
}

func (b *bot) deliverRecord(ctx context.Context, owner client.Client, p *parcel) (err error) {
	file, fetch := File{Name: p.Run + ".gif", Type: GIF, Caption: "A run has closed. This is its guide."}, owner.Guide
	if p.Kind == replayParcel {
		file, fetch = File{Name: p.Run + ".html", Type: "text/html", Caption: "The replay of the run. Open it in a browser."}, owner.Replay
	}
	if file.Content, err = fetch(ctx, p.Run); refusal(err) != nil {
		return nil // it left none
	} else if err != nil {
		return err
	}
	err = b.Platform.Upload(ctx, p.To.Chat, file)
	if p.Tries++; errors.Is(err, ErrRefused) || err != nil && p.Tries >= recordTries {
		b.tell(p.To, fmt.Sprintf("A run has closed, but this chat did not take its %s, of %.1f MB. It is in the agent's workspace, in browser-runs.", p.Kind, float64(len(file.Content))/1e6))
		return fmt.Errorf("%w: %w", ErrRefused, err)
	}
	return err
}

// The notes that may wait for one chat, and the parcels in all. Whoever writes faster than the bot may answer gets fewer answers.
const (
	mostNotes   = 3
	mostParcels = 1000
)

// tell sends a note in our own words.
func (b *bot) tell(to client.Pairing, text string) {
	b.post(&parcel{To: to, Kind: noteParcel, Text: text})
}

func (b *bot) post(p *parcel) {
	waiting := 0
	for _, other := range b.Outbox {
		if other.To.Chat == p.To.Chat && other.Kind == p.Kind {
			waiting++
		}
	}
	if waiting < mostNotes && (p.To.Member != "" || len(b.Outbox) < mostParcels) {
		b.Outbox = append(b.Outbox, p)
	}
}
