package cli

import (
	"context"
	"fmt"
	"net"
	"os"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/launch"
	"github.com/roombrowser/roombrowser/internal/drive/play"
	"github.com/roombrowser/roombrowser/internal/front/demo"
)

type demoCommands struct {
	Demo demoCommand `cmd:"" help:"Watch a first run on a built-in site. It needs no network, key or account."`
}

type demoCommand struct {
	Serve string `placeholder:"ADDR" help:"Only serve the site, at an address such as 127.0.0.1:7421, to try your own agent or procedures on it."`
}

func (c *demoCommand) Run(ctx context.Context, a *app) error {
	if c.Serve != "" {
		return c.serve(ctx, a)
	}
	who, err := a.callerInNewRoom("demo")
	if err != nil {
		return err
	}
	who.Ephemeral = who.Ephemeral || (who.Profile == "" && who.Browser.Endpoint == "") // leave no trace in the member's profile
	config := demo.Config{Service: a.link, Who: who, Out: a.stdout, Command: os.Args[0]}
	if isTerminal(a.stdin) && isTerminal(a.stdout) && !who.Browser.Headless && launch.FindDisplay() {
		config.Lines, config.Pace = play.ReadLines(a.stdin), 1200*time.Millisecond
	} else {
		config.Who.CanAsk = true // the demo answers, so no live view need open
	}
	return demo.Run(ctx, config)
}

func (c *demoCommand) serve(ctx context.Context, a *app) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.Serve)
	if err != nil {
		return api.Errorf(api.BadInput, "The demo site cannot be served there (%v). Name a free address, such as 127.0.0.1:7421.", err)
	}
	fmt.Fprintf(a.stdout, "The demo site is at http://%s/ until you press Ctrl-C.\n", listener.Addr())
	return demo.Serve(ctx, listener)
}
