package run

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/internal/record/picture"
	"github.com/roombrowser/roombrowser/internal/record/video"
	"github.com/roombrowser/roombrowser/view"
)

// staging is what a procedure adds to a run: where its records go, and its marks.
type staging struct {
	mu    sync.Mutex
	given api.Stage
	pins  []pin // the marks since the last act
}

// pin is a mark that stays with its control.
type pin struct {
	control view.Control
	mark    picture.Mark
}

func (s *staging) place() api.Stage { return guarded(&s.mu, func() api.Stage { return s.given }) }
func (s *staging) pinned() []pin    { return guarded(&s.mu, func() []pin { return s.pins }) }
func (s *staging) pin(p pin)        { locked(&s.mu, func() { s.pins = append(s.pins, p) }) }
func (s *staging) clearPins()       { locked(&s.mu, func() { s.pins = nil }) }

// setStage takes what an open says beyond its address, while the tab is still blank.
func (c *call) setStage(ctx context.Context, args api.OpenArgs) (err error) {
	if s := args.Stage; s != nil {
		locked(&c.stage.mu, func() { c.stage.given = *s })
		c.masks.setBlackout(s.Blackout)
		c.masks.add(s.Masks...)
		for _, note := range s.Notes {
			err = cmp.Or(err, c.note(note))
		}
		err = cmp.Or(err, c.checkSelectors(ctx, c.masks.now().Selectors...))
	}
	if err == nil && (args.Video || video.Recorded(c.config.Journal.Dir())) {
		err = c.film.start()
	}
	return err
}

// note adds a line with no picture.
func (c *call) note(text string) error {
	_, err := c.steps.add(journal.Step{Kind: journal.Note, Line: fence.Clip(strings.TrimSpace(text), 1000)})
	return err
}

// mask adds a mask, or turns the blackout on or off.
func (c *call) mask(ctx context.Context, args api.ScriptArgs) error {
	c.pictures.awaitFixed(ctx)
	if selector, ok := api.Selector(args.Text); ok {
		if err := c.checkSelectors(ctx, selector); err != nil {
			return err
		}
	}
	if args.Op == api.OpMask {
		c.masks.add(args.Text)
	} else {
		c.masks.setBlackout(args.On)
	}
	c.screencast.forgetFrame()
	c.film.still(false)
	return nil
}

// Script does one of the operations that a procedure needs beyond the five calls.
func (r *Run) Script(ctx context.Context, who api.Caller, args api.ScriptArgs) (answer api.ScriptAnswer) {
	answer.Answer = r.serve(ctx, who, func(ctx context.Context, c *call) (err error) {
		switch args.Op {
		case api.OpLocate:
			var control view.Control
			control, err = c.named(ctx, args)
			answer.Element = control.Number
			answer.State, _ = c.reader.Toggle(control.Number)
		case api.OpAssert:
			err = c.assert(ctx, args)
		case api.OpSignIn:
			answer.Skipped, err = c.scriptedSignIn(ctx, args)
		case api.OpMark:
			err = c.mark(ctx, args)
		case api.OpScreenshot:
			c.shot, err = c.sharpPNG(ctx, args)
		case api.OpMask, api.OpBlackout:
			err = c.mask(ctx, args)
		case api.OpNote:
			err = c.note(args.Text)
		case api.OpHold:
			c.film.cue(video.Cue{Caption: args.Caption, Hold: args.Timeout})
		default:
			err = api.Errorf(api.BadInput, "This engine has no operation %.40q. Run roombrowser stop, and play again.", args.Op)
		}
		if errors.Is(err, errDialog) {
			return api.Errorf(api.DialogOpen, "A native dialog is open. Answer it first, with dialog: accept or dialog: dismiss.")
		}
		return err
	})
	answer.Head.Reason = r.masks.now().hide(answer.Head.Reason)
	return answer
}
