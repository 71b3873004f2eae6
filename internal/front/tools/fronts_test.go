package tools_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/front/tools"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

func TestMain(m *testing.M) { producttest.Main(m) }

type arguments = map[string]any

// front makes a call as one kind of user does, and returns the answer.
type front func(t *testing.T, verb string, given arguments) tools.Result

func decode(t *testing.T, text string) (result tools.Result) {
	t.Helper()
	head, page, _ := strings.Cut(text, "\n")
	if err := json.Unmarshal([]byte(head), &result); err != nil {
		t.Fatalf("%v: %s", err, text)
	}
	result.Page += page
	return result
}

func overMCP(t *testing.T, p *producttest.Product, flags []string, options ...client.ClientOption) front {
	command := p.Command(append([]string{"mcp"}, flags...)...)
	in, _ := command.StdinPipe()
	out, _ := command.StdoutPipe()
	c := client.NewClient(transport.NewIO(out, in, io.NopCloser(strings.NewReader(""))), options...)
	if err := errors.Join(command.Start(), c.Start(t.Context())); err != nil {
		t.Fatal(err)
	}
	if _, err := c.Initialize(t.Context(), mcp.InitializeRequest{}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = c.Close(), command.Wait() })
	return func(t *testing.T, verb string, given arguments) tools.Result {
		result, err := c.CallTool(t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: "browser_" + verb, Arguments: given}})
		if err != nil {
			t.Fatal(err)
		}
		return decode(t, mcp.GetTextFromContent(result.Content[0]))
	}
}

func inShell(p *producttest.Product, flags []string) front {
	return func(t *testing.T, verb string, given arguments) tools.Result {
		args := append([]string{verb}, flags...)
		for name, value := range given {
			args = append(args, "--"+name, fmt.Sprint(value))
		}
		return decode(t, p.Run(args...).Stdout)
	}
}

