package matrix

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/roombrowser/roombrowser/internal/audience/chat"
)

const (
	// poll is how long the homeserver may hold a sync. One that takes twice as long has been lost.
	poll = 30 * time.Second

	longestBackoff = 30 * time.Second

	// filter asks for what people send, and for more of it than they will while the bot is away.
	filter = `{"presence":{"not_types":["*"]},"account_data":{"not_types":["*"]},"room":{"ephemeral":{"not_types":["*"]},` +
		`"timeline":{"limit":200,"types":["m.room.message","m.reaction","m.room.encrypted"]}}}`
)

type event struct {
	ID       string `json:"event_id"`
	Type     string
	Sender   string
	StateKey string `json:"state_key"`
	Time     int64  `json:"origin_server_ts"`
	Content  content
}

type content struct {
	Kind       string `json:"msgtype"`
	Body       string
	Membership string
	JoinRule   string `json:"join_rule"`
	History    string `json:"history_visibility"`
	Relation   struct {
		Type    string `json:"rel_type"`
		To      string `json:"event_id"`
		Key     string
		ReplyTo struct {
			ID string `json:"event_id"`
		} `json:"m.in_reply_to"`
	} `json:"m.relates_to"`
}

// UnmarshalJSON keeps what fits. Anybody can send any content, and one odd event must not stop the sync for good.
func (c *content) UnmarshalJSON(data []byte) error {
	type plain content
	_ = json.Unmarshal(data, (*plain)(c))
	return nil
}

func (p *platform) Listen(ctx context.Context, cursor string, hear func(chat.Heard)) error {
	for backoff := time.Duration(0); pause(ctx, backoff) && ctx.Err() == nil; {
		next, err := p.sync(ctx, cursor, hear)
		switch {
		case err == nil:
			cursor, backoff = next, 0
			hear(chat.Heard{Cursor: cursor})
		case errors.Is(err, chat.ErrSettings) || ctx.Err() != nil:
			return err
		default:
			asked, _ := errors.AsType[chat.Busy](err)
			backoff = max(min(2*backoff, longestBackoff), time.Second, time.Duration(asked))
			p.log.Printf("Reconnecting: %v", err)
		}
	}
	return ctx.Err()
}

// sync hears one batch. After an error, none of it has been heard.
func (p *platform) sync(ctx context.Context, since string, hear func(chat.Heard)) (next string, err error) {
	ctx, cancel := context.WithTimeout(ctx, 2*poll)
	defer cancel()
	var batch struct {
		Next  string `json:"next_batch"`
		Rooms struct {
			Invite map[string]struct{}
			Join   map[string]struct{ Timeline struct{ Events []event } }
		}
	}
	query := url.Values{"filter": {filter}}
	if since != "" {
		query.Set("since", since)
		query.Set("timeout", fmt.Sprint(poll.Milliseconds()))
	}
	if err := p.call(ctx, http.MethodGet, "client/v3/sync?"+query.Encode(), nil, &batch); err != nil {
		return "", err
	}
	for room := range batch.Rooms.Invite {
		if err := p.call(ctx, http.MethodPost, inRoom(room, "join"), object{}, nil); err != nil {
			p.log.Printf("An invitation could not be taken, and must be made again: %v", err)
		}
	}
	if since == "" { // what the rooms hold is history
		return batch.Next, nil
	}
	var all []chat.Heard
	for room, joined := range batch.Rooms.Join {
		heard, err := p.readRoom(ctx, room, joined.Timeline.Events)
		if err != nil && !errors.Is(err, chat.ErrRefused) {
			return "", err
		}
		all = append(all, heard...)
	}
	for _, h := range all {
		hear(h)
	}
	return batch.Next, nil
}

func (p *platform) readRoom(ctx context.Context, room string, events []event) (heard []chat.Heard, err error) {
	var partner string
	for _, e := range events {
		if e.Sender == p.self {
			continue
		}
		if partner == "" {
			if partner, err = p.partner(ctx, room); err != nil {
				return nil, err
			}
		}
		if e.Sender == partner && e.Type == "m.room.encrypted" {
			if err := p.moveOut(ctx, room, partner); err != nil { // anybody can cause this, so the other rooms do not wait for it
				p.log.Printf("A message in an encrypted room could not be answered, and must be sent again: %v", err)
			}
			return heard, nil
		}
		if h, ok := heardOf(e); ok && e.Sender == partner {
			h.Chat = room
			heard = append(heard, h)
		}
	}
	return heard, nil
}

func heardOf(e event) (h chat.Heard, ok bool) {
	h = chat.Heard{Account: e.Sender, At: time.UnixMilli(e.Time)}
	switch relation := e.Content.Relation; {
	case e.Type == "m.reaction" && relation.Type == "m.annotation":
		const asEmoji = "\uFE0F" // some clients add it, and some drop it
		for choice, key := range reactionOf {
			if strings.TrimSuffix(key, asEmoji) == strings.TrimSuffix(relation.Key, asEmoji) {
				h.About, h.Choice = relation.To, choice
			}
		}
		return h, h.Choice != ""
	case e.Type != "m.room.message" || e.Content.Kind != "m.text" || relation.Type == "m.replace":
		return h, false
	case relation.Type == "m.thread":
		h.About, h.Text = relation.To, withoutQuote(e.Content.Body)
	case relation.ReplyTo.ID != "":
		h.About, h.Text = relation.ReplyTo.ID, withoutQuote(e.Content.Body)
	default:
		h.Text = e.Content.Body
	}
	return h, true
}

// withoutQuote drops the copy of the card with which older clients start a reply. It holds the site's words, which must not pass for the owner's.
func withoutQuote(body string) string {
	for strings.HasPrefix(body, ">") {
		_, body, _ = strings.Cut(body, "\n")
	}
	return strings.TrimSpace(body)
}

// moveOut answers a message that the bot cannot read. Most clients encrypt a new private chat without asking.
func (p *platform) moveOut(ctx context.Context, room, person string) error {
	err := p.call(ctx, http.MethodPost, "client/v3/createRoom", object{"preset": "private_chat", "is_direct": true, "name": "roombrowser", "invite": []string{person}}, nil)
	if err != nil {
		return err
	}
	if _, err := p.Send(ctx, room, chat.Message{Head: "I cannot read an encrypted room. I have invited you to one without encryption: send your pairing code there."}); err != nil {
		return err
	}
	return p.call(ctx, http.MethodPost, inRoom(room, "leave"), object{}, nil)
}
