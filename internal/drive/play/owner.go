package play

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/roombrowser/roombrowser/internal/api"
)

// Owner is the person behind a command that runs by itself. At a pause they answer in the
// live view or, if there is one, at the terminal.
type Owner struct {
	Service api.Service
	Who     api.Caller
	Out     io.Writer
	Lines   <-chan string // what they type, from ReadLines; nil without a terminal
	Wait    time.Duration // for each pause; 0 is not at all without a terminal, and no limit with one
}

var refusal = api.Failure(api.Errorf(api.Declined, api.OwnerDeclined))

// ReadLines delivers the lines of r, and closes the channel at its end.
func ReadLines(r io.Reader) <-chan string {
	lines := make(chan string, 64) // room for what is typed ahead, so that a question can discard it
	go func() {
		defer close(lines)
		for scanner := bufio.NewScanner(r); scanner.Scan(); {
			lines <- scanner.Text()
		}
	}()
	return lines
}

// Settle sees a call through its pauses. After each approval it calls resume, which must lead to
// api.Resume. It returns the first answer that is no pause, or the pause
// that nobody answered in time.
func (o Owner) Settle(ctx context.Context, answer api.Answer, resume func(paused api.Answer) api.Answer) api.Answer {
	for answer.Head.Status == api.NeedsHuman {
		paused := answer
		if answer = o.Await(ctx, paused); answer.Head.Status == api.NeedsHuman || ctx.Err() != nil {
			break
		}
		if kind := paused.Head.Pause; answer.Head.Status == api.OK && kind != api.SignIn && kind != api.Asked {
			answer = resume(paused)
		}
	}
	return answer
}

// Await tells the owner of a pause and waits until they have dealt with it. It returns the page
// after that, the error declined, or the pause itself if nobody answered in time.
func (o Owner) Await(ctx context.Context, paused api.Answer) api.Answer {
	lines := o.announce(paused)
	if o.Lines == nil && o.Wait == 0 {
		return paused
	}
	waiting, cancel := context.WithCancel(ctx)
	defer cancel()
	done := make(chan api.Answer, 1)
	go func() { done <- o.watch(waiting, paused) }()
	var late <-chan time.Time
	if o.Wait > 0 {
		late = time.After(o.Wait)
	}
	for {
		select {
		case answer := <-done:
			if answer.Head.Status == api.NeedsHuman && ctx.Err() == nil {
				return o.Await(ctx, answer) // one pause led to another
			}
			if strings.Contains(answer.Head.Note, api.OwnerDeclined) {
				return refusal
			}
			return answer
		case <-late:
			return paused
		case line, open := <-lines:
			if !open && o.Wait == 0 {
				return paused // the terminal has gone
			}
			if !open {
				lines = nil
				continue
			}
			reply, understood := readReply(paused, line)
			if !understood {
				fmt.Fprintf(o.Out, "  Type one of %s: ", choices(paused.Question))
				continue
			}
			if err := o.Service.Reply(ctx, o.Who, reply); err != nil {
				return api.Failure(err)
			}
			if !reply.Approve {
				return refusal
			}
			lines = nil
		}
	}
}

// watch returns once the run has left the pause. One wait gives up after a while, so it takes several.
func (o Owner) watch(ctx context.Context, paused api.Answer) api.Answer {
	for {
		answer := o.Service.Act(ctx, o.Who, api.ActArgs{Run: paused.Head.Run, Step: api.Step{Action: api.Wait}})
		same := answer.Head.Status == api.NeedsHuman && answer.Head.Pause == paused.Head.Pause && questionID(answer) == questionID(paused)
		if !same || ctx.Err() != nil {
			return answer
		}
	}
}

func questionID(a api.Answer) string {
	if a.Question == nil {
		return ""
	}
	return a.Question.ID
}

// announce says what is asked, and returns the lines that may answer it.
func (o Owner) announce(paused api.Answer) <-chan string {
	request := "The run needs you."
	switch {
	case paused.Question != nil:
		request = paused.Question.Text
	case paused.Head.Pause == api.SignIn:
		request = "Sign in, in Chrome's window or in the live view."
	case paused.Head.Pause == api.Stopped:
		request = "You have stopped the run. Let it go on in the live view."
	}
	fmt.Fprintf(o.Out, "Paused (%s): %s\n  Live view: %s\n", paused.Head.Pause, Printable(request), cmp.Or(paused.Head.Live, "see roombrowser runs"))
	if o.Lines == nil || paused.Question == nil {
		return nil
	}
	for len(o.Lines) > 0 {
		<-o.Lines // typed before the question, so no answer to it
	}
	if paused.Head.Pause == api.Asked {
		fmt.Fprint(o.Out, "  Press Enter when you are done: ")
	} else {
		for _, scope := range paused.Question.Scopes {
			if scope != api.Once {
				fmt.Fprintf(o.Out, "  %q also allows this kind of step on this site %s.\n", scope, scopeWords[scope])
			}
		}
		fmt.Fprintf(o.Out, "  Approve? [%s] ", choices(paused.Question))
	}
	return o.Lines
}

var scopeWords = map[api.Scope]string{api.ForRun: "until the run closes", api.Always: "for 30 days"}

func choices(question *api.Question) string {
	all := []string{"y", "n"}
	for _, scope := range question.Scopes {
		if scope != api.Once {
			all = append(all, string(scope))
		}
	}
	return strings.Join(all, "/")
}

func readReply(paused api.Answer, line string) (reply api.Reply, understood bool) {
	reply = api.Reply{Run: paused.Head.Run, ID: paused.Question.ID}
	line = strings.TrimSpace(line)
	if paused.Head.Pause == api.Asked {
		reply.Approve, reply.Text = true, line
		return reply, true
	}
	word := strings.ToLower(line)
	if slices.Contains(paused.Question.Scopes, api.Scope(word)) {
		reply.Approve, reply.Scope = true, api.Scope(word)
		return reply, true
	}
	reply.Approve = word == "y" || word == "yes"
	return reply, reply.Approve || word == "n" || word == "no"
}

// Printable keeps the words of a site or a model from moving the terminal's cursor.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return ' '
		}
		return r
	}, text)
}
