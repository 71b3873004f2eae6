// Package play plays a procedure through the engine with no model, and waits for the run's owner
// at its pauses.
package play

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/drive/procedure"
	"github.com/roombrowser/roombrowser/internal/record"
	"github.com/roombrowser/roombrowser/internal/record/video"
)

// Options say how to play.
type Options struct {
	Owner    Owner // its Service and Who make the calls
	Scripter api.Scripter
	Out      string // an absolute folder
	GIF      bool
	Video    bool
	Progress io.Writer
}

// player holds one play's state. One goroutine uses it.
type player struct {
	Options
	procedure *procedure.Procedure
	folder    *record.Folder
	evidence  Evidence
	approved  bool      // the owner approved the latest act
	run       string    // "" until the first open
	stage     api.Stage // gathers what comes before the first open
	files     []string  // absolute
}

// Play plays p in a run of its own and writes the evidence, also when a step fails or ctx ends.
// The error says that the evidence could not be written.
func Play(ctx context.Context, p *procedure.Procedure, o Options) (Evidence, error) {
	folder, err := record.OpenFolder(o.Owner.Who.Workspace, o.Out)
	if err != nil {
		return Evidence{}, api.Errorf(api.BadInput, "The output folder cannot be made (%v). Choose another with --out.", err)
	}
	defer folder.Close()
	pl := player{Options: o, procedure: p, folder: folder, evidence: newEvidence(), stage: api.Stage{Out: o.Out, Name: p.Name}}
	if err := pl.prepare(); err != nil {
		pl.evidence.fail(0, api.Failure(err))
	} else {
		pl.steps(ctx)
	}
	if pl.run != "" || ctx.Err() != nil { // an open that was interrupted may have made a run all the same
		pl.close(context.WithoutCancel(ctx))
	}
	pl.evidence.list(o.Out, pl.files)
	data, _ := json.MarshalIndent(pl.evidence, "", "  ") // plain data always encodes
	if _, err := folder.Save(p.Name+".evidence.json", record.Bytes(append(data, '\n'))); err != nil {
		return pl.evidence, fmt.Errorf("the evidence could not be written: %w", err)
	}
	return pl.evidence, nil
}

// prepare finds what the steps will need, and says which password goes where.
func (pl *player) prepare() (err error) {
	for _, s := range pl.procedure.Steps {
		if s.PasswordEnv == "" {
			continue
		}
		if os.Getenv(s.PasswordEnv) == "" {
			return api.Errorf(api.BadInput, "%s: the environment has no %s. Set it, or take user and password_env out to sign in yourself.", s.At, s.PasswordEnv)
		}
		address, _ := url.Parse(s.Value) // checked when it was read
		pl.say("The password in %s goes to %s://%s.", s.PasswordEnv, address.Scheme, address.Host)
	}
	if pl.Video {
		pl.stage.FFmpeg, err = video.FindFFmpeg()
	}
	return err
}

func (pl *player) steps(ctx context.Context) {
	steps := pl.procedure.Steps
	for i, s := range steps {
		pl.say("%*d/%d %s", len(fmt.Sprint(len(steps))), i+1, len(steps), title(s))
		began := time.Now()
		result := pl.step(ctx, s, steps[i+1:])
		if ctx.Err() != nil {
			result.Answer = api.Failure(api.Errorf(Interrupted, "The play was interrupted."))
		}
		done := StepResult{Action: s.Action, Status: Passed, MS: time.Since(began).Milliseconds(), At: s.At.String()}
		if result.Skipped {
			done.Status = Skipped
		} else if result.Head.Status != api.OK {
			done.Status = Failed
		}
		pl.evidence.Steps = append(pl.evidence.Steps, done)
		if done.Status == Failed {
			pl.evidence.fail(i+1, result.Answer)
			return
		}
	}
}

// close ends the run, which writes its replay, guide and video.
func (pl *player) close(ctx context.Context) {
	if failure := pl.evidence.Error; failure != nil {
		line := fmt.Sprintf("Step %d failed. %s", failure.Step, failure.Reason)
		pl.Scripter.Script(ctx, pl.Owner.Who, api.ScriptArgs{Run: pl.run, Op: api.OpNote, Text: line}) // the evidence says so in any case
	}
	if pl.Video {
		pl.say("Encoding the video.")
	}
	answer := pl.Owner.Service.Close(ctx, pl.Owner.Who, api.CloseArgs{Run: pl.run, GIF: pl.GIF, Purpose: pl.procedure.Purpose})
	if pl.collect(answer); answer.Head.Status != api.OK {
		pl.evidence.fail(0, answer)
	}
	for _, closed := range answer.Head.Closed {
		for _, file := range []string{closed.Replay, closed.GIF, closed.Video} {
			if file != "" {
				pl.files = append(pl.files, filepath.Join(pl.Out, filepath.Base(file)))
			}
		}
		for _, check := range closed.Checks {
			pl.evidence.Checks = append(pl.evidence.Checks, check)
			if !check.OK {
				pl.evidence.fail(0, api.Failure(api.Errorf(api.Internal, "The video failed its check %q: %s", check.Name, check.Detail)))
			}
		}
	}
}

func (pl *player) say(format string, args ...any) {
	fmt.Fprintln(pl.Progress, Printable(fmt.Sprintf(format, args...)))
}

// title is a step's line of progress. It leaves out what is typed or masked, since logs are kept.
func title(s procedure.Step) string {
	if s.Action == procedure.Mask {
		return s.Action
	}
	return strings.TrimSpace(fmt.Sprintf("%s %.100s", s.Action, strings.Join(strings.Fields(cmp.Or(s.Value, s.Control)), " ")))
}
