package live

import (
	"slices"
	"strings"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/engine/member"
)

var wellFormed = []string{
	`{"type":"hello","key":"k"}`, `{"type":"take"}`, `{"type":"release"}`, `{"type":"grant","member":"maya"}`, `{"type":"shown"}`,
	`{"type":"answer","id":"q1","approve":true,"text":"go on"}`,
	`{"type":"mouse","action":"down","x":0,"y":1,"button":"left","clicks":7,"modifiers":15}`,
	`{"type":"mouse","action":"move","x":0.5,"y":0.5,"a_later_field":[]}`,
	`{"type":"wheel","x":0.5,"y":0.5,"deltaY":-120.5}`,
	`{"type":"key","action":"down","code":"Space"}`,
	`{"type":"text","text":"你好 \ud83d"}`,
	`{"type":"choose","index":0}`,
	`{"type":"dialog","accept":true,"user":"alice","text":"hunter2"}`,
}

var malformed = []string{
	``, `null`, `[]`, `"take"`, `{"type":"take"}{"type":"take"}`, `{"type":"hunter2"}`, `{"type":7}`, strings.Repeat("[", 20000),
	`{"type":"mouse","action":"down","x":640,"y":400}`,
	`{"type":"mouse","action":"down","x":1e999}`,
	`{"type":"mouse","action":"hunter2"}`,
	`{"type":"mouse","action":"up","button":"hunter2"}`,
	`{"type":"wheel","deltaX":-1e300}`,
	`{"type":"key","action":"down"}`,
	`{"type":"key","action":"down","key":"a","modifiers":-1}`,
	`{"type":"key","action":"down","key":"` + strings.Repeat("hunter2", 10) + `"}`,
	`{"type":"choose","index":-1}`,
	`{"type":"answer","id":"q1","approve":"yes"}`,
	`{"type":"answer","id":"q1","text":"` + strings.Repeat("x", maxAnswerBytes+1) + `"}`,
}

func TestParseMessage(t *testing.T) {
	for _, data := range wellFormed {
		if _, err := parseMessage([]byte(data)); err != nil {
			t.Errorf("%s: %v", data, err)
		}
	}
	for _, data := range malformed {
		if _, err := parseMessage([]byte(data)); api.CodeOf(err) != api.BadInput || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.80s: %v", data, err)
		}
	}
}

// FuzzMessages sends lines from a guest and a member, which must not reach the run,
// and then from its driving owner, whose input must reach it in range.
func FuzzMessages(f *testing.F) {
	for _, data := range append(malformed, strings.Join(wellFormed, "\n")) {
		f.Add(data)
	}
	for _, data := range wellFormed {
		f.Add(data)
	}
	server := New(Config{Members: must(member.Open(f.TempDir()))})
	f.Fuzz(func(t *testing.T, lines string) {
		run := newFakeRun()
		run.state.Pause = payment()
		guest, maya, olga := &viewer{}, &viewer{name: "maya"}, &viewer{name: "olga"}
		a := &audience{run: run, owner: "olga", viewers: []*viewer{guest, maya, olga}}
		a.handTo(olga)
		say := func(v *viewer) {
			for line := range strings.Lines(lines) {
				if err := server.handle(a, v, []byte(line)); err != nil && api.CodeOf(err) == api.Internal {
					t.Errorf("a refusal without a code: %v", err)
				}
			}
		}

		say(guest)
		say(maya)
		if len(run.inputs)+len(run.answers) > 0 || run.state.Controller != "olga" || guest.name != "" {
			t.Fatalf("the run heard %v and %v, and %q drives", run.inputs, run.answers, run.state.Controller)
		}
		say(olga)
		for _, input := range run.inputs {
			if !inRange(input) {
				t.Errorf("the run heard %+v", input)
			}
		}
	})
}

func inRange(in watch.Input) bool {
	return min(in.X, in.Y) >= 0 && max(in.X, in.Y) <= 1 && in.Modifiers >= 0 && in.Modifiers < 16 && in.Clicks <= 3 &&
		slices.Contains(strings.Fields("mouse wheel key text choose dialog back forward reload focus"), in.Type)
}
