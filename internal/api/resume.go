package api

import (
	"context"
	"slices"
	"strings"
)

// MaxReply is how many bytes the owner may write with an answer. They go into the agent's context.
const MaxReply = 4096

// Unsent is what the agent must know once a held request has been dropped.
const Unsent = "The page may show a change that the site never got: reload it to see what is true."

// Resume carries on a call whose pause the owner has approved. Every front resumes through it.
// args points to the call's arguments as they were first sent, and paused is its latest answer.
func Resume(ctx context.Context, s Service, who Caller, args any, paused Answer) (answer Answer) {
	switch args := args.(type) {
	case *ActArgs:
		answer = resumeAct(ctx, s, who, *args, paused)
	case *OpenArgs:
		if paused.Question == nil || !paused.Question.Withheld {
			answer = s.Open(ctx, who, *args)
			break
		}
		answer = s.View(ctx, who, ViewArgs{Run: paused.Head.Run}) // it has been loaded, and its address may be good only once
		answer.Head.Live = paused.Head.Live
	case *ViewArgs:
		answer = s.View(ctx, who, *args)
	case *FindArgs:
		answer = s.Find(ctx, who, *args)
	default:
		return paused
	}
	return answer.after(paused)
}

// resumeAct repeats an act from the step that paused, and counts steps from the batch's first.
func resumeAct(ctx context.Context, s Service, who Caller, act ActArgs, paused Answer) Answer {
	act.Confirmed = true
	if len(act.Then) == 0 {
		return s.Act(ctx, who, act)
	}
	steps, from := slices.Concat([]Step{act.Step}, act.Then), 0
	if paused.Question != nil {
		from = paused.Question.Step
	} else if paused.Head.Done != nil {
		from = *paused.Head.Done
	}
	from = min(max(from, 0), len(steps)-1)
	act.Step, act.Then = steps[from], steps[from+1:]
	answer := s.Act(ctx, who, act)
	done := from
	switch {
	case answer.Head.Done != nil:
		done += *answer.Head.Done
	case answer.Head.Status == OK: // the last step, sent alone, is no batch
		done++
	}
	if answer.Head.Done = &done; answer.Question != nil {
		question := *answer.Question
		question.Step += from
		answer.Question = &question
	}
	return answer
}

// Refusal is the answer of a call whose pause the owner has declined.
func Refusal(paused Answer) Answer {
	answer := Failure(Declination(paused.Question != nil && paused.Question.Caught))
	answer.Head.Run, answer.Head.Done = paused.Head.Run, paused.Head.Done
	return answer.after(paused)
}

// Declination is the error of a step that the owner has declined. caught says that its input had been given.
func Declination(caught bool) *Error {
	err := Errorf(Declined, "The owner declined this, and it was not done. Do not try it another way: go back, or ask them what they want.")
	if caught {
		err.Reason += " " + Unsent
	}
	return err
}

// after keeps the notes and files of an earlier answer that the agent will never see.
func (a Answer) after(unseen Answer) Answer {
	a.Head.Note = strings.TrimSpace(unseen.Head.Note + " " + a.Head.Note)
	if len(unseen.Head.Files) > 0 {
		a.Head.Files, a.Head.Workspace = slices.Concat(unseen.Head.Files, a.Head.Files), unseen.Head.Workspace
	}
	return a
}
