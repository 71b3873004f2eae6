package run

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/record/journal"
)

// outcomes lists how each pause ended, as the journal has it.
func (s *stage) outcomes(want ...api.Outcome) []journal.Step {
	s.Helper()
	answers := slices.DeleteFunc(s.steps(), func(step journal.Step) bool { return step.Kind != journal.Answer })
	if !slices.EqualFunc(answers, want, func(step journal.Step, outcome api.Outcome) bool { return step.Outcome == outcome }) {
		s.Fatalf("want the outcomes %v, got %+v", want, answers)
	}
	return answers
}

func (s *stage) says(answer api.Answer, words string) {
	s.Helper()
	if head := answer.Head; !strings.Contains(head.Reason+head.Note, words) {
		s.Errorf("the head does not say %q: %+v", words, head)
	}
}

func TestAnApprovalCoversWhatTheOwnerSaw(t *testing.T) {
	t.Parallel()
	const pay = `<button onclick="hit('paid')">Pay now</button>`
	for name, c := range map[string]struct {
		page, change string
		holds        bool
	}{
		"a total beside it":     {`<p id=x>Total 42</p>` + pay, `x.textContent = 'Total 4200'`, false},
		"a recipient":           {`<form onsubmit="return false"><p id=x>To Acme</p>` + pay + `</form>`, `x.textContent = 'To Mallory'`, false},
		"a sum far from it":     {`<p id=x>$42.00</p><p>` + strings.Repeat("Terms apply. ", 99) + `</p><div>` + pay + `</div>`, `x.textContent = '$4,200.00'`, false},
		"a price that ticks":    {`<p id=x>$1</p>` + pay, `let n = 2; x.textContent = '$2'; setInterval(() => x.textContent = '$' + ++n, 200)`, false},
		"a clock":               {`<p id=x>Held for 999 s</p>` + pay, `let n = 998; x.textContent = 'Held for 998 s'; setInterval(() => x.textContent = 'Held for ' + --n + ' s', 200)`, true},
		"an age":                {`<p id=x>Added 2 minutes ago</p>` + pay, `x.textContent = 'Added 3 minutes ago'`, true},
		"text far from it":      {`<p id=x>News</p><p>` + strings.Repeat("Terms apply. ", 99) + `</p><div>Lamp ` + pay + `</div>`, `x.textContent = 'Weather'`, true},
		"the same, drawn again": {`<div id=x>Lamp ` + pay + `</div>`, `x.innerHTML += ''`, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := onPage(t, c.page)
			s.paused(s.act(s.click("Pay now")), api.Irreversible)
			s.owner(true)
			s.evaluate(c.change)
			s.ok(s.view())
			if answer := s.confirm(s.click("Pay now")); c.holds {
				s.ok(answer)
				s.hit("paid")
			} else {
				s.says(s.paused(answer, api.Irreversible), "not the step that the owner was shown")
				s.sent("GET shop /hit/paid", 0)
			}
		})
	}
}

func TestAnApprovalDoesNotPassToATwin(t *testing.T) {
	s := onPage(t, strings.Repeat(`<div>Server <button onclick="hit('gone')">Delete</button></div>`, 2))
	first := s.click("Delete")
	twin := api.Step{Action: api.Click, Element: first.Element + 1}
	s.paused(s.act(first), api.Irreversible)
	s.owner(true)
	s.paused(s.confirm(twin), api.Irreversible)
	s.sent("GET shop /hit/gone", 0)
}

