package run

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/record/journal"
)

// sees waits until an expression about the page is truthy, and returns its value.
func (s *stage) sees(expression string) (value json.RawMessage) {
	s.Helper()
	s.eventually(expression, func() bool {
		result, err := s.run.tabs.Current().Main().Evaluate(s.Context(), "JSON.stringify(("+expression+") || null)")
		var text string
		if err != nil || json.Unmarshal(result.Value, &text) != nil {
			return false
		}
		value = json.RawMessage(text)
		return text != "null"
	})
	return value
}

// handAt has the driver's mouse do things in the middle of an element.
func (s *stage) handAt(selector string, actions ...string) {
	s.Helper()
	var at struct{ X, Y float64 }
	where := `(b => b?.width && ({X: (b.x + b.width / 2) / innerWidth, Y: (b.y + b.height / 2) / innerHeight}))(document.querySelector(%q)?.getBoundingClientRect())`
	if err := json.Unmarshal(s.sees(fmt.Sprintf(where, selector)), &at); err != nil {
		s.Fatal(err)
	}
	for _, action := range actions {
		s.run.Input(watch.Input{Type: "mouse", Action: action, X: at.X, Y: at.Y})
	}
}

func (s *stage) handClicks(selector string) {
	s.Helper()
	s.handAt(selector, "move", "down", "up")
}

func (s *stage) handTypes(text string) {
	for key := range strings.SplitSeq(text, "") {
		s.keyStruck(key, 0)
	}
}

func (s *stage) picker(kind string) (picker watch.Picker) {
	s.Helper()
	s.stateBecomes("a picker for "+kind, func(state watch.State) bool {
		if state.Picker != nil {
			picker = *state.Picker
		}
		return picker.Kind == kind
	})
	return picker
}

// looks waits for the frame that a person would be looking at.
func (s *stage) looks() {
	s.Helper()
	s.eventually("a frame", func() bool { return s.run.recorder.now().scene().JPEG != nil })
}

// shown hands back, and insists on the lines of the steps after the first.
func (s *stage) shown(want ...string) []journal.Step {
	s.Helper()
	s.run.SetController("")
	s.run.recorder.awaitWritten(s.Context())
	steps := s.steps()[1:]
	var lines []string
	for _, step := range steps {
		lines = append(lines, step.Line)
	}
	if !slices.Equal(lines, want) {
		s.Fatalf("the steps are\n%s\nwant\n%s", strings.Join(lines, "\n"), strings.Join(want, "\n"))
	}
	return steps
}

const roomy = `<style>input, select, textarea, button, a { display: block; margin: 8px; width: 200px; min-height: 30px }</style>`

