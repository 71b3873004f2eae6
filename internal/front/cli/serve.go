package cli

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/pkg/browser"
	"gopkg.in/natefinch/lumberjack.v2"

	"github.com/roombrowser/roombrowser/internal/engine"
	"github.com/roombrowser/roombrowser/internal/engine/link"
)

type serveCommand struct {
	Listen    string `placeholder:"ADDR" help:"The address to listen on, such as 0.0.0.0:7420. Default: 127.0.0.1, on the last port, 7420 or a free one."`
	PublicURL string `name:"public-url" placeholder:"URL" help:"The address at which people reach this engine, through a reverse proxy."`

	AllowLocal []string `placeholder:"HOST:PORT" help:"With --public-url, an application on this machine that runs may open all the same. Repeatable."`

	MaxRuns       int           `default:"128" help:"The most open runs."`
	MaxMemberRuns int           `default:"32" help:"The most open runs of one member."`
	MaxBrowsers   int           `default:"16" help:"The most Chromes at once."`
	IdleBrowser   time.Duration `default:"5m" help:"End a Chrome that has had no run for this long."`
	IdleRun       time.Duration `default:"2h" help:"Close a run that nobody has used for this long, and write its replay."`
	IdleEngine    time.Duration `default:"30m" help:"End a background engine that has had no run or call for this long."`

	Background bool `hidden:"" env:"-"` // a front starts it so
}

func (c *serveCommand) Run(ctx context.Context, a *app) error {
	file := &lumberjack.Logger{Filename: a.home.Log(), MaxSize: 5, MaxBackups: 2}
	defer file.Close()
	config := engine.Config{
		Background: c.Background,
		Listen:     c.Listen,
		PublicURL:  c.PublicURL,
		AllowLocal: c.AllowLocal,
		Remote:     a.settings,
		Limits: engine.Limits{
			Runs: c.MaxRuns, MemberRuns: c.MaxMemberRuns, Browsers: c.MaxBrowsers,
			IdleBrowser: c.IdleBrowser, IdleRun: c.IdleRun, IdleEngine: c.IdleEngine,
		},
	}
	if err := config.Check(); err != nil {
		return err
	}
	config.Remote.Workspace = a.home.Workspace()
	var logs io.Writer = file
	if !c.Background {
		logs = io.MultiWriter(a.stderr, file)
		var err error
		if config.Remote.Workspace, err = a.workspace(a.home.Workspace()); err != nil {
			return err
		}
	}
	config.Log = slog.New(slog.NewJSONHandler(logs, nil))
	slog.SetDefault(config.Log) // the live view and the rooms log through it

	claim, err := link.ClaimHome(ctx, a.home, !c.Background)
	if err != nil {
		return err
	}
	// The claim is left for the process's end to release, since that is how `stop` knows of it.
	defer runtime.KeepAlive(claim)
	e, err := engine.Start(claim, config)
	if err != nil {
		return err
	}
	survivePipes()
	browser.Stdout, browser.Stderr = nil, nil // the owner's browser outlives our output
	fmt.Fprintf(a.stdout, "Serving at %s. MCP clients connect to %[1]s/mcp with a token from: roombrowser token --member NAME\n", e.URL())
	return e.Serve(ctx)
}

// survivePipes keeps the engine alive when whoever read its output has gone, such as the front that started it.
// Unlike signal.Ignore, this is not inherited by Chrome.
func survivePipes() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }
