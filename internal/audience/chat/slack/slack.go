// Package slack is a chat.Platform on Slack, in Socket Mode.
package slack

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"html"
	"log"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/slack-go/slack"
	"github.com/slack-go/slack/slackevents"
	"github.com/slack-go/slack/socketmode"

	"github.com/roombrowser/roombrowser/internal/audience/chat"
)

const (
	badBotToken = "Put the Bot User OAuth Token (xoxb-…), from the app's page OAuth & Permissions, in ROOMBROWSER_SLACK_BOT_TOKEN"
	badAppToken = "Put an app-level token (xapp-…) with the scope connections:write, from the app's page Basic Information, in ROOMBROWSER_SLACK_APP_TOKEN"
)

type platform struct {
	api *slack.Client
	log *log.Logger
}

// New returns the app with those tokens. With "", the server is Slack's own.
func New(server, appToken, botToken string, log *log.Logger) chat.Platform {
	server = strings.TrimSuffix(cmp.Or(server, slack.APIURL), "/") + "/"
	return &platform{api: slack.New(botToken, slack.OptionAppLevelToken(appToken), slack.OptionAPIURL(server)), log: log}
}

func (*platform) Name() string { return "slack" }

func (p *platform) Connect(ctx context.Context) (id, name string, err error) {
	me, err := p.api.AuthTestContext(ctx)
	if err != nil {
		return "", "", explain(err, badBotToken)
	}
	if _, _, err := p.api.StartSocketModeContext(ctx); err != nil {
		if errors.Is(explain(err, ""), chat.ErrRefused) { // such as a token that lacks the scope
			return "", "", fmt.Errorf("%w: Slack says %w. %s", chat.ErrSettings, err, badAppToken)
		}
		return "", "", explain(err, badAppToken)
	}
	return me.UserID, "@" + me.User + " in " + me.Team, nil
}

// Listen has no cursor: Slack keeps nothing for an app that is away.
func (p *platform) Listen(ctx context.Context, _ string, hear func(chat.Heard)) error {
	socket, ended := socketmode.New(p.api), make(chan error, 1)
	go func() { ended <- socket.RunContext(ctx) }()
	for {
		select {
		case err := <-ended:
			return explain(err, badAppToken)
		case event := <-socket.Events:
			if event.Request != nil && event.Request.EnvelopeID != "" {
				_ = socket.AckCtx(ctx, event.Request.EnvelopeID, nil) // or else Slack sends it again
			}
			if broken, ok := event.Data.(*slack.ConnectionErrorEvent); ok {
				p.log.Printf("Reconnecting: %v", broken.ErrorObj)
			} else if h := heardOf(event.Data); h.Account != "" {
				hear(h)
			}
		}
	}
}

func heardOf(data any) chat.Heard {
	switch data := data.(type) {
	case slack.InteractionCallback:
		// The id of a direct message's channel starts with D.
		if pressed := data.ActionCallback.BlockActions; len(pressed) == 1 && pressed[0].Value != "" && strings.HasPrefix(data.Container.ChannelID, "D") {
			return chat.Heard{Account: data.User.ID, Chat: data.Container.ChannelID, About: data.Container.MessageTs, Choice: chat.Choice(pressed[0].Value)}
		}
	case slackevents.EventsAPIEvent:
		m, ok := data.InnerEvent.Data.(*slackevents.MessageEvent)
		if ok && m.ChannelType == "im" && m.BotID == "" && slices.Contains([]string{"", "thread_broadcast", "file_share"}, m.SubType) {
			seconds, _ := strconv.ParseFloat(m.TimeStamp, 64)
			return chat.Heard{Account: m.User, Chat: m.Channel, About: m.ThreadTimeStamp, Text: asTyped(m.Text), At: time.Unix(int64(seconds), 0)}
		}
	}
	return chat.Heard{}
}

// linked is how Slack rewrites an address that a person types: <https://a.example> or <mailto:a@b.example|a@b.example>.
var linked = regexp.MustCompile(`<(?:[^<>|]*\|)?([^<>]*)>`)

