package cli

import (
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/drive/play"
	"github.com/roombrowser/roombrowser/internal/engine/link"
)

type permissionCommands struct {
	Permissions struct {
		List   permissionsListCommand   `cmd:"" default:"withargs" help:"List what the agent may do without asking."`
		Revoke permissionsRevokeCommand `cmd:"" help:"End a permission, so that you are asked again."`
	} `cmd:"" help:"List or revoke a member's standing permissions."`
}

type permissionsListCommand struct {
	JSON bool `help:"Print JSON."`
}

func (c *permissionsListCommand) Run(ctx context.Context, a *app) error {
	list, err := link.Permissions.Do(ctx, a.link, a.settings, link.Nothing{})
	switch {
	case err != nil:
		return err
	case c.JSON:
		return a.printJSON(map[string]any{"permissions": append([]api.Permission{}, list...)})
	case len(list) == 0:
		_, err = fmt.Fprintf(a.stdout, "%s has given no permission. One is given with an approval, for the run or always.\n", a.settings.Member)
		return err
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tSITE\tHARM\tUNTIL\tCOVERS")
	for _, p := range list {
		until := p.Run + " closes"
		if p.Run == "" {
			until = p.Expires.Local().Format(minutes)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", p.ID, p.Origin, p.Harm, until, strings.ReplaceAll(play.Printable(p.Like), "\n", " "))
	}
	return table.Flush()
}

type permissionsRevokeCommand struct {
	ID  string `arg:"" optional:"" help:"The permission's id, from: roombrowser permissions list"`
	All bool   `env:"-" help:"End all of the member's permissions."`
}

func (c *permissionsRevokeCommand) Run(ctx context.Context, a *app) error {
	id := strings.TrimSpace(c.ID)
	if c.All == (id != "") {
		return api.Errorf(api.BadInput, "Give either one id or --all. `roombrowser permissions list` names the ids.")
	}
	ended, err := link.RevokePermission.Do(ctx, a.link, a.settings, id)
	if err == nil {
		_, err = fmt.Fprintf(a.stdout, "Revoked %d of %s's permissions.\n", ended, a.settings.Member)
	}
	return err
}
