package run

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/internal/record/picture"
	"github.com/roombrowser/roombrowser/internal/record/video"
	"github.com/roombrowser/roombrowser/view"
)

// staging is what a procedure adds to a run. The run's lock guards it.
type staging struct {
	out, name, ffmpeg string

	masks    view.Masks
	blackout bool
	veiled   int              // counts the changes to those two
	hidden   []*regexp.Regexp // what no line or address of a record may hold
	pins     []pin            // the marks since the last act
	film     *film
}

// pin is a mark that stays with its control.
type pin struct {
	control view.Control
	mark    picture.Mark
}

// setStage takes what an open says beyond its address, while the tab is still blank.
func (r *Run) setStage(ctx context.Context, args api.OpenArgs) (err error) {
	if s := args.Stage; s != nil {
		var selectors []string
		r.update(func() {
			r.stage.out, r.stage.name, r.stage.ffmpeg, r.stage.blackout = s.Out, s.Name, s.FFmpeg, s.Blackout
			for _, mask := range s.Masks {
				r.stage.addMask(mask)
			}
			selectors = r.stage.masks.Selectors
			for _, note := range s.Notes {
				err = cmp.Or(err, r.note(note))
			}
		})
		err = cmp.Or(err, r.checkSelectors(ctx, selectors...))
	}
	if err == nil && (args.Video || video.Recorded(r.config.Journal.Dir())) {
		err = r.startFilm()
	}
	return err
}

// note adds a line with no picture. The caller holds the lock.
func (r *Run) note(text string) error {
	_, err := r.append(journal.Step{Kind: journal.Note, Line: fence.Clip(strings.TrimSpace(text), 1000)})
	return err
}

// Script does one of the operations that a procedure needs beyond the five calls.
func (r *Run) Script(ctx context.Context, who api.Caller, args api.ScriptArgs) (answer api.ScriptAnswer) {
	answer.Answer = r.serve(ctx, who, func(ctx context.Context, c *call) (err error) {
		switch args.Op {
		case api.OpLocate:
			var control view.Control
			control, err = r.locate(ctx, args)
			answer.Element = control.Number
		case api.OpAssert:
			err = r.assert(ctx, args)
		case api.OpSignIn:
			answer.Skipped, err = r.scriptedSignIn(ctx, c, args)
		case api.OpMark:
			err = r.mark(ctx, args)
		case api.OpScreenshot:
			c.shot, err = r.sharpPNG(ctx, args)
		case api.OpMask, api.OpBlackout:
			err = r.veil(ctx, args)
		case api.OpNote:
			r.update(func() { err = r.note(args.Text) })
		case api.OpHold:
			r.cue(video.Cue{Caption: args.Caption, Hold: args.Timeout})
		default:
			err = api.Errorf(api.BadInput, "This engine has no operation %.40q. Run roombrowser stop, and play again.", args.Op)
		}
		if errors.Is(err, errDialog) {
			return api.Errorf(api.DialogOpen, "A native dialog is open. Answer it first, with dialog: accept or dialog: dismiss.")
		}
		return err
	})
	r.locked(func() { answer.Head.Reason = r.stage.hide(answer.Head.Reason) })
	return answer
}
