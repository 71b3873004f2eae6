package mcp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/front/tools"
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
	question := &api.Question{ID: id, Text: "Pay?"}
	if done != nil {
		question.Step = *done
	}
	return api.Answer{Head: api.Head{Run: "r", Status: api.NeedsHuman, Pause: api.Irreversible, Done: done}, Question: question}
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

func TestWhatAResponseComesTo(t *testing.T) {
	type fields = map[string]any
	yes, no, unseen := verdict{answered: true, approve: true}, verdict{answered: true}, verdict{unseen: true}
	forRun := verdict{answered: true, approve: true, scope: api.ForRun}
	for _, c := range []struct {
		response       person
		atOnce, slowly verdict
	}{
		{approver, yes, yes},
		{person{Action: "accept", Content: fields{"approve": true, "scope": "run"}}, forRun, forRun},
		{person{Action: "accept", Content: fields{"scope": "run"}}, unseen, forRun},
		{person{Action: "accept", Content: fields{}}, unseen, yes},
		{person{Action: "accept"}, unseen, yes},
		{person{Action: "accept", Content: fields{"approve": false}}, unseen, no},
		{person{Action: "accept", Content: fields{"approve": "false"}}, unseen, verdict{}},
		{person{Action: "accept", Content: fields{"approve": fields{}}}, unseen, verdict{}},
		{person{Action: "accept", Content: "no"}, unseen, verdict{}},
		{person{Action: "decline", Content: fields{"approve": true}}, unseen, no},
		{person{Action: "cancel", Content: fields{"approve": true}}, unseen, verdict{}},
	} {
		response := &mcp.ElicitationResult{ElicitationResponse: mcp.ElicitationResponse(c.response)}
		if atOnce, slowly := verdictOf(response, reflex/2), verdictOf(response, 2*reflex); atOnce != c.atOnce || slowly != c.slowly {
			t.Errorf("%+v: at once %+v, slowly %+v", c.response, atOnce, slowly)
		}
	}
}

func set[T any](t *testing.T, variable *T, value T) {
	before := *variable
	*variable = value
	t.Cleanup(func() { *variable = before })
}

func TestAPersonIsHeardAndAHostIsNot(t *testing.T) {
	const host, human = time.Hour, 0
	first, repeat := api.ActArgs{Run: "r", Step: click(1)}, api.ActArgs{Run: "r", Step: click(1), Confirmed: true}
	for name, test := range map[string]struct {
		reflex time.Duration
		person person
		want   string
		heard  []any
	}{
		"yes":            {host, approver, `"status":"ok"}`, []any{first, api.Reply{Run: "r", ID: "q", Approve: true}, repeat}},
		"for the run":    {human, person{Action: "accept", Content: map[string]any{"scope": "run"}}, `"status":"ok"}`, []any{first, api.Reply{Run: "r", ID: "q", Approve: true, Scope: api.ForRun}, repeat}},
		"empty yes":      {human, person{Action: "accept"}, `"status":"ok"}`, []any{first, api.Reply{Run: "r", ID: "q", Approve: true}, repeat}},
		"no":             {human, person{Action: "decline"}, `"error":"declined"`, []any{first, api.Reply{Run: "r", ID: "q"}}},
		"dismissed":      {human, person{Action: "cancel"}, `"pause":"irreversible"`, []any{first}},
		"host's decline": {host, person{Action: "decline"}, noteUnseen, []any{first}},
		"host's accept":  {host, person{Action: "accept", Content: map[string]any{}}, noteUnseen, []any{first}},
	} {
		t.Run(name, func(t *testing.T) {
			set(t, &reflex, test.reflex)
			everyWay(t, func(t *testing.T, w way) {
				service := toolstest.InTurn(paused("q", nil), ok)
				got := textOf(callTool(t, w.connect(t, service, client.WithElicitationHandler(test.person)), "browser_act", pay))
				if diff := cmp.Diff(test.heard, service.Args()); diff != "" || !strings.Contains(got, test.want) {
					t.Errorf("got %s, want %s\n%s", got, test.want, diff)
				}
				if unanswered := len(test.heard) == 1; unanswered != (service.Summons.Load() == 1) {
					t.Errorf("the owner was summoned %d times", service.Summons.Load())
				}
			})
		})
	}
}

