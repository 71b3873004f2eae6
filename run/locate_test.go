package run

import (
	"context"
	"strings"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
)

func clickOn(what string) api.Step { return api.Step{Action: api.Click, What: what} }

func typeIn(what, text string) api.Step { return api.Step{Action: api.Type, What: what, Text: &text} }

func TestOneCallWalksThroughPagesThatItHasNotSeen(t *testing.T) {
	t.Parallel()
	s := newStage(t, map[string]string{
		"/":      `<button onclick="setTimeout(() => menu.hidden = false, 900)">Stock</button><a id=menu hidden href=/count>Count shelves</a>`,
		"/count": `<input aria-label=Aisle id=aisle><ul ondblclick="hit(aisle.value + event.target.textContent)"><li>bolts<li>nuts</ul><a href=/>Home</a>`,
	})
	s.ok(s.open("/"))
	answer := s.ok(s.act(clickOn("Stock"), clickOn("Count shelves"), api.Step{Action: api.Wait, Text: new("bolts")},
		typeIn("Aisle", "7"), api.Step{Action: api.DoubleClick, What: "nuts"}, clickOn("Home"), api.Step{Action: api.Press, Key: "Enter"}), "The rest was not done", "Stock")
	if s.hit("7nuts"); *answer.Head.Done != 6 {
		t.Errorf("%d steps were done, want 6", *answer.Head.Done)
	}
	if step := s.steps()[2]; step.Control.Listed() != `link "Count shelves"` || step.Input.What != "" {
		t.Errorf("the record has %+v for %+v", step.Control, step.Input)
	}
}

func TestADescriptionIsNeverGuessedAt(t *testing.T) {
	t.Parallel()
	s := onPage(t, `<p><button onclick="hit(1)">Details</button><p><button onclick="hit(2)">Details</button>`)
	if answer := s.failed(s.act(clickOn("Details")), api.NoSuchElement); strings.Count(answer.Page, `button "Details"`) != 2 {
		t.Error("the answer does not list the two")
	}
	s.failed(s.act(clickOn("css=button:first-child")), api.NoSuchElement)
	s.sent("GET shop /hit", 0)
}

// resuming is a stage as the service that api.Resume calls.
type resuming struct {
	api.Service
	*stage
}

func (r resuming) Act(ctx context.Context, who api.Caller, args api.ActArgs) api.Answer {
	return r.heard(r.run.Act(ctx, who, args))
}

func TestAnApprovedBatchGoesOnFromItsPause(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		button, request string
		pause           api.Pause
	}{
		"before its input":  {`<form method=post action=/paid><button>Pay now</button></form>`, "POST shop /paid", api.Irreversible},
		"at its request":    {`<button onclick="fetch('/api/payments', {method: 'POST'}).then(() => location = '/paid')">Proceed</button>`, "POST shop /api/payments", api.Irreversible},
		"on a foreign page": {`<button onclick="location = '@other/paid'">Proceed</button>`, "GET other /paid", api.LeavingSite},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newStage(t, map[string]string{"/": `<a href=/cart>Cart</a>`, "/cart": test.button, "/paid": `<button onclick="this.after('Kept for you')">Receipt</button>`})
			s.ok(s.open("/"))
			what := "Proceed"
			if strings.Contains(test.button, "Pay now") {
				what = "Pay now"
			}
			args := api.ActArgs{Step: clickOn("Cart"), Then: []api.Step{clickOn(what), clickOn("Receipt")}}
			paused := s.paused(s.act(args.Step, args.Then...), test.pause)
			s.owner(true)
			if answer := s.ok(api.Resume(t.Context(), resuming{stage: s}, s.who, &args, paused), "Kept for you"); *answer.Head.Done != 3 {
				t.Errorf("%d steps were done, want 3", *answer.Head.Done)
			}
			s.sent(test.request, 1)
		})
	}
}

func TestARepeatByDescriptionReachesTheControlThatWasApproved(t *testing.T) {
	t.Parallel()
	s := onPage(t, `<section><h2>Draft</h2><button onclick="hit('approved')">Delete for good</button></section><p>`+strings.Repeat("Other matters. ", 50))
	s.paused(s.act(clickOn("Delete")), api.Irreversible)
	s.owner(true)
	if _, err := s.run.tabs.Current().Main().Evaluate(t.Context(), `document.body.insertAdjacentHTML('beforeend', '<section><button onclick="hit(0)">Delete</button></section>')`); err != nil {
		t.Fatal(err)
	}
	s.ok(s.confirm(clickOn("Delete")))
	s.hit("approved")
	s.sent("GET shop /hit/0", 0)
}
