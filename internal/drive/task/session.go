package task

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/drive/play"
)

// closeTimeout bounds the writing of the records, which goes on after an interrupt.
const closeTimeout = 3 * time.Minute

// Options say how a Session works.
type Options struct {
	Owner    play.Owner // reaches the engine and the person; steps are shown on its Out
	Pilot    Pilot
	MaxSteps int    // for each goal
	URL      string // where the run starts; optional
	GIF      bool

	// Procedure names a skill pack draft to make of the run, if its last goal was done.
	Procedure string
}

// Session is one run, and the goals that were pursued on it.
type Session struct {
	options  Options
	owner    play.Owner
	run      string          // "" until a page is opened
	opening  bool            // an open was sent, so there may be a run even if we never heard of it
	controls map[int]control // by number
	closing  api.CloseArgs   // what the model asked of browser_close
	past     []Result
}

// NewSession prepares a run in a room of its own. Nothing opens yet.
func NewSession(options Options) *Session {
	owner := options.Owner
	owner.Who.Room = "task-" + strings.ToLower(rand.Text())
	// Both would let a confirmed repeat stand for an approval, and here only the person's own answer does.
	owner.Who.Policy.ChatApproval, owner.Who.Turn = false, nil
	owner.Who.CanAsk = owner.Lines != nil || owner.Wait == 0
	return &Session{options: options, owner: owner, controls: map[int]control{}}
}

// Pursue works toward goal and leaves the run open.
func (s *Session) Pursue(ctx context.Context, goal string) Result {
	w := &work{Session: s, goal: goal}
	answer, err := s.options.Pilot.fly(ctx, w)
	result := Result{Goal: goal, Answer: answer, Steps: w.steps, Tokens: w.tokens}
	result.conclude(ctx, err)
	s.past = append(s.past, result)
	return result
}

// Close ends the run, if there is one, even when ctx is done. If a guide or a draft cannot be
// made it says why, and still writes the replay.
func (s *Session) Close(ctx context.Context) (Records, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeTimeout)
	defer cancel()
	if !s.opening {
		return Records{}, nil
	}
	args := api.CloseArgs{GIF: s.options.GIF || s.closing.GIF}
	if n := len(s.past); n > 0 && s.past[n-1].Status == Done {
		if args.Procedure = cmp.Or(s.options.Procedure, s.closing.Procedure); args.Procedure != "" {
			args.Purpose = cmp.Or(s.closing.Purpose, oneLine(s.past[0].Goal, 200))
		}
	}
	var err error
	head := s.owner.Service.Close(ctx, s.owner.Who, args).Head
	if head.Status == api.Failed && head.Error != api.UnknownRun {
		err = failureOf(head)
		head = s.owner.Service.Close(ctx, s.owner.Who, api.CloseArgs{}).Head
	}
	if len(head.Closed) == 0 {
		return Records{}, err
	}
	c := head.Closed[0]
	return Records{Run: c.Run, Replay: c.Replay, GIF: c.GIF, Video: c.Video, Procedure: c.Procedure, Workspace: head.Workspace}, err
}

// say shows a line of progress. It may quote a site or a model.
func (s *Session) say(format string, args ...any) {
	_, _ = fmt.Fprintln(s.owner.Out, play.Printable(fmt.Sprintf(format, args...)))
}

// oneLine fits text on one line of at most limit characters.
func oneLine(text string, limit int) string {
	line := []rune(strings.Join(strings.Fields(text), " "))
	if len(line) > limit {
		return string(line[:limit-1]) + "…"
	}
	return string(line)
}