func asTyped(text string) string { return html.UnescapeString(linked.ReplaceAllString(text, "$1")) }

// render puts all text in rich-text elements, in which Slack reads no markup. Only the notification is markup, and that is ours.
func render(m chat.Message) []slack.MsgOption {
	text := func(s string) slack.RichTextSectionElement { return slack.NewRichTextSectionTextElement(s, nil) }
	parts := []slack.RichTextElement{slack.NewRichTextSection(text(m.Head))}
	if m.Quote != "" {
		parts = append(parts, &slack.RichTextPreformatted{Type: slack.RTEPreformatted, Elements: []slack.RichTextSectionElement{text(m.Quote)}})
	}
	if m.Foot != "" {
		parts = append(parts, slack.NewRichTextSection(text(m.Foot)))
	}
	if m.Link != "" {
		parts = append(parts, slack.NewRichTextSection(slack.NewRichTextSectionLinkElement(m.Link, m.Link, nil)))
	}
	blocks := []slack.Block{slack.NewRichTextBlock("", parts...)}
	var buttons []slack.BlockElement
	for _, choice := range m.Choices {
		button := slack.NewButtonBlockElement(string(choice), string(choice), slack.NewTextBlockObject(slack.PlainTextType, choice.Label(), false, false))
		buttons = append(buttons, button.WithStyle(map[chat.Choice]slack.Style{chat.Once: slack.StylePrimary, chat.Decline: slack.StyleDanger}[choice]))
	}
	if len(buttons) > 0 {
		blocks = append(blocks, slack.NewActionBlock("", buttons...))
	}
	return []slack.MsgOption{slack.MsgOptionText(m.Head, true), slack.MsgOptionBlocks(blocks...), slack.MsgOptionDisableLinkUnfurl(), slack.MsgOptionDisableMediaUnfurl()}
}

func (p *platform) Send(ctx context.Context, to string, m chat.Message) (string, error) {
	_, id, err := p.api.PostMessageContext(ctx, to, render(m)...)
	return id, explain(err, badBotToken)
}

func (p *platform) Settle(ctx context.Context, to, id string, m chat.Message) error {
	_, _, _, err := p.api.UpdateMessageContext(ctx, to, id, render(m)...)
	return explain(err, badBotToken)
}

func (p *platform) Upload(ctx context.Context, to string, f chat.File) error {
	_, err := p.api.UploadFileContext(ctx, slack.UploadFileParameters{
		Channel: to, Filename: f.Name, Title: f.Name, InitialComment: f.Caption, Reader: bytes.NewReader(f.Content), FileSize: len(f.Content),
	})
	return explain(err, badBotToken)
}

// explain sorts an error as chat.Platform asks. remedy is for the token that the call took.
func explain(err error, remedy string) error {
	if busy, ok := errors.AsType[*slack.RateLimitedError](err); ok {
		return chat.Busy(busy.RetryAfter)
	}
	if status, ok := errors.AsType[slack.StatusCodeError](err); ok && status.Code < http.StatusInternalServerError {
		return fmt.Errorf("%w: %w", chat.ErrRefused, err)
	}
	answer, ok := errors.AsType[slack.SlackErrorResponse](err)
	if !ok {
		return err
	}
	switch answer.Err {
	case "invalid_auth", "not_authed", "account_inactive", "token_revoked", "token_expired", "not_allowed_token_type":
		return fmt.Errorf("%w: Slack says %s. %s", chat.ErrSettings, answer.Err, remedy)
	case "ratelimited", "rate_limited", "internal_error", "fatal_error", "service_unavailable", "request_timeout":
		return err
	case "missing_scope":
		return fmt.Errorf("%w: the Slack app lacks the scope %s. Add it, and install the app again", chat.ErrRefused, answer.Needed)
	}
	return fmt.Errorf("%w: %w", chat.ErrRefused, err)
}
