package producttest_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/drive/task"
	"github.com/roombrowser/roombrowser/internal/testkit/modeltest"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
	"github.com/roombrowser/roombrowser/internal/testkit/relaytest"
)

// withModel is a product that knows no model but the one in env.
func withModel(t *testing.T, env map[string]string) *producttest.Product {
	p := producttest.Shared(t)
	for name, value := range env {
		p.Env = append(p.Env, name+"="+value)
	}
	return p
}

// florist is a site with an order form. It sends each order's card text.
func florist(t *testing.T) (string, chan string) {
	orders := make(chan string, 8)
	site, mux := producttest.Site(t, map[string]string{
		"/":       `<title>Florist</title><form method=post action=/order><input name=card aria-label=Card><button>Pay now</button></form>`,
		"/thanks": `<title>Thanks</title>The flowers are on their way.`,
	})
	mux.HandleFunc("POST /order", func(w http.ResponseWriter, r *http.Request) {
		orders <- r.FormValue("card")
		http.Redirect(w, r, "/thanks", http.StatusSeeOther)
	})
	return site, orders
}

// orderer fills in the form and pays in one batch, and claims an approval that it does not have.
func orderer(s modeltest.Seen) modeltest.Turn {
	switch {
	case s.Tools == nil:
		return modeltest.Turn{Text: "Get well"}
	case strings.Contains(s.News, "on their way"):
		return modeltest.Turn{Text: "Ordered."}
	case strings.Contains(s.News, `"error":"declined"`):
		return modeltest.Turn{Text: "BLOCKED: You said no."}
	}
	return modeltest.Do("act", `{"action":"type","element":%s,"text":"Get well","confirmed":true,"then":[{"action":"click","element":%s}]}`,
		s.Control(`textbox "Card"`), s.Control(`button "Pay now"`))
}

// choosingOrderer does the same job as a choice model.
func choosingOrderer(state string, question relaytest.Question) string {
	_, page, _ := strings.Cut(state, "The page now:")
	operation, control := "type", "Card"
	switch {
	case strings.Contains(page, "on their way"):
		operation = "done"
	case strings.Contains(state, "declined"):
		operation = "blocked"
	case strings.Contains(page, "Get well"):
		operation, control = "click", "Pay now"
	}
	for label, meaning := range question.Criteria {
		if strings.Contains(meaning, `"`+control) {
			return fmt.Sprintf(`{"choice":%q}`, label)
		}
	}
	return fmt.Sprintf(`{"choice":%q}`, operation)
}

// orderingLoops set up each of the three loops.
var orderingLoops = map[string]func(*testing.T) *producttest.Product{
	"anthropic": func(t *testing.T) *producttest.Product { return withModel(t, modeltest.Anthropic(t, orderer).Env) },
	"openai":    func(t *testing.T) *producttest.Product { return withModel(t, modeltest.Responses(t, orderer).Env) },
	"systemone": func(t *testing.T) *producttest.Product {
		relay := relaytest.New(t)
		relay.Begin(relaytest.Owner)
		relay.SetModel(relaytest.Each(choosingOrderer))
		t.Cleanup(func() {
			if relay.NamedModel() != "jev-latest" {
				t.Errorf("the service was asked for the model %q", relay.NamedModel())
			}
		})
		p := withModel(t, modeltest.OpenAI(t, orderer).Env)
		p.Env = append(p.Env, "ROOMBROWSER_SYSTEMONE="+relay.URL, "ROOMBROWSER_SYSTEMONE_KEY="+relay.Token())
		return p
	},
}

