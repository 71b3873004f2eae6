package engine_test

import (
	"strings"
	"testing"

	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

func TestARunsFirstAnswerSaysWhyThereIsNoWindow(t *testing.T) {
	t.Parallel()
	p, site := producttest.New(t), newShop(t)
	p.Env = append(p.Env, "ROOMBROWSER_HEADLESS=0", "DISPLAY=", "WAYLAND_DISPLAY=", "SSH_CONNECTION=from afar") // so no desktop is looked for
	for i, want := range []bool{true, false} {
		if answer := p.OK("open", site.url+"/cart"); strings.Contains(answer, "headless, since DISPLAY is not set") != want {
			t.Errorf("answer %d:\n%s", i+1, answer)
		}
	}
}
