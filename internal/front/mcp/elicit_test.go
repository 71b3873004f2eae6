package mcp

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/testkit/toolstest"
)

// person gives one response to every form. With no action, their client fails to ask.
type person mcp.ElicitationResponse

func (p person) Elicit(_ context.Context, request mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	if p.Action == "" || request.Params.Message != "Pay?" {
		return nil, errors.New("cannot ask")
	}
	return &mcp.ElicitationResult{ElicitationResponse: mcp.ElicitationResponse(p)}, nil
}

var approver = person{Action: "accept", Content: map[string]any{"approve": true}}

func paused(id string, done *int) api.Answer {
	return api.Answer{
		Head:     api.Head{Run: "r", Status: api.NeedsHuman, Pause: api.Irreversible, Done: done},
		Question: &api.Question{ID: id, Text: "Pay?"},
	}
}

func click(element int) api.Step { return api.Step{Action: api.Click, Element: element} }

var (
	pay = map[string]any{"run": "r", "action": "click", "element": 1}
	ok  = api.Answer{Head: api.Head{Run: "r", Status: api.OK}}
)

func TestApprovalsCarryABatchOnFromThePausedStep(t *testing.T) {
	everyWay(t, func(t *testing.T, w way) {
		service := toolstest.InTurn(paused("q1", new(1)), paused("q2", new(2)), ok)
		c := w.connect(t, service, client.WithElicitationHandler(approver))
		rest := []api.Step{click(2), click(3), click(4)}
		got := callTool(t, c, "browser_act", map[string]any{"run": "r", "action": "click", "element": 1, "then": rest})
		if want := `{"run":"r","status":"ok","done":4}`; textOf(got) != want {
			t.Errorf("got %s, want %s", textOf(got), want)
		}
		want := []any{
			api.ActArgs{Run: "r", Step: click(1), Then: rest},
			api.Reply{Run: "r", ID: "q1", Approve: true},
			api.ActArgs{Run: "r", Step: click(2), Then: rest[1:], Confirmed: true},
			api.Reply{Run: "r", ID: "q2", Approve: true},
			api.ActArgs{Run: "r", Step: click(4), Then: []api.Step{}, Confirmed: true},
		}
		if diff := cmp.Diff(want, service.Args()); diff != "" || !service.Heard()[0].Who.CanAsk {
			t.Errorf("can ask: %v\n%s", service.Heard()[0].Who.CanAsk, diff)
		}
	})
}

func TestOnlyAClearYesRepeatsTheStep(t *testing.T) {
	first := api.ActArgs{Run: "r", Step: click(1)}
	for name, test := range map[string]struct {
		person person
		want   string
		heard  []any
	}{
		"yes":     {approver, `"status":"ok"}`, []any{first, api.Reply{Run: "r", ID: "q", Approve: true}, api.ActArgs{Run: "r", Step: click(1), Confirmed: true}}},
		"no":      {person{Action: "accept", Content: map[string]any{"approve": false}}, `"error":"declined"`, []any{first, api.Reply{Run: "r", ID: "q"}}},
		"decline": {person{Action: "decline"}, `"error":"declined"`, []any{first, api.Reply{Run: "r", ID: "q"}}},
		"cancel":  {person{Action: "cancel"}, `"pause":"irreversible"`, []any{first}},
		"blank":   {person{Action: "accept", Content: map[string]any{}}, `"pause":"irreversible"`, []any{first}},
	} {
		t.Run(name, func(t *testing.T) {
			everyWay(t, func(t *testing.T, w way) {
				service := toolstest.InTurn(paused("q", nil), ok)
				got := textOf(callTool(t, w.connect(t, service, client.WithElicitationHandler(test.person)), "browser_act", pay))
				if diff := cmp.Diff(test.heard, service.Args()); diff != "" || !strings.Contains(got, test.want) {
					t.Errorf("got %s, want %s\n%s", got, test.want, diff)
				}
			})
		})
	}
}

func TestClientWithoutFormsGetsThePause(t *testing.T) {
	everyWay(t, func(t *testing.T, w way) {
		service := toolstest.InTurn(paused("q", nil))
		got := textOf(callTool(t, w.connect(t, service), "browser_act", pay))
		if heard := service.Heard(); got != paused("q", nil).Text() || len(heard) != 1 || heard[0].Who.CanAsk {
			t.Errorf("got %s; the service heard %+v", got, heard)
		}
	})
}

func TestClientThatFailsToAskGetsThePause(t *testing.T) {
	c := ways[0].connect(t, toolstest.InTurn(paused("q", nil)), client.WithElicitationHandler(person{}))
	if got := textOf(callTool(t, c, "browser_act", pay)); got != paused("q", nil).Text() {
		t.Errorf("got %s", got)
	}
}

func TestApprovingAWithheldPageDoesNothingAgain(t *testing.T) {
	withheld := paused("q", new(1))
	withheld.Question.Withheld = true
	for tool, test := range map[string]struct {
		arguments map[string]any
		last      any
		want      string
	}{
		"browser_open": {map[string]any{"url": "http://a.test"}, api.ViewArgs{Run: "r"}, `"status":"ok"}`},
		"browser_act": {
			map[string]any{"run": "r", "action": "click", "element": 1, "then": []api.Step{click(2)}},
			api.ActArgs{Run: "r", Step: click(1), Confirmed: true}, `"status":"ok","done":1}`,
		},
	} {
		t.Run(tool, func(t *testing.T) {
			service := toolstest.InTurn(withheld, ok)
			got := textOf(callTool(t, ways[0].connect(t, service, client.WithElicitationHandler(approver)), tool, test.arguments))
			if diff := cmp.Diff([]any{test.last}, service.Args()[2:]); diff != "" || !strings.HasSuffix(got, test.want) {
				t.Errorf("got %s\n%s", got, diff)
			}
		})
	}
}
