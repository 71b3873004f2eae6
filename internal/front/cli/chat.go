package cli

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/url"
	"os"
	"strings"
	"unicode"

	"golang.org/x/sync/errgroup"

	"github.com/roombrowser/roombrowser/client"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/audience/chat"
	"github.com/roombrowser/roombrowser/internal/audience/chat/matrix"
	"github.com/roombrowser/roombrowser/internal/audience/chat/slack"
	"github.com/roombrowser/roombrowser/internal/audience/chat/telegram"
	"github.com/roombrowser/roombrowser/internal/engine/link"
)

type chatCommands struct {
	Pair pairCommand `cmd:"" help:"Print a code that makes a chat account a member."`
	Chat chatCommand `cmd:"" help:"Bring each pause to its owner on Telegram, Slack or Matrix."`
}

type pairCommand struct{}

func (pairCommand) Help() string {
	return `Whoever sends the code in private to the bot of "roombrowser chat" answers for that member there, until "revoke".
It works once, within 15 minutes.

	roombrowser pair
	roombrowser pair --member maya`
}

func (pairCommand) Run(ctx context.Context, a *app) error {
	return a.printSecret(ctx, link.PairingCode, a.settings, "Whoever sends this code to the bot in private answers for %s. It works once, within 15 minutes.")
}

// chatCommand has no flags, since every user of a machine can read a command line.
type chatCommand struct{}

const chatSettings = `	Telegram  ROOMBROWSER_TELEGRAM_TOKEN
	Slack     ROOMBROWSER_SLACK_APP_TOKEN and ROOMBROWSER_SLACK_BOT_TOKEN
	Matrix    ROOMBROWSER_MATRIX_TOKEN and ROOMBROWSER_MATRIX_URL`

func (chatCommand) Help() string {
	return `It runs until it is ended, beside whatever agent drives the browser, and needs no public address.
It serves each platform whose variables are set. Members join with a code from "roombrowser pair".

` + chatSettings
}

func (chatCommand) Run(ctx context.Context, a *app) error {
	logFor := func(platform string) *log.Logger {
		return log.New(a.stderr, platform+": ", log.LstdFlags|log.Lmsgprefix)
	}
	platforms, err := chatPlatforms(os.Getenv, logFor)
	if err != nil {
		return err
	}
	for _, entry := range os.Environ() { // an engine that this command starts, and its Chrome, have no use for them
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, envPrefix+"_") && strings.HasSuffix(name, "_TOKEN") {
			_ = os.Unsetenv(name) // it fails only for a malformed name
		}
	}
	bots, ctx := errgroup.WithContext(ctx)
	for _, platform := range platforms {
		bots.Go(func() error {
			err := chat.Run(ctx, chat.Config{Platform: platform, Engine: a.borrowEngine, Dir: a.home.Chat(), Log: logFor(platform.Name())})
			switch {
			case errors.Is(err, chat.ErrSettings):
				return api.Errorf(api.BadInput, "%v.", err)
			case err != nil:
				return fmt.Errorf("%s: %w", platform.Name(), err)
			}
			return nil
		})
	}
	return bots.Wait()
}

// borrowEngine asks anew each time, since the next engine has another token and may have another port.
func (a *app) borrowEngine(ctx context.Context, start bool) (client.Client, error) {
	borrow := link.LendToken.DoIfRunning
	if start {
		borrow = link.LendToken.Do
	}
	loan, err := borrow(ctx, a.link, a.settings, link.Nothing{})
	if errors.Is(err, link.ErrNotRunning) {
		err = chat.ErrNoEngine
	}
	return client.Client{Server: loan.Server, Token: loan.Token}, err
}

func chatPlatforms(getenv func(string) string, logFor func(string) *log.Logger) (platforms []chat.Platform, err error) {
	set := map[string]string{}
	for _, name := range []string{"TELEGRAM_TOKEN", "TELEGRAM_URL", "SLACK_APP_TOKEN", "SLACK_BOT_TOKEN", "SLACK_URL", "MATRIX_TOKEN", "MATRIX_URL"} {
		value := strings.Trim(getenv(envPrefix+"_"+name), " \t\r\n\"'") // as a file of variables may leave it
		address, err := url.Parse(value)
		switch set[name] = value; {
		case strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r > unicode.MaxASCII }):
			return nil, api.Errorf(api.BadInput, "%s_%s holds a space or a character that cannot belong there. Copy it again.", envPrefix, name)
		case value != "" && strings.HasSuffix(name, "_URL") && (err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https"):
			return nil, api.Errorf(api.BadInput, "%s_%s must be the server's address, such as https://chat.example.com.", envPrefix, name)
		}
	}
	for name, needs := range map[string]string{"SLACK_APP_TOKEN": "SLACK_BOT_TOKEN", "SLACK_BOT_TOKEN": "SLACK_APP_TOKEN", "MATRIX_TOKEN": "MATRIX_URL", "MATRIX_URL": "MATRIX_TOKEN"} {
		if set[name] != "" && set[needs] == "" {
			return nil, api.Errorf(api.BadInput, "%s_%s needs %[1]s_%[3]s too. docs/chat.md says where to get it.", envPrefix, name, needs)
		}
	}
	if token := set["TELEGRAM_TOKEN"]; token != "" {
		platforms = append(platforms, telegram.New(set["TELEGRAM_URL"], token, logFor("telegram")))
	}
	if token := set["SLACK_APP_TOKEN"]; token != "" {
		platforms = append(platforms, slack.New(set["SLACK_URL"], token, set["SLACK_BOT_TOKEN"], logFor("slack")))
	}
	if token := set["MATRIX_TOKEN"]; token != "" {
		platforms = append(platforms, matrix.New(set["MATRIX_URL"], token, logFor("matrix")))
	}
	if len(platforms) == 0 {
		return nil, api.Errorf(api.BadInput, "No bot's token is set. Make a bot as docs/chat.md describes (on Telegram, send /newbot to @BotFather), and set its variables:\n%s", chatSettings)
	}
	return platforms, nil
}
