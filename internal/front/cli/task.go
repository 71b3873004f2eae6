package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/drive/play"
	"github.com/roombrowser/roombrowser/internal/drive/systemone"
	"github.com/roombrowser/roombrowser/internal/drive/task"
	"github.com/roombrowser/roombrowser/internal/drive/task/models"
	"github.com/roombrowser/roombrowser/internal/judge/site"
	"github.com/roombrowser/roombrowser/internal/record"
)

type taskCommands struct {
	Task taskCommand `cmd:"" help:"Have a model work toward a goal."`
	Repl replCommand `cmd:"" help:"Give a model goal after goal on one run."`
}

// systemOneKey has no flag, since a command line is visible to other users.
const systemOneKey = envPrefix + "_SYSTEMONE_KEY"

const choiceTimeout = time.Minute

// goalFlags are the flags that task and repl share.
type goalFlags struct {
	URL            string        `placeholder:"URL" help:"The page to start on."`
	MaxSteps       int           `default:"60" help:"The most calls for one goal."`
	Model          string        `placeholder:"NAME" help:"The text model: Anthropic's with ANTHROPIC_API_KEY, or a compatible one with OPENAI_API_KEY or OPENAI_BASE_URL."`
	SystemOne      string        `name:"systemone" placeholder:"URL" help:"A choice model that picks each step. The text model then only writes what to type."`
	SystemOneModel string        `name:"systemone-model" placeholder:"NAME" help:"Which model --systemone is asked for. Default: jev-latest."`
	GIF            bool          `help:"Also make a GIF guide."`
	Procedure      string        `placeholder:"NAME" help:"If the goal is done, save its steps as a skill pack draft."`
	Wait           time.Duration `placeholder:"DURATION" help:"How long a pause waits for you. Default: no limit at a terminal, else not at all."`
}

// options checks all that can be checked before a page opens or a token is spent.
func (f goalFlags) options(a *app) (options task.Options, err error) {
	if f.MaxSteps < 1 || f.Wait < 0 {
		return options, api.Errorf(api.BadInput, "--max-steps must be at least 1, and --wait cannot be negative.")
	}
	who, err := a.caller()
	if err != nil {
		return options, err
	}
	if err := record.Check(record.Options{Workspace: who.Workspace, Procedure: f.Procedure}); err != nil {
		return options, err
	}
	options = task.Options{
		Owner:    play.Owner{Service: a.link, Who: who, Out: a.stderr, Wait: f.Wait},
		MaxSteps: f.MaxSteps, URL: f.URL, GIF: f.GIF, Procedure: f.Procedure,
	}
	options.Pilot, err = f.pilot(a.stderr)
	return options, err
}

func (f goalFlags) pilot(progress io.Writer) (task.Pilot, error) {
	writer := func() (task.Model, error) { return models.FromEnv(os.Getenv, f.Model, progress) }
	if f.SystemOne == "" && f.SystemOneModel != "" {
		return nil, api.Errorf(api.BadInput, "--systemone-model needs --systemone, the address of the choice model.")
	}
	if f.SystemOne == "" {
		model, err := writer()
		return task.Talker{Model: model}, err
	}
	address := site.Parse(f.SystemOne)
	if address == nil {
		return nil, api.Errorf(api.BadInput, "--systemone must be an http or https address, such as http://127.0.0.1:8000%s.", systemone.Path)
	}
	if path := strings.TrimRight(address.Path, "/"); path == "" || path == "/v1" {
		address.Path = systemone.Path
	}
	choices := systemone.Client{HTTP: &http.Client{Timeout: choiceTimeout}, URL: address.String(), Token: os.Getenv(systemOneKey)}
	choices.Model = cmp.Or(f.SystemOneModel, systemone.DefaultModel)
	return task.Chooser{Choices: choices, Key: systemOneKey, Writer: writer}, nil
}

type taskCommand struct {
	Goal []string `arg:"" optional:"" sep:"none" help:"What to do, in your own words."`
	File string   `placeholder:"FILE" help:"A list of goals, one on each line, or - for stdin. Each gets a run of its own."`
	goalFlags
	JSON bool `help:"Print each goal's result as one line of JSON."`
}

func (c *taskCommand) Run(ctx context.Context, a *app) error {
	goals, err := c.goals(a.stdin)
	if err != nil {
		return err
	}
	if len(goals) > 1 && c.Procedure != "" {
		return api.Errorf(api.BadInput, "--procedure names the draft of one goal, and %s has %d.", c.File, len(goals))
	}
	options, err := c.options(a)
	if err != nil {
		return err
	}
	if isTerminal(a.stdin) {
		options.Owner.Lines = play.ReadLines(a.stdin)
	}
	var first error
	for i := 0; i < len(goals) && ctx.Err() == nil; i++ {
		if len(goals) > 1 {
			fmt.Fprintf(a.stderr, "Goal %d of %d: %s\n", i+1, len(goals), play.Printable(goals[i]))
		}
		first = cmp.Or(first, c.pursue(ctx, a, options, goals[i]))
	}
	return cmp.Or(first, ctx.Err())
}

func (c *taskCommand) goals(stdin io.Reader) ([]string, error) {
	goal := strings.Join(c.Goal, " ")
	switch {
	case c.File == "":
		return []string{goal}, task.CheckGoal(goal)
	case goal != "":
		return nil, api.Errorf(api.BadInput, "Give a goal or --file, not both.")
	case c.File == "-":
		return task.ReadGoals("stdin", stdin)
	}
	file, err := os.Open(c.File)
	if err != nil {
		return nil, api.Errorf(api.NotFound, "Cannot read the list of goals: %v", err)
	}
	defer func() { _ = file.Close() }()
	return task.ReadGoals(c.File, file)
}

func (c *taskCommand) pursue(ctx context.Context, a *app, options task.Options, goal string) (err error) {
	session := task.NewSession(options)
	result := session.Pursue(ctx, goal)
	records, closeErr := session.Close(ctx)
	if result.Records = records; c.JSON {
		err = a.printJSON(result)
	} else {
		_, err = io.WriteString(a.stdout, result.Text())
	}
	switch {
	case closeErr != nil || err != nil:
		return cmp.Or(closeErr, err)
	case result.Status == task.Done:
		return nil
	case result.Pause != "":
		return exitNeedsPerson
	}
	return exitCodeOf(result.Error)
}

type replCommand struct {
	goalFlags
}

func (c *replCommand) Run(ctx context.Context, a *app) error {
	options, err := c.options(a)
	if err != nil {
		return err
	}
	lines := play.ReadLines(a.stdin)
	if isTerminal(a.stdin) { // a piped line is the next goal, never an approval
		options.Owner.Lines = lines
	}
	session := task.NewSession(options)
	session.Converse(ctx, lines, a.stdout)
	records, closeErr := session.Close(ctx)
	_, err = io.WriteString(a.stdout, records.Text())
	return cmp.Or(closeErr, err)
}
