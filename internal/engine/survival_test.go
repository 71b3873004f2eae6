//go:build unix

package engine_test

import (
	"bufio"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/engine/link"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

func TestRunOutlivesItsEngineAndItsChrome(t *testing.T) {
	t.Parallel()
	p, site := producttest.New(t), newShop(t)
	me := userOf(t, p)
	first := me.open(site.url + "/set/kept").Head
	page := me.open(site.url)
	for i, die := range []func(link.Status){
		func(link.Status) { p.OK("stop") },
		func(s link.Status) { kill(t, s.PID) },
		func(s link.Status) { kill(t, s.Browsers[0].PID) },
	} {
		button := producttest.Control(t, page.Page, "Step up")
		producttest.WantOK(t, p.Link.Act(t.Context(), me.Caller, api.ActArgs{Step: api.Step{Action: api.Click, Element: button, Caption: fmt.Sprint("Life ", i)}}))
		before := p.Status()
		die(before)
		waitGone(t, before.Browsers[0].PID)
		producttest.WantError(t, me.click(button, false), api.BrowserGone)

		again := me.open(site.url + "/who")
		shows(t, again, "who=kept")
		if again.Head.Run != first.Run || !strings.HasSuffix(again.Head.Live, filepath.Base(first.Live)) {
			t.Fatalf("the run %+v came back as %+v", first, again.Head)
		}
		page = me.open(site.url)
		producttest.WantError(t, me.click(button, false), api.NoSuchElement)
	}

	p.OK("stop")
	replay := string(p.File(me.close().Replay)) // with no Chrome at all
	for i := range 3 {
		if !strings.Contains(replay, fmt.Sprint("Life ", i)) {
			t.Errorf("the replay lost the step of life %d", i)
		}
	}
	wantEmpty(t, p.Home.Journals())
}

func TestApprovalDiesWithItsEngine(t *testing.T) {
	t.Parallel()
	p, site := producttest.New(t), newShop(t)
	me := userOf(t, p)
	pay := producttest.Control(t, me.open(site.url+"/cart").Page, "Pay now")
	paused := me.click(pay, false)
	if err := p.Link.Reply(t.Context(), me.Caller, api.Reply{Run: paused.Head.Run, ID: paused.Question.ID, Approve: true}); err != nil {
		t.Fatal(err)
	}
	shows(t, me.click(pay, true), "Payment 1")
	kill(t, p.Status().PID)

	producttest.WantError(t, me.click(pay, true), api.BrowserGone)
	pay = producttest.Control(t, me.open(site.url+"/cart").Page, "Pay now")
	if again := me.click(pay, true); again.Head.Pause != api.Irreversible || site.payments.Load() != 1 {
		t.Errorf("after %d payments: %s", site.payments.Load(), again.Text())
	}
}

func TestRunOutlivesTheFrontThatStartedItsEngine(t *testing.T) {
	t.Parallel()
	p, site := producttest.New(t), newShop(t)
	front := p.Command("mcp", "--room", "ops")
	front.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	in, _ := front.StdinPipe()
	out, _ := front.StdoutPipe()
	if err := front.Start(); err != nil {
		t.Fatal(err)
	}
	fmt.Fprintf(in, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"browser_open","arguments":{"url":%q}}}`+"\n", site.url)
	if line, err := bufio.NewReader(out).ReadString('\n'); !strings.Contains(line, "Count 0") {
		t.Fatalf("the front answered %s, %v", line, err)
	}
	if err := syscall.Kill(-front.Process.Pid, syscall.SIGKILL); err != nil { // its whole group, as chat hosts do
		t.Fatal(err)
	}
	_ = front.Wait()

	next := userOf(t, p).in("ops")
	shows(t, next.press(next.view(""), "Step up"), "Count 1")
	if second := p.Run("serve"); second.Code != 1 {
		t.Errorf("serve displaced an engine that has a run: %+v", second)
	}
}

func TestStopAnswersTheCallsInFlight(t *testing.T) {
	t.Parallel()
	p := producttest.New(t)
	url, mux := producttest.Site(t, nil)
	asked := make(chan struct{}, 1)
	mux.HandleFunc("/silent", func(_ http.ResponseWriter, r *http.Request) {
		asked <- struct{}{}
		<-r.Context().Done()
	})
	answered := make(chan api.Answer, 1)
	go func() { answered <- userOf(t, p).tryOpen(url + "/silent") }()
	<-asked
	before := p.Status()
	p.OK("stop")
	if alive(before.Browsers[0].PID) {
		t.Error("stop returned before Chrome had gone")
	}
	shows(t, <-answered, "The engine is stopping")
}

func TestUnreadableJournalIsLeftAlone(t *testing.T) {
	t.Parallel()
	p := producttest.New(t)
	path := filepath.Join(p.Home.Journals(), "run_0123456789abcdef", "journal.jsonl")
	const newer = `{"version":99}` + "\n"
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(newer), 0o600)); err != nil {
		t.Fatal(err)
	}
	if runs := wake(t, p).Runs; len(runs) > 0 {
		t.Errorf("restored %+v", runs)
	}
	if kept, _ := os.ReadFile(path); string(kept) != newer {
		t.Errorf("the journal is now %q", kept)
	}
}
