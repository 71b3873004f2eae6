package task

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/drive/play"
	"github.com/roombrowser/roombrowser/internal/front/tools"
)

const replHelp = `Type a goal, or:
  !screenshot [FILE]  save a picture of the page
  !tabs               list the run's tabs
  !history            list the goals so far
  !clear              make the model forget them; the page stays
  !exit               close the run and write its replay
`

// Converse pursues goal after goal from lines, until !exit, their end or an interrupt.
// It leaves the run open.
func (s *Session) Converse(ctx context.Context, lines <-chan string, out io.Writer) {
	atTerminal := s.owner.Lines != nil
	_, _ = io.WriteString(s.owner.Out, when(atTerminal, replHelp))
	for ctx.Err() == nil {
		_, _ = io.WriteString(s.owner.Out, when(atTerminal, "goal> "))
		select {
		case <-ctx.Done():
		case line, open := <-lines:
			line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
			if !open || strings.EqualFold(line, "!exit") {
				return
			}
			text, err := s.obey(ctx, line)
			if err != nil {
				s.say("%v", err)
			}
			_, _ = io.WriteString(out, play.Printable(text))
		}
	}
}

// obey carries out one line, and returns what to print.
func (s *Session) obey(ctx context.Context, line string) (string, error) {
	command, argument, _ := strings.Cut(line, " ")
	switch strings.ToLower(command) {
	case "":
		return "", nil
	case "!help":
		return replHelp, nil
	case "!history":
		var text strings.Builder
		for i, r := range s.past {
			fmt.Fprintf(&text, "%d. %s (%s)\n", i+1, r.Goal, r.Status)
		}
		return cmp.Or(text.String(), "No goals yet.\n"), nil
	case "!clear":
		s.past = nil
		return "The model has forgotten the earlier goals.\n", nil
	case "!tabs":
		answer, err := s.view(ctx, api.ViewArgs{Show: "tabs"})
		return when(err == nil, answer.Page+"\n"), err
	case "!screenshot":
		return s.screenshot(ctx, strings.TrimSpace(argument))
	}
	if line[0] == '!' {
		return "", api.Errorf(api.BadInput, "Unknown command %.40q. !help lists them.", command)
	}
	if err := CheckGoal(line); err != nil {
		return "", err
	}
	return s.Pursue(ctx, line).Text(), nil
}

// view looks at the page for the person, not for the model.
func (s *Session) view(ctx context.Context, args api.ViewArgs) (api.Answer, error) {
	w := &work{Session: s}
	if s.run == "" {
		if _, err := w.look(ctx, s.options.URL); err != nil || s.run == "" {
			return api.Answer{}, cmp.Or[error](err, api.Errorf(api.UnknownRun, "No page is open yet. Give a goal first."))
		}
	}
	answer, err := w.settle(ctx, tools.Call{Args: &args})
	return answer, cmp.Or(err, failureOf(answer.Head))
}

// screenshot saves a picture as path, or under a new name in the workspace.
func (s *Session) screenshot(ctx context.Context, path string) (string, error) {
	answer, err := s.view(ctx, api.ViewArgs{Screenshot: true})
	if err != nil {
		return "", err
	}
	if answer.Screenshot == nil {
		return "", api.Errorf(api.NoEffect, "There is no picture of this page now. Try again.")
	}
	if path == "" {
		path = filepath.Join(s.owner.Who.Workspace, "screenshot-"+time.Now().Format("20060102-150405.000")+".jpg")
	}
	if err := os.WriteFile(path, answer.Screenshot, 0o600); err != nil {
		return "", err
	}
	return "Saved " + path + "\n", nil
}