func TestAFormFilledByHandBecomesOneStepForEachField(t *testing.T) {
	t.Parallel()
	s := newStage(t, map[string]string{
		"/": roomy + `<title>Claim</title><h1>Claim</h1><form action=/done>
			<input id=town aria-label=Town><textarea aria-label=Notes></textarea>
			<select aria-label=Class><option hidden>Choose<optgroup label=Rail><option disabled>Sleeper<option selected>First<option>Second</optgroup></select>
			<input id=day type=date aria-label=Day><button id=calendar type=button onclick="day.showPicker()">Calendar</button>
			<input id=port list=ports aria-label=Port><datalist id=ports><option>Dover<option>Hull</datalist>
			<input id=receipt type=file hidden onchange="hit(files[0].name)"><button id=attach type=button onclick="receipt.click()">Attach</button>
			<input id=code aria-label="Security code"><label><input type=checkbox>Urgent</label></form>`,
		"/done": `<h1>Done</h1>`,
	})
	s.ok(s.open("/"))
	s.run.Record(true)
	s.looks()
	s.handClicks("h1")
	s.handClicks("#town")
	s.handTypes("Deel")
	s.handClicks("h1")
	s.handClicks("#town")
	s.keyStruck("Backspace", 0)
	s.keyStruck("Backspace", 0)
	s.handTypes("al")
	s.keyStruck("Tab", 0)
	s.handTypes("a")
	s.keyStruck("Enter", 0)
	s.run.Input(watch.Input{Type: "text", Text: "b"})

	s.handClicks("select")
	if got, want := s.picker(watch.Dropdown).Options, []watch.Option{{Label: "First", Value: "First", Group: "Rail", Selected: true}, {Label: "Second", Value: "Second", Group: "Rail"}}; !slices.Equal(got, want) {
		t.Errorf("the dropdown offers %+v", got)
	}
	s.run.Input(watch.Input{Type: "choose", Index: 1})
	s.handClicks("#calendar")
	s.picker("date")
	s.run.Input(watch.Input{Type: "pick", Value: new("2026-11-05")})
	s.handClicks("#port")
	s.handTypes("hu")
	s.stateBecomes("one suggestion fits", func(state watch.State) bool { return slices.Equal(state.Options, []string{"Hull"}) })
	s.run.Input(watch.Input{Type: "choose"})
	s.handClicks("#attach")
	s.picker(watch.FilePicker)
	file := filepath.Join(t.TempDir(), "lunch.txt")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	s.run.Input(watch.Input{Type: "pick", Files: &[]string{file}})
	s.hit("lunch.txt")
	s.handClicks("label input")
	s.handClicks("#code")
	s.handTypes("73194")

	steps := s.shown(`Typed "Deal" into "Town"`, `Typed "a b" into "Notes"`, `Chose "Second" in "Class"`, `Typed "2026-11-05" into "Day"`,
		`Typed "Hull" into "Port"`, `Uploaded "lunch.txt" to "Attach"`, `Clicked "Urgent"`, `Typed a secret into "Security code"`)
	if first := steps[0]; first.By != "maya" || first.Before.File == "" || len(first.Before.Marks) != 1 || first.Before.Marks[0].Box.Width < 200 || first.BeforeTitle != "Claim" {
		t.Errorf("the first step is %+v", first)
	}
	if all, _ := json.Marshal(steps); steps[1].Input.Typed() != "a\nb" || strings.Contains(string(all), `"73194"`) {
		t.Errorf("the journal holds %s", all)
	}
	if answer := s.ok(s.view(), `- Clicked "Urgent"`); strings.Contains(answer.Head.Note, "Urgent") {
		t.Errorf("the head quotes the page: %s", answer.Head.Note)
	}
	if again := s.view(); strings.Contains(again.Page, "by hand") {
		t.Error("the agent is told twice")
	}
}

func TestASignInByHandIsOneStepAndChromesOwnButtonsAreSteps(t *testing.T) {
	t.Parallel()
	s := newStage(t, map[string]string{
		"/":      roomy + `<a href=/login>Orders</a>`,
		"/login": roomy + `<title>Sign in</title><h1>Sign in</h1><form action=/orders method=post><input name=user aria-label=User><input type=password aria-label=Password><button>Sign in</button></form>`,
		"/orders": roomy + `<h1>Orders</h1><h2>Open</h2><a href=/a>Show</a><h2>Paid</h2><a id=paid href=/b>Show</a>
			<button id=ask onclick="hit(prompt('Which label?'))">Label</button>`,
		"/b":    roomy + `<h1 id=b>B</h1><button id=undo onclick="history.back()">Return</button>`,
		"/help": `<h1 id=help>Help</h1>`,
	})
	s.ok(s.open("/"))
	s.run.Record(true)
	s.handClicks("a")
	s.handClicks("[name=user]")
	s.handTypes("tess")
	s.keyStruck("Tab", 0)
	s.handTypes("hunter22")
	s.keyStruck("Enter", 0)
	s.handClicks("#paid")
	s.handClicks("#undo")
	s.sees("document.querySelector('#paid')")
	s.run.Input(watch.Input{Type: api.Forward})
	s.sees("document.querySelector('#b')")
	s.run.Input(watch.Input{Type: api.Back})
	s.handClicks("#ask")
	s.stateBecomes("the prompt opens", func(state watch.State) bool { return state.Dialog != nil })
	s.run.Input(watch.Input{Type: "dialog", Accept: true, Text: "red"})
	s.hit("red")
	chrome.Send(s.run.tabs.Current().Session(), page.Navigate, page.NavigateParams{URL: s.origin("other") + "/help", TransitionType: "typed"})
	s.sees("document.querySelector('#help')")

	steps := s.shown(`Clicked "Orders"`, "Signed in", `Clicked "Show"`, `Clicked "Return"`, "Went forward", "Went back",
		`Clicked "Label"`, "Answered the dialog with OK", "Opened "+shortAddress(s.origin("other"))+"/help")
	if all, _ := json.Marshal(steps); steps[1].Pause != api.SignIn || steps[2].Control.Under != "Paid" || steps[7].Input.Typed() != "red" ||
		strings.Contains(string(all), "tess") || strings.Contains(string(all), "hunter22") {
		t.Errorf("the journal holds %s", all)
	}
	s.ok(s.view(), "Help")
}

