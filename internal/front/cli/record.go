package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/drive/play"
	"github.com/roombrowser/roombrowser/internal/engine/link"
	"github.com/roombrowser/roombrowser/internal/record"
)

type recordCommands struct {
	Record recordCommand `cmd:"" group:"Procedures" help:"Do a job by hand, and get its replay, guide and procedure. It needs no model."`
}

type recordCommand struct {
	URL       string `arg:"" help:"The address at which the job begins."`
	Procedure string `placeholder:"NAME" help:"Also write a procedure that plays, in drafts/NAME."`
	Purpose   string `placeholder:"TEXT" help:"What the job is for: the title of its replay and guide."`
	Device    string `placeholder:"NAME" help:"desktop, phone or tablet."`
	GIF       bool   `name:"gif" help:"Also write a GIF guide."`
	Video     bool   `help:"Also write an MP4. It needs ffmpeg."`
	JSON      bool   `name:"json" help:"Print what was written, as browser_close answers it."`
}

func (recordCommand) Help() string {
	return `Do the job in Chrome's window or in the live view. Passwords and sign-ins are left out.
To finish, press Enter or Ctrl-C here, press Finish in the live view, or close Chrome's window.

	roombrowser record https://wiki.example.com --procedure new-page --gif
	roombrowser play drafts/new-page/new-page/procedure.yaml`
}

func (c recordCommand) Run(ctx context.Context, a *app) error {
	a.settings.Room = "" // a run of its own, never the one that an agent has in a shared room
	who, err := a.callerInNewRoom("record")
	if err != nil {
		return err
	}
	if err := record.Check(record.Options{Workspace: who.Workspace, Procedure: c.Procedure}); err != nil { // now, and not when the job is done
		return err
	}
	who.CanAsk, who.SignsIn = true, true // the person is about to drive, so no pause need call them
	if err = c.open(ctx, a, who); err == nil {
		err = c.follow(ctx, a, who)
	}
	if err != nil {
		_, _ = link.Close.DoIfRunning(context.WithoutCancel(ctx), a.link, who, api.CloseArgs{}) // what was done still leaves a replay
		return err
	}
	return c.close(context.WithoutCancel(ctx), a, who)
}

func (c recordCommand) open(ctx context.Context, a *app, who api.Caller) error {
	args := api.OpenArgs{URL: c.URL, Device: c.Device, Video: c.Video}
	answer := a.link.Open(ctx, who, args)
	if answer.Head.Pause == api.LeavingSite && answer.Question != nil { // the address that they gave leads there
		if err := a.link.Reply(ctx, who, api.Reply{Run: answer.Head.Run, ID: answer.Question.ID, Approve: true}); err != nil {
			return err
		}
		answer = api.Resume(ctx, a.link, who, &args, answer)
	}
	if answer.Head.Status == api.Failed {
		return api.Errorf(answer.Head.Error, "%s", answer.Head.Reason)
	}
	recording, err := link.Record.Do(ctx, a.link, who, link.Nothing{})
	if err != nil {
		return err
	}
	where := "Chrome has no window here, so open this link, and take over"
	if recording.Window {
		where = "Do the job in Chrome's window, or take over at this link"
	}
	fmt.Fprintf(a.stderr, "Recording. %s:\n  %s\nLive view: %s\nPress Enter or Ctrl-C here when you are done.\n\n", where, recording.Invitation, answer.Head.Live)
	return nil
}

// follow prints the steps until the person is done.
func (c recordCommand) follow(ctx context.Context, a *app, who api.Caller) error {
	ctx, finish := context.WithCancel(ctx)
	defer finish()
	go func() {
		if _, typed := <-play.ReadLines(a.stdin); typed { // without a terminal the input ends at once, which says nothing
			finish()
		}
	}()
	for n := 0; ; {
		progress, err := link.Follow.DoIfRunning(ctx, a.link, who, n)
		if ctx.Err() != nil {
			return nil
		}
		for _, line := range progress.Lines {
			n++
			fmt.Fprintf(a.stderr, "%3d  %s\n", n, play.Printable(line))
		}
		if err != nil || progress.Over {
			return err
		}
	}
}

func (c recordCommand) close(ctx context.Context, a *app, who api.Caller) error {
	answer := a.link.Close(ctx, who, api.CloseArgs{Procedure: c.Procedure, Purpose: c.Purpose, GIF: c.GIF})
	head := answer.Head
	switch {
	case head.Status == api.Failed && head.Run != "":
		return api.Errorf(head.Error, "%s The run is still open: roombrowser close --run %s", head.Reason, head.Run)
	case head.Status == api.Failed || len(head.Closed) == 0:
		return api.Errorf(cmp.Or(head.Error, api.UnknownRun), "The run was closed elsewhere. Its replay is in %s.", record.RunsFolder)
	case c.JSON:
		return a.printJSON(head)
	}
	closed := head.Closed[0]
	if closed.Procedure != "" {
		closed.Procedure = filepath.Join(closed.Procedure, c.Procedure, "procedure.yaml")
	}
	fmt.Fprintln(a.stderr)
	for _, file := range [][2]string{{"Replay", closed.Replay}, {"Guide", closed.GIF}, {"Video", closed.Video}, {"Procedure", closed.Procedure}} {
		if file[1] != "" {
			fmt.Fprintf(a.stdout, "%s: %s\n", file[0], filepath.Join(head.Workspace, file[1]))
		}
	}
	if c.GIF && closed.GIF == "" {
		fmt.Fprintln(a.stderr, "There is no guide, since no step has a picture. The replay says why.")
	}
	for _, check := range closed.Checks {
		if !check.OK {
			fmt.Fprintf(a.stderr, "The video failed its check %q: %s\n", check.Name, check.Detail)
		}
	}
	return nil
}
