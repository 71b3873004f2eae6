package live

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
)

// These are scenes of TestPage.

func replyOutlastsAnOutageAndIsSentOnce(s scene) {
	s.run.change(func(state *watch.State) {
		state.Pause = &watch.Pause{ID: "q1", Kind: api.Asked, Reason: "Which way?\n1. Train\n2. Ferry"}
	})
	p := s.owner(Laptop)
	p.Reads("Which way?\n1. Train")
	p.Until("document.title.includes('Needs you')")
	reply := strings.Repeat("By train, please. ", 60)
	p.Key("Tab")
	p.Paste(reply)
	s.goDown()
	p.Reads("when the connection is back")
	s.comeUp()
	p.Reads("Waiting for you")
	p.Paste(strings.Repeat("x", maxAnswerBytes-len(reply)+1))
	p.Reads("too long to send")
	p.Key("Backspace")
	p.PressTwice("Done")
	p.Reads("The agent is driving", "Sent.")
	if _, answers := s.run.heard(); !slices.Equal(answers, []string{"q1 true " + reply + strings.Repeat("x", maxAnswerBytes-len(reply))}) {
		s.t.Errorf("the run heard %q", answers)
	}
}

func ownerStopsAndKeepsTheirBearings(s scene) {
	p := s.owner(Phone)
	p.Press("Stop")
	p.Reads("The agent is stopped")
	p.Press("Let it go on")
	p.Reads("The agent is driving")
	p.PressTwice("Take over")
	p.Until("!document.body.ariaBusy")
	p.Reads("You are driving")

	for range 3 {
		s.run.change(func(state *watch.State) {
			for range 20 {
				n := len(state.Steps) + 1
				state.Steps = append(state.Steps, watch.Step{N: n, Time: time.Now(), Kind: "act", Line: fmt.Sprint("Clicked ", n)})
			}
		})
	}
	p.Until("(list => list.children.length == 60 && list.scrollTop > 0 && list.scrollHeight - list.scrollTop - list.clientHeight < 2)(document.getElementById('steps'))")

	s.run.change(func(state *watch.State) { state.Ended, state.Replay, state.Guide = true, s.base+"/r", s.base+"/g" })
	p.Reads("This run has ended", "Open its replay", "Open its guide")
	p.Look("records")
}

func memberIsToldAndKeepsTheirKey(s scene) {
	p := Visit(s.t, s.browser, Phone, InviteURL(s.base, must(s.members.Invite("maya")), "TOKEN"))
	olga := s.join("olga")
	p.Press("Ask to drive")
	olga.until("maya asks", func() bool { return len(olga.state.WantsControl) > 0 })
	olga.send(`{"type":"deny","member":"maya"}`)
	p.Reads("olga said not now")

	code := must(s.members.Invite("olga"))
	p = Visit(s.t, s.browser, Phone, InviteURL(s.base, code, "TOKEN"))
	p.Reads("This invitation is for olga")
	p.Look("anothers-invitation")
	p.Press("Stay maya")
	p.Reads("maya (you)")
	if !s.members.Invited(code) {
		s.t.Error("olga's invitation was spent")
	}
}
