package play

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/drive/procedure"
	"github.com/roombrowser/roombrowser/internal/record"
	"github.com/roombrowser/roombrowser/internal/record/picture"
)

// retryAfter spaces the tries at a control that was covered, or replaced just as it was found.
const retryAfter = 150 * time.Millisecond

var passed = api.ScriptAnswer{Answer: api.Answer{Head: api.Head{Status: api.OK}}}

var marks = map[string]string{
	procedure.Highlight: picture.Frame,
	procedure.Spotlight: picture.Spotlight,
	procedure.Annotate:  picture.Annotate,
}

// step plays s. The steps after it say who deals with a pause that it raises.
func (pl *player) step(ctx context.Context, s procedure.Step, after []procedure.Step) api.ScriptAnswer {
	args := api.ScriptArgs{Control: s.Control, Under: s.Under, Href: s.Href, Nth: s.Nth, Text: s.Value, Caption: s.Caption, Timeout: s.Timeout}
	switch s.Action {
	case procedure.Set:
		return passed // its values were filled in when the procedure was read
	case procedure.Open:
		return api.ScriptAnswer{Answer: pl.open(ctx, s, after)}
	case procedure.SignIn:
		return pl.signIn(ctx, s)
	case procedure.Sleep:
		return pl.sleep(ctx, s)
	case procedure.Screenshot:
		args.Op, args.Scale = api.OpScreenshot, s.Scale
		return pl.save(s.Value, pl.script(ctx, args))
	case procedure.Assert:
		args.Op, args.URL, args.Absent = api.OpAssert, s.URL, s.Absent
	case procedure.Highlight, procedure.Spotlight, procedure.Annotate:
		args.Op, args.Mark, args.Text = api.OpMark, marks[s.Action], api.Step{Text: s.Text}.Typed()
	case procedure.Mask:
		args.Op, pl.stage.Masks = api.OpMask, append(pl.stage.Masks, s.Value)
	case procedure.Blackout:
		args.Op, args.On, pl.stage.Blackout = api.OpBlackout, s.On, s.On
	case procedure.Note:
		args.Op = api.OpNote
		if pl.run == "" {
			pl.stage.Notes = append(pl.stage.Notes, s.Value)
		}
	case api.Dialog:
		covered := pl.approved && s.On
		answer := pl.act(ctx, s, after)
		if covered && answer.Head.Error == api.NoEffect { // the approval of the step before answered it
			return api.ScriptAnswer{Answer: passed.Answer, Skipped: true}
		}
		return api.ScriptAnswer{Answer: answer}
	case api.Click:
		return pl.click(ctx, s, args, after)
	default:
		if s.Action != api.Wait || s.Value+s.Absent == "" {
			return api.ScriptAnswer{Answer: pl.act(ctx, s, after)}
		}
		args.Op, args.Absent = api.OpAssert, s.Absent // unlike the tool's wait, it keeps to the step's timeout
	}
	if pl.run == "" {
		return passed // the first open takes it along
	}
	return pl.script(ctx, args)
}

// click skips a control that need not show and does not, or that is already as the click would leave it.
func (pl *player) click(ctx context.Context, s procedure.Step, control api.ScriptArgs, after []procedure.Step) api.ScriptAnswer {
	answer, skipped := passed, api.ScriptAnswer{Answer: passed.Answer, Skipped: true}
	if s.Unless != "" {
		control.Op, control.Action = api.OpLocate, s.Action
		if answer = pl.script(ctx, control); answer.State == s.Unless {
			pl.say("Skipped, since it is %s already.", s.Unless)
			return skipped
		}
	}
	if answer.Head.Status == api.OK {
		answer = api.ScriptAnswer{Answer: pl.act(ctx, s, after)}
	}
	if s.On && answer.Head.Error == api.NoSuchElement {
		pl.say("Skipped, since it did not show.")
		return skipped
	}
	return answer
}

func (pl *player) open(ctx context.Context, s procedure.Step, after []procedure.Step) api.Answer {
	args := api.OpenArgs{URL: s.Value, Caption: s.Caption}
	if pl.run == "" {
		args.Device, args.Viewport, args.Video, args.Stage = pl.procedure.Device, pl.procedure.Viewport, pl.Video, &pl.stage
	}
	return pl.perform(ctx, after, &args, func(who api.Caller) api.Answer {
		answer := pl.Owner.Service.Open(ctx, who, args)
		if pl.run == "" && answer.Head.Run != "" {
			pl.run, args.Stage = answer.Head.Run, nil
			if answer.Head.Live != "" {
				pl.say("Live view: %s", answer.Head.Live)
			}
		}
		return answer
	})
}

func (pl *player) act(ctx context.Context, s procedure.Step, after []procedure.Step) api.Answer {
	args := api.ActArgs{Run: pl.run, Step: toolStep(s)}
	for deadline := time.Now().Add(s.Timeout); ; {
		for _, c := range []struct {
			api.ScriptArgs
			number *int
		}{{api.ScriptArgs{Control: s.Control, Under: s.Under, Href: s.Href, Nth: s.Nth, Action: s.Action}, &args.Element}, {api.ScriptArgs{Control: s.To}, &args.To}} {
			if c.Control == "" {
				continue
			}
			c.Op, c.Timeout = api.OpLocate, max(time.Until(deadline), 0)
			found := pl.script(ctx, c.ScriptArgs)
			if found.Head.Status != api.OK {
				return found.Answer
			}
			*c.number = found.Element
		}
		answer := pl.perform(ctx, after, &args, func(who api.Caller) api.Answer { return pl.Owner.Service.Act(ctx, who, args) })
		nothingDone := answer.Head.Error == api.Covered || answer.Head.Error == api.NoSuchElement
		if !nothingDone || pl.approved || time.Until(deadline) < retryAfter || !pause(ctx, retryAfter) {
			return answer
		}
	}
}

