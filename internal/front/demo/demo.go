package demo

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"path/filepath"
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

	// Lines is what a person who is watching types. Without one, the demo approves its own step.
	Lines <-chan string

	// Pace is the time between steps, so that they can be followed.
	Pace time.Duration
}

// patience is how long the demo waits for an answer before it ends without one.
const patience = 3 * time.Minute

type arguments = map[string]any

// chore is what an agent would do when told: "remind Marigold Bakery of their overdue invoice".
var chore = []struct {
	control string
	step    arguments
}{
	{"status dropdown", arguments{"action": api.Select, "option": "Overdue"}},
	{"filter button", arguments{"action": api.Click}},
	{"Marigold Bakery link", arguments{"action": api.Click}},
	{"tone", arguments{"action": api.Select, "option": "Friendly"}},
	{"message box", arguments{"action": api.Type, "text": "Hello! Invoice 1042 was due on 5 November."}},
	{"send reminder", arguments{"action": api.Click}},
}

type demo struct {
	Config
	run string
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
	fmt.Fprint(d.Out, "An agent is told: \"Remind Marigold Bakery of their overdue invoice.\"\nThese are its calls, to a real Chrome on a made-up site.\n\n")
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
	opened := d.call(ctx, tools.Open, arguments{"url": url})
	d.run = opened.Head.Run
	if err := errorIn(opened); err != nil {
		return err
	}
	d.remark("Anyone in the room can watch: %s", opened.Head.Live)
	for _, task := range chore {
		element, err := d.find(ctx, task.control)
		if err != nil {
			return err
		}
		step := arguments{"element": element}
		maps.Copy(step, task.step)
		answer := d.call(ctx, tools.Act, step)
		if answer.Question != nil {
			return d.approve(ctx, answer, step)
		}
		if err := errorIn(answer); err != nil {
			return err
		}
	}
	return nil
}

func (d *demo) find(ctx context.Context, what string) (element int, err error) {
	select {
	case <-time.After(d.Pace):
	case <-ctx.Done():
		return 0, api.Errorf(api.Internal, "The demo was interrupted.")
	}
	found := d.call(ctx, tools.Find, arguments{"what": what})
	if err := errorIn(found); err != nil {
		return 0, err
	}
	for line := range strings.Lines(found.Page) {
		if _, err := fmt.Sscanf(line, "[%d]", &element); err == nil {
			d.remark("%s", strings.TrimSpace(line))
			return element, nil
		}
	}
	return 0, api.Errorf(api.NoSuchElement, "The page has no %s. Run the demo again, and leave its window as it is.", what)
}

// approve sees the chore's last step through its pause.
func (d *demo) approve(ctx context.Context, answer api.Answer, step arguments) error {
	repeat := func() api.Answer {
		step["confirmed"] = true
		return d.call(ctx, tools.Act, step)
	}
	fmt.Fprint(d.Out, "\nAn email cannot be taken back, so the run has paused. The agent cannot approve: only you can.\n")
	if d.Lines != nil {
		answer = play.Owner{Service: d.Service, Who: d.Who, Out: d.Out, Lines: d.Lines, Wait: patience}.Settle(ctx, answer, func(api.Answer) api.Answer {
			fmt.Fprint(d.Out, "\n")
			return repeat()
		})
	} else {
		d.remark("%s", strings.ReplaceAll(answer.Question.Text, "\n", "\n"+indent))
		fmt.Fprint(d.Out, "With a terminal and a display you would be asked now. Here the demo answers for you.\n\n")
		if err := d.Service.Reply(ctx, d.Who, api.Reply{Run: d.run, ID: answer.Question.ID, Approve: true}); err != nil {
			return err
		}
		answer = repeat()
	}
	switch {
	case answer.Head.Status == api.NeedsHuman, answer.Head.Error == api.Declined:
		fmt.Fprint(d.Out, "\nWithout your approval, nothing was sent.\n\n")
		return nil
	case answer.Head.Status == api.OK:
		d.remark("The reminder went out, once.")
	}
	return errorIn(answer)
}

func (d *demo) close(ctx context.Context) error {
	answer := d.call(ctx, tools.Close, arguments{"gif": true})
	for _, closed := range answer.Head.Closed {
		fmt.Fprintf(d.Out, "\nReplay: %s\n", filepath.Join(answer.Head.Workspace, closed.Replay))
		if closed.GIF != "" {
			fmt.Fprintf(d.Out, "GIF:    %s\n", filepath.Join(answer.Head.Workspace, closed.GIF))
		}
	}
	return errorIn(answer)
}

// call prints a call and makes it as a model would: by its tool, from JSON.
func (d *demo) call(ctx context.Context, tool tools.Tool, given arguments) api.Answer {
	fmt.Fprintf(d.Out, "%-13s", tool.Name())
	for _, p := range tool.Params {
		if value, ok := given[p.Name]; ok {
			fmt.Fprintf(d.Out, " %s=%#v", p.Name, value)
		}
	}
	fmt.Fprintln(d.Out)
	sent := arguments{"run": d.run}
	maps.Copy(sent, given)
	encoded, _ := json.Marshal(sent) // plain data always encodes
	return tool.Do(ctx, d.Service, d.Who, encoded)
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
