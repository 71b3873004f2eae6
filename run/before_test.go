package run

import (
	"bytes"
	"image/jpeg"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/record/journal"
)

// isGreenUnderMark reports whether the control that a step marks on its page is there: the test's controls are green.
func (s *stage) isGreenUnderMark(step journal.Step) bool {
	s.Helper()
	data, err := os.ReadFile(filepath.Join(s.run.config.Journal.Dir(), step.Before.File))
	if err != nil || len(step.Before.Marks) != 1 {
		s.Fatalf("%s was taken on %+v: %v", step.Line, step.Before, err)
	}
	img, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		s.Fatal(err)
	}
	box := step.Before.Marks[0].Box
	r, g, _, _ := img.At(int(box.X+10), int(box.Y+10)).RGBA()
	return g>>8 > 150 && r>>8 < 100
}

func TestAStepKeepsThePageOnWhichItWasTakenAndCapturesOnlyWhatChanged(t *testing.T) {
	t.Parallel()
	const style = `<style>a, button { display: block; width: 200px; padding: 24px; border: 0; background: #0c0 }</style>`
	s := newStage(t, map[string]string{
		"/": style + `<title>First</title><a href=/second>Onward</a>`,
		"/second": style + `<title>Second</title><div id=banner></div><button>Steady</button><button>Pushed</button><p id=clock>0</p>
			<div style="height: 3000px"></div><button>Far</button>
			<script>setInterval(() => clock.textContent++, 30); fetch('/later').then(() => banner.style.height = '300px').then(() => requestAnimationFrame(() => hit('pushed')))</script>`,
	})
	later := make(chan struct{})
	s.mux.HandleFunc("/later", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-later:
		case <-r.Context().Done():
		}
	})
	s.ok(s.open("/"))
	s.ok(s.act(s.click("Onward")))
	s.ok(s.act(s.click("Steady")))
	s.run.pictures.awaitAll(t.Context())
	close(later)
	s.hit("pushed")
	s.ok(s.act(s.click("Pushed")))
	far := s.click("Far")
	far.Caption = "Go far"
	s.ok(s.act(far))

	steps := s.steps()
	for i, reused := range []bool{true, true, false, false} {
		step := steps[i+1]
		if !s.isGreenUnderMark(step) || (step.Before.File == steps[i].Picture.File) != reused {
			t.Errorf("%s was taken on %+v, after the picture %s", step.Line, step.Before, steps[i].Picture.File)
		}
	}
	if link, last := steps[1], steps[4]; link.BeforeTitle != "First" || link.Title != "Second" || last.Line != "Go far" || last.Did != `Clicked "Far"` {
		t.Errorf("%+v\n%+v", link, last)
	}
}

func TestAHeldStepKeepsItsPageAndItsDialog(t *testing.T) {
	t.Parallel()
	s := onPage(t, `<button style="padding: 24px; border: 0; background: #0c0" onclick="this.style.background = '#fff'; confirm('Delete it for good?') && hit('gone')">Proceed</button>`)
	s.paused(s.act(s.click("Proceed")), api.Irreversible)
	s.owner(true)
	s.ok(s.confirm(s.click("Proceed")))
	steps := s.steps()
	if last := steps[len(steps)-1]; !s.isGreenUnderMark(last) || last.Dialog == nil || last.Dialog.Message != "Delete it for good?" {
		t.Errorf("%+v", last)
	}
}

func TestThePauseOfABlockedPageShowsTheControlThatWasScrolledTo(t *testing.T) {
	t.Parallel()
	s := onPage(t, `<div style="height: 3000px"></div><button style="padding: 24px; border: 0; background: #0c0" onclick="confirm('Delete it for good?')">Proceed</button>`)
	s.paused(s.act(s.click("Proceed")), api.Irreversible)
	state, _ := s.run.State()
	shown, box := decode(t, s.picture(s.steps()[1])), state.Pause.Box
	if r, g, _, _ := shown.At(int(box.X*float64(shown.Bounds().Dx()))+10, int(box.Y*float64(shown.Bounds().Dy()))+10).RGBA(); g>>8 < 150 || r>>8 > 100 {
		t.Errorf("the card marks %+v, where its picture has no button", box)
	}
}

func TestAPictureBegunAtALullIsDroppedIfThePageGoesOn(t *testing.T) {
	t.Parallel()
	s := onPage(t, `<button onclick="n = 0; go()">Fade</button>
		<script>function go() { document.documentElement.style.background = 'rgb(' + (n += 25) + ', 0, 0)'; if (n < 150) requestAnimationFrame(go) }</script>`)
	s.ok(s.act(s.click("Fade")))
	if red, _, _, _ := decode(t, s.picture(s.steps()[1])).At(640, 400).RGBA(); red>>8 < 144 {
		t.Errorf("the picture has red %d, and the page ended at 150", red>>8)
	}
}
