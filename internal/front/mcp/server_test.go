package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"go.uber.org/goleak"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/testkit/toolstest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func shorten(t *testing.T, d *time.Duration) {
	before := *d
	t.Cleanup(func() { *d = before })
	*d = 10 * time.Millisecond
}

func post(t *testing.T, url, member, body string) (int, string) {
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	if member != "" {
		request.Header.Set("Authorization", "Bearer "+member)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	reply, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(reply)
}

func TestToolListIsSmallAndFlat(t *testing.T) {
	_, reply := post(t, serveHTTP(t, new(toolstest.Service)), "maya", `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)
	var list struct {
		Result struct{ Tools json.RawMessage }
	}
	if err := json.Unmarshal([]byte(reply), &list); err != nil {
		t.Fatal(err)
	}
	listed := string(list.Result.Tools)
	t.Logf("%d bytes", len(listed))
	if n := strings.Count(listed, `"name":"browser_`); n != 5 || len(listed) > 6500 {
		t.Errorf("%d tools in %d bytes, want 5 in at most 6,500", n, len(listed))
	}
	if found := regexp.MustCompile(`"(\$ref|anyOf|oneOf|allOf|const)":|"type":\[`).FindString(listed); found != "" {
		t.Errorf("some clients drop every tool for %s", found)
	}
}

func TestAnswerIsOneTextAndItsPicture(t *testing.T) {
	everyWay(t, func(t *testing.T, w way) {
		answer := api.Answer{Head: api.Head{Run: "r", Status: api.OK}, Page: "<<<page>>>\nHello", Screenshot: []byte("jpeg")}
		c := w.connect(t, toolstest.InTurn(answer))
		got := callTool(t, c, "browser_view", map[string]any{"run": "r", "screenshot": true})
		picture, _ := mcp.AsImageContent(got.Content[1])
		if textOf(got) != answer.Text() || picture.Data != "anBlZw==" || got.IsError || got.StructuredContent != nil {
			t.Errorf("got %+v", got)
		}
		if got := callTool(t, c, "browser_view", nil); !got.IsError || !strings.Contains(textOf(got), `"error":"bad_input"`) {
			t.Errorf("a missing argument gave %+v", got)
		}
	})
}

func TestWaitingCallsDoNotBlockEachOther(t *testing.T) {
	const calls = 20
	var arrived, answered sync.WaitGroup
	arrived.Add(calls)
	c := ways[0].connect(t, &toolstest.Service{Answer: func(context.Context, any) api.Answer {
		arrived.Done()
		arrived.Wait()
		return api.Answer{Head: api.Head{Status: api.OK}}
	}})
	for range calls {
		answered.Go(func() {
			if _, err := c.CallTool(t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: "browser_close"}}); err != nil {
				t.Error(err)
			}
		})
	}
	answered.Wait()
}

func TestCallEndsWithItsCancellationOrTheInput(t *testing.T) {
	shorten(t, &lastCalls)
	started, ended := make(chan bool), make(chan error, 2)
	service := &toolstest.Service{Answer: func(ctx context.Context, _ any) api.Answer {
		started <- true
		<-ctx.Done()
		ended <- ctx.Err()
		return api.Failure(ctx.Err())
	}}
	in, send := io.Pipe()
	go func() {
		defer func() { _ = send.Close() }()
		_, _ = io.WriteString(send, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"browser_close"}}`+"\r\n")
		<-started
		_, _ = io.WriteString(send, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`+"\n")
		if err := <-ended; !errors.Is(err, context.Canceled) {
			t.Errorf("the first call ended with %v", err)
		}
		_, _ = io.WriteString(send, `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"browser_close"}}`+"\n")
		<-started
	}()
	if err := ServeStdio(t.Context(), service, maya, in, io.Discard); err != nil {
		t.Fatal(err)
	}
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("the second call ended with %v", err)
	}
}

