//go:build unix

package producttest_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"image/gif"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
	"github.com/roombrowser/roombrowser/internal/testkit/relaytest"
)

// A component is `roombrowser mcp` as a bnbloc host runs it: in a process group of its own,
// with no client capabilities.
type component struct {
	t     *testing.T
	relay *relaytest.Relay
	cmd   *exec.Cmd
	in    io.WriteCloser
	out   *bufio.Reader
}

func launchComponent(t *testing.T, p *producttest.Product, relay *relaytest.Relay) *component {
	t.Helper()
	c := &component{t: t, relay: relay, cmd: p.Command("mcp")}
	c.cmd.Env = append(c.cmd.Env, relay.Env()...)
	c.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	c.in, _ = c.cmd.StdinPipe() // these fail only after Start
	out, _ := c.cmd.StdoutPipe()
	c.out = bufio.NewReader(out)
	if err := c.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	c.request("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"host","version":"1"}}`)
	fmt.Fprintln(c.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return c
}

func (c *component) request(method, params string) (text string) {
	c.t.Helper()
	fmt.Fprintf(c.in, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`+"\n", method, params)
	line, err := c.out.ReadBytes('\n')
	var response struct {
		Result *struct{ Content []struct{ Text string } }
	}
	if err != nil || json.Unmarshal(line, &response) != nil || response.Result == nil {
		c.t.Fatalf("%s answered %q, %v", method, line, err)
	}
	for _, block := range response.Result.Content {
		text += block.Text
	}
	return text
}

// call uses a tool, and insists on an outcome: ok, or the kind of a pause or an error.
func (c *component) call(want any, verb, format string, args ...any) (answer api.Answer) {
	c.t.Helper()
	text := c.request("tools/call", fmt.Sprintf(`{"name":"browser_%s","arguments":%s}`, verb, fmt.Sprintf(format, args...)))
	head, page, _ := strings.Cut(text, "\n")
	answer.Page = page
	if err := json.Unmarshal([]byte(head), &answer.Head); err != nil || want != answer.Head.Status && want != answer.Head.Pause && want != answer.Head.Error {
		c.t.Fatalf("%s: want %s, got:\n%s", verb, want, text)
	}
	return answer
}

// kill ends the turn as harshly as a host may.
func (c *component) kill() {
	c.relay.Release()
	_ = c.in.Close()
	if err := syscall.Kill(-c.cmd.Process.Pid, syscall.SIGKILL); err != nil {
		c.t.Fatal(err)
	}
	_ = c.cmd.Wait()
}

const roomPassword = "correct horse"

// treasury is a site with a sign-in and a payment. It counts the payments.
func treasury(t *testing.T) (string, *atomic.Int32) {
	var paid atomic.Int32
	site, mux := producttest.Site(t, map[string]string{
		"/": `<title>Treasury</title><a href="/bills">Bills</a>`,
		"GET /login": `<title>Sign in</title><h1>Sign in</h1><form method=post><input name=user aria-label=User value=ada>
			<input type=password name=password aria-label=Password style="position:fixed;left:40%;top:40%;width:20%;height:20%"><button>Sign in</button></form>`,
		"/paid": `<title>Paid</title>The bill is settled.`,
	})
	mux.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("password") == roomPassword {
			http.SetCookie(w, &http.Cookie{Name: "in", Value: "1", HttpOnly: true})
		}
		http.Redirect(w, r, "/bills", http.StatusSeeOther)
	})
	mux.HandleFunc("/bills", func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("in"); err != nil {
			http.Redirect(w, r, "/login", http.StatusFound)
			return
		}
		fmt.Fprint(w, `<!doctype html><title>Bills</title><form method=post action=/pay><input name=amount aria-label=Amount value=40><button>Pay now</button></form>`)
	})
	mux.HandleFunc("POST /pay", func(w http.ResponseWriter, r *http.Request) {
		paid.Add(1)
		http.Redirect(w, r, "/paid", http.StatusSeeOther)
	})
	return site, &paid
}

func TestAWholeRoom(t *testing.T) {
	relay := relaytest.New(t)
	p := producttest.New(t)
	site, paid := treasury(t)

	t.Log("The owner asks for a bill to be paid, and the site wants a sign-in.")
	relay.Watch()
	job := relay.Begin(relaytest.Owner)
	agent := launchComponent(t, p, relay)
	opened := agent.call(api.OK, "open", `{"url":%q}`, site)
	run := opened.Head.Run
	relay.Await("the first page", func(v relaytest.Post) bool { return v.Title == "Treasury" && v.Data != nil })
	agent.call(api.SignIn, "act", `{"run":%q,"action":"click","element":%d}`, run, producttest.Control(t, opened.Page, "Bills"))
	card := relay.View()
	if card.Waiting == "" || card.URL != "" {
		t.Fatalf("when the pausing call returned, the room had waiting %q at %q", card.Waiting, card.URL)
	}
	agent.kill()

	t.Log("Between turns the owner signs in through the room's view.")
	relay.Look()
	relay.Await("the owner's look", func(v relaytest.Post) bool { return v.Controlled })
	before := relay.Posts()
	relay.Click(0.1, 0.1)
	signIn := relay.Await("the sign-in page", func(v relaytest.Post) bool { return v.URL == site && !bytes.Equal(v.Data, card.Data) })
	relay.Send(
		`{"type":"mouse","action":"down","x":0.5,"y":0.5}`, `{"type":"mouse","action":"up","x":0.5,"y":0.5}`, `{"type":"text","text":"correct"}`,
		`{"type":"key","action":"down","code":"Space"}`, `{"type":"key","action":"up","code":"Space"}`, `{"type":"text","text":"horse"}`,
	)
	relay.Send(`{"type":"key","action":"down","key":"Enter","code":"Enter"}`, `{"type":"key","action":"up","key":"Enter","code":"Enter"}`)
	relay.Await("that it is done", func(v relaytest.Post) bool { return v.Ready && v.Job == job && v.Title == "Bills" })
	for _, post := range before {
		if bytes.Equal(post.Data, signIn.Data) {
			t.Error("the room saw the sign-in before the owner chose to show it")
		}
	}

	t.Log("The next turn reaches the payment, and cannot approve it by itself.")
	relay.Continue()
	agent = launchComponent(t, p, relay)
	button := producttest.Control(t, agent.call(api.OK, "view", `{"run":%q}`, run).Page, "Pay now")
	const pay = `{"run":%q,"action":"click","element":%d,"confirmed":%t}`
	agent.call(api.Irreversible, "act", pay, run, button, false)
	agent.call(api.Irreversible, "act", pay, run, button, true)
	if waiting := relay.View().Waiting; !strings.Contains(waiting, "Pay now") || relay.Shows(job) {
		t.Errorf("the room waits for %q, and has the first turn's view: %v", waiting, relay.Shows(job))
	}

	t.Log("Neither can another member, nor a turn that the owner did not ask for.")
	relay.Begin("user:Other")
	agent.call(api.NotYours, "act", pay, run, button, true)
	relay.Schedule(relaytest.Owner)
	agent.call(api.Irreversible, "act", pay, run, button, true)
	agent.kill()
	if paid.Load() != 0 {
		t.Fatal("paid without the owner's word")
	}

	t.Log("The owner scrolls through the page, and says yes. The agent looks and tries again before it confirms.")
	relay.Send(`{"type":"wheel","x":0.5,"y":0.5,"deltaY":40}`)
	relay.AwaitInputTaken()
	relay.Begin(relaytest.Owner)
	agent = launchComponent(t, p, relay)
	button = producttest.Control(t, agent.call(api.OK, "view", `{"run":%q}`, run).Page, "Pay now")
	agent.call(api.Irreversible, "act", pay, run, button, false)
	if page := agent.call(api.OK, "act", pay, run, button, true).Page; !strings.Contains(page, "settled") || paid.Load() != 1 {
		t.Fatalf("%d payments, and the page:\n%s", paid.Load(), page)
	}

	t.Log("The owner's reply ends an ask.")
	agent.call(api.Asked, "act", `{"run":%q,"action":"ask","text":"Check the receipt"}`, run)
	agent.call(api.Asked, "act", `{"run":%q,"action":"reload"}`, run)
	relay.Begin(relaytest.Owner)
	agent.call(api.OK, "act", `{"run":%q,"action":"reload"}`, run)

	t.Log("The approval is spent.")
	button = producttest.Control(t, agent.call(api.OK, "open", `{"url":%q}`, site+"/bills").Page, "Pay now")
	agent.call(api.Irreversible, "act", pay, run, button, true)

	closed := agent.call(api.OK, "close", `{"gif":true}`).Head.Closed[0]
	relay.Await("the end", func(v relaytest.Post) bool { return v.End })
	agent.kill()
	if guide, err := gif.DecodeAll(bytes.NewReader(p.File(closed.GIF))); err != nil || len(guide.Image) < 2 || paid.Load() != 1 {
		t.Errorf("%d payments; the guide: %v", paid.Load(), err)
	}
	if replay := p.File(closed.Replay); !bytes.Contains(replay, []byte("Pay now")) || bytes.Contains(replay, []byte("horse")) {
		t.Error("the replay lacks the payment, or holds the password")
	}
}

func TestTheRoomsModelIsASecondOpinion(t *testing.T) {
	relay := relaytest.New(t)
	p := producttest.New(t)
	site, _ := producttest.Site(t, map[string]string{"/": `<button>Frob</button> <button>Frob more</button> <button>Delete account</button> <a href=/a>Report one</a> <a href=/b>Report two</a>`})
	relay.SetModel(relaytest.Each(func(state string, question relaytest.Question) string {
		for label, control := range question.Criteria {
			if strings.Contains(control, "Report two") {
				return fmt.Sprintf(`{"choice":%q,"probabilities":{%[1]q:1}}`, label)
			}
		}
		if strings.Contains(state, "Frob") {
			return `{"noul":0.3}`
		}
		return `{"noul":0}`
	}))
	relay.Begin(relaytest.Owner)
	token := relay.Token()
	agent := launchComponent(t, p, relay)
	defer agent.kill()
	opened := agent.call(api.OK, "open", `{"url":%q}`, site)
	click := func(want any, name string) {
		t.Helper()
		agent.call(want, "act", `{"run":%q,"action":"click","element":%d}`, opened.Head.Run, producttest.Control(t, opened.Page, name))
	}

	found := agent.call(api.OK, "find", `{"run":%q,"what":"report"}`, opened.Head.Run).Page
	if producttest.Control(t, found, "Report") != producttest.Control(t, opened.Page, "Report two") {
		t.Errorf("the model's choice is not first:\n%s", found)
	}
	click(api.Irreversible, "Frob")
	click(api.Irreversible, "Delete account")
	relay.Fail("/v1/systemone", http.StatusTooManyRequests)
	click(api.OK, "Frob more")
	click(api.Irreversible, "Frob")

	_ = filepath.WalkDir(string(p.Home), func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.Type().IsRegular() {
			if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(token)) {
				t.Errorf("%s holds the relay's token", path)
			}
		}
		return nil
	})
}
