// Package telegram is a chat.Platform on Telegram's Bot API, by long polling.
package telegram

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"

	"github.com/roombrowser/roombrowser/internal/audience/chat"
)

// maxFile is the most that a bot may upload.
const maxFile = 50 << 20

type platform struct {
	server, token string
	log           *log.Logger
	api           *bot.Bot
}

// New returns the bot with that token. With "", the server is Telegram's own.
func New(server, token string, log *log.Logger) chat.Platform {
	return &platform{server: cmp.Or(strings.TrimSuffix(server, "/"), "https://api.telegram.org"), token: token, log: log}
}

func (*platform) Name() string { return "telegram" }

func (p *platform) open(options ...bot.Option) (*bot.Bot, error) {
	return bot.New(p.token, append(options, bot.WithServerURL(p.server), bot.WithSkipGetMe())...)
}

func (p *platform) Connect(ctx context.Context) (id, name string, err error) {
	if p.api, err = p.open(); err != nil {
		return "", "", err
	}
	me, err := p.api.GetMe(ctx)
	if err != nil {
		return "", "", p.explain(err)
	}
	return fmt.Sprint(me.ID), "@" + me.Username, nil
}

func (p *platform) Listen(ctx context.Context, cursor string, hear func(chat.Heard)) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	last, _ := strconv.ParseInt(cursor, 10, 64) // without one, all that Telegram still has
	poller, err := p.open(
		bot.WithInitialOffset(last),
		bot.WithNotAsyncHandlers(),
		bot.WithAllowedUpdates(bot.AllowedUpdates{"message", "callback_query"}),
		bot.WithDefaultHandler(func(ctx context.Context, api *bot.Bot, update *models.Update) {
			hear(heardOf(update))
			if pressed := update.CallbackQuery; pressed != nil {
				_, _ = api.AnswerCallbackQuery(ctx, &bot.AnswerCallbackQueryParams{CallbackQueryID: pressed.ID}) // it only ends the button's spinner
			}
		}),
		bot.WithErrorsHandler(func(err error) {
			switch err = p.explain(err); {
			case errors.Is(err, chat.ErrSettings):
				end(err)
			case strings.Contains(err.Error(), "error decode"): // the error quotes what people wrote
				p.log.Print("Telegram sent something that cannot be read.")
			default:
				p.log.Printf("Reconnecting: %v", err)
			}
		}))
	if err != nil {
		return err
	}
	poller.Start(ctx)
	return context.Cause(ctx)
}

func heardOf(update *models.Update) chat.Heard {
	h := chat.Heard{Cursor: fmt.Sprint(update.ID)}
	// A private chat has its person's id.
	isTheirs := func(c models.Chat, from models.User) bool { return c.Type == models.ChatTypePrivate && c.ID == from.ID }
	switch m, pressed := update.Message, update.CallbackQuery; {
	case m != nil && m.From != nil && isTheirs(m.Chat, *m.From):
		h.Account, h.Text, h.At, h.Forwarded = fmt.Sprint(m.From.ID), m.Text, time.Unix(int64(m.Date), 0), m.ForwardOrigin != nil
		if m.ReplyToMessage != nil {
			h.About = fmt.Sprint(m.ReplyToMessage.ID)
		}
	case pressed != nil && pressed.Data != "" && pressed.Message.Message != nil && isTheirs(pressed.Message.Message.Chat, pressed.From):
		h.Account, h.About, h.Choice = fmt.Sprint(pressed.From.ID), fmt.Sprint(pressed.Message.Message.ID), chat.Choice(pressed.Data)
	}
	h.Chat = h.Account
	return h
}

// render makes the quote a block of code, the one place where Telegram finds no links, mentions or commands by itself.
func render(m chat.Message) (text string, entities []models.MessageEntity) {
	units := func(s string) int { return len(utf16.Encode([]rune(s))) }
	if text = m.Head; m.Quote != "" {
		entities = []models.MessageEntity{{Type: models.MessageEntityTypePre, Offset: units(text) + 1, Length: units(m.Quote)}}
	}
	for _, part := range []string{m.Quote, m.Foot, m.Link} {
		if part != "" {
			text += "\n" + part
		}
	}
	return text, entities
}

