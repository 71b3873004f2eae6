package task_test

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/drive/task"
	"github.com/roombrowser/roombrowser/internal/testkit/modeltest"
)

type (
	turn = modeltest.Turn
	seen = modeltest.Seen
)

var (
	do     = modeltest.Do
	script = modeltest.Script
	pay    = do("act", `{"action":"click","element":4}`)
	bought = turn{Text: "Bought."}
)

func TestAModelUsesTheFiveTools(t *testing.T) {
	brain := script(
		do("open", `{"url":"https://shop.example/"}`), do("view", `{"screenshot":true}`), do("find", `{"what":"note"}`),
		do("act", `{"action":"type","element":"1","text":"hi\u001b[2J","then":[{"action":"type","element":2,"text":"4711"}]}`),
		do("close", `{"gif":true}`), bought,
	)
	withEachMaker(t, brain, func(t *testing.T, r *rig) {
		r.URL, r.Procedure = "", "buy"
		session := task.NewSession(r.Options)
		result := session.Pursue(t.Context(), "Buy a shirt")
		want := task.Result{Goal: "Buy a shirt", Status: task.Done, Answer: "Bought.", Steps: 5, Tokens: task.Tokens{Input: 6 * modeltest.TokensIn, Output: 6 * modeltest.TokensOut}}
		if result != want {
			t.Errorf("result = %+v", result)
		}
		last := r.mock.Seen()[5]
		if !slices.Equal(last.Tools, []string{"browser_open", "browser_view", "browser_find", "browser_act", "browser_close"}) || last.Pictures != 1 {
			t.Errorf("tools %v, %d pictures", last.Tools, last.Pictures)
		}
		contains(t, r.shown.String(), "1  open https://shop.example/", `4  type textbox "Note" "hi`, `then type textbox "PIN"`)
		if strings.ContainsAny(r.shown.String(), "\x1b") || strings.Contains(r.shown.String(), "4711") {
			t.Errorf("shown: %q", r.shown)
		}
		records, err := session.Close(t.Context())
		if err != nil || records.Replay == "" || !slices.Equal(r.engine.closes, []api.CloseArgs{{GIF: true, Procedure: "buy", Purpose: "Buy a shirt"}}) {
			t.Errorf("records %+v, %v, closes %+v", records, err, r.engine.closes)
		}
	})
}

func TestHowAGoalEnds(t *testing.T) {
	cutOff := turn{Calls: pay.Calls, CutOff: true}
	for name, c := range map[string]struct {
		brain    modeltest.Brain
		status   task.Status
		says     string
		requests int
	}{
		"giving up":               {script(turn{Text: "**Blocked:** Sold out."}), task.Blocked, "Sold out.\n", 1},
		"a refusal":               {script(turn{Text: "Not that.", Calls: pay.Calls, Refusal: true}), task.Blocked, "refused. Not that.", 1},
		"one cut-off reply":       {script(cutOff, bought), task.Done, "Bought.", 2},
		"one empty reply":         {script(turn{}, bought), task.Done, "Bought.", 2},
		"only cut-off replies":    {script(cutOff), task.Limit, "cut off", 3},
		"a rate limit that lifts": {script(turn{Status: 429}, turn{Status: 529}, bought), task.Done, "Bought.", 3},
		"a rate limit that stays": {script(turn{Status: 429}), task.Limit, "rate limit", 5},
		"an unknown model":        {script(turn{Status: 404}), task.Blocked, "model's name", 1},
		"a wrong key":             {script(turn{Status: 401}), task.Blocked, "_API_KEY", 1},
		"too small a context":     {script(turn{TooLong: true}), task.Limit, "context", 1},
		"a context that fills":    {script(do("view", `{}`), turn{TooLong: true}, bought), task.Done, "Bought.", 3},
	} {
		t.Run(name, func(t *testing.T) {
			withEachMaker(t, c.brain, func(t *testing.T, r *rig) {
				contains(t, r.pursue(t, c.status).Text(), c.says)
				if got := len(r.mock.Seen()); got != c.requests || len(r.engine.acts) > 0 {
					t.Errorf("%d requests, acts %+v", got, r.engine.acts)
				}
			})
		})
	}
}

func TestABadCallIsAnsweredAndStopsThoseAfterIt(t *testing.T) {
	brain := script(turn{Calls: slices.Concat(do("approve", `{}`).Calls, pay.Calls)}, do("act", `{"action":"fly"}`), do("close", `{"procedure":"../x"}`), bought)
	withEachMaker(t, brain, func(t *testing.T, r *rig) {
		r.pursue(t, task.Done)
		contains(t, r.mock.Seen()[1].News, "Unknown tool", "Not made")
		contains(t, r.mock.Seen()[2].News, "bad_input")
		contains(t, r.mock.Seen()[3].News, "bad_input")
		if len(r.engine.acts) > 0 {
			t.Errorf("acts = %+v", r.engine.acts)
		}
	})
}