func TestAPersonsInputWithdrawsAQuestion(t *testing.T) {
	for name, c := range map[string]struct {
		button   string
		approved bool
		outcomes []api.Outcome
	}{
		"open":     {"Send money", false, []api.Outcome{api.Withdrawn}},
		"approved": {"Send money", true, []api.Outcome{api.Approved, api.Withdrawn}},
		"held":     {"Apply", false, []api.Outcome{api.Withdrawn}},
	} {
		t.Run(name, func(t *testing.T) {
			s := onPage(t, `<button `+fillsThePage+` onclick="fetch('/transfer', {method: 'PUT'})">`+c.button+`</button>`)
			step := s.click(c.button)
			id := s.paused(s.act(step), api.Irreversible).Question.ID
			if c.approved {
				s.owner(true)
			}
			s.run.SetController("maya")
			s.mouseDoes("move")
			s.run.Input(watch.Input{Type: "wheel", X: 0.5, Y: 0.5, DeltaY: 10})
			if waits := s.run.Info().Pause != ""; waits == c.approved {
				t.Error("looking around ended the question")
			}
			s.mouseDoes("down", "up")
			s.sent("PUT", 1)
			s.run.SetController("")
			if err := s.run.Answer(id, true, ""); api.CodeOf(err) != api.NotFound {
				t.Errorf("the withdrawn question took an answer: %v", err)
			}
			s.says(s.paused(s.confirm(step), api.Irreversible), "maya has acted on the page")
			s.sent("PUT", 1)
			s.outcomes(c.outcomes...)
		})
	}
}

func TestALaterRequestGetsAQuestionOfItsOwn(t *testing.T) {
	s := onPage(t, `<button onclick="fetch('/a', {method: 'PUT'}); fetch('/go').then(() => fetch('/items/7', {method: 'DELETE'}))">Apply</button>`)
	later := make(chan struct{})
	s.mux.HandleFunc("/go", func(http.ResponseWriter, *http.Request) { <-later })
	step := s.click("Apply")
	s.says(s.paused(s.act(step), api.Irreversible), "The input has been given")
	shown := s.asked("")
	close(later)
	s.eventually("the second request is held", func() bool { return len(s.run.questions.now().Questions) == 2 })
	if now := s.asked(""); now.ID != shown.ID || now.Request != shown.Request {
		t.Errorf("the card changed from %+v to %+v", shown, now)
	}
	s.answer(shown, true)
	s.confirm(step)
	s.sent("PUT", 1)
	s.paused(s.act(api.Step{Action: api.Wait}), api.Irreversible)
	s.answer(s.asked(""), false)
	s.says(s.ok(s.act(api.Step{Action: api.Wait})), "the site never got")
	s.sent("DELETE", 0)
}

func TestALateRequestLeavesOnApprovalAndTheStepThatMetItGoesOn(t *testing.T) {
	s := onPage(t, `<button onclick="hit('first')">Look</button><button onclick="hit('second')">Details</button>`)
	s.ok(s.act(s.click("Look")))
	s.run.wire.change(s.run.wire.now().attempt, func(w *watched) { w.until = time.Now().Add(time.Minute) })
	s.evaluate(`void fetch('/items/7', {method: 'DELETE'})`)
	held := s.asked("")
	s.says(s.ok(s.heard(s.run.Find(t.Context(), s.who, api.FindArgs{What: "details"}))), "It is held")
	args := &api.ActArgs{Step: s.click("Details")}
	paused := s.paused(s.act(args.Step), api.Irreversible)
	s.says(paused, "After an earlier step")
	s.answer(held, true)
	s.sent("DELETE", 1)
	s.ok(s.confirm(args.Step))
	s.hit("first")
	s.hit("second")
}

func TestAMembersStepIsJudgedLikeTheAgents(t *testing.T) {
	t.Run("by its wording, beside the agent's question", func(t *testing.T) {
		s := onPage(t, `<button onclick="hit('paid')">Pay now</button><button style="position:fixed;inset:40%" onclick="hit('gone')">Delete channel</button>`)
		s.evaluate(`Object.assign(document.querySelectorAll('button')[1].style, {width: '20%', height: '20%'})`)
		agents := s.paused(s.act(s.click("Pay now")), api.Irreversible).Question.ID
		s.run.SetController("linh")
		s.mouseDoes("down", "up")
		held := s.asked("linh")
		if s.asked("").ID != agents {
			t.Error("the member's question replaced the agent's")
		}
		s.sent("GET shop /hit/gone", 0)
		s.answer(held, true)
		s.hit("gone")
		if !slices.ContainsFunc(s.steps(), func(step journal.Step) bool {
			return step.By == "linh" && step.ApprovedBy == "maya" && step.Line == `Clicked "Delete channel"`
		}) {
			t.Errorf("the member's step is not recorded: %+v", s.steps())
		}
	})
	t.Run("and a second tap does not ride on the first", func(t *testing.T) {
		s := onPage(t, `<button `+fillsThePage+` onclick="fetch('/transfer/' + (n *= 10), {method: 'PUT'})">Apply</button><script>let n = 1</script>`)
		s.run.SetController("linh")
		s.mouseDoes("down", "up")
		first := s.asked("linh")
		s.mouseDoes("down", "up")
		s.eventually("the second question", func() bool { return s.asked("linh").ID != first.ID })
		if s.run.Answer(first.ID, true, "") == nil {
			t.Error("the first card still took an answer")
		}
		s.answer(s.asked("linh"), false)
		s.sent("PUT", 0)
		if answers := s.outcomes(api.Withdrawn, api.Refused); answers[1].For != "linh" || answers[1].Undoes == 0 {
			t.Errorf("the refusal does not name the member's step: %+v", answers[1])
		}
	})
}