func TestAFormOffersTheQuestionsScopesAndRequiresNothing(t *testing.T) {
	for want, scopes := range map[string][]api.Scope{
		`"enum":["once","run"],"enumNames":["This once","All like it in this run"]`: api.HarmSend.Scopes(),
		`"type":"boolean"}},"type":"object"`:                                        api.HarmPay.Scopes(),
	} {
		schema, _ := json.Marshal(formOf(&api.Question{Scopes: scopes}).RequestedSchema)
		if !strings.Contains(string(schema), want) || strings.Contains(string(schema), "required") {
			t.Errorf("%v: %s", scopes, schema)
		}
	}
}

// A desk shows the test each request, and responds when the test does.
type desk struct {
	asked     chan mcp.ElicitationParams
	responses chan person
}

func newDesk(t *testing.T) desk {
	d := desk{make(chan mcp.ElicitationParams, 8), make(chan person, 8)}
	context.AfterFunc(t.Context(), func() { close(d.responses) })
	return d
}

func (d desk) Elicit(_ context.Context, request mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	d.asked <- request.Params
	return &mcp.ElicitationResult{ElicitationResponse: mcp.ElicitationResponse(<-d.responses)}, nil
}

// rawStdio is a client of 2025 that can leave a request of ours unanswered. mcp-go's reads nothing meanwhile.
type rawStdio struct {
	t   *testing.T
	in  io.Writer
	out *bufio.Scanner
}

func newRawStdio(t *testing.T, service Service) rawStdio {
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	served := make(chan error)
	go func() { served <- ServeStdio(context.Background(), service, maya, serverIn, serverOut) }()
	t.Cleanup(func() { _ = errors.Join(in.Close(), out.Close(), <-served) })
	c := rawStdio{t, in, bufio.NewScanner(out)}
	c.exchange(`"id":"hi","method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{"elicitation":{}},"clientInfo":{"name":"t","version":"1"}}`, `"id":"hi"`)
	return c
}

// exchange sends a message, and insists on one line for each of want.
func (c rawStdio) exchange(message string, want ...string) (line string) {
	c.t.Helper()
	fmt.Fprintf(c.in, `{"jsonrpc":"2.0",%s}`+"\n", message)
	for _, each := range want {
		if c.out.Scan(); !strings.Contains(c.out.Text(), each) {
			c.t.Fatalf("want %s, got %s", each, c.out.Text())
		}
		if line == "" {
			line = c.out.Text()
		}
	}
	return line
}

const rawPay = `"id":"pay","method":"tools/call","params":{"name":"browser_act","arguments":{"run":"r","action":"click","element":1}}`

func TestASlowPersonGetsOneFormAndIsHeardAfterTheCall(t *testing.T) {
	set(t, &answerWithin, 0)
	set(t, &reflex, 200*time.Millisecond)
	service := toolstest.InTurn(paused("q", nil))
	c := newRawStdio(t, service)
	var form struct{ ID int }
	_ = json.Unmarshal([]byte(c.exchange(rawPay, "elicitation/create", noteStillOpen)), &form)
	c.exchange(rawPay, noteStillOpen)
	c.exchange(fmt.Sprintf(`"id":%d,"result":{"action":"accept"}`, form.ID))
	for end := time.Now().Add(time.Minute); len(service.Args()) < 3 && time.Now().Before(end); {
		time.Sleep(5 * time.Millisecond)
	}
	if diff := cmp.Diff([]any{api.Reply{Run: "r", ID: "q", Approve: true}}, service.Args()[2:]); diff != "" {
		t.Error(diff)
	}
}

func TestAnAnswerInTheLiveViewEndsTheWaitForAForm(t *testing.T) {
	for outcome, want := range map[api.Outcome]string{api.Approved: `\"status\":\"ok\"`, api.Refused: "declined", api.Withdrawn: noteWithdrawn} {
		t.Run(string(outcome), func(t *testing.T) {
			service := toolstest.InTurn(paused("q", nil), ok)
			service.Elsewhere = make(chan api.Outcome, 1)
			c := newRawStdio(t, service)
			c.exchange(rawPay, "elicitation/create")
			service.Elsewhere <- outcome
			if c.out.Scan(); !strings.Contains(c.out.Text(), want) {
				t.Errorf("got %s", c.out.Text())
			}
		})
	}
}

