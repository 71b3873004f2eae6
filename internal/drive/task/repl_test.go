package task_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/roombrowser/roombrowser/internal/drive/play"
	"github.com/roombrowser/roombrowser/internal/drive/task"
	"github.com/roombrowser/roombrowser/internal/testkit/modeltest"
)

func TestGoalAfterGoalOnOneRun(t *testing.T) {
	r := newRig(t, modeltest.Anthropic(t, script(do("close", `{}`), turn{Text: "It costs 9."}, bought)))
	picture := filepath.Join(t.TempDir(), "my shop.jpg")
	typed := "\ufeff!tabs\r\nFind the price\n\nBuy it\n!HISTORY\n!screenshot " + picture + "\n!fly\n!clear\nAgain\n!exit\nNever\n"
	var out strings.Builder
	task.NewSession(r.Options).Converse(t.Context(), play.ReadLines(strings.NewReader(typed)), &out)

	contains(t, out.String(), "\ntabs\n", "It costs 9.\ndone: 1 step,", "1. Find the price (done)\n2. Buy it (done)\n")
	contains(t, r.shown.String(), `Unknown command "!fly"`)
	asked := r.mock.Seen()
	contains(t, asked[2].News, "Find the price", "It costs 9.", "Goal: Buy it", `button "Pay"`)
	if len(asked) != 4 || strings.Contains(asked[3].News, "price") || r.engine.opens != 1 || len(r.engine.closes) > 0 {
		t.Errorf("%d requests, the last %q; %d opens, %d closes", len(asked), asked[3].News, r.engine.opens, len(r.engine.closes))
	}
	if data, err := os.ReadFile(picture); string(data) != "a picture" {
		t.Errorf("screenshot = %q, %v", data, err)
	}
}

func TestAListOfGoalsAsPeopleSaveIt(t *testing.T) {
	for _, text := range []string{
		"a\né", "\ufeffa\r\n\r\n# why\r\n  é \r\n", "a\ré\r", "\xff\xfea\x00\r\x00\n\x00\xe9\x00",
	} {
		if goals, err := task.ReadGoals("goals.txt", strings.NewReader(text)); !slices.Equal(goals, []string{"a", "é"}) {
			t.Errorf("%q gives %q, %v", text, goals, err)
		}
	}
	for text, says := range map[string]string{
		"\n# only this\n": "no goals", "a\n\xe9t\xe9": "goals.txt:2: The goal is not UTF-8",
		strings.Repeat("a", 20_000): "at most", strings.Repeat("a\n", 600_000): "larger than",
	} {
		if _, err := task.ReadGoals("goals.txt", strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%.20q gives %v", text, err)
		}
	}
}
