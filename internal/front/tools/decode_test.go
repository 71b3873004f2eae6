package tools

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/testkit/propertytest"
)

func TestValuesAreReadAsWhatTheySpell(t *testing.T) {
	click := api.Step{Action: api.Click, Element: 7}
	act := func(step api.Step, then ...api.Step) any { return &api.ActArgs{Run: "r", Step: step, Then: then} }
	for _, test := range []struct {
		tool      Tool
		arguments string
		want      any
	}{
		{Act, `{"run":"r","action":"click","element":"7"}`, act(click)},
		{Act, `{"run":"r","action":" Click ","element":7.0,"text":null,"x":"","then":"","direction":""}`, act(click)},
		{Act, `{"run":"r","action":"Double-Click","x":"1.5","y":0}`, act(api.Step{Action: api.DoubleClick, X: new(1.5), Y: new(0.0)})},
		{Act, `{"run":"r","action":"type","element":7,"text":1.50}`, act(api.Step{Action: api.Type, Element: 7, Text: new("1.50")})},
		{Act, `{"run":"r","action":"type","element":7,"text":""}`, act(api.Step{Action: api.Type, Element: 7, Text: new("")})},
		{Act, `{"run":"r","action":"dialog","accept":"False"}`, act(api.Step{Action: api.Dialog, Accept: new(false)})},
		{Act, `{"run":"r","action":"click","element":7,"then":"[{\"action\":\"CLICK\",\"element\":\"7\"}]"}`, act(click, click)},
		{Act, `{"run":"r","action":"click","element":7,"then":{"action":"click","element":7}}`, act(click, click)},
		{Act, `{"run":"r","action":"drag","path":[1,"2",3.5,4],"files":""}`, act(api.Step{Action: api.Drag, Path: []float64{1, 2, 3.5, 4}})},
		{Act, `{"run":"r","action":"drag","path":"1,2 3.5, 4"}`, act(api.Step{Action: api.Drag, Path: []float64{1, 2, 3.5, 4}})},
		{Act, `{"run":"r","action":"drag","path":"[[1,2],[3.5,4]]"}`, act(api.Step{Action: api.Drag, Path: []float64{1, 2, 3.5, 4}})},
		{Act, `{"run":"r","action":"upload","what":"Photo","files":"[1] a, b.txt"}`, act(api.Step{Action: api.Upload, What: "Photo", Files: []string{"[1] a, b.txt"}})},
		{Act, `{"run":"r","action":"upload","files":"[\"a\",7]","path":[]}`, act(api.Step{Action: api.Upload, Files: []string{"a", "7"}})},
		{View, "\ufeff" + `{"run":"r","screenshot":"true","part":"2","show":"Full Page"}`, &api.ViewArgs{Run: "r", Screenshot: true, Part: 2, Show: "full_page"}},
		{View.WithOptionalRun(), `{}`, &api.ViewArgs{}},
		{Open, `{"url":"http://a.test","run":"r"}`, &api.OpenArgs{URL: "http://a.test"}},
		{Close, ``, &api.CloseArgs{}},
		{Close, `null`, &api.CloseArgs{}},
	} {
		call, err := test.tool.Decode([]byte(test.arguments))
		if diff := cmp.Diff(test.want, call.Args); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", test.arguments, err, diff)
		}
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	for _, test := range []struct {
		tool            Tool
		arguments, want string
	}{
		{Open, `{}`, "url is missing"},
		{Open, `{"url":"  "}`, "url is missing"},
		{Open, `{"url":["http://a.test"]}`, "url must be text"},
		{Open, `{"url":"http://a.test","viewport":"9x9"}`, `Unknown argument "viewport". Use: url, device, video.`},
		{Open, `{"url":"http://a.test","device":"watch"}`, "Use one of: desktop, phone, tablet."},
		{Open, `["http://a.test"]`, "Send a JSON object"},
		{Open, `{"url":"a"} {}`, "not JSON"},
		{View, `{}`, "run is missing"},
		{View, `{"run":"r","part":0}`, "part counts from 1"},
		{View, `{"run":"r","screenshot":"maybe"}`, "true or false"},
		{Act, `{"run":"r","action":"juggle"}`, `Unknown action "juggle". Use one of: click,`},
		{Act, `{"run":"r","action":"click","element":"Send"}`, "element must be a whole number"},
		{Act, `{"run":"r","action":"click","element":1.5}`, "element must be a whole number"},
		{Act, `{"run":"r","action":"click","element":-1}`, "element must be a whole number"},
		{Act, `{"run":"r","action":"click","element":1e99}`, "element must be a whole number"},
		{Act, `{"run":"r","action":"click","x":"NaN"}`, "x must be a number"},
		{Act, `{"run":"r","action":"back","then":"click 7"}`, "then must be a list of steps"},
		{Act, `{"run":"r","action":"back","then":[{"action":"back"},{"action":"back","confirmed":true}]}`, `Step 2 of then: Unknown argument "confirmed"`},
		{Act, `{"run":"r","action":"back","then":[null]}`, "Step 1 of then: action is missing"},
		{Act, `{"run":"r","action":"drag","path":[1,null,3,4]}`, "path must be a list of numbers"},
		{Act, `{"run":"r","action":"drag","path":"a.txt"}`, "path must be a list of numbers"},
		{Act, `{"run":"r","action":"upload","files":[{"name":"a"}]}`, "files must be a list of texts"},
		{Close, strings.Repeat("[", 20_000), "not JSON"},
	} {
		_, err := test.tool.Decode([]byte(test.arguments))
		if api.CodeOf(err) != api.BadInput || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.80s: got %v, want bad_input with %q", test.arguments, err, test.want)
		}
	}
}

