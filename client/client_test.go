package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/roombrowser/roombrowser/client"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

func TestMain(m *testing.M) { producttest.Main(m) }

// A bot puts each pause to its owner, and passes on their answer. examples/bot is the whole program.
func Example() {
	ctx, engine := context.Background(), client.Client{Server: "http://127.0.0.1:7420", Token: "from: roombrowser token --host mybot"}
	askInPrivate := func(_ string, _ client.Question) (approved bool) { return false }

	events, err := engine.Events(ctx, "")
	for err == nil {
		var event client.Event
		if event, err = events.Next(); event.Type != "run.paused" {
			continue
		}
		owner := engine.For(event.Member)
		if question, err := owner.Question(ctx, event.Run, event.Question); err == nil {
			fmt.Println(owner.Reply(ctx, event.Run, client.Reply{ID: question.ID, Approve: askInPrivate(event.Member, question)}))
		}
	}
	log.Print(err)
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func wantStatus(t *testing.T, err error, status int) {
	t.Helper()
	if refused, ok := errors.AsType[*client.Error](err); !ok || refused.StatusCode != status || refused.Reason == "" {
		t.Errorf("got %v, want the status %d", err, status)
	}
}

func TestFromOpenToReplay(t *testing.T) {
	site, _ := producttest.Site(t, map[string]string{"/": `<form method=post><label>Amount <input name=amount value=40></label><button>Pay now</button></form>`})
	p, ctx := producttest.New(t), t.Context()
	_, server := p.Serve()
	host := client.Client{Server: server + "/", Token: p.OK("token", "--host", "bot") + "\n"}
	maya, ben := host.For("maya"), host.For("ben")
	events := must(host.Events(ctx, ""))(t)

	opened := must(maya.Open(ctx, client.Args{"url": site}))(t)
	first := must(events.Next())(t)
	events.Close()
	found := must(maya.Find(ctx, client.Args{"run": opened.Run, "what": "pay"}))(t)
	pay := client.Args{"run": opened.Run, "action": "click", "element": producttest.Control(t, found.Page, "Pay now")}
	if paused := must(maya.Act(ctx, pay))(t); paused.Status != "needs_human" || paused.Harm != "pay" {
		t.Fatalf("%+v", paused)
	}

	events = must(host.Events(ctx, first.ID))(t)
	defer events.Close()
	event := first
	for event.Type != "run.paused" {
		event = must(events.Next())(t)
	}
	question := must(maya.Question(ctx, event.Run, event.Question))(t)
	if len(question.Picture) == 0 || len(question.Values) != 1 || question.Values[0].Value != "40" || must(host.Pauses(ctx))(t)[0].ID != question.ID || len(must(ben.Pauses(ctx))(t)) != 0 {
		t.Errorf("%+v", question)
	}
	wantStatus(t, ben.Reply(ctx, event.Run, client.Reply{ID: question.ID, Approve: true}), 403)
	wantStatus(t, maya.Reply(ctx, event.Run, client.Reply{ID: question.ID, Approve: true, Scope: "always"}), 400)
	must(0, maya.Reply(ctx, event.Run, client.Reply{ID: question.ID}))(t)
	wantStatus(t, maya.Reply(ctx, event.Run, client.Reply{ID: question.ID, Approve: true}), 409)
	pay["confirmed"] = true
	declined, err := maya.Act(ctx, pay)
	if wantStatus(t, err, 403); declined.Status != "error" || !strings.Contains(must(maya.View(ctx, client.Args{"run": opened.Run}))(t).Page, "Pay now") {
		t.Errorf("%+v", declined)
	}
	if link := must(maya.Invite(ctx, opened.Run))(t); !strings.Contains(link, "?run=") {
		t.Errorf("the invitation does not land on the run: %s", link)
	}

	go func() { _, _ = maya.Close(ctx, nil) }()
	for event.Type != "run.closed" {
		event = must(events.Next())(t)
	}
	if replay := must(maya.Replay(ctx, event.Run))(t); !strings.Contains(string(replay), "maya declined") {
		t.Error("the replay lacks the answer")
	}
	_, err = maya.Guide(ctx, event.Run)
	wantStatus(t, err, 404)
	_, err = ben.Replay(ctx, event.Run)
	wantStatus(t, err, 404)
}

func TestAnotherServersAnswerIsAnError(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v1/events" {
			w.WriteHeader(http.StatusBadGateway)
		}
		fmt.Fprint(w, "<h1>Hello</h1>")
	}))
	defer proxy.Close()
	c := client.Client{Server: proxy.URL}
	_, err := c.Events(t.Context(), "")
	wantStatus(t, err, http.StatusBadGateway)
	if err := c.Reply(t.Context(), "r", client.Reply{}); err == nil {
		t.Error("a page of HTML passed for an answer")
	}
}
