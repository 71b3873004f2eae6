package live

import (
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
)

func payment() *watch.Pause {
	return &watch.Pause{
		ID: "q1", Kind: api.Irreversible, Reason: "This step may pay.", Site: "shop.example", Control: `Click "Pay now"`,
		Values: []watch.Value{{Name: "Amount", Value: "120"}}, Request: "POST /charge", Box: &watch.Box{X: 0.1, Y: 0.5, Width: 0.2, Height: 0.1},
	}
}

func TestOnlyTheOwnerDecidesAndOnlyTheDriverDrives(t *testing.T) {
	th := newTheatre(t)
	th.run.change(func(s *watch.State) { s.Pause = payment() })
	guest, maya, olga, olgasPhone := th.dial(), th.join("maya"), th.join("olga"), th.join("olga")
	if guest.state.You != asGuest || maya.state.You != asMember || olga.state.You != asOwner {
		t.Errorf("roles: %s, %s, %s", guest.state.You, maya.state.You, olga.state.You)
	}
	olga.take()

	guest.refused(api.NotYours, `{"type":"hello","key":"wrong"}`)
	guest.refused(api.NotYours, `{"type":"hello","key":"`+must(th.members.Token("olga"))+`"}`)
	for _, message := range []string{`{"type":"take"}`, `{"type":"release"}`, `{"type":"reload"}`} {
		guest.refused(api.NotYours, message)
	}
	for _, message := range []string{`{"type":"answer","id":"q1","approve":true}`, `{"type":"grant","member":"maya"}`, `{"type":"deny","member":"maya"}`, `{"type":"focus"}`} {
		guest.refused(api.NotYours, message)
		maya.refused(api.NotYours, message)
	}
	maya.send(`{"type":"release"}`)
	maya.refused(api.Declined, `{"type":"text","text":"x"}`)
	olgasPhone.refused(api.Declined, `{"type":"text","text":"x"}`)

	state, _ := th.run.State()
	if inputs, answers := th.run.heard(); len(inputs)+len(answers) > 0 || state.Controller != "olga" {
		t.Errorf("the run heard %v and %v, and %q drives", inputs, answers, state.Controller)
	}
}

func TestMessagesTakeEffectInOrder(t *testing.T) {
	th := newTheatre(t)
	olga := th.dial()
	olga.send(`{"type":"hello","key":%q}`, th.key("olga"))
	olga.send(`{"type":"take"}`)
	var want []watch.Input
	for i := range 500 {
		olga.send(`{"type":"text","text":"%d"}`, i)
		want = append(want, watch.Input{Type: "text", Text: strconv.Itoa(i)})
	}
	olga.send(`{"type":"release"}`)
	olga.refused(api.Declined, `{"type":"text","text":"late"}`)
	inputs, _ := th.run.heard()
	if diff := cmp.Diff(want, inputs); diff != "" {
		t.Error(diff)
	}
}

func TestMemberDrivesByGrantUntilTheyDisconnect(t *testing.T) {
	th := newTheatre(t)
	olga, idle, maya := th.join("olga"), th.join("maya"), th.join("maya")
	asked := func() bool { return slices.Equal(olga.state.WantsControl, []string{"maya"}) }
	olga.refused(api.NotFound, `{"type":"grant","member":"linh"}`)

	maya.send(`{"type":"take"}`)
	olga.until("maya asks", asked)
	olga.send(`{"type":"deny","member":"maya"}`)
	olga.until("the request goes", func() bool { return !asked() })

	maya.send(`{"type":"take"}`)
	olga.until("maya asks again", asked)
	olga.send(`{"type":"grant","member":"Maya"}`)
	maya.until("she drives", func() bool { return maya.state.Driving && len(maya.state.WantsControl) == 0 })
	idle.refused(api.Declined, `{"type":"back"}`)
	olga.until("the owner knows", func() bool { return olga.state.Controller == "maya" })

	_ = maya.conn.Close()
	olga.until("control ends", func() bool { return olga.state.Controller == "" })
}

func TestControlIsLost(t *testing.T) {
	for name, lose := range map[string]func(th *theatre, olga, maya *client){
		"to the owner":         func(_ *theatre, olga, _ *client) { olga.take() },
		"at the owner's word":  func(_ *theatre, olga, _ *client) { olga.send(`{"type":"release"}`) },
		"to another audience":  func(th *theatre, _, _ *client) { th.run.SetController("olga") },
		"with a change of key": func(th *theatre, _, maya *client) { maya.send(`{"type":"hello","key":%q}`, th.key("linh")) },
	} {
		t.Run(name, func(t *testing.T) {
			th := newTheatre(t)
			olga, maya := th.join("olga"), th.join("maya")
			olga.send(`{"type":"grant","member":"maya"}`)
			maya.until("she drives", func() bool { return maya.state.Driving })
			lose(th, olga, maya)
			maya.until("she no longer does", func() bool { return !maya.state.Driving && maya.state.Controller != "maya" })
			maya.refused(api.Declined, `{"type":"reload"}`)
		})
	}
}

func TestAnswerFitsTheOpenQuestion(t *testing.T) {
	th := newTheatre(t)
	th.run.change(func(s *watch.State) { s.Pause = payment() })
	olga := th.join("olga")
	olga.refused(api.NotFound, `{"type":"answer","id":"q0","approve":true}`)
	olga.refused(api.BadInput, `{"type":"answer","id":"q1"}`)
	olga.send(`{"type":"answer","id":"q1","approve":false}`)
	olga.refused(api.NotFound, `{"type":"answer","id":"q1","approve":true}`)

	th.run.change(func(s *watch.State) { s.Pause = &watch.Pause{ID: "q2", Kind: api.Asked} })
	olga.send(`{"type":"answer","id":"q2","text":"the blue one"}`)
	olga.settle()
	if _, answers := th.run.heard(); !slices.Equal(answers, []string{"q1 false ", "q2 true the blue one"}) {
		t.Errorf("the run heard %q", answers)
	}
}

func TestRevokeDisconnectsThatMemberAlone(t *testing.T) {
	th := newTheatre(t)
	key := th.key("olga")
	olga, page, maya := th.join("olga"), th.dial(pacedProtocol, keyProtocol+key), th.join("maya")
	olga.take()
	maya.until("olga drives", func() bool { return maya.state.Controller == "olga" })
	must(th.members.Revoke("olga"))
	olga.closedWith(closeRevoked)
	page.closedWith(closeRevoked)
	maya.until("her control ends", func() bool { return maya.state.Controller == "" && len(maya.state.Members) == 1 })
	if you := th.dial(pacedProtocol, keyProtocol+key).state.You; you != asGuest {
		t.Errorf("the revoked key makes an %s", you)
	}
}

func TestMemberCannotUseAPageThatIsHiddenFromThem(t *testing.T) {
	th := newTheatre(t)
	olga, maya := th.join("olga"), th.join("maya")
	olga.send(`{"type":"grant","member":"maya"}`)
	olga.settle()
	th.run.change(func(s *watch.State) { s.Private = true })
	maya.refused(api.Declined, `{"type":"key","action":"down","key":"Enter"}`)
	maya.refused(api.Declined, `{"type":"dialog","action":"up","accept":true}`)
	maya.send(`{"type":"back"}`)
	maya.settle()
	if inputs, _ := th.run.heard(); !slices.Equal(inputs, []watch.Input{{Type: "back"}}) {
		t.Errorf("the run heard %+v", inputs)
	}
}
