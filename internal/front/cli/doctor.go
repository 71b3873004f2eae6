package cli

import (
	"context"
	"fmt"

	"github.com/roombrowser/roombrowser/internal/front/doctor"
)

type doctorCommands struct {
	Doctor doctorCommand `cmd:"" help:"Check this machine, and say how to mend what is missing."`
}

type doctorCommand struct {
	JSON bool `help:"Print one JSON object."`
}

func (c *doctorCommand) Run(ctx context.Context, a *app) error {
	report := doctor.Examine(ctx, a.home, a.settings, a.link)
	if c.JSON {
		if err := a.printJSON(report); err != nil {
			return err
		}
	} else {
		fmt.Fprintf(a.stdout, "%s\n\n%s", versionLine(), report)
	}
	if !report.Ready {
		return exitFailed
	}
	return nil
}
