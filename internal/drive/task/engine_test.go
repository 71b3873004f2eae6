package task_test

import (
	"context"
	"crypto/rand"
	"io"
	"strings"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/drive/play"
	"github.com/roombrowser/roombrowser/internal/drive/task"
	"github.com/roombrowser/roombrowser/internal/drive/task/models"
	"github.com/roombrowser/roombrowser/internal/testkit/modeltest"
)

const shop = `[1] textbox "Note"
[2] textbox "PIN" secret
[3] combobox "Size" = "S options: \"x\"" options: "S" "M \"tall\""
[4] button "Pay"`

// engine is a scripted api.Service, for what the loops do whatever the page.
// Package producttest runs them against a real Chrome.
type engine struct {
	onAct   func(api.ActArgs) api.Answer // by default the page does not change
	onClose func(api.CloseArgs) error
	text    string

	opens   int
	acts    []api.ActArgs
	closes  []api.CloseArgs
	callers []api.Caller
}

func page(text string) api.Answer {
	tag := rand.Text()
	return api.Answer{
		Head: api.Head{Run: "run_1", Status: api.OK},
		Page: "<<<page " + tag + ">>>\nTitle: Shop\nURL: https://shop.example/\n" + text + "\n<<<end page " + tag + ">>>",
	}
}

func (e *engine) Open(_ context.Context, who api.Caller, _ api.OpenArgs) api.Answer {
	e.opens, e.callers = e.opens+1, append(e.callers, who)
	return page(e.text)
}

func (e *engine) View(_ context.Context, _ api.Caller, args api.ViewArgs) api.Answer {
	answer := page(e.text + "\n" + args.Show)
	if args.Screenshot {
		answer.Screenshot = []byte("a picture")
	}
	return answer
}

func (e *engine) Find(context.Context, api.Caller, api.FindArgs) api.Answer { return page(e.text) }

func (e *engine) Act(_ context.Context, _ api.Caller, args api.ActArgs) api.Answer {
	e.acts = append(e.acts, args)
	if e.onAct != nil {
		return e.onAct(args)
	}
	return page(e.text)
}

func (e *engine) Close(ctx context.Context, _ api.Caller, args api.CloseArgs) api.Answer {
	e.closes = append(e.closes, args)
	err := ctx.Err()
	if err == nil && e.onClose != nil {
		err = e.onClose(args)
	}
	if err != nil {
		return api.Failure(err)
	}
	return api.Answer{Head: api.Head{Status: api.OK, Closed: []api.Closed{{Run: "run_1", Replay: "browser-runs/run_1.html"}}}}
}

func (e *engine) Reply(context.Context, api.Caller, api.Reply) error {
	panic("only the person replies")
}

func (e *engine) Runs(context.Context, api.Caller) ([]api.RunInfo, error) { return nil, nil }

// rig is a session's options, on the scripted engine and a mock model.
type rig struct {
	task.Options
	engine *engine
	mock   *modeltest.Mock
	shown  *strings.Builder
}

func newRig(t *testing.T, mock *modeltest.Mock) *rig {
	t.Helper()
	model, err := models.FromEnv(mock.Getenv, "", io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{engine: &engine{text: shop}, mock: mock, shown: &strings.Builder{}}
	r.Options = task.Options{Owner: play.Owner{Service: r.engine, Who: api.Caller{Workspace: t.TempDir()}, Out: r.shown}, Pilot: task.Talker{Model: model}, MaxSteps: 60, URL: "https://shop.example/"}
	return r
}

func (r *rig) pursue(t *testing.T, want task.Status) task.Result {
	t.Helper()
	result := task.NewSession(r.Options).Pursue(t.Context(), "Buy a shirt")
	if result.Status != want {
		t.Fatalf("result = %+v, want %s\n%s", result, want, r.shown)
	}
	return result
}

// withEachMaker runs test once for each maker's API.
func withEachMaker(t *testing.T, brain modeltest.Brain, test func(*testing.T, *rig)) {
	for name, start := range modeltest.Makers {
		t.Run(name, func(t *testing.T) { test(t, newRig(t, start(t, brain))) })
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%.2000s", part, text)
		}
	}
}