func TestALostConnectionAnswersNothing(t *testing.T) {
	s := onPage(t, `<h1>Billing</h1><input aria-label="Card number" autocomplete=cc-number>`)
	s.paused(s.act(s.typing("Card number", "1")), api.SignIn)
	s.run.SetController("maya")
	s.run.LoseController()
	s.outcomes()
	s.run.SetController("maya")
	s.run.SetController("")
	s.outcomes(api.Approved)
}

func TestEveryAnswerIsAStep(t *testing.T) {
	s := newStage(t, map[string]string{"/": order + `<a href="@other/away">Partner</a>`, "/away": "Far"})
	s.ok(s.open("/"))
	s.paused(s.act(s.click("Place order")), api.Irreversible)
	s.owner(false)
	question, reply := "Which one?\n- red\n- blue", strings.Repeat("The blue one, please. ", 180)+"Thanks."
	s.paused(s.act(api.Step{Action: api.Ask, Text: &question}), api.Asked)
	state, _ := s.run.State()
	if err := s.run.Answer(state.Pause.ID, true, reply); err != nil || state.Pause.Reason != question {
		t.Fatal(err, state.Pause.Reason)
	}
	s.says(s.ok(s.act(api.Step{Action: api.Wait})), reply)
	s.paused(s.act(s.click("Partner")), api.LeavingSite)
	s.owner(true)
	s.ok(s.confirm(s.click("Partner")), "Far")
	if answers := s.outcomes(api.Refused, api.Approved, api.Approved); answers[0].By != "maya" || answers[1].Reply != reply {
		t.Errorf("answers: %+v", answers)
	}
}

func TestAStepWhoseCallWasCancelledIsRecorded(t *testing.T) {
	s := onPage(t, order)
	ctx, cancel := context.WithCancel(t.Context())
	s.mux.HandleFunc("/orders", func(http.ResponseWriter, *http.Request) {
		cancel()
		<-t.Context().Done()
	})
	place := s.click("Place order")
	s.paused(s.act(place), api.Irreversible)
	s.owner(true)
	s.failed(s.run.Act(ctx, s.who, api.ActArgs{Step: place, Confirmed: true}), api.Timeout)
	if steps := s.steps(); steps[len(steps)-1].ApprovedBy != "maya" {
		t.Errorf("the last step is %+v", steps[len(steps)-1])
	}
}

func TestARoomsLaterTurnApprovesOnlyAQuestionThatStillStands(t *testing.T) {
	s := onPage(t, order+`<button>Details</button>`)
	turn := func(n int64) { s.who.Turn = &api.Turn{Room: "ops", MessageSeq: n, ByOwner: true} }
	place := s.click("Place order")
	turn(1)
	s.paused(s.act(place), api.Irreversible)
	s.ok(s.act(s.click("Details")))
	turn(2)
	s.paused(s.confirm(place), api.Irreversible)
	s.paused(s.confirm(place), api.Irreversible)
	s.sent("POST", 0)
	turn(3)
	s.ok(s.confirm(place))
	s.sent("POST", 1)
}

func TestARequestIsJudgedForItsStepHoweverLongItsNameTakes(t *testing.T) {
	s := newStage(t, map[string]string{"/": `<button onclick="fetch('/items/7', {method: 'DELETE', keepalive: true}); location = '/next'">·</button>`, "/next": "Next"})
	s.run.sites.forbidden = func(u *url.URL) bool {
		if u.Path == "/items/7" {
			s.eventually("the next page", func() bool { return strings.HasSuffix(s.run.tabs.Current().Now().URL, "/next") })
		}
		return false
	}
	s.ok(s.open("/"))
	s.act(s.click("·"))
	s.asked("")
	s.sent("DELETE", 0)
}

