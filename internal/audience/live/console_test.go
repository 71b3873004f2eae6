package live_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/roombrowser/roombrowser/internal/audience/live"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

func TestPresenterSeesNotesAndHoldsAProcedure(t *testing.T) {
	p := producttest.Shared(t)
	address, _ := shop(t)
	talk := "name: talk\nsteps:\n  - open: " + address + "/basket\n  - note: Show the amount\n  - ask: Any questions?\n  - assert: Your basket\n"
	if err := os.WriteFile(filepath.Join(p.Workspace, "talk.yaml"), []byte(talk), 0o600); err != nil {
		t.Fatal(err)
	}
	presenter := live.Visit(t, live.PeoplesChrome(t), live.Laptop, p.OK("invite"))
	presenter.Reads("You have no open run")
	play := p.Command("play", "talk.yaml", "--wait", "2m")
	if err := play.Start(); err != nil {
		t.Fatal(err)
	}
	presenter.Reads("Any questions?", "Show the amount")
	presenter.SeesColour(0xe0, 0xff, 0xe0)
	presenter.Look("console")
	presenter.Press("Done")
	if err := play.Wait(); err != nil {
		t.Errorf("play: %v", err)
	}
	presenter.Reads("This run has ended")
}
