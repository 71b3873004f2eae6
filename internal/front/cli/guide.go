package cli

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/pkg/browser"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/browser/launch"
	"github.com/roombrowser/roombrowser/internal/browser/printer"
	"github.com/roombrowser/roombrowser/internal/record"
	"github.com/roombrowser/roombrowser/internal/record/guide"
	"github.com/roombrowser/roombrowser/internal/record/guide/editor"
)

type guideCommands struct {
	Guide guideCommand `cmd:"" group:"Procedures" help:"Make a guide from a replay, as a GIF, Markdown, PDF or HTML."`
}

type guideCommand struct {
	Replay  string   `arg:"" help:"The replay, an HTML file that closing a run wrote."`
	Out     string   `env:"-" placeholder:"FILE" help:"The file to write. Its extension chooses the format: .gif, .md, .pdf or .html."`
	Skip    []string `env:"-" sep:"none" placeholder:"2-3,7" help:"Leave out these steps, by the guide's numbers."`
	Caption []string `env:"-" sep:"none" placeholder:"N=TEXT" help:"Give step N this caption. Repeatable."`
	Title   string   `env:"-" placeholder:"TEXT" help:"The guide's title, in place of the replay's."`
	List    bool     `env:"-" help:"Print the guide's steps with their numbers."`
	Edit    bool     `env:"-" help:"Open a local page to drop, reword and blur steps, and to save."`
}

func (guideCommand) Help() string {
	return `Examples:

	roombrowser guide browser-runs/run_1a2b.html --list
	roombrowser guide browser-runs/run_1a2b.html --skip 2-3,7 --caption 4='Press Export' --out export.pdf
	roombrowser guide browser-runs/run_1a2b.html --edit`
}

func (c guideCommand) Run(ctx context.Context, a *app) error {
	whole, err := record.ReadGuide(c.Replay)
	if err != nil {
		return err
	}
	if c.Out == "" && !c.Edit && !c.List {
		return api.Errorf(api.BadInput, "Name the file to write, as in --out guide.pdf, or use --edit or --list.")
	}
	if c.Out != "" {
		if err := cmp.Or(guide.CheckName(c.Out), c.spareReplay(c.Out)); err != nil {
			return err
		}
	}
	whole.Title = cmp.Or(strings.TrimSpace(c.Title), whole.Title)
	g, err := whole.Amended(c.Skip, c.Caption)
	if err != nil {
		return err
	}
	for i, step := range g.Steps {
		if c.List {
			fmt.Fprintf(a.stdout, "%3d  %s\n", i+1, fence.Line(step.Caption))
		}
	}
	if lacking := g.Unpictured(); len(lacking) > 0 {
		fmt.Fprintf(a.stderr, "roombrowser: the replay has no picture for these steps of the guide: %s\n", fence.Clip(strings.Trim(fmt.Sprint(lacking), "[]"), 200))
	}
	save := func(ctx context.Context, g guide.Guide, file string) error {
		if err := c.spareReplay(file); err != nil {
			return err
		}
		err := record.SaveGuide(ctx, g, file, func(ctx context.Context, html []byte) ([]byte, error) {
			return printer.PDF(ctx, a.settings.Browser, html)
		})
		if err == nil {
			fmt.Fprintf(a.stdout, "Wrote %s, with %d of the %d steps.\n", file, len(g.Steps), len(whole.Steps))
		}
		return err
	}
	switch {
	case c.Edit:
		return c.edit(ctx, a, editor.Config{Guide: g, Save: save})
	case c.Out != "":
		return save(ctx, g, c.Out)
	}
	return nil
}

func (c guideCommand) spareReplay(file string) error {
	replay, _ := os.Stat(c.Replay)
	if out, err := os.Stat(file); err == nil && os.SameFile(replay, out) {
		return api.Errorf(api.BadInput, "%s is the replay itself. Give the guide another name.", file)
	}
	return nil
}

func (c guideCommand) edit(ctx context.Context, a *app, config editor.Config) (err error) {
	if config.File, err = filepath.Abs(cmp.Or(c.Out, strings.TrimSuffix(c.Replay, filepath.Ext(c.Replay))+"-guide.gif")); err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("starting the editor: %w", err)
	}
	e := editor.New(config, listener)
	fmt.Fprintf(a.stdout, "The editor is at %s until you press Ctrl-C.\n", e.URL())
	if !a.settings.Browser.Headless && launch.FindDisplay() {
		go browser.OpenURL(e.URL()) //nolint:errcheck // its address has been printed
	}
	return e.Serve(ctx)
}