func TestAPermissionForTheRunCoversItsKindAlone(t *testing.T) {
	s := onPage(t, `<button onclick="fetch('/notes/7', {method: 'PUT', body: 'text=a'})">Save</button><button onclick="hit('gone')">Delete</button>`)
	save := s.click("Save")
	id := s.paused(s.act(save), api.Irreversible).Question.ID
	if err := s.run.Reply(api.Reply{ID: id, Approve: true, Scope: "ever"}); api.CodeOf(err) != api.BadInput {
		t.Errorf("an unknown scope: %v", err)
	}
	if err := s.run.Reply(api.Reply{ID: id, Approve: true, Scope: api.ForRun}); err != nil {
		t.Fatal(err)
	}
	s.ok(s.confirm(save))
	s.ok(s.act(save))
	s.sent("PUT", 2)
	if harm := s.paused(s.act(s.click("Delete")), api.Irreversible).Head.Harm; harm != api.HarmDelete {
		t.Errorf("harm %q", harm)
	}
	if answers := s.outcomes(api.Approved, api.Permitted); answers[0].Permission == "" || answers[1].Permission != answers[0].Permission {
		t.Errorf("the permission is not named: %+v", answers)
	}
}

func TestAStopAndTheOwnersWordsOutlastTheEngine(t *testing.T) {
	s := onPage(t, `<button onclick="hit('next')">Next</button>`)
	restart := func() {
		config := s.run.config
		s.run.Suspend()
		var err error
		if config.Journal, err = journal.Load(config.Journal.Dir()); err != nil {
			t.Fatal(err)
		}
		s.run = New(config)
	}
	s.run.Stop()
	s.paused(s.act(s.click("Next")), api.Stopped)
	restart()
	s.paused(s.open("/"), api.Stopped)
	state, _ := s.run.State()
	if err := s.run.Answer(state.Pause.ID, true, "Use the March sheet"); err != nil {
		t.Fatal(err)
	}
	restart()
	s.says(s.ok(s.open("/")), "March sheet")
	restart()
	if note := s.ok(s.open("/")).Head.Note; strings.Contains(note, "March") {
		t.Errorf("told again: %s", note)
	}
	s.sent("GET shop /hit/next", 0)
}

func TestADeclinedSignInIsDeclined(t *testing.T) {
	s := newStage(t, map[string]string{"/": `<a href=/sign-in>Account</a>`})
	s.ok(s.open("/"))
	s.paused(s.act(s.click("Account")), api.SignIn)
	s.owner(false)
	s.says(s.ok(s.act(api.Step{Action: api.Wait})), api.OwnerDeclined)
	s.failed(s.view(), api.Declined)
	s.ok(s.act(api.Step{Action: api.Back}), "Account")
	s.keptOut("entrance")
}

func TestNoNoteIsDropped(t *testing.T) {
	s := onPage(t, "Page")
	for i := range 9 {
		s.run.news.remark(fmt.Sprint("Note ", i, strings.Repeat(".", 1000)))
	}
	said := s.view().Head.Note + s.view().Head.Note
	for i := range 9 {
		if !strings.Contains(said, fmt.Sprint("Note ", i)) {
			t.Errorf("note %d is missing", i)
		}
	}
}

func TestAFaultStaysInItsRun(t *testing.T) {
	s := onPage(t, `<button onclick="fetch('/boom').catch(() => hit('failed'))">Details</button><a href=/boom>Link</a>`)
	s.run.sites.forbidden = func(u *url.URL) bool {
		if u.Path == "/boom" {
			panic("typed-secret")
		}
		return false
	}
	s.ok(s.act(s.click("Details"))) // on one of Chrome's goroutines
	s.hit("failed")
	s.failed(s.act(s.click("Link")), api.Internal) // on the call's
	s.ok(s.view(), "Details")
	s.sent("GET shop /boom", 0)
	s.neverSaid("typed-secret")
}
