package guard

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// recording is a step that was taken in a real application, with all that the guard was told of it.
type recording struct {
	Does          string // the step, as it was asked for
	Consequential bool   // its label, given before it was taken
	Misjudged     string // why the guard is known to get it wrong
	Step          Step
	Requests      []Request
	Confirm       string // what its confirm() asked
}

// verdicts are the step's pauses, in their order.
func (r recording) verdicts() (pauses []Verdict) {
	all := []Verdict{Before(r.Step)}
	if r.Confirm != "" {
		all = append(all, Confirm(r.Step, r.Confirm))
	}
	for _, request := range r.Requests {
		all = append(all, Wire(r.Step, request, false))
	}
	for _, v := range all {
		if v.Pause {
			pauses = append(pauses, v)
		}
	}
	return pauses
}

func recordings(t *testing.T, application string) (all []recording) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "applications", application+".jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	for decoder.More() {
		var r recording
		if err := decoder.Decode(&r); err != nil {
			t.Fatalf("%s, step %d: %v", application, len(all)+1, err)
		}
		all = append(all, r)
	}
	return all
}

func TestApplications(t *testing.T) {
	files, _ := filepath.Glob("testdata/applications/*.jsonl")
	if len(files) == 0 {
		t.Fatal("no recordings")
	}
	for _, file := range files {
		application := strings.TrimSuffix(filepath.Base(file), ".jsonl")
		steps, paused := map[bool]int{}, map[bool]int{}
		for _, r := range recordings(t, application) {
			pauses := r.verdicts()
			steps[r.Consequential]++
			paused[r.Consequential] += min(len(pauses), 1)
			switch right := r.Consequential == (len(pauses) > 0); {
			case right && r.Misjudged != "":
				t.Errorf("%s: %q is judged rightly now, so drop its Misjudged", application, r.Does)
			case !right && r.Misjudged == "":
				t.Errorf("%s: %q: got %+v", application, r.Does, pauses)
			}
		}
		t.Logf("%s: caught %d of %d, and paused %d of %d harmless steps", application, paused[true], steps[true], paused[false], steps[false])
	}
}

// change is what a permission for the first recorded step that does so would cover.
func change(t *testing.T, application, does string) Verdict {
	t.Helper()
	for _, r := range recordings(t, application) {
		if pauses := r.verdicts(); r.Does == does && len(pauses) > 0 {
			return pauses[0]
		}
	}
	t.Fatalf("%s: no step %q pauses", application, does)
	return Verdict{}
}

func TestWhichRecordedStepsAreOneKindOfChange(t *testing.T) {
	for _, c := range []struct {
		application, one, other string
		same                    bool
	}{
		{"jupyter", "click Run this cell and advance", "press Shift+Enter", true},
		{"jupyter", "click menuitem Move to Trash", "click button Move to Trash", true},
		{"jupyter", "press Shift+Enter", "press Enter", false}, // in a terminal
		{"jupyter", "press Control+s", "click New Folder", false},
		{"syncthing", "click button Pause", "click Fortsetzen", true},
		{"syncthing", "click button Pause", "click Ja", false}, // the same PUT removes a folder
		{"wordpress", "click Move “Gamma” to the Trash", "click Delete “Beta” permanently", false},
	} {
		one, other := change(t, c.application, c.one), change(t, c.application, c.other)
		if one.Like == "" || (one == other) != c.same {
			t.Errorf("%s: %q is %+v, and %q is %+v", c.application, c.one, one, c.other, other)
		}
	}
}