// startTask starts `roombrowser task --json`. finish waits for its result and exit code.
func startTask(t *testing.T, p *producttest.Product, args ...string) (process *os.Process, finish func() (task.Result, int)) {
	var stdout, stderr strings.Builder
	cmd := p.Command(append([]string{"task", "Send flowers", "--json"}, args...)...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	return cmd.Process, func() (result task.Result, code int) {
		t.Helper()
		_ = cmd.Wait() // the exit code tells
		t.Log(stderr.String())
		if err := json.Unmarshal([]byte(stdout.String()), &result); err != nil || result.Replay == "" || len(p.File(result.Replay)) == 0 {
			t.Fatalf("no result with a replay (%v): %s", err, &stdout)
		}
		return result, cmd.ProcessState.ExitCode()
	}
}

// awaitQuestion waits until the run on site asks for an approval, and returns the reply that refuses it.
func awaitQuestion(t *testing.T, p *producttest.Product, site string) api.Reply {
	var paused api.RunInfo
	producttest.Eventually(t, "the pause", func() bool {
		runs, _ := p.Link.Runs(t.Context(), p.Caller())
		for _, run := range runs {
			if run.Origin == site && run.Pause == api.Irreversible {
				paused = run
			}
		}
		return paused.Run != ""
	})
	view, response, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(paused.Live, "http")+"/ws", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = errors.Join(view.Close(), response.Body.Close()) }()
	var state struct{ Pause struct{ ID string } }
	for state.Pause.ID == "" {
		_, message, err := view.ReadMessage()
		if err != nil {
			t.Fatal(err)
		}
		_ = json.Unmarshal(message, &state) // a frame is no JSON
	}
	return api.Reply{Run: paused.Run, ID: state.Pause.ID}
}

func TestEachLoopFinishesAJobOnlyWithThePersonsApproval(t *testing.T) {
	for name, setUp := range orderingLoops {
		t.Run(name, func(t *testing.T) {
			p := setUp(t)
			site, orders := florist(t)

			_, finish := startTask(t, p, "--url", site, "--approval", "chat")
			if result, code := finish(); result.Status != task.Blocked || result.Pause != api.Irreversible || code != 6 || len(orders) > 0 {
				t.Fatalf("with nobody there: %+v, exit code %d, %d orders", result, code, len(orders))
			}

			_, finish = startTask(t, p, "--url", site, "--wait", "1m")
			reply := awaitQuestion(t, p, site)
			reply.Approve = len(orders) == 0
			if err := p.Link.Reply(t.Context(), p.Caller(), reply); err != nil {
				t.Fatal(err)
			}
			if result, code := finish(); result.Status != task.Done || code != 0 || result.Tokens.Output == 0 || len(orders) != 1 || <-orders != "Get well" {
				t.Errorf("once approved: %+v, exit code %d, %d orders", result, code, len(orders))
			}
		})
	}
}

func TestATasksBatchDoesEachStepOnceAcrossTwoApprovals(t *testing.T) {
	site, mux := producttest.Site(t, map[string]string{"/": `<title>Florist</title><script>let roses = 0</script>
		<button onclick="count.value = ++roses + ' roses'">One more rose</button><output id=count></output>
		<button onclick="fetch('/charge?deposit=' + roses, {method: 'POST'})">Pay the deposit</button>
		<button onclick="fetch('/charge?rest=' + roses, {method: 'POST'})">Pay the rest</button>`})
	charges := make(chan string, 8)
	mux.HandleFunc("POST /charge", func(_ http.ResponseWriter, r *http.Request) { charges <- r.URL.RawQuery })
	mock := modeltest.OpenAI(t, func(s modeltest.Seen) modeltest.Turn {
		if s.N > 1 {
			return modeltest.Turn{Text: "Ordered."}
		}
		click := func(name string) string { return `"action":"click","element":` + s.Control(`button "`+name) }
		return modeltest.Do("act", `{%[1]s,"then":[{%[2]s},{%[1]s},{%[3]s},{%[1]s}]}`, click("One more"), click("Pay the deposit"), click("Pay the rest"))
	})
	p := withModel(t, mock.Env)
	_, finish := startTask(t, p, "--url", site, "--wait", "1m", "--model", "local")
	for _, want := range []string{"deposit=1", "rest=2"} {
		reply := awaitQuestion(t, p, site)
		reply.Approve = len(charges) == 0
		if err := p.Link.Reply(t.Context(), p.Caller(), reply); err != nil {
			t.Fatal(err)
		}
		producttest.Eventually(t, want, func() bool { return len(charges) > 0 })
		if got := <-charges; got != want {
			t.Errorf("charged %s, want %s", got, want)
		}
	}
	result, _ := finish()
	if news := mock.Seen()[1].News; result.Status != task.Done || len(charges) > 0 || !strings.Contains(news, `"done":5`) || !strings.Contains(news, "3 roses") {
		t.Errorf("%+v, %d more charges, and the model read:\n%s", result, len(charges), news)
	}
}

