package run

import (
	"fmt"
	"slices"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/judge/site"
)

func TestAWebsocketReachesNoSiteThatIsBlockedOrOffLimits(t *testing.T) {
	s := newStage(t, map[string]string{"/": `<script>
		Promise.all(['ads', 'engine', 'wiki'].map((name) => new Promise((done) => {
			new WebSocket('ws://' + name + '.localhost:' + location.port + '/socket').onclose = done
		}))).then(() => hit('closed'))</script>`}, api.Policy{BlockSites: []string{"ads.localhost"}})
	s.run.config.NoSockets = func() []string {
		excepted := fmt.Sprintf("!ws://wiki.localhost:%d/*", s.port)
		return slices.Concat([]string{excepted}, site.SocketPatterns("engine.localhost", "*"), site.SocketPatterns("wiki.localhost", "*"))
	}
	s.ok(s.open("/"))
	s.hit("closed")
	s.sent("GET wiki /socket", 1)
	s.sent("GET ads", 0)
	s.sent("GET engine", 0)
}

func TestACardNamesTheRowsTheChoiceAndTheRequest(t *testing.T) {
	s := onPage(t, `<form method=post action=/people><input type=hidden name=csrf_token value=Zk3x9Qp2Lm8Rt5Vw>
		<select name=role aria-label=Role><option>Reader<option>Administrator</select><button>Change</button>
		<table><tr><td><input type=checkbox name=who value=4 aria-label=Pick><td>Sam Doe<tr><td><input type=checkbox aria-label=Other><td>Kim Roe</table></form>`)
	s.ok(s.act(s.click("Pick"), s.choice("Role", "Administrator")))
	s.paused(s.act(s.click("Change")), api.Irreversible)
	card := s.asked("")
	if card.Harm != api.HarmGrant || !slices.Equal(card.Scopes, []api.Scope{api.Once}) || !slices.Equal(card.Items, []string{"Sam Doe"}) ||
		!slices.Equal(card.Edits, []watch.Edit{{Name: "Role", From: "Reader", To: "Administrator"}}) {
		t.Errorf("the card is %+v", card)
	}
	want := []watch.Value{{Name: "csrf_token", Value: "•••"}, {Name: "role", Value: "Administrator"}, {Name: "who", Value: "4"}}
	if len(card.Requests) != 1 || !slices.Equal(card.Requests[0].Body, want) {
		t.Errorf("its requests are %+v", card.Requests)
	}
	s.sent("POST", 0)
}

func TestAnEditOutlastsTheTabsOfItsDialog(t *testing.T) {
	s := onPage(t, `<div role=dialog><input aria-label=Label><a href=#sharing>Sharing</a><button onclick="fetch('/config', {method: 'PUT'})">Save</button></div>`)
	save := s.click("Save")
	s.ok(s.act(s.typing("Label", "Photos")))
	s.ok(s.act(s.click("Sharing")))
	s.paused(s.act(save), api.Irreversible)
	if edits := s.asked("").Edits; !slices.Equal(edits, []watch.Edit{{Name: "Label", To: "Photos"}}) {
		t.Errorf("the card shows %+v", edits)
	}
}