// keyboard has a row for each choice, which leaves a phone room for its label.
func keyboard(choices []chat.Choice) models.InlineKeyboardMarkup {
	rows := [][]models.InlineKeyboardButton{}
	for _, choice := range choices {
		rows = append(rows, []models.InlineKeyboardButton{{Text: choice.Label(), CallbackData: string(choice)}})
	}
	return models.InlineKeyboardMarkup{InlineKeyboard: rows}
}

func noPreview() *models.LinkPreviewOptions {
	return &models.LinkPreviewOptions{IsDisabled: bot.True()}
}

func (p *platform) Send(ctx context.Context, to string, m chat.Message) (string, error) {
	params := &bot.SendMessageParams{ChatID: to, LinkPreviewOptions: noPreview()}
	if params.Text, params.Entities = render(m); len(m.Choices) > 0 {
		params.ReplyMarkup = keyboard(m.Choices)
	}
	sent, err := p.api.SendMessage(ctx, params)
	if err != nil {
		return "", p.explain(err)
	}
	return fmt.Sprint(sent.ID), nil
}

func (p *platform) Settle(ctx context.Context, to, id string, m chat.Message) error {
	params := &bot.EditMessageTextParams{ChatID: to, LinkPreviewOptions: noPreview(), ReplyMarkup: keyboard(nil)}
	params.MessageID, _ = strconv.Atoi(id) // Send made it
	params.Text, params.Entities = render(m)
	_, err := p.api.EditMessageText(ctx, params)
	return p.explain(err)
}

func (p *platform) Upload(ctx context.Context, to string, f chat.File) (err error) {
	switch file := (&models.InputFileUpload{Filename: f.Name, Data: bytes.NewReader(f.Content)}); {
	case len(f.Content) > maxFile:
		return fmt.Errorf("%w: Telegram takes at most %d MB", chat.ErrRefused, maxFile>>20)
	case f.Type == chat.JPEG: // the card that follows rings the phone
		_, err = p.api.SendPhoto(ctx, &bot.SendPhotoParams{ChatID: to, Photo: file, Caption: f.Caption, DisableNotification: true})
	case f.Type == chat.GIF:
		_, err = p.api.SendAnimation(ctx, &bot.SendAnimationParams{ChatID: to, Animation: file, Caption: f.Caption})
	default:
		_, err = p.api.SendDocument(ctx, &bot.SendDocumentParams{ChatID: to, Document: file, Caption: f.Caption, DisableNotification: true})
	}
	return p.explain(err)
}

// explain sorts an error as chat.Platform asks, and takes the token out of it.
func (p *platform) explain(err error) error {
	if err == nil {
		return nil
	}
	if busy, ok := errors.AsType[*bot.TooManyRequestsError](err); ok {
		return chat.Busy(time.Duration(busy.RetryAfter) * time.Second)
	}
	text := strings.ReplaceAll(err.Error(), p.token, "***")
	switch {
	case errors.Is(err, bot.ErrorUnauthorized), errors.Is(err, bot.ErrorNotFound):
		return fmt.Errorf("%w: Telegram does not know this token. Send /token to @BotFather, and put its answer in ROOMBROWSER_TELEGRAM_TOKEN", chat.ErrSettings)
	case errors.Is(err, bot.ErrorConflict):
		return fmt.Errorf("%w: another program or a webhook reads this bot's messages. Send /newbot to @BotFather for a bot of roombrowser's own", chat.ErrSettings)
	case errors.Is(err, bot.ErrorForbidden), errors.Is(err, bot.ErrorBadRequest):
		return fmt.Errorf("%w: %s", chat.ErrRefused, text)
	}
	return fmt.Errorf("%.300s", text)
}
