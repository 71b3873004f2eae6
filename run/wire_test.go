package run

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
)

func TestAWaitDoesNotEndAStepsAnswerForThePage(t *testing.T) {
	t.Parallel()
	s := onPage(t, `<button>Look</button>`)
	s.ok(s.act(s.click("Look")))
	s.run.wire.change(s.run.wire.now().attempt, func(w *watched) { w.until = time.Now().Add(time.Minute) })
	s.ok(s.act(api.Step{Action: api.Wait, Text: new("Look")}))
	s.evaluate(`void fetch('/items/7', {method: 'DELETE'})`)
	s.asked("")
	s.sent("DELETE", 0)
}

func TestAPermissionAnswersNoConfirmOfAnotherHarm(t *testing.T) {
	t.Parallel()
	s := onPage(t, `<button onclick="if (!n++ || confirm('Delete every draft too?')) hit('sent' + n)">Send</button><script>let n = 0</script>`)
	send := s.click("Send")
	id := s.paused(s.act(send), api.Irreversible).Question.ID
	if err := s.run.Reply(api.Reply{ID: id, Approve: true, Scope: api.ForRun}); err != nil {
		t.Fatal(err)
	}
	s.ok(s.confirm(send))
	if harm := s.paused(s.act(send), api.Irreversible).Head.Harm; harm != api.HarmDelete {
		t.Errorf("harm %q", harm)
	}
	s.sent("GET shop /hit/sent2", 0)
}

func TestAConfirmThatTheOwnerLeftOpenIsStillTheirs(t *testing.T) {
	t.Parallel()
	s := onPage(t, `<button `+fillsThePage+` onclick="confirm('Go on?') && hit('yes')">Look</button>`)
	s.run.SetController("maya")
	s.mouseDoes("down", "up")
	s.eventually("the dialog", func() bool { return s.run.tabs.Current().Now().Dialog != nil })
	s.run.SetController("")
	accept := api.Step{Action: api.Dialog, Accept: new(true)}
	s.paused(s.act(accept), api.Irreversible)
	s.sent("GET shop /hit/yes", 0)
	s.owner(true)
	s.ok(s.confirm(accept))
	s.hit("yes")
}

func TestAMembersKeysAndChoicesMeetTheFirstNet(t *testing.T) {
	t.Parallel()
	const meta = 4
	t.Run("a key", func(t *testing.T) {
		s := onPage(t, `<div role=row tabindex=0 autofocus onkeydown="hit('gone')">Report</div>`)
		s.run.SetController("linh")
		s.run.Input(watch.Input{Type: "key", Action: "down", Key: "Backspace", Modifiers: meta})
		held := s.asked("linh")
		s.sent("GET shop /hit/gone", 0)
		s.answer(held, true)
		s.hit("gone")
	})
	t.Run("a choice", func(t *testing.T) {
		s := onPage(t, `<select aria-label=Action style="position:fixed;inset:0;width:100%;height:100%" onchange="hit(value)"><option>Keep<option value=gone>Delete all</select>`)
		s.run.SetController("linh")
		s.mouseDoes("down", "up")
		s.eventually("the picker", func() bool { return s.run.relay.popups.picker() != nil })
		s.run.Input(watch.Input{Type: "choose", Index: 1})
		held := s.asked("linh")
		s.sent("GET shop /hit/gone", 0)
		s.answer(held, true)
		s.hit("gone")
	})
}

func TestAMembersApprovalCoversNoStepOfTheAgents(t *testing.T) {
	t.Parallel()
	s := onPage(t, `<button onclick="fetch('/go').then(() => fetch('/items/7', {method: 'DELETE'}))">Look</button>
		<button style="position:fixed;inset:40%;width:20%;height:20%" onclick="hit('paid')">Pay now</button>`)
	look := s.click("Look")
	s.run.SetController("linh")
	s.mouseDoes("down", "up")
	members := s.asked("linh")
	s.run.SetController("")
	s.mux.HandleFunc("/go", func(http.ResponseWriter, *http.Request) {
		_ = s.run.Answer(members.ID, true, "")
		time.Sleep(300 * time.Millisecond)
	})
	s.act(look)
	s.hit("paid")
	s.sent("DELETE", 0)
}

func TestAStopOutlastsACloseThatFails(t *testing.T) {
	t.Parallel()
	s := onPage(t, `<button onclick="hit('next')">Next</button>`)
	s.run.Stop()
	workspace := s.run.owner.Workspace
	if err := os.RemoveAll(workspace); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(workspace, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := s.run.Close(t.Context(), api.CloseArgs{}); err == nil {
		t.Fatal("the records were written into a file")
	}
	s.paused(s.act(s.click("Next")), api.Stopped)
}

func TestAKeyIsHiddenBeforeItsTextIsCutOrKept(t *testing.T) {
	t.Parallel()
	key := "ghp_" + strings.Repeat("a1B2c3", 6)
	s := onPage(t, `<button onclick="confirm('`+strings.Repeat("Sure? ", 30)+key+`')">Look</button>`)
	s.paused(s.act(s.click("Look")), api.Irreversible)
	if err := s.run.Answer(s.asked("").ID, false, "Use ghp_"+strings.Repeat("Z9y8X7", 6)); err != nil {
		t.Fatal(err)
	}
	s.neverSaid(key[:12])
	files, _ := filepath.Glob(filepath.Join(s.run.config.Journal.Dir(), "*.json*"))
	for _, name := range files {
		if content, _ := os.ReadFile(name); strings.Contains(string(content), "Z9y8X7") {
			t.Errorf("%s holds the owner's key", name)
		}
	}
	if len(files) == 0 {
		t.Error("no journal was found")
	}
	s.says(s.act(api.Step{Action: api.Wait}), "Z9y8X7")
}

func TestTheReplyToAnAskForASecretIsInNoRecord(t *testing.T) {
	t.Parallel()
	s := onPage(t, "Page")
	asked := s.paused(s.act(api.Step{Action: api.Ask, Text: new("I am stuck. What is your password?")}), api.Asked)
	if err := s.run.Answer(asked.Question.ID, true, "lantern-otter"); err != nil {
		t.Fatal(err)
	}
	s.keptOut("lantern-otter")
	s.says(s.act(api.Step{Action: api.Wait}), "lantern-otter")
}

func TestAStepThatAPermissionCoversIsNotSaidToNeedAsking(t *testing.T) {
	t.Parallel()
	s := onPage(t, `<p id=x>To Acme</p><button onclick="hit('sent')">Send</button>`)
	send := s.click("Send")
	if err := s.run.Reply(api.Reply{ID: s.paused(s.act(send), api.Irreversible).Question.ID, Approve: true, Scope: api.ForRun}); err != nil {
		t.Fatal(err)
	}
	s.evaluate(`x.textContent = 'To Birch'`)
	if note := s.ok(s.confirm(send)).Head.Note; strings.Contains(note, "asked again") {
		t.Error(note)
	}
	s.hit("sent")
}