func TestMenusDragsAndFramesByHand(t *testing.T) {
	t.Parallel()
	s := newStage(t, map[string]string{
		"/": `<style>li ul { display: none } li:hover ul { display: block } li, div { width: 200px; padding: 10px }</style>
			<ul><li><a id=tools href=#t>Tools</a><ul><li><a id=export href=#e onclick="hit('export')">Export</a></ul></ul>
			<p id=name>Board</p>
			<div id=card role=button draggable=true>Card</div><div id=lane role=button ondragover="return false" ondrop="hit('dropped')">Lane</div>
			<iframe src="@other/inner" style="position:fixed;left:400px;top:300px;border:0"></iframe>`,
		"/inner": `<button ` + fillsThePage + ` onclick="hit('inner')">Inner</button>`,
	})
	s.ok(s.open("/"))
	s.run.Record(true)
	s.looks()
	s.sees("shownAtRest.size")
	s.handAt("#tools", "move")
	s.handClicks("#export")
	s.hit("export")
	s.handAt("#name", "move")
	s.sees("!document.querySelector('#export').checkVisibility()")
	s.handClicks("iframe")
	s.sent("GET other /hit/inner", 1)
	s.handAt("#card", "move", "down")
	s.handAt("#lane", "move", "move", "move", "up")
	s.hit("dropped")

	steps := s.shown(`Pointed at "Tools"`, `Clicked "Export"`, `Clicked "Inner"`, `Dragged "Card" to "Lane"`)
	if marks := steps[2].Before.Marks; len(marks) == 1 && (marks[0].Box.X != 400 || marks[0].Box.Y != 300) {
		t.Errorf("the frame's button is marked at %+v", marks)
	}
}

func TestAClickOnPlainTextIsAStepOnlyIfThePageAnswersIt(t *testing.T) {
	t.Parallel()
	s := onPage(t, `<h1>Files</h1><p>Notes</p><p id=second>Notes</p><output></output><script>
		const say = (text) => document.querySelector('output').append(text)
		addEventListener('click', ({target}) => target.id ? say('opened') : setTimeout(say, 300, 'news'))</script>`)
	s.run.Record(true)
	s.handClicks("h1")
	s.sees("document.querySelector('output').innerText == 'news'")
	s.handClicks("#second")
	if steps := s.shown(`Clicked "Notes"`); steps[0].Control.Nth != 2 {
		t.Errorf("it is on %+v", steps[0].Control)
	}
}

func TestARecordingBegunByTheCommandOutlastsAConnection(t *testing.T) {
	t.Parallel()
	s := onPage(t, roomy+`<button onclick="hit('go')">Go</button>`)
	s.run.RecordUntilHandedBack()
	s.run.LoseController()
	s.handClicks("button")
	s.hit("go")
	s.run.Record(false)
	s.stateBecomes("the rest is a takeover", func(state watch.State) bool {
		return len(state.Steps) == 3 && !state.Recording && state.Controller == "maya"
	})
	s.shown(`Clicked "Go"`, "maya took over")
}