// toolStep is s as browser_act takes it, less the numbers of its controls.
func toolStep(s procedure.Step) api.Step {
	step := api.Step{
		Action: s.Action, Text: s.Text, Option: s.Option, Key: s.Key, File: s.File, Files: s.Files,
		X: s.X, Y: s.Y, Path: s.Path, Tab: s.Tab, Caption: s.Caption,
	}
	switch s.Action {
	case api.Press:
		step.Key = s.Value
	case api.Scroll:
		step.Direction = s.Value
	case api.Dialog:
		step.Accept = &s.On
	case api.Ask, api.NewTab, api.Eval:
		step.Text = &s.Value
	}
	return step
}

// perform makes an open or an act, whose arguments args points to, and sees it through its pauses unless the next step ends them.
func (pl *player) perform(ctx context.Context, after []procedure.Step, args any, call func(who api.Caller) api.Answer) api.Answer {
	var next procedure.Step
	if i := slices.IndexFunc(after, procedure.Step.UsesPage); i >= 0 {
		next = after[i]
	}
	who := pl.Owner.Who
	who.SignsIn = next.PasswordEnv != ""
	try := func(call func(api.Caller) api.Answer) api.Answer {
		answer := call(who)
		for answer.Head.Error == api.PersonDriving && ctx.Err() == nil {
			pl.say("Waiting while a person has control.")
			pl.Owner.Service.Act(ctx, who, api.ActArgs{Run: pl.run, Step: api.Step{Action: api.Wait}})
			answer = call(who)
		}
		if pl.collect(answer); ends(next, answer.Head.Pause) {
			return passed.Answer
		}
		return answer
	}
	pl.approved = false
	answer := pl.Owner.Settle(ctx, try(call), func(paused api.Answer) api.Answer {
		pl.approved, paused.Head.Files = true, nil // those have been collected
		return try(func(who api.Caller) api.Answer { return api.Resume(ctx, pl.Owner.Service, who, args, paused) })
	})
	// An approval covers its step's confirm(), so a recording has no step for it. Trust stands in for the approval.
	if answer.Head.Dialog == "confirm" && next.Action != api.Dialog {
		answer = pl.Owner.Service.Act(ctx, who, api.ActArgs{Run: pl.run, Step: api.Step{Action: api.Dialog, Accept: new(true)}})
		pl.collect(answer)
	}
	return answer
}

// ends reports whether a step is the procedure's own way out of a pause.
func ends(next procedure.Step, pause api.Pause) bool {
	return pause == api.SignIn && (next.Action == procedure.SignIn || next.Action == api.Back) ||
		pause == api.Irreversible && next.Action == api.Dialog && !next.On
}

// collect notes the downloads that an answer tells of.
func (pl *player) collect(answer api.Answer) {
	for _, file := range answer.Head.Files {
		pl.files = append(pl.files, filepath.Join(answer.Head.Workspace, file))
	}
}

// script makes one of the engine's own calls. A pause comes before its work, so it is made again afterwards.
func (pl *player) script(ctx context.Context, args api.ScriptArgs) api.ScriptAnswer {
	args.Run = pl.run
	for {
		answer := pl.Scripter.Script(ctx, pl.Owner.Who, args)
		if pl.collect(answer.Answer); answer.Head.Status != api.NeedsHuman {
			return answer
		}
		if after := pl.Owner.Await(ctx, answer.Answer); after.Head.Status != api.OK || args.Op == api.OpSignIn {
			return api.ScriptAnswer{Answer: after}
		}
	}
}

func (pl *player) signIn(ctx context.Context, s procedure.Step) api.ScriptAnswer {
	first := pl.run == ""
	if first {
		if answer := pl.open(ctx, s, []procedure.Step{s}); answer.Head.Status != api.OK {
			return api.ScriptAnswer{Answer: answer}
		}
	}
	answer := pl.script(ctx, api.ScriptArgs{
		Op: api.OpSignIn, URL: s.Value, User: s.User, Password: os.Getenv(s.PasswordEnv), Caption: s.Caption, Timeout: s.Timeout,
	})
	answer.Skipped = answer.Skipped && !first
	return answer
}

func (pl *player) sleep(ctx context.Context, s procedure.Step) api.ScriptAnswer {
	answer := passed
	if pl.Video && pl.run != "" {
		answer = pl.script(ctx, api.ScriptArgs{Op: api.OpHold, Timeout: s.Duration, Caption: s.Caption})
	}
	pause(ctx, s.Duration)
	return answer
}

// pause reports whether d passed before ctx ended.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

func (pl *player) save(name string, shot api.ScriptAnswer) api.ScriptAnswer {
	if shot.Head.Status != api.OK {
		return shot
	}
	if _, err := pl.folder.Save(name, record.Bytes(shot.Screenshot)); err != nil {
		return api.ScriptAnswer{Answer: api.Failure(err)}
	}
	pl.files = append(pl.files, filepath.Join(pl.Out, name))
	return shot
}
