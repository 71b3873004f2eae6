package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/drive/play"
	"github.com/roombrowser/roombrowser/internal/drive/procedure"
	"github.com/roombrowser/roombrowser/internal/record"
)

type playCommands struct {
	Play playCommand `cmd:"" group:"Procedures" help:"Play a procedure with no model."`
}

type playCommand struct {
	File   string        `arg:"" optional:"" help:"The procedure, a YAML file."`
	Set    []string      `sep:"none" placeholder:"NAME=VALUE" help:"Give a variable this value. Repeatable."`
	Device string        `placeholder:"NAME" help:"desktop, phone or tablet, in place of the procedure's device and viewport."`
	GIF    bool          `name:"gif" help:"Also write a GIF guide."`
	Video  bool          `help:"Also write an MP4. It needs ffmpeg."`
	Out    string        `placeholder:"DIR" help:"The folder to write to. Default: browser-runs in the workspace."`
	Wait   time.Duration `placeholder:"5m" help:"How long a pause waits for the owner. Default: not at all, or at a terminal with no limit."`
	Check  bool          `help:"Only check the procedure."`
	Schema bool          `help:"Print a JSON Schema of procedures, for an editor."`
	JSON   bool          `name:"json" help:"Print the evidence."`
}

func (playCommand) Help() string {
	return `Examples:

	roombrowser play export.yaml --set month=2026-12
	roombrowser play export.yaml --device phone --gif --video --out docs
	roombrowser play export.yaml --trust-site localhost:3000 --json`
}

func (c playCommand) Run(ctx context.Context, a *app) error {
	if c.Schema {
		_, err := a.stdout.Write(procedure.Schema())
		return err
	}
	p, err := c.load()
	if err != nil {
		return c.refuse(a, err)
	}
	if c.Check {
		if c.JSON {
			return a.printJSON(play.Unplayed(nil))
		}
		_, err := fmt.Fprintf(a.stdout, "%s: %d steps, no problems\n", c.File, len(p.Steps))
		return err
	}
	options, err := c.options(a)
	if err != nil {
		return c.refuse(a, err)
	}
	evidence, err := play.Play(ctx, p, options)
	if err != nil {
		return err
	}
	if c.JSON {
		err = a.printJSON(evidence)
	} else {
		_, err = fmt.Fprint(a.stdout, evidence.Summary(options.Out))
	}
	if evidence.Error == nil {
		return err
	}
	fmt.Fprintln(a.stderr, evidence.Complaint())
	switch failure := evidence.Error; {
	case failure.Code == play.NeedsHuman:
		return exitNeedsPerson
	case failure.Code == api.BadInput && failure.Step == 0:
		return exitBadInput
	default:
		return exitFailed
	}
}

func (c playCommand) load() (*procedure.Procedure, error) {
	set := map[string]string{}
	for _, entry := range c.Set {
		name, value, ok := strings.Cut(entry, "=")
		if !ok {
			return nil, api.Errorf(api.BadInput, "--set takes NAME=VALUE, and %.40q has no \"=\".", entry)
		}
		set[name] = value
	}
	device := strings.ToLower(c.Device)
	switch {
	case c.File == "":
		return nil, api.Errorf(api.BadInput, "Name the procedure to play: roombrowser play FILE")
	case device != "" && !slices.Contains(api.Devices(), device):
		return nil, api.Errorf(api.BadInput, "--device takes desktop, phone or tablet, not %.40q.", c.Device)
	case c.Wait < 0:
		return nil, api.Errorf(api.BadInput, "--wait cannot be negative.")
	}
	p, err := procedure.Load(c.File, set)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, api.Errorf(api.NotFound, "There is no file %s.", c.File)
	case err != nil:
		return nil, api.Errorf(api.BadInput, "%v", err)
	case device != "" && device != cmp.Or(p.Device, "desktop"):
		p.Device, p.Viewport = device, ""
	}
	return p, nil
}

// refuse prints what is wrong with no prefix, so that editors can follow each FILE:LINE.
func (c playCommand) refuse(a *app, err error) error {
	fmt.Fprintln(a.stderr, play.Printable(err.Error()))
	if c.JSON {
		if err := a.printJSON(play.Unplayed(err)); err != nil {
			return err
		}
	}
	return exitCodeOf(api.CodeOf(err))
}

func (c playCommand) options(a *app) (o play.Options, err error) {
	a.settings.Room = "" // a run of its own, never the one that an agent has in a shared room
	who, err := a.callerInNewRoom("play")
	if err != nil {
		return o, err
	}
	o = play.Options{Scripter: a.link, GIF: c.GIF, Video: c.Video, Progress: a.stderr}
	o.Owner = play.Owner{Service: a.link, Who: who, Out: a.stderr, Wait: c.Wait}
	if isTerminal(a.stdin) {
		o.Owner.Lines = play.ReadLines(a.stdin)
	}
	// At a terminal the question is asked there, and with nobody to wait for a window would open on a closed run.
	o.Owner.Who.CanAsk = o.Owner.Lines != nil || c.Wait == 0
	o.Out, err = absolute(cmp.Or(c.Out, filepath.Join(who.Workspace, record.RunsFolder)))
	return o, err
}