func send(t *testing.T, token, method, url string, body []byte) string {
	request, _ := http.NewRequestWithContext(t.Context(), method, url, bytes.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	reply, _ := io.ReadAll(response.Body)
	return string(reply)
}

func overREST(server, token string) front {
	return func(t *testing.T, verb string, given arguments) tools.Result {
		body, _ := json.Marshal(given)
		return decode(t, send(t, token, http.MethodPost, server+"/v1/"+verb, body))
	}
}

const playground = `<title>Playground</title><p id=o style="position:fixed;right:0;top:0"></p>
<script>const saw = (what) => { o.textContent = 'saw ' + what }; onscroll = () => saw('scroll')</script>
<button onclick="saw('click')">One</button> <button ondblclick="saw('double')">Two</button>
<button oncontextmenu="saw('right'); return false">Three</button> <button onmouseenter="saw('hover')">Four</button>
<input aria-label=Name oninput="saw(value)" onkeydown="if (event.key == 'Escape') saw('escape')">
<select aria-label=Size onchange="saw(value)"><option>S<option>L</select> <input type=file aria-label=Notes onchange="saw(files[0].name)">
<button onclick="saw(prompt('Label?'))">Label</button> <a href=/next>Next</a>
<div role=button draggable=true>Card</div><br><div role=button ondragover="event.preventDefault()" ondrop="saw('drop')">Later</div>
<div style="height:3000px"></div>`

// tour has every action, each with what its answer must show. An element or to is a control's name here.
func tour(site string) []stop {
	return []stop{
		{arguments{"action": "click", "element": "One"}, "saw click"},
		{arguments{"action": "double_click", "element": "Two"}, "saw double"},
		{arguments{"action": "right_click", "element": "Three"}, "saw right"},
		{arguments{"action": "hover", "element": "Four"}, "saw hover"},
		{arguments{"action": "type", "element": "Name", "text": "-007 五"}, "saw -007 五"},
		{arguments{"action": "press", "key": "Escape"}, "saw escape"},
		{arguments{"action": "select", "element": "Size", "option": "l"}, "saw L"},
		{arguments{"action": "upload", "element": "Notes", "file": "notes.txt"}, "saw notes.txt"},
		{arguments{"action": "drag", "element": "Card", "to": "Later"}, "saw drop"},
		{arguments{"action": "click", "element": "Label"}, "Label?"},
		{arguments{"action": "dialog", "accept": false}, "saw null"},
		{arguments{"action": "scroll", "direction": "down", "then": `[{"action":"wait","text":"saw scroll"}]`}, `"done":2`},
		{arguments{"action": "eval", "text": "6 * 7"}, "42"},
		{arguments{"action": "click", "element": "Next"}, "Title: Second"},
		{arguments{"action": "back"}, "Title: Playground"},
		{arguments{"action": "forward"}, "Title: Second"},
		{arguments{"action": "reload"}, "Title: Second"},
		{arguments{"action": "wait", "text": "Second page"}, `"status":"ok"`},
		{arguments{"action": "new_tab", "text": site}, `"tabs":2`},
		{arguments{"action": "tab", "tab": 1}, "Title: Second"},
		{arguments{"action": "close_tab"}, "Title: Playground"},
		{arguments{"action": "ask", "text": "Pick one"}, `"pause":"asked"`},
	}
}

type stop struct {
	step arguments
	want string
}

func text(result tools.Result) string { return api.Answer{Head: result.Head, Page: result.Page}.Text() }

func takeTour(t *testing.T, call front, site string) {
	opened := call(t, "open", arguments{"url": site})
	run := opened.Run
	for verb, given := range map[string]arguments{"view": {"run": run}, "find": {"run": run, "what": "the size dropdown"}} {
		if got := text(call(t, verb, given)); !strings.Contains(got, `combobox "Size"`) {
			t.Fatalf("%s: %s", verb, got)
		}
	}
	left := api.Actions()
	for _, stop := range tour(site) {
		for _, name := range []string{"element", "to"} {
			if control, ok := stop.step[name].(string); ok {
				stop.step[name] = producttest.Control(t, opened.Page, control)
			}
		}
		stop.step["run"] = run
		if got := text(call(t, "act", stop.step)); !strings.Contains(got, stop.want) {
			t.Fatalf("%v does not show %q:\n%s", stop.step, stop.want, got)
		}
		left = slices.DeleteFunc(left, func(action string) bool { return action == stop.step["action"] })
	}
	if closed := call(t, "close", arguments{"run": run}); len(closed.Closed) != 1 || len(left) > 0 {
		t.Errorf("never tried: %v; close answered %s", left, text(closed))
	}
}

func TestEveryActionThroughEveryFront(t *testing.T) {
	site, _ := producttest.Site(t, map[string]string{"/": playground, "/next": "<title>Second</title>Second page"})
	flags := []string{"--allow-eval", "--trust-site", strings.TrimPrefix(site, "http://")}
	p := producttest.New(t)
	_, server := p.Serve(flags...)
	token := p.OK("token", "--member", producttest.Member)
	send(t, token, http.MethodPut, server+"/v1/files/notes.txt", []byte("notes"))
	if err := os.WriteFile(filepath.Join(p.Workspace, "notes.txt"), []byte("notes"), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, call := range map[string]front{"mcp": overMCP(t, p, flags), "shell": inShell(p, flags), "rest": overREST(server, token)} {
		t.Run(name, func(t *testing.T) { takeTour(t, call, site) })
	}
}

// approver says yes, and notes what it was asked.
type approver struct{ asked chan string }

func (a approver) Elicit(_ context.Context, request mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	a.asked <- request.Params.Message
	return &mcp.ElicitationResult{ElicitationResponse: mcp.ElicitationResponse{Action: "accept", Content: map[string]any{"approve": true}}}, nil
}

func TestElicitationCarriesARealBatchOn(t *testing.T) {
	elsewhere, _ := producttest.Site(t, map[string]string{"/": "Another site"})
	site, mux := producttest.Site(t, map[string]string{"/": `<input aria-label=Note><p id=o></p>
		<button onclick="fetch('/pay', {method: 'POST'}).then((r) => r.text()).then((n) => o.textContent = 'Paid ' + n)">Pay now</button>
		<a href=/away>Next</a>`})
	var payments atomic.Int32
	mux.HandleFunc("POST /pay", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, payments.Add(1)) })
	mux.Handle("GET /away", http.RedirectHandler(strings.Replace(elsewhere, "127.0.0.1", "other.localhost", 1), http.StatusFound))
	owner := approver{make(chan string, 8)}
	call := overMCP(t, producttest.Shared(t), nil, client.WithElicitationHandler(owner))
	opened := call(t, "open", arguments{"url": site})
	step := func(action, control string) arguments {
		return arguments{"action": action, "element": producttest.Control(t, opened.Page, control), "text": "Rent"}
	}
	batch := step("type", "Note")
	batch["run"], batch["then"] = opened.Run, []arguments{step("click", "Pay now"), step("click", "Next"), step("click", "Pay now")}
	got := text(call(t, "act", batch))
	if !strings.Contains(got, `"status":"ok","done":3`) || !strings.Contains(got, "Another site") || payments.Load() != 1 || len(owner.asked) != 2 {
		t.Fatalf("%d payments after %d questions:\n%s", payments.Load(), len(owner.asked), got)
	}
	if first := <-owner.asked; !strings.Contains(first, "Pay now") {
		t.Errorf("the owner was asked: %s", first)
	}
}
