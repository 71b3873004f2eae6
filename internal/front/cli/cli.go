// Package cli is the roombrowser command: its flags, its subcommands and its exit codes.
//
// A subcommand is a struct with the method Run(context.Context, *app) error. The context ends at
// the first interrupt or SIGTERM. The error is printed, and its api.Code picks the exit code.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/willabides/kongplete"
	"golang.org/x/term"

	"github.com/roombrowser/roombrowser/internal/api"
)

const envPrefix = "ROOMBROWSER"

// root lists the subcommands. Each group has a file of its own.
type root struct {
	globals
	callCommands
	engineCommands
	memberCommands
	chatCommands
	permissionCommands
	recordCommands
	playCommands
	guideCommands
	profileCommands
	taskCommands
	demoCommands
	doctorCommands

	Completion kongplete.InstallCompletions `cmd:"" help:"Print the lines that turn on completion in your shell."`
}

// Main runs the command with args and returns its exit code.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	dropEmptyVariables()

	err := execute(ctx, args, os.Stdin, os.Stdout, os.Stderr)
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "roombrowser:", err)
		return int(exitCodeOf(api.CodeOf(err)))
	}
	return 0
}

func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) error {
	var commands root
	parser, err := newParser(&commands, kong.Writers(stdout, stderr), kong.BindFor(ctx))
	if err != nil {
		return err
	}
	kongplete.Complete(parser)

	if trace, err := kong.Trace(parser, args); err == nil && trace.Error == nil && trace.Selected() == nil && !asksForHelp(trace) {
		if isTerminal(stdin) {
			args = []string{"--help"}
		} else {
			args = slices.Insert(slices.Clone(args), 0, "mcp")
		}
	}
	command, err := parser.Parse(args)
	if err != nil {
		return api.Errorf(api.BadInput, "%s. See: roombrowser --help", strings.TrimRight(err.Error(), ".?"))
	}
	a, err := newApp(commands.globals, stdin, stdout, stderr)
	if err != nil {
		return err
	}
	defer a.link.Disconnect()
	return command.Run(a)
}

func newParser(commands *root, options ...kong.Option) (*kong.Kong, error) {
	commands.callCommands = newCallCommands()
	return kong.New(commands, append(options,
		kong.Name("roombrowser"),
		kong.Description("The browser that a chat-room agent operates for a person. To see it work, run: roombrowser demo"),
		kong.Vars{"version": versionLine()},
		kong.DefaultEnvars(envPrefix),
		kong.WithHyphenPrefixedParameters(true), // --chrome-arg --lang=de, --text -5
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true, FlagsLast: true}),
	)...)
}

func asksForHelp(trace *kong.Context) bool {
	return slices.ContainsFunc(trace.Path, func(p *kong.Path) bool { return p.Flag != nil && p.Flag.Name == "help" })
}

// dropEmptyVariables makes an empty variable mean an unset one, as it does in a host's settings form.
func dropEmptyVariables() {
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); value == "" && strings.HasPrefix(name, envPrefix+"_") {
			_ = os.Unsetenv(name) // it fails only for a malformed name
		}
	}
}

// isTerminal reports whether stream, such as an app's stdin or stderr, is a terminal.
func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
