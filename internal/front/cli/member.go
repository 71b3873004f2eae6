package cli

import (
	"context"
	"fmt"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/engine/link"
)

type memberCommands struct {
	Invite inviteCommand `cmd:"" help:"Print a member's link to the live view."`
	Token  tokenCommand  `cmd:"" help:"Print a bearer token for MCP and REST over HTTP."`
	Revoke revokeCommand `cmd:"" help:"End all of a member's invitations, keys, tokens and pairings."`
}

type inviteCommand struct{}

func (inviteCommand) Help() string {
	return `The browser that opens the link can approve and take over that member's runs, so send it to them alone.
It works once, within 15 minutes. A new name is a new member.

	roombrowser invite
	roombrowser invite --member maya`
}

func (inviteCommand) Run(ctx context.Context, a *app) error {
	return a.printSecret(ctx, link.Invite, a.settings, "The browser that opens this link answers for %s. It works once, within 15 minutes.")
}

// hostFlag has no variable: ROOMBROWSER_HOST, set to mean an address, would make every token a host's.
type hostFlag struct {
	Host *string `placeholder:"NAME" env:"-" help:"A chat bot that speaks for many members, in place of a member."`
}

// holder is the caller under the bot's name, if there is one.
func (f hostFlag) holder(a *app) (who api.Caller, err error) {
	who = a.settings
	if f.Host != nil {
		who.Member, err = api.Name("host", *f.Host)
	}
	return who, err
}

type tokenCommand struct{ hostFlag }

func (tokenCommand) Help() string {
	return `Send it in the header "Authorization: Bearer TOKEN". With a host's token, each request also names
its member in the header Roombrowser-Member. Only a hash is kept, so a token is printed once.

	roombrowser token --member maya
	roombrowser token --host chatbot`
}

func (c tokenCommand) Run(ctx context.Context, a *app) error {
	who, err := c.holder(a)
	if err != nil {
		return err
	}
	if c.Host != nil {
		return a.printSecret(ctx, link.HostToken, who, "With this token %s can act as any member. It is not shown again.")
	}
	return a.printSecret(ctx, link.Token, who, "This token acts as %s. It is not shown again.")
}

// printSecret keeps stdout for the secret alone, and tells a person at a terminal what they hold.
func (a *app) printSecret(ctx context.Context, call link.Call[link.Nothing, string], who api.Caller, remark string) error {
	secret, err := call.Do(ctx, a.link, who, link.Nothing{})
	if err != nil {
		return err
	}
	if isTerminal(a.stdout) {
		fmt.Fprintf(a.stderr, remark+"\n", who.Member)
	}
	_, err = fmt.Fprintln(a.stdout, secret)
	return err
}

type revokeCommand struct{ hostFlag }

func (revokeCommand) Help() string {
	return `Their open live views are disconnected. Their profile and runs stay.

	roombrowser revoke --member maya
	roombrowser revoke --host chatbot`
}

func (c revokeCommand) Run(ctx context.Context, a *app) error {
	who, err := c.holder(a)
	if err != nil {
		return err
	}
	ended, err := link.Revoke.Do(ctx, a.link, who, link.Nothing{})
	if err != nil {
		return err
	}
	if ended == 0 {
		_, err = fmt.Fprintf(a.stdout, "%s has no invitation, key or token, so nothing was ended.\n", who.Member)
	} else {
		_, err = fmt.Fprintf(a.stdout, "Ended every invitation, key and token of %s: %d in all.\n", who.Member, ended)
	}
	return err
}
