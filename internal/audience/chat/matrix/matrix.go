// Package matrix is a chat.Platform on a Matrix homeserver, in rooms without encryption. Its buttons are reactions.
package matrix

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"html"
	"image"
	_ "image/gif"  // for the size of a guide
	_ "image/jpeg" // and of a picture
	"log"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/roombrowser/roombrowser/internal/audience/chat"
)

// reactionOf is the key of a choice. No card has two with the same.
var reactionOf = map[chat.Choice]string{chat.Once: "✅", chat.ForRun: "🔁", chat.Always: "♾️", chat.Done: "👌", chat.GoOn: "▶️", chat.Decline: "❌"}

type platform struct {
	server, token string
	log           *log.Logger
	self          string
}

// New returns the account with that access token.
func New(server, token string, log *log.Logger) chat.Platform {
	return &platform{server: strings.TrimSuffix(server, "/"), token: token, log: log}
}

func (*platform) Name() string { return "matrix" }

func (p *platform) Connect(ctx context.Context) (id, name string, err error) {
	var me struct {
		ID string `json:"user_id"`
	}
	err = p.call(ctx, http.MethodGet, "client/v3/account/whoami", nil, &me)
	p.self = me.ID
	return me.ID, me.ID, err
}

var errShared = fmt.Errorf("%w: the room is no longer the bot's and one person's alone. They can pair again in a new one", chat.ErrRefused)

// partner is the one other member of a room that nobody else is in, is invited to, or can join or read. Any other room is errShared.
func (p *platform) partner(ctx context.Context, room string) (string, error) {
	var state []event
	if err := p.call(ctx, http.MethodGet, inRoom(room, "state"), nil, &state); err != nil {
		return "", err
	}
	var others []string
	for _, e := range state {
		switch c := e.Content; {
		case e.Type == "m.room.member" && e.StateKey != p.self && (c.Membership == "join" || c.Membership == "invite"):
			others = append(others, e.StateKey)
		case e.Type == "m.room.member" && e.StateKey != p.self: // one has left, and whoever is here now may not be the one who paired
			return "", errShared
		case e.Type == "m.room.join_rules" && c.JoinRule != "invite", e.Type == "m.room.history_visibility" && c.History == "world_readable":
			return "", errShared
		}
	}
	if len(others) != 1 {
		return "", errShared
	}
	return others[0], nil
}

// defuse hides links and mentions with a joiner that takes no room. Some clients look for them even in a block of code.
var defuse = strings.NewReplacer("@", "@\u2060", "://", "\u2060://", "www.", "www\u2060.", "matrix:", "matrix\u2060:")

func render(m chat.Message) object {
	plain, rich := m.Head, "<p>"+html.EscapeString(m.Head)+"</p>"
	add := func(open, text, end string) {
		if text != "" {
			plain, rich = plain+"\n"+text, rich+open+html.EscapeString(text)+end
		}
	}
	var legend []string
	for _, choice := range m.Choices {
		legend = append(legend, reactionOf[choice]+" "+choice.Label())
	}
	add("<pre><code>", defuse.Replace(m.Quote), "</code></pre>")
	add("<p>", m.Foot, "</p>")
	add("<p>", m.Link, "</p>")
	if len(legend) > 0 {
		add("<p>", "React with "+strings.Join(legend, ", "), "</p>")
	}
	return object{"msgtype": "m.text", "body": plain, "format": "org.matrix.custom.html", "formatted_body": rich, "m.mentions": object{}}
}

// put makes an event. It is a small thing that others follow at once, so it sits out a short rate limit by itself.
func (p *platform) put(ctx context.Context, route string, content object) (id string, err error) {
	const longestWait = 10 * time.Second
	var made struct {
		ID string `json:"event_id"`
	}
	for route += "/" + rand.Text(); ; {
		err := p.call(ctx, http.MethodPut, route, content, &made)
		if busy, ok := errors.AsType[chat.Busy](err); !ok || time.Duration(busy) > longestWait || !pause(ctx, max(time.Duration(busy), time.Second)) {
			return made.ID, err
		}
	}
}

// pause reports false if ctx ends first.
func pause(ctx context.Context, long time.Duration) bool {
	select {
	case <-time.After(long):
		return true
	case <-ctx.Done():
		return false
	}
}

func (p *platform) Send(ctx context.Context, room string, m chat.Message) (string, error) {
	if _, err := p.partner(ctx, room); err != nil {
		return "", err
	}
	id, err := p.put(ctx, inRoom(room, "send", "m.room.message"), render(m))
	if err != nil {
		return "", err
	}
	for _, choice := range m.Choices {
		reaction := object{"m.relates_to": object{"rel_type": "m.annotation", "event_id": id, "key": reactionOf[choice]}}
		if _, err := p.put(ctx, inRoom(room, "send", "m.reaction"), reaction); err != nil {
			p.log.Printf("A card lacks a reaction, which its reader can still add: %v", err)
		}
	}
	return id, nil
}

func (p *platform) Settle(ctx context.Context, room, id string, m chat.Message) error {
	if _, err := p.partner(ctx, room); errors.Is(err, errShared) {
		m.Quote = "" // a newcomer who cannot read the card could read its edit
	} else if err != nil {
		return err
	}
	var reactions struct{ Chunk []event }
	route := "client/v1/rooms/" + url.PathEscape(room) + "/relations/" + url.PathEscape(id) + "/m.annotation?limit=50"
	if err := p.call(ctx, http.MethodGet, route, nil, &reactions); err != nil {
		return err
	}
	for _, reaction := range reactions.Chunk {
		if reaction.Sender != p.self {
			continue
		}
		if _, err := p.put(ctx, inRoom(room, "redact", reaction.ID), object{}); err != nil {
			return err
		}
	}
	_, err := p.put(ctx, inRoom(room, "send", "m.room.message"), object{
		"msgtype": "m.text", "body": "* " + m.Head + " " + m.Foot, "m.mentions": object{},
		"m.new_content": render(m), "m.relates_to": object{"rel_type": "m.replace", "event_id": id},
	})
	return err
}

func (p *platform) Upload(ctx context.Context, room string, f chat.File) error {
	if _, err := p.partner(ctx, room); err != nil {
		return err
	}
	var stored struct {
		URI string `json:"content_uri"`
	}
	if err := p.call(ctx, http.MethodPost, "media/v3/upload?filename="+url.QueryEscape(f.Name), f, &stored); err != nil {
		return err
	}
	kind, info := "m.file", object{"mimetype": f.Type, "size": len(f.Content)}
	if size, _, err := image.DecodeConfig(bytes.NewReader(f.Content)); err == nil {
		kind, info["w"], info["h"] = "m.image", size.Width, size.Height // or a client makes it square
	}
	_, err := p.put(ctx, inRoom(room, "send", "m.room.message"), object{
		"msgtype": kind, "body": cmp.Or(f.Caption, f.Name), "filename": f.Name, "url": stored.URI, "m.mentions": object{}, "info": info,
	})
	return err
}