func TestALinkGoesToTheHostOnceAndNeverToTheModel(t *testing.T) {
	signIn := api.Answer{Head: api.Head{Run: "r", Status: api.NeedsHuman, Pause: api.SignIn}}
	for name, test := range map[string]struct {
		answers  []api.Answer
		response person
		want     string
	}{
		"sign-in":     {[]api.Answer{signIn}, person{Action: "accept"}, noteInvited},
		"approval":    {[]api.Answer{paused("q", nil), ok}, person{Action: "accept"}, `"status":"ok"`},
		"turned down": {[]api.Answer{paused("q", nil)}, person{Action: "decline"}, `"pause":"irreversible"`},
	} {
		t.Run(name, func(t *testing.T) {
			everyWay(t, func(t *testing.T, w way) {
				service, d := toolstest.InTurn(test.answers...), newDesk(t)
				service.Elsewhere = make(chan api.Outcome, 1)
				service.Elsewhere <- api.Approved
				d.responses <- test.response
				w.declares.Elicitation = &mcp.ElicitationCapability{URL: &struct{}{}}
				c := w.connect(t, service, client.WithElicitationHandler(d))
				got := textOf(callTool(t, c, "browser_act", pay))
				if asked := <-d.asked; asked.URL != toolstest.Invitation || !strings.Contains(got, test.want) || strings.Contains(got, asked.URL) {
					t.Errorf("asked %+v, and answered %s", asked, got)
				}
				if callTool(t, c, "browser_act", pay); len(d.asked) > 0 {
					t.Error("the same pause brought another link")
				}
			})
		})
	}
}

func TestARequestStateIsGoodOnceAndForItsOwnCall(t *testing.T) {
	service := toolstest.InTurn(paused("q", nil), ok)
	f := &front{service: service, who: maya}
	retry := func(state string, element int) (string, *mcp.CallToolResult) {
		params := mcp.MultiRoundTripParams{RequestState: state}
		if err := json.Unmarshal([]byte(`{"approve":{"action":"accept","content":{"approve":true}}}`), &params.InputResponses); err != nil {
			t.Fatal(err)
		}
		j := job{front: f, can: abilities{forms: true}, call: tools.Call{Args: &api.ActArgs{Run: "r", Step: click(element)}}}
		answer, asking := j.askByRetry(t.Context(), params)
		return answer.Text(), asking
	}
	_, asking := retry("", 1)
	state := asking.RequestState
	forged, _ := json.Marshal(paused("q", nil))
	for _, try := range []struct {
		state   string
		element int
		want    string
		heard   int
	}{{string(forged), 1, "bad_input", 1}, {state + "A", 1, "bad_input", 1}, {state, 2, "bad_input", 1}, {state, 1, `"ok"`, 3}, {state, 1, "bad_input", 3}} {
		if got, _ := retry(try.state, try.element); !strings.Contains(got, try.want) || len(service.Args()) != try.heard {
			t.Errorf("%+v: %s, after %v", try, got, service.Args())
		}
	}
}

func TestNobodyIsAskedInARoom(t *testing.T) {
	service, d := toolstest.InTurn(paused("q", nil)), newDesk(t)
	w := ways[0]
	w.transport = func(t *testing.T, service Service) transport.Interface {
		return stdioAs(t, service, func(context.Context) (api.Caller, error) { return api.Caller{Turn: &api.Turn{}}, nil })
	}
	d.responses <- approver
	if got := textOf(callTool(t, w.connect(t, service, client.WithElicitationHandler(d)), "browser_act", pay)); got != paused("q", nil).Text() || len(d.asked) > 0 {
		t.Errorf("got %s", got)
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
	if got := textOf(callTool(t, c, "browser_act", pay)); got != noted(paused("q", nil), noteUnseen).Text() {
		t.Errorf("got %s", got)
	}
}

func TestApprovingAWithheldPageResumesAtWhatLedThere(t *testing.T) {
	withheld := paused("q", new(1))
	withheld.Question.Withheld, withheld.Question.Step = true, 0 // the step that led there has been done
	for tool, test := range map[string]struct {
		arguments map[string]any
		last      any
		want      string
	}{
		"browser_open": {map[string]any{"url": "http://a.test"}, api.ViewArgs{Run: "r"}, `"status":"ok"}`},
		"browser_act": {
			map[string]any{"run": "r", "action": "click", "element": 1, "then": []api.Step{click(2)}},
			api.ActArgs{Run: "r", Step: click(1), Then: []api.Step{click(2)}, Confirmed: true}, `"status":"ok","done":1}`,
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