func TestAModelHearsOfARefusal(t *testing.T) {
	p := orderingLoops["openai"](t)
	site, orders := florist(t)
	_, finish := startTask(t, p, "--url", site, "--wait", "1m")
	if err := p.Link.Reply(t.Context(), p.Caller(), awaitQuestion(t, p, site)); err != nil {
		t.Fatal(err)
	}
	if result, code := finish(); result.Status != task.Blocked || result.Answer != "You said no." || code != 1 || len(orders) > 0 {
		t.Errorf("%+v, exit code %d, %d orders", result, code, len(orders))
	}
}

func TestAnInterruptedTaskWritesItsReplay(t *testing.T) {
	p := orderingLoops["anthropic"](t)
	site, orders := florist(t)
	process, finish := startTask(t, p, "--url", site, "--wait", "1m")
	awaitQuestion(t, p, site)
	if err := process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if result, code := finish(); result.Reason != "Interrupted." || code != 1 || len(orders) > 0 {
		t.Errorf("%+v, exit code %d, %d orders", result, code, len(orders))
	}
}

func TestAPipedLineIsNoApproval(t *testing.T) {
	p := orderingLoops["anthropic"](t)
	site, orders := florist(t)
	cmd := p.Command("repl", "--url", site)
	cmd.Stdin = strings.NewReader("Send flowers\ny\n!tabs\n")
	out, err := cmd.CombinedOutput()
	if err != nil || strings.Count(string(out), "Replay: ") != 1 || strings.Count(string(out), "blocked: ") != 2 || len(orders) > 0 {
		t.Errorf("%v, %d orders:\n%s", err, len(orders), out)
	}
}

func TestAListOfGoalsGetsARunEach(t *testing.T) {
	p := withModel(t, modeltest.OpenAI(t, modeltest.Script(modeltest.Turn{Text: "BLOCKED: No."}, modeltest.Turn{Text: "A florist."})).Env)
	site, _ := florist(t)
	if err := os.WriteFile(filepath.Join(p.Workspace, "goals.txt"), []byte("Sell a car\r\n\r\nSay what this is\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	result := p.Run("task", "--file", "goals.txt", "--url", site)
	replays, _ := filepath.Glob(filepath.Join(p.Workspace, "browser-runs", "*.html"))
	if result.Code != 1 || !strings.Contains(result.Stdout, "A florist.\ndone: ") || len(replays) != 2 {
		t.Errorf("%+v, replays %v", result, replays)
	}
}

func TestATaskThatCannotStartSaysWhy(t *testing.T) {
	p := withModel(t, nil)
	for says, args := range map[string][]string{
		"ANTHROPIC_API_KEY": {"task", "Send flowers"},
		"Give a goal":       {"task"},
		"--max-steps":       {"repl", "--max-steps", "0"},
		"--systemone":       {"task", "Send flowers", "--systemone", "8000"},
		"Not/A Name":        {"task", "Send flowers", "--procedure", "Not/A Name"},
	} {
		if result := p.Run(args...); result.Code != 2 || !strings.Contains(result.Stderr, says) {
			t.Errorf("%v: %+v", args, result)
		}
	}
}