func TestLimits(t *testing.T) {
	for name, more := range map[string]string{
		"steps": `"then":[` + strings.Repeat(`{"action":"back"},`, api.MaxBatch) + `{"action":"back"}]`,
		"bytes": fmt.Sprintf(`"text":%q`, strings.Repeat("a", MaxArguments)),
	} {
		if _, err := Act.Decode([]byte(`{"run":"r","action":"back",` + more + `}`)); api.CodeOf(err) != api.Limit {
			t.Errorf("too many %s: got %v", name, err)
		}
	}
}

func TestAnyValueIsReadOrCalledBadInput(t *testing.T) {
	values := rapid.OneOf(rapid.String().AsAny(), rapid.Float64().AsAny(), rapid.Int().AsAny(), rapid.Bool().AsAny(),
		rapid.SliceOf(rapid.Int()).AsAny(), rapid.MapOf(rapid.SampledFrom([]string{"action", "x"}), rapid.String()).AsAny())
	propertytest.Check(t, func(t *rapid.T) {
		given := map[string]any{"run": "r", "action": "back"}
		given[rapid.SampledFrom(Act.Params).Draw(t, "param").Name] = values.Draw(t, "value")
		arguments, _ := json.Marshal(given)
		if _, err := Act.Decode(arguments); err != nil && api.CodeOf(err) != api.BadInput {
			t.Fatalf("%s: %v", arguments, err)
		}
	})
}

func TestDescriptionMatchesTheServicesArguments(t *testing.T) {
	for _, tool := range All() {
		var fields []string
		for _, field := range reflect.VisibleFields(reflect.TypeOf(tool.newArgs()).Elem()) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			onlyForProcedures := tool.Verb == Open.Verb && slices.Contains([]string{"viewport", "caption", "stage"}, name)
			if name != "" && !onlyForProcedures {
				fields = append(fields, name)
			}
		}
		if got, want := names(tool.Params), strings.Join(fields, ", "); got != want {
			t.Errorf("%s describes %s, but the service takes %s", tool.Name(), got, want)
		}
	}
}

func TestNamed(t *testing.T) {
	if tool, err := Named("browser_find"); err != nil || tool.Verb != "find" {
		t.Errorf("got %q, %v", tool.Verb, err)
	}
	if _, err := Named("browser_approve"); api.CodeOf(err) != api.BadInput {
		t.Errorf("an unknown tool gave %v", err)
	}
}
