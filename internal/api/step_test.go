package api

import (
	"encoding/json"
	"strings"
	"testing"
)

func stepOf(t *testing.T, fields string) (s Step) {
	if err := json.Unmarshal([]byte("{"+fields+"}"), &s); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestAnArgumentThatIsNotUsedIsNamed(t *testing.T) {
	for _, test := range []struct{ given, used, note string }{
		{`"action":"click","element":1,"key":"Shift","caption":"c"`, `"action":"click","element":1,"key":"Shift","caption":"c"`, ""},
		{`"action":"click","element":1,"what":" ","text":"","files":[],"x":0,"y":0,"accept":false`, `"action":"click","element":1`, ""},
		{`"action":"click","x":0,"y":0`, `"action":"click","x":0,"y":0`, ""},
		{`"action":"click","element":1,"what":"Save","x":5,"y":5`, `"action":"click","element":1`, "click went by element, and did not use what or x or y."},
		{`"action":"type","what":"Name","text":"","key":"Enter"`, `"action":"type","what":"Name","text":""`, "type does not use key. For a key, add a step with the action press."},
		{`"action":"back","element":1,"text":"secret"`, `"action":"back"`, "back does not use element or text."},
		{`"action":"drag","what":"Card","x":5,"y":6`, `"action":"drag","what":"Card","x":5,"y":6`, ""},
		{`"action":"drag","x":5,"y":6,"to":2`, `"action":"drag","x":5,"y":6,"to":2`, ""},
		{`"action":"drag","element":1,"path":[1,2,3,4]`, `"action":"drag","path":[1,2,3,4]`, "drag went by path, and did not use element."},
	} {
		step := stepOf(t, test.given)
		used, note := step.Used()
		if got, _ := json.Marshal(used); string(got) != "{"+test.used+"}" || note != test.note || step.Check() != nil || used.Check() != nil {
			t.Errorf("%s: got %s, %q, %v", test.given, got, note, step.Check())
		}
	}
}

func TestAStepThatCannotBeDoneSaysWhy(t *testing.T) {
	for given, want := range map[string]string{
		`"action":"click","what":" "`:                                                         "needs element, what, or x and y",
		`"action":"click","what":"` + strings.Repeat("a", MaxWhat+1) + `"`:                    "what is longer",
		`"action":"type","text":""`:                                                           "needs text, and element or what",
		`"action":"type","text":"a","x":1,"y":1`:                                              "needs text, and element or what",
		`"action":"drag","path":[1,2]`:                                                        "It has 2 numbers",
		`"action":"drag","path":[1,2,3,4,5]`:                                                  "It has 5 numbers",
		`"action":"drag","path":[` + strings.Repeat("1,1,", MaxPath) + `1,1]`:                 "more than 200 points",
		`"action":"upload","element":1,"files":[]`:                                            "needs file or files",
		`"action":"upload","element":1,"files":[` + strings.Repeat(`"a",`, MaxFiles) + `"a"]`: "at most 50 files",
	} {
		if err := stepOf(t, given).Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %q", given, err, want)
		}
	}
}
