package main

import (
	"bufio"
	"context"
	"strings"
	"sync"
	"testing"

	"github.com/roombrowser/roombrowser/client"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

func TestMain(m *testing.M) { producttest.Main(m) }

func TestTypedYesApprovesWhatWasAlreadyOpen(t *testing.T) {
	site, _ := producttest.Site(t, map[string]string{"/": `<form method=post><label>Amount <input name=amount value=40></label><button>Pay now</button></form>`})
	p := producttest.New(t)
	_, server := p.Serve()
	host := client.Client{Server: server, Token: p.OK("token", "--host", "example")}
	maya := host.For("maya")
	opened, err := maya.Open(t.Context(), client.Args{"url": site})
	if err != nil {
		t.Fatal(err)
	}
	pay := client.Args{"run": opened.Run, "action": "click", "what": "Pay now"}
	want := func(status string) func(client.Answer, error) {
		return func(answer client.Answer, err error) {
			if t.Helper(); err != nil || answer.Status != status {
				t.Fatalf("got %+v and %v, want %s", answer, err, status)
			}
		}
	}
	want("needs_human")(maya.Act(t.Context(), pay))

	var terminal strings.Builder
	var bot sync.WaitGroup
	ctx, end := context.WithCancel(t.Context())
	defer end()
	bot.Go(func() { _ = serve(ctx, host, bufio.NewReader(strings.NewReader("Y\r\n")), &terminal) })
	want("ok")(maya.Act(ctx, client.Args{"run": opened.Run, "action": "wait"}))
	pay["confirmed"] = true
	want("ok")(maya.Act(ctx, pay))
	end()
	if bot.Wait(); !strings.Contains(terminal.String(), `"40"`) {
		t.Errorf("the amount was not shown: %s", &terminal)
	}
}