func TestALongCallReportsProgress(t *testing.T) {
	shorten(t, &progressEvery)
	everyWay(t, func(t *testing.T, w way) {
		reports := make(chan map[string]any, 1000)
		c := w.connect(t, &toolstest.Service{Answer: func(context.Context, any) api.Answer {
			for before := 0.0; before < 2; before++ {
				select {
				case report := <-reports:
					if report["progressToken"] != w.name || report["progress"] != before+1 {
						t.Errorf("after %v came %v", before, report)
					}
				case <-time.After(5 * time.Second):
					t.Error("no progress was reported")
				}
			}
			return ok
		}})
		c.OnNotification(func(n mcp.JSONRPCNotification) {
			if fields := n.Params.AdditionalFields; n.Method == "notifications/progress" && fields["progressToken"] == w.name {
				reports <- fields
			}
		})
		if _, err := c.CallTool(t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: "browser_close", Meta: &mcp.Meta{ProgressToken: w.name}}}); err != nil {
			t.Error(err)
		}
	})
}

func TestPlainPostNeedsOnlyAToken(t *testing.T) {
	service := new(toolstest.Service)
	url := serveHTTP(t, service)
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"browser_close"}}`
	if status, _ := post(t, url, "", call); status != http.StatusUnauthorized {
		t.Errorf("no token: %d", status)
	}
	if status, _ := post(t, url, "linh", call+strings.Repeat(" ", 1<<20)); status != http.StatusRequestEntityTooLarge {
		t.Errorf("a large body: %d", status)
	}
	status, reply := post(t, url, "linh", call)
	if heard := service.Heard(); status != http.StatusOK || len(heard) != 1 || heard[0].Who.Member != "linh" {
		t.Errorf("%d %s; the service heard %+v", status, reply, heard)
	}
}

func TestResources(t *testing.T) {
	page := api.Answer{Head: api.Head{Status: api.OK}, Page: "<<<page>>>\nTitle: Report\nURL: https://a.test/q\n# Report\n<<<end page>>>"}
	picture := api.Answer{Head: page.Head, Screenshot: []byte("jpeg")}
	pause := api.Answer{Head: api.Head{Status: api.NeedsHuman, Pause: api.SignIn}}
	for _, test := range []struct {
		uri    string
		answer api.Answer
		want   string
	}{
		{"browser://page/url", page, "https://a.test/q"},
		{"browser://page/content", page, page.Text()},
		{"browser://tabs", page, page.Text()},
		{"browser://screenshot", picture, "anBlZw=="},
		{"browser://screenshot", pause, pause.Text()},
		{"browser://page/url", pause, pause.Text()},
	} {
		t.Run(test.uri, func(t *testing.T) {
			c := ways[0].connect(t, toolstest.InTurn(test.answer, api.Failure(api.Errorf(api.UnknownRun, "Open one."))))
			request := mcp.ReadResourceRequest{Params: mcp.ReadResourceParams{URI: test.uri}}
			read, err := c.ReadResource(t.Context(), request)
			if err != nil {
				t.Fatal(err)
			}
			text, _ := read.Contents[0].(mcp.TextResourceContents)
			blob, _ := read.Contents[0].(mcp.BlobResourceContents)
			if got := text.Text + blob.Blob; got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
			if _, err := c.ReadResource(t.Context(), request); err == nil || !strings.Contains(err.Error(), "unknown_run: Open one.") {
				t.Errorf("with no run: %v", err)
			}
		})
	}
}

func TestAResourceWithNoRunIsNotFound(t *testing.T) {
	everyWay(t, func(t *testing.T, w way) {
		want := mcp.ErrResourceNotFound
		if mcp.IsModernProtocol(w.version) {
			want = mcp.ErrInvalidParams
		}
		c := w.connect(t, toolstest.InTurn(api.Failure(api.Errorf(api.UnknownRun, "Open one."))))
		if _, err := c.ReadResource(t.Context(), mcp.ReadResourceRequest{Params: mcp.ReadResourceParams{URI: "browser://tabs"}}); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	})
}
