package chat

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/roombrowser/roombrowser/client"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/judge/secret"
)

// What the bot says.
const (
	howToPair  = "I bring a browser agent's questions to their owner. To pair, send me the code that this command prints: roombrowser pair"
	howToUse   = `I am not the agent, and pass on only answers to its questions. Each comes here when it needs you. For the live view, send "link".`
	notOpen    = "That question has already been answered or withdrawn, so this did nothing."
	useButtons = "That was not passed on. Answer with one of the choices on the question."
	useReply   = "That was not passed on. Write your own reply to the question that it answers."
	notTaken   = "That was not passed on, since I take no passwords or other secrets. If it holds one, delete it, and type it into the page in the live view."
	unreached  = "The engine did not answer, so this may have done nothing. Try again."
)

// clockSkew is how far the platform's clock may be from ours.
const clockSkew = 5 * time.Second

// pairingCode is loose, since people retype it. The engine reads it.
var pairingCode = regexp.MustCompile(`^\W*[[:alnum:]]{5}\W{0,3}[[:alnum:]]{5}\W*$`)

// hear acts on what a person has done.
func (b *bot) hear(ctx context.Context, h Heard) {
	if b.Cursor = cmp.Or(h.Cursor, b.Cursor); h.Account == "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, callWithin)
	defer cancel()
	from := client.Pairing{Account: b.Platform.Name() + ":" + h.Account, Chat: h.Chat}
	engine, err := b.Engine(ctx, true)
	if err == nil {
		from, err = b.identify(ctx, engine, from)
	}
	for _, q := range b.Questions {
		q.refused = q.refused && q.To != from
	}
	switch {
	case err != nil:
	case h.Choice != "":
		err = b.choose(ctx, engine, from, h)
	default:
		err = b.read(ctx, engine, from, h)
	}
	if refused := refusal(err); refused != nil {
		b.tell(from, refused.Reason)
	} else if err != nil {
		b.Log.Printf("The engine did not answer: %v", err)
		b.tell(from, unreached)
	}
}

// identify adds the member that an account is in that chat. It asks every time, so that `revoke` holds at once.
func (b *bot) identify(ctx context.Context, engine client.Client, from client.Pairing) (client.Pairing, error) {
	pairings, err := b.pairings(ctx, engine)
	for _, p := range pairings {
		if p.Account == from.Account && p.Chat == from.Chat {
			return p, nil
		}
	}
	return from, err
}

// openFor lists the questions that an account has been shown and may answer: all, or the one in that message.
func (b *bot) openFor(from client.Pairing, message string) []*question {
	return slices.DeleteFunc(slices.Clone(b.Questions), func(q *question) bool {
		return q.To != from || q.MessageID == "" || q.Outcome != "" || message != "" && q.MessageID != message
	})
}

func (b *bot) choose(ctx context.Context, engine client.Client, from client.Pairing, h Heard) error {
	switch open := b.openFor(from, h.About); {
	case from.Member == "" || h.About == "":
	case len(open) == 0:
		b.tell(from, notOpen)
	case !slices.Contains(open[0].Message.Choices, h.Choice):
		b.tell(from, useButtons)
	case h.Choice == ForRun || h.Choice == Always:
		return b.reply(ctx, engine, open[0], client.Reply{Approve: true, Scope: string(h.Choice)})
	default:
		return b.reply(ctx, engine, open[0], client.Reply{Approve: h.Choice != Decline})
	}
	return nil
}

func (b *bot) read(ctx context.Context, engine client.Client, from client.Pairing, h Heard) error {
	text, open := strings.TrimSpace(h.Text), b.openFor(from, h.About)
	code := strings.TrimPrefix(text, "/start ") // what a link to a Telegram bot sends
	if pairingCode.MatchString(code) && (from.Member == "" || h.About == "" && strings.Contains(code, "-")) {
		if err := b.pair(ctx, engine, from, code); err == nil || len(open) == 0 { // else it may be an answer of that shape
			return err
		}
	}
	command := strings.ToLower(strings.TrimPrefix(text, "/"))
	switch {
	case from.Member == "":
		b.tell(from, howToPair)
	case command == "link":
		invited := &parcel{To: from, Kind: invitationParcel}
		if len(open) > 0 {
			invited.Run = open[len(open)-1].Run
		}
		b.post(invited)
	case text == "/start" || text == "/help":
		b.tell(from, howToUse)
	default:
		if why := whyNoAnswer(h, open); why != "" {
			b.tell(from, why)
			break
		}
		return b.reply(ctx, engine, open[0], client.Reply{Approve: true, Text: text})
	}
	return nil
}

// whyNoAnswer says why a text does not answer the question that it may be about, or "" if there is one and it does.
func whyNoAnswer(h Heard, open []*question) string {
	switch {
	case secret.Value(h.Text) || slices.ContainsFunc(open, func(q *question) bool { return q.NeedsView }):
		return notTaken
	case len(open) == 0 && h.About != "":
		return notOpen
	case len(open) == 0:
		return howToUse
	case !slices.ContainsFunc(open, func(q *question) bool { return q.TakesText }):
		return useButtons
	case len(open) > 1 || h.Forwarded || strings.TrimSpace(h.Text) == "":
		return useReply
	case h.About == "" && h.At.Before(open[0].Sent.Add(-clockSkew)), h.About == "" && open[0].Message.Choices[0] == GoOn:
		return useReply // it was written before the question came, or may be meant for anyone and must not undo a stop
	}
	return ""
}

func (b *bot) pair(ctx context.Context, engine client.Client, from client.Pairing, code string) error {
	paired, err := engine.Pair(ctx, code, from.Account, from.Chat)
	if err == nil {
		b.Log.Printf("Paired %s as %s.", paired.Account, paired.Member)
		b.surveyDue = true
		b.tell(paired, "You are paired as "+paired.Member+". When an agent's browser needs you, its question comes here.")
	}
	return err
}

func (b *bot) reply(ctx context.Context, engine client.Client, q *question, reply client.Reply) error {
	reply.ID = q.ID
	err := engine.For(q.To.Member).Reply(ctx, q.Run, reply)
	switch refused := refusal(err); {
	case refused != nil && refused.StatusCode == http.StatusConflict:
		b.tell(q.To, notOpen)
	case err != nil:
		return err
	case reply.Approve:
		b.end(q.ID, string(api.Approved))
	default:
		b.end(q.ID, string(api.Refused))
	}
	return nil
}
