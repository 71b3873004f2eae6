package task_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/drive/systemone"
	"github.com/roombrowser/roombrowser/internal/drive/task"
	"github.com/roombrowser/roombrowser/internal/testkit/modeltest"
	"github.com/roombrowser/roombrowser/internal/testkit/relaytest"
)

// choosing is a rig whose pilot is a choice model that picks these operations in order. It always
// likes the Pay button best, and the second option.
func choosing(t *testing.T, operations ...string) (*rig, *relaytest.Relay) {
	relay := relaytest.New(t)
	relay.Begin(relaytest.Owner)
	relay.SetModel(func(_ string, questions map[string]relaytest.Question) map[string]string {
		if _, ok := questions["option"]; ok {
			return map[string]string{"option": `{"choice":"2"}`}
		}
		operation := operations[0]
		operations = operations[min(1, len(operations)-1):]
		if !strings.HasPrefix(operation, "{") {
			operation = fmt.Sprintf(`{"choice":%q}`, operation)
		}
		return map[string]string{"operation": operation, "control": `{"choice":"4","probabilities":{"4":0.5,"2":0.3,"3":0.15,"1":0.05}}`}
	})
	r := newRig(t, modeltest.OpenAI(t, script(turn{Text: "Gift wrap\n"})))
	writer := r.Pilot.(task.Talker).Model
	r.Pilot = task.Chooser{
		Choices: systemone.Client{HTTP: &http.Client{}, URL: relay.URL + systemone.Path, Token: relay.Token()},
		Writer:  func() (task.Model, error) { return writer, nil },
	}
	return r, relay
}

func TestAChoiceModelLeadsAndTheTextModelOnlyTypes(t *testing.T) {
	r, relay := choosing(t, "type", "select", "click", "done")
	result := r.pursue(t, task.Done)
	contains(t, r.shown.String(), `1  type textbox "Note" "Gift wrap"`, `2  select combobox "Size" "M \"tall\""`, `3  click button "Pay"`)
	contains(t, result.Answer, "https://shop.example/")
	if asked := r.mock.Seen(); len(asked) != 1 || asked[0].Tools != nil || relay.Requests(systemone.Path) != 5 {
		t.Errorf("the text model saw %+v, and the choice model %d requests", asked, relay.Requests(systemone.Path))
	}
}

func TestHowAChoiceModelsGoalEnds(t *testing.T) {
	for name, c := range map[string]struct {
		operation string
		statuses  []int
		status    task.Status
		says      string
	}{
		"giving up":               {"blocked", nil, task.Blocked, "no way"},
		"a refusal":               {`{"type":"refusal"}`, nil, task.Blocked, "refused"},
		"an unknown choice":       {"approve", nil, task.Blocked, `"approve"`},
		"circles":                 {"scroll_down", nil, task.Blocked, "circles"},
		"no model":                {"done", []int{409}, task.Blocked, "409"},
		"a rate limit that lifts": {"done", []int{429}, task.Done, "Shop"},
	} {
		t.Run(name, func(t *testing.T) {
			r, relay := choosing(t, c.operation)
			relay.Fail(systemone.Path, c.statuses...)
			contains(t, r.pursue(t, c.status).Text(), c.says)
		})
	}
}

// dropsOnce loses the connection of its first request.
type dropsOnce struct{ dropped bool }

func (d *dropsOnce) RoundTrip(request *http.Request) (*http.Response, error) {
	if !d.dropped {
		d.dropped = true
		return nil, errors.New("connection reset")
	}
	return http.DefaultTransport.RoundTrip(request)
}

func TestAChoiceModelIsAskedAgainAfterALostConnection(t *testing.T) {
	t.Parallel()
	r, _ := choosing(t, "done")
	r.Pilot.(task.Chooser).Choices.HTTP.Transport = new(dropsOnce)
	r.pursue(t, task.Done)
}

func TestAChoiceModelCopesWithAnyNumberOfControls(t *testing.T) {
	for _, n := range []int{1, 400} {
		r, _ := choosing(t, "click", "done")
		r.engine.text = ""
		for i := range n {
			r.engine.text += fmt.Sprintf("[%d] link \"More\"\n", i+1)
		}
		r.pursue(t, task.Done)
		if got := r.engine.acts[0].Element; got != min(n, 4) {
			t.Errorf("of %d controls, clicked %d", n, got)
		}
	}
}

func TestAChoiceModelAnswersADialog(t *testing.T) {
	r, _ := choosing(t, "click", "accept", "done")
	r.engine.onAct = func(args api.ActArgs) api.Answer {
		answer := page("Hello")
		if args.Action == api.Click {
			answer.Head.Dialog = "alert"
		}
		return answer
	}
	r.pursue(t, task.Done)
	contains(t, r.shown.String(), "2  dialog accept")
}

func TestAChoiceModelNeedsAnAddressAndForTypingATextModel(t *testing.T) {
	r, _ := choosing(t, "type")
	r.URL = ""
	contains(t, r.pursue(t, task.Blocked).Reason, "--url")

	chooser := r.Pilot.(task.Chooser)
	chooser.Writer = func() (task.Model, error) { return nil, errors.New("no key") }
	r.Pilot = chooser
	result := task.NewSession(r.Options).Pursue(t.Context(), "Buy a shirt at https://shop.example/shirts.")
	contains(t, r.shown.String()+result.Reason, "Opening https://shop.example/shirts\n", "no key")
}
