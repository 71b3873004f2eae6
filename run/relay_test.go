package run

import (
	"slices"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
)

// fillsThePage makes a control that any point of the frame hits.
const fillsThePage = `style="position:fixed;inset:0;width:100%;height:100%"`

func (s *stage) mouseDoes(actions ...string) {
	for _, action := range actions {
		s.run.Input(watch.Input{Type: "mouse", Action: action, X: 0.5, Y: 0.5})
	}
}

func (s *stage) keyStruck(key string, modifiers int) {
	for _, action := range []string{"down", "up"} {
		s.run.Input(watch.Input{Type: "key", Action: action, Key: key, Modifiers: modifiers})
	}
}

func (s *stage) stateBecomes(what string, holds func(watch.State) bool) {
	s.Helper()
	s.eventually(what, func() bool {
		state, _ := s.run.State()
		return holds(state)
	})
}

func TestOptionsAreOfferedThoughTheMouseMovesOn(t *testing.T) {
	s := onPage(t, `<select onchange="hit(value)" style="position:fixed;top:380px;left:600px;width:100px;height:40px"><option>Asia<option>Europe</select>`)
	s.run.SetController("maya")
	s.mouseDoes("down", "up", "move", "move")
	s.stateBecomes("the options show", func(state watch.State) bool { return slices.Equal(state.Options, []string{"Asia", "Europe"}) })
	s.run.Input(watch.Input{Type: "choose", Index: 1})
	s.hit("Europe")
}

func TestAHeldButtonIsLetGoWithControl(t *testing.T) {
	s := onPage(t, `<button `+fillsThePage+` onclick="hit('clicked')">Hold</button><script>onmouseup = () => hit('up')</script>`)
	s.run.SetController("maya")
	s.mouseDoes("down")
	s.run.SetController("")
	s.hit("up")
	s.ok(s.view())
	s.sent("GET shop /hit/clicked", 0)
}

func TestAMacsShortcutWorksOnAnySystem(t *testing.T) {
	s := onPage(t, `<input value=old `+fillsThePage+` oninput="hit('is-' + value)">`)
	s.run.SetController("maya")
	s.mouseDoes("down", "up")
	s.keyStruck("a", 4)
	s.keyStruck("n", 0)
	s.hit("is-n")
}

func TestAMemberCannotSlipARequestPastTheOwner(t *testing.T) {
	for name, slip := range map[string]func(*stage){
		"by handing back at once": func(s *stage) {
			s.run.SetController("linh")
			s.keyStruck("Tab", 0)
			s.keyStruck(" ", 0)
			s.run.SetController("")
		},
		"while the agent asks": func(s *stage) {
			s.paused(s.act(api.Step{Action: api.Ask, Text: new("Solve the puzzle")}), api.Asked)
			s.run.SetController("linh")
			s.mouseDoes("down", "up")
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := onPage(t, `<form method=post action=/orders><button `+fillsThePage+`>Place order</button></form>`)
			slip(s)
			held := s.asked("linh")
			s.sent("POST", 0)
			s.answer(held, true)
			s.sent("POST", 1)
		})
	}
}
