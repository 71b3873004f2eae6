package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"text/tabwriter"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/engine/link"
	"github.com/roombrowser/roombrowser/internal/record/salvage"
)

type engineCommands struct {
	Serve        serveCommand   `cmd:"" help:"Run the engine in the foreground, as a team's server."`
	Status       statusCommand  `cmd:"" help:"Show the engine, its browsers and its runs. It never starts the engine."`
	Stop         stopCommand    `cmd:"" help:"End the engine and its Chromes. Sign-ins and open runs are kept."`
	PrintVersion versionCommand `cmd:"" name:"version" help:"Print the version."`
}

type statusCommand struct {
	JSON bool `help:"Print one JSON object."`
}

func (c *statusCommand) Run(ctx context.Context, a *app) error {
	status, err := a.link.Status(ctx)
	if err != nil {
		return err
	}
	damaged := salvage.Survey(a.home.Journals())
	if c.JSON {
		return a.printJSON(struct {
			link.Status
			Damaged []salvage.Damage `json:"damaged,omitempty"`
		}{status, damaged})
	}
	defer func() {
		for _, damage := range damaged {
			fmt.Fprintf(a.stdout, "\n%s\n", damage.Detail)
		}
	}()
	if !status.Running {
		fmt.Fprintln(a.stdout, "The engine is not running. The first call that needs it starts it.")
		return nil
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "The engine is running at %s (process %d, version %s).\nIts log is %s\n", status.URL, status.PID, status.Version, a.home.Log())
	if len(status.Browsers) > 0 {
		fmt.Fprintln(table, "\nMEMBER\tPROFILE\tCHROME")
	}
	for _, b := range status.Browsers {
		if b.Ephemeral {
			b.Profile = "(ephemeral)"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", b.Member, cmp.Or(b.Profile, "(attached)"), cmp.Or(b.Endpoint, "process "+strconv.Itoa(b.PID)))
	}
	if len(status.Runs) > 0 {
		fmt.Fprintln(table)
		printRuns(table, status.Runs)
	}
	return table.Flush()
}

type stopCommand struct{}

func (*stopCommand) Run(ctx context.Context, a *app) error {
	switch stopped, err := a.link.Stop(ctx); {
	case err != nil:
		return err
	case stopped:
		fmt.Fprintln(a.stdout, "The engine has stopped.")
	default:
		fmt.Fprintln(a.stdout, "The engine was not running.")
	}
	return nil
}

type versionCommand struct{}

func (*versionCommand) Run(a *app) error {
	_, err := fmt.Fprintln(a.stdout, versionLine())
	return err
}

func versionLine() string { return "roombrowser " + api.Version }
