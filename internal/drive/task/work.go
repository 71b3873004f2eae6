package task

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/front/tools"
	"github.com/roombrowser/roombrowser/internal/record"
)

// work is one goal in progress: all that a Pilot can reach.
type work struct {
	*Session
	goal    string
	steps   int
	tokens  Tokens
	diary   diary
	circles circles
}

// look answers the whole page, without counting a step. The first look opens the start address.
// With no page to look at, it returns the zero Answer.
func (w *work) look(ctx context.Context, start string) (api.Answer, error) {
	var call tools.Call
	switch {
	case w.run != "":
		call.Args = &api.ViewArgs{}
	case start != "":
		call.Args = &api.OpenArgs{URL: start}
		w.say("Opening %s", start)
	default:
		return api.Answer{}, nil
	}
	first := w.run == ""
	answer, err := w.settle(ctx, call)
	if err == nil && first {
		err = failureOf(answer.Head)
	}
	return answer, err
}

// spent is the halt for a goal that has no steps left, or nil.
func (w *work) spent() error {
	if w.steps < w.options.MaxSteps {
		return nil
	}
	return haltf(Limit, "The goal was not reached in %d steps. Allow more with --max-steps, or split it.", w.steps)
}

// step makes one of the pilot's calls and shows it. A call that could not be read comes with its
// error as unread, and is a step too. An error from step ends the goal.
func (w *work) step(ctx context.Context, call tools.Call, unread error) (answer api.Answer, err error) {
	if err := cmp.Or(ctx.Err(), w.spent()); err != nil {
		return answer, err
	}
	w.steps++
	line := w.describe(call)
	w.say("%3d  %s", w.steps, line)
	if unread != nil {
		answer = api.Failure(unread)
	} else if answer, err = w.settle(ctx, call); err != nil {
		return answer, err
	}
	outcome := join(string(answer.Head.Status), answer.Head.Note, strings.Join(answer.Head.Files, " "))
	if answer.Head.Status == api.Failed {
		outcome = fmt.Sprintf("%s: %s", answer.Head.Error, answer.Head.Reason)
		w.say("     %s", outcome)
	}
	w.diary.add("%d. %s → %s", w.steps, oneLine(line, 300), oneLine(outcome, 300))
	if w.circles.add(line, answer); w.circles.hopeless() {
		return answer, haltf(Blocked, "The model is going round in circles: its last %d steps each repeated an earlier one, with the same result.", hopelessAfter)
	}
	return answer, nil
}

// settle makes a call and takes its pauses to the person, so no pilot ever sees one.
func (w *work) settle(ctx context.Context, call tools.Call) (api.Answer, error) {
	if args, ok := call.Args.(*api.CloseArgs); ok {
		return w.closeLater(*args), nil
	}
	w.confine(call)
	answer := w.call(ctx, call)
	if paused := answer.Head; paused.Status == api.NeedsHuman {
		var resumed bool
		answer = w.owner.Settle(ctx, answer, func(latest api.Answer) api.Answer {
			resumed = true
			return api.Resume(ctx, w.owner.Service, w.owner.Who, call.Args, latest)
		})
		if answer.Head.Diff { // since a page that only the wait for the person saw
			whole := w.call(ctx, tools.Call{Args: &api.ViewArgs{Run: w.run}})
			answer.Page, answer.Head.More, answer.Head.Diff, answer.Head.Gone = whole.Page, whole.Head.More, false, nil
		}
		if answer.Head.Status == api.OK {
			answer.Head.Note = strings.TrimSpace(answer.Head.Note + " " + afterPause(call, paused, resumed))
		}
	}
	for _, c := range controlsOf(answer.Page) {
		w.controls[c.number] = c
	}
	switch {
	case ctx.Err() != nil:
		return answer, ctx.Err()
	case answer.Head.Status == api.NeedsHuman:
		return answer, &halt{Blocked, "The run needs its owner, and nobody answered. Run it in a terminal, or give --wait and answer in the live view.", answer.Head.Pause}
	}
	return answer, nil
}

// closeLater notes what the model wants of the records. The session closes the run, since more goals may follow.
func (w *work) closeLater(args api.CloseArgs) api.Answer {
	if err := record.Check(record.Options{Workspace: w.owner.Who.Workspace, Procedure: args.Procedure, Purpose: args.Purpose}); err != nil {
		return api.Failure(err)
	}
	w.closing = args
	return api.Answer{Head: api.Head{Run: w.run, Status: api.OK, Note: "The run will be closed for you, and its replay written. Give your answer now."}}
}

// confine keeps a call to this session's run, and takes from it any claim of an approval.
func (w *work) confine(call tools.Call) {
	switch args := call.Args.(type) {
	case *api.OpenArgs:
		w.opening = true
	case *api.ViewArgs:
		args.Run = w.run
	case *api.FindArgs:
		args.Run = w.run
	case *api.ActArgs:
		args.Run, args.Confirmed = w.run, false
	}
}

func (w *work) call(ctx context.Context, call tools.Call) api.Answer {
	answer := call.Do(ctx, w.owner.Service, w.owner.Who)
	if w.run == "" && answer.Head.Run != "" {
		w.run = answer.Head.Run
		if answer.Head.Status == api.OK {
			w.say("Live view: %s", answer.Head.Live)
		}
	}
	return answer
}

// afterPause tells the model what became of a call that paused.
func afterPause(call tools.Call, paused api.Head, resumed bool) string {
	if resumed {
		return "The run paused, and went on once the person had approved."
	}
	note := fmt.Sprintf("The run paused (%s), and the person has dealt with that. This is the page now.", paused.Pause)
	if args, ok := call.Args.(*api.ActArgs); ok && paused.Done != nil && *paused.Done < len(args.Then) {
		note += " Your batch stopped there: see from the page what is left to do."
	}
	return note
}
