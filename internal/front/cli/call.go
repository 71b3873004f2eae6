package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/alecthomas/kong"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/audience/bnbloc"
	"github.com/roombrowser/roombrowser/internal/front/mcp"
	"github.com/roombrowser/roombrowser/internal/front/tools"
)

type callCommands struct {
	MCP   mcpCommand  `cmd:"" name:"mcp" help:"Serve the five tools to an MCP client on stdio."`
	Open  callCommand `cmd:"" help:"Open a page: start your run, or send it to an address."`
	View  callCommand `cmd:"" help:"Read the page, or save a picture of it."`
	Find  callCommand `cmd:"" help:"Find controls by a description."`
	Act   callCommand `cmd:"" help:"Click, type, select, press a key, scroll, wait and more."`
	Close callCommand `cmd:"" help:"End the run and write its replay."`
	Runs  runsCommand `cmd:"" help:"List your open runs."`
}

func newCallCommands() callCommands {
	return callCommands{
		Open: newCallCommand(tools.Open, []string{"url"}, `
			open https://example.com
			open http://localhost:3000 --device phone --trust-site localhost:3000`),
		View: newCallCommand(tools.View, nil, `
			view --screenshot page.jpg
			view --show markdown --match article
			view --show tables --part 2 --json`),
		Find: newCallCommand(tools.Find, []string{"what"}, `
			find search box
			find "edit invoice 42"`),
		Act: newCallCommand(tools.Act, []string{"action", "element"}, `
			act click 7
			act type 3 --text Berlin --then '[{"action":"press","key":"Enter"}]'
			act click --what "New order" --then '[{"action":"type","what":"Quantity","text":"2"}]'
			act select 4 --option Europe
			act upload 5 --files a.pdf --files b.pdf
			act drag --path 100,300,400,300
			act dialog --accept false
			act wait
			act click 7 --confirmed`),
		Close: newCallCommand(tools.Close, nil, `
			close --gif
			close --procedure export-invoices --purpose "Export one month's invoices"`),
	}
}

// callCommand is one of the five calls. It never asks for an approval, because agents use it too.
type callCommand struct {
	kong.Plugins      // the tool's arguments
	JSON         bool `help:"Print one JSON object: the head, plus page."`

	tool      tools.Tool
	arguments toolArguments
	examples  string
}

func newCallCommand(tool tools.Tool, positional []string, examples string) callCommand {
	tool = tool.WithOptionalRun()
	arguments := newToolArguments(tool, positional)
	return callCommand{Plugins: kong.Plugins{arguments.target()}, tool: tool, arguments: arguments, examples: examples}
}

// Help implements kong.HelpProvider.
func (c *callCommand) Help() string {
	return "It prints a line of JSON, then what the site wrote, inside a fence. " +
		"Exit code 6 means that the run has paused for a person: they answer at the live link, " +
		"\"act wait\" waits for them, and --confirmed repeats a step that they approved.\n\nExamples:\n" +
		strings.ReplaceAll(c.examples, "\n\t\t\t", "\n  roombrowser ")
}

func (c *callCommand) Run(ctx context.Context, a *app) error {
	answer, err := c.answer(ctx, a)
	if err != nil {
		answer = api.Failure(err)
	}
	if c.JSON {
		err = a.printJSON(tools.ResultOf(answer))
	} else {
		_, err = fmt.Fprintln(a.stdout, answer.Text())
	}
	return cmp.Or(err, exitFor(answer.Head))
}

func (c *callCommand) answer(ctx context.Context, a *app) (answer api.Answer, err error) {
	values, err := c.arguments.values()
	if err != nil {
		return answer, err
	}
	picture, wantsPicture := values[screenshotFlag]
	if wantsPicture {
		values[screenshotFlag] = "true"
	}
	who, err := a.caller()
	if err != nil {
		return answer, err
	}
	arguments, _ := json.Marshal(values) // plain data always encodes
	answer = c.tool.Do(ctx, a.link, who, arguments)
	if answer.Screenshot != nil {
		err = savePicture(picture, answer.Screenshot)
		answer.Screenshot = nil
	}
	return answer, err
}

type mcpCommand struct{}

// Help implements kong.HelpProvider.
func (*mcpCommand) Help() string {
	return `An MCP client starts this command itself. For Claude Code:

  claude mcp add roombrowser -- roombrowser mcp

For a client that is set up in JSON:

  {"mcpServers": {"roombrowser": {"command": "roombrowser", "args": ["mcp"]}}}`
}

func (*mcpCommand) Run(ctx context.Context, a *app) error {
	base, err := a.callerInNewRoom("mcp")
	if err != nil {
		return err
	}
	who := func(context.Context) (api.Caller, error) { return base, nil }
	if relay, inRoom := bnbloc.FromEnv(); inRoom {
		who = func(ctx context.Context) (api.Caller, error) { return relay.Caller(ctx, base) }
	}
	if isTerminal(a.stdin) {
		fmt.Fprintln(a.stderr, "Waiting for an MCP client on stdin; Ctrl-C ends it. To set one up, see: roombrowser mcp --help")
	}
	return mcp.ServeStdio(ctx, a.link, who, a.stdin, a.stdout)
}

type runsCommand struct {
	JSON bool `help:"Print one JSON object."`
}

func (c *runsCommand) Run(ctx context.Context, a *app) error {
	runs, err := a.link.Runs(ctx, a.settings)
	switch {
	case err != nil:
		return err
	case c.JSON:
		return a.printJSON(tools.RunListOf(runs))
	case len(runs) == 0:
		fmt.Fprintln(a.stderr, "You have no open runs. Start one with: roombrowser open URL")
		return nil
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	printRuns(table, runs)
	return table.Flush()
}

func printRuns(table *tabwriter.Writer, runs []api.RunInfo) {
	fmt.Fprintln(table, "RUN\tMEMBER\tROOM\tSTEPS\tPAUSE\tAT\tLIVE")
	for _, r := range runs {
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%s\t%s\t%s\n", r.Run, r.Member, r.Room, r.Steps, cmp.Or(r.Pause, "-"), cmp.Or(r.Origin, "-"), r.Live)
	}
}
