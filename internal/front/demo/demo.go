package demo

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/drive/play"
	"github.com/roombrowser/roombrowser/internal/front/tools"
)

// Config says who gives the demo, and to whom.
type Config struct {
	Service api.Service
	Who     api.Caller
	Out     io.Writer
	Command string // how roombrowser was called, for the command that the demo suggests

	// Lines is what a person who is watching types. Without one, the demo approves its own step.
	Lines <-chan string

	// Pace is the time between calls, so that they can be followed.
	Pace time.Duration
}

// patience is how long the demo waits for an answer before it ends without one.
const patience = 3 * time.Minute

// chore is what an agent would do when told to remind both overdue customers: one call for each.
var chore = []struct {
	customer string
	steps    []api.Step
}{
	{"Marigold Bakery", []api.Step{
		{Action: api.Click, What: "Marigold Bakery"},
		{Action: api.Select, What: "tone", Option: "Friendly"},
		{Action: api.Type, What: "message", Text: new("Hello! This was due on 5 November.")},
		{Action: api.Click, What: "send reminder"},
	}},
	{"Northfield Cycles", []api.Step{
		{Action: api.Click, What: "Invoices link"},
		{Action: api.Click, What: "Northfield Cycles"},
		{Action: api.Click, What: "send reminder"},
	}},
}

const purpose = "Remind the overdue customers"

type demo struct {
	Config
	run   string
	asked bool // the owner has been shown a card
}

// Run serves the site on a free loopback port and does a chore there, printing each call.
// However it ends, a run that was opened is closed with its replay.
func Run(ctx context.Context, config Config) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	serving, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	go Serve(serving, listener) //nolint:errcheck // the next step would fail, and say why

	d := &demo{Config: config}
	fmt.Fprint(d.Out, "An agent is told: \""+purpose+".\"\nThese are its calls, to a real Chrome on a made-up site.\n\n")
	err = d.work(ctx, "http://"+listener.Addr().String()+"/")
	if d.run == "" {
		return err
	}
	closing := d.close(context.WithoutCancel(ctx))
	if err != nil {
		return err
	}
	return closing
}

func (d *demo) work(ctx context.Context, url string) error {
	opened := d.call(ctx, tools.Open, api.OpenArgs{URL: url}, fmt.Sprintf("url=%q", url))
	d.run = opened.Head.Run
	if err := errorIn(opened); err != nil {
		return err
	}
	d.remark("Anyone in the room can watch: %s", opened.Head.Live)
	for _, task := range chore {
		select {
		case <-time.After(d.Pace):
		case <-ctx.Done():
			return api.Errorf(api.Internal, "The demo was interrupted.")
		}
		walk := api.ActArgs{Run: d.run, Step: task.steps[0], Then: task.steps[1:]}
		answer, remark := d.call(ctx, tools.Act, walk, written(task.steps)), "went out, once."
		if answer.Question != nil {
			answer = d.approve(ctx, answer, &walk)
		} else if d.asked {
			remark = "went out with no pause, since the permission covers it. The replay says so."
		}
		if answer.Head.Status == api.NeedsHuman || answer.Head.Error == api.Declined {
			fmt.Fprintf(d.Out, "\nWithout your approval, nothing was sent to %s.\n\n", task.customer)
			return nil
		}
		if err := errorIn(answer); err != nil {
			return err
		}
		d.remark("The reminder to %s %s", task.customer, remark)
	}
	return nil
}

// approve sees a call through its pause.
func (d *demo) approve(ctx context.Context, paused api.Answer, walk *api.ActArgs) api.Answer {
	resume := func(paused api.Answer) api.Answer {
		fmt.Fprintf(d.Out, "\n%-13s the step that waited, confirmed=true\n", tools.Act.Name())
		return api.Resume(ctx, d.Service, d.Who, walk, paused)
	}
	d.remark("Paused: %s, with the harm %q.", paused.Head.Pause, paused.Head.Harm)
	fmt.Fprint(d.Out, "\nAn email cannot be taken back. The agent cannot approve it: only you can, on this card.\n\n")
	if d.asked = true; d.Lines != nil {
		return play.Owner{Service: d.Service, Who: d.Who, Out: d.Out, Lines: d.Lines, Wait: patience}.Settle(ctx, paused, resume)
	}
	fmt.Fprintf(d.Out, "  | %s\n\n", strings.ReplaceAll(play.Printable(paused.Question.Text), "\n", "\n  | "))
	reply, answer := api.Reply{Run: d.run, ID: paused.Question.ID, Approve: true}, "yes, once"
	if slices.Contains(paused.Question.Scopes, api.ForRun) {
		reply.Scope, answer = api.ForRun, "yes, with a permission for such steps until the run closes"
	}
	fmt.Fprintf(d.Out, "With a terminal and a display you would be asked now. Here the demo answers for you:\n%s.\n", answer)
	if err := d.Service.Reply(ctx, d.Who, reply); err != nil {
		return api.Failure(err)
	}
	return resume(paused)
}

func (d *demo) close(ctx context.Context) error {
	answer := d.call(ctx, tools.Close, api.CloseArgs{Run: d.run, Purpose: purpose, GIF: true}, fmt.Sprintf("purpose=%q gif=true", purpose))
	for _, closed := range answer.Head.Closed {
		replay := filepath.Join(answer.Head.Workspace, closed.Replay)
		fmt.Fprintf(d.Out, "\nReplay: %s\n", replay)
		if closed.GIF != "" {
			fmt.Fprintf(d.Out, "Guide:  %s\n", filepath.Join(answer.Head.Workspace, closed.GIF))
			fmt.Fprintf(d.Out, "\nTo drop, reword or blur the guide's steps, and save it as GIF, Markdown, PDF or HTML:\n  %s guide %s --edit\n", shellWord(d.Command), shellWord(replay))
		}
	}
	return errorIn(answer)
}

// call prints a call and makes it as a model would: by its tool, from JSON.
func (d *demo) call(ctx context.Context, tool tools.Tool, args any, shown string) api.Answer {
	fmt.Fprintf(d.Out, "%-13s %s\n", tool.Name(), shown)
	encoded, _ := json.Marshal(args) // plain data always encodes
	return tool.Do(ctx, d.Service, d.Who, encoded)
}

// written is one call's steps, a line for each.
func written(steps []api.Step) string {
	lines := make([]string, len(steps))
	for i, step := range steps {
		lines[i] = fmt.Sprintf("%s what=%q", step.Action, step.What)
		if step.Option != "" {
			lines[i] += fmt.Sprintf(" option=%q", step.Option)
		}
		if step.Text != nil {
			lines[i] += fmt.Sprintf(" text=%q", *step.Text)
		}
	}
	return strings.Join(lines, "\n"+indent[len("then "):]+"then ")
}

// shellWord quotes a path if a shell would split it.
func shellWord(path string) string {
	if strings.ContainsAny(path, " \t'&()<>;|") {
		return `"` + path + `"`
	}
	return path
}

const indent = "              "

func (d *demo) remark(format string, args ...any) {
	fmt.Fprintf(d.Out, indent+format+"\n", args...)
}

func errorIn(answer api.Answer) error {
	if answer.Head.Status == api.OK {
		return nil
	}
	return &api.Error{Code: cmp.Or(answer.Head.Error, api.Internal), Reason: answer.Head.Reason}
}