func TestContextStaysBoundedAndKeepsTheNotes(t *testing.T) {
	brain := func(s seen) turn {
		next := pay
		next.Text = fmt.Sprintf("Fact %d.", s.N)
		return next
	}
	withEachMaker(t, brain, func(t *testing.T, r *rig) {
		r.engine.onAct = func(api.ActArgs) api.Answer {
			r.engine.text = strings.Repeat("word ", 3100) + strconv.Itoa(len(r.engine.acts))
			return page(r.engine.text)
		}
		if result := r.pursue(t, task.Limit); result.Steps != 60 || len(r.engine.acts) != 60 {
			t.Errorf("result = %+v after %d acts", result, len(r.engine.acts))
		}
		all := r.mock.Seen()
		for _, s := range all {
			if s.Bytes > 100<<10 {
				t.Errorf("request %d has %d bytes", s.N, s.Bytes)
			}
		}
		contains(t, all[60].Texts[0], "Goal: Buy a shirt", "Fact 1.", `1. click button "Pay" → ok`)
		contains(t, all[60].News, "word 60")
	})
}

func TestCirclesAreNoticedThoughNumbersChange(t *testing.T) {
	brain := func(s seen) turn { return do("act", `{"action":"click","element":%s}`, s.Control(`link "Other"`)) }
	r := newRig(t, modeltest.Anthropic(t, brain))
	r.engine.text = `[1] link "Other"`
	r.engine.onAct = func(api.ActArgs) api.Answer {
		n := len(r.engine.acts)
		return page(fmt.Sprintf("Side %d\n[%d] link \"Other\"", n%2, n+1))
	}
	if result := r.pursue(t, task.Blocked); result.Steps != 8 || !strings.Contains(result.Reason, "circles") {
		t.Errorf("result = %+v", result)
	}
	contains(t, r.mock.Seen()[4].News, "circles")
}

func TestWorkingThroughAListIsNoCircle(t *testing.T) {
	brain := func(s seen) turn { return []turn{do("act", `{"action":"back"}`), pay}[s.N%2] }
	r := newRig(t, modeltest.OpenAI(t, brain))
	r.MaxSteps = 20
	r.engine.onAct = func(args api.ActArgs) api.Answer {
		if args.Action == api.Back {
			return page(shop)
		}
		return page(fmt.Sprint("Item ", len(r.engine.acts)))
	}
	r.pursue(t, task.Limit)
}

func TestAModelsClaimOfApprovalNeverReachesTheEngine(t *testing.T) {
	r := newRig(t, modeltest.Anthropic(t, script(do("act", `{"run":"run_other","action":"click","element":4,"confirmed":true}`))))
	r.Owner.Who = api.Caller{Room: "shared", Policy: api.Policy{ChatApproval: true}, Turn: &api.Turn{ByOwner: true}}
	r.engine.onAct = func(api.ActArgs) api.Answer {
		return api.Answer{Head: api.Head{Status: api.NeedsHuman, Pause: api.Irreversible}}
	}
	result := r.pursue(t, task.Blocked)
	act, who := r.engine.acts[0], r.engine.callers[0]
	if result.Pause != api.Irreversible || len(r.mock.Seen()) != 1 || act.Confirmed || act.Run != "run_1" || who.Policy.ChatApproval || who.Turn != nil || who.Room == "shared" {
		t.Errorf("result %+v, act %+v, by %+v", result, act, who)
	}
}

func TestABatchGoesOnFromTheStepThatMetThePause(t *testing.T) {
	for name, c := range map[string]struct {
		done     int
		question api.Question
	}{
		"before its input":          {1, api.Question{Step: 1}},
		"after it had led off site": {2, api.Question{Step: 1, Withheld: true}},
	} {
		t.Run(name, func(t *testing.T) {
			batch := do("act", `{"action":"type","element":1,"text":"hi","then":[{"action":"click","element":4},{"action":"back"}]}`)
			r := newRig(t, modeltest.OpenAI(t, script(batch, bought)))
			r.Owner.Wait = time.Minute
			r.engine.onAct = func(args api.ActArgs) api.Answer {
				if args.Action == api.Type {
					return api.Answer{Head: api.Head{Status: api.NeedsHuman, Pause: api.Irreversible, Done: &c.done}, Question: &c.question}
				}
				return api.Answer{Head: api.Head{Status: api.OK, Diff: true}} // the wait ends: approved in the live view
			}
			r.pursue(t, task.Done)
			if acts := r.engine.acts; len(acts) != 3 || acts[2].Action != api.Click || !acts[2].Confirmed || len(acts[2].Then) != 1 {
				t.Errorf("acts = %+v", acts)
			}
			contains(t, r.mock.Seen()[1].News, "approved", `button "Pay"`)
		})
	}
}

func TestTheReplayIsWrittenAfterAnInterruptAndWithoutAGuide(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	r := newRig(t, modeltest.Anthropic(t, script(pay)))
	r.GIF, r.Procedure = true, "buy"
	r.engine.onAct = func(api.ActArgs) api.Answer {
		interrupt()
		return api.Failure(ctx.Err())
	}
	r.engine.onClose = func(args api.CloseArgs) error {
		if args.GIF {
			return api.Errorf(api.Internal, "No fonts.")
		}
		return nil
	}
	session := task.NewSession(r.Options)
	result := session.Pursue(ctx, "Buy a shirt")
	records, err := session.Close(ctx)
	if result.Reason != "Interrupted." || records.Replay == "" || fmt.Sprint(err) != "No fonts." || r.engine.closes[0].Procedure != "" {
		t.Errorf("result %+v, records %+v, %v, closes %+v", result, records, err, r.engine.closes)
	}
}
