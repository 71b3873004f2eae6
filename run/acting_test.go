package run

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/tabs"
)

func TestTypingAndChoosing(t *testing.T) {
	s := newStage(t, nil)
	s.ok(s.open("/fields"))
	long := strings.Repeat("long ", 30) + "end"
	s.ok(s.act(s.typing("Line", long)), `= "`+long+`"`)
	s.ok(s.act(s.typing("Line", "mũ 头盔 🙂")), `= "mũ 头盔 🙂"`)
	s.ok(s.act(s.typing("Line", "")), "textbox \"Line\"\n")
	s.ok(s.act(s.typing("Area", "one\r\ntwo")), `= "one\ntwo"`)
	s.ok(s.act(s.typing("Rich", "new")), `= "new"`)
	s.ok(s.act(s.typing("Day", "2027-03-04")), `= "2027-03-04"`)
	s.ok(s.act(s.typing("Spaced", "123456")), `= "123 456"`)
	s.ok(s.act(s.choice("Size", "L")), `= "Large"`)
	s.failed(s.act(s.typing("Day", "4 March")), api.BadInput)
	s.failed(s.act(s.typing("Fixed", "new")), api.NoEffect)
	s.failed(s.act(s.typing("Short", "longer")), api.NoEffect)
	s.failed(s.act(s.click("Off")), api.NoEffect)
	s.failed(s.act(s.choice("Size", "Huge")), api.NoSuchElement)
	s.sent("GET shop /hit", 0)
}

func TestACodeEditorGetsItsTextAsWritten(t *testing.T) {
	s := onPage(t, `<div class=ace_editor style="height:99px"><textarea oninput="hit('typed')"
		onpaste="line.textContent = event.clipboardData.getData('text/plain'); return false"></textarea><pre class=ace_line id=line>old</pre></div>`)
	s.ok(s.act(s.typing("Code editor", "if (a) {\n  b();\n}")), `= "if (a) {\n  b();\n}"`)
	s.sent("GET shop /hit", 0)
}

func TestSelectScrollsAScriptMadeDropdown(t *testing.T) {
	s := newStage(t, nil)
	if lines := body(s.ok(s.open("/dropdown"))); len(lines) != 1 {
		t.Errorf("the dropdown takes the lines %q", lines)
	}
	s.ok(s.act(s.choice("Shelf", "shelf 57")))
	s.hit("Shelf 57")
}

func TestAnAnswerShowsWhatTheStepSetOff(t *testing.T) {
	for name, handler := range map[string]string{
		"a slow request":      `fetch('/slow').then(done)`,
		"a debounce":          `setTimeout(() => fetch('/slow').then(done), 300)`,
		"a chain of requests": `fetch('/slow').then(() => fetch('/slow')).then(() => setTimeout(done, 100))`,
		"a fade":              `this.animate([{opacity: 1}, {opacity: 0}], 300).finished.then(done)`,
		"a few frames":        `requestAnimationFrame(() => requestAnimationFrame(() => requestAnimationFrame(() => requestAnimationFrame(done))))`,
		"a late redirect":     `setTimeout(() => location = '/done', 150)`,
		"a new tab":           `window.open('/done')`,
	} {
		t.Run(name, func(t *testing.T) {
			// The page also has a clock and a long poll, which must hold nothing up.
			s := newStage(t, map[string]string{"/done": "Finished", "/": `<button onclick="` + handler + `"><div><div><div><div><div>Check</div></div></div></div></div></button><p id=o></p><p id=c></p>
				<script>const done = () => o.textContent = 'Finished'; setInterval(() => c.textContent = Date.now(), 40)</script>`})
			s.mux.HandleFunc("/slow", func(http.ResponseWriter, *http.Request) { time.Sleep(400 * time.Millisecond) })
			s.mux.HandleFunc("/poll", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
			s.ok(s.open("/"))
			s.evaluate(`void fetch('/poll')`)
			if s.ok(s.act(s.click("Check")), "Finished").Head.Loading {
				t.Error("it waited for the poll")
			}
		})
	}
}

func TestAClickNeverLandsOnSomethingElse(t *testing.T) {
	s := onPage(t, `<div style="position:fixed;inset:0 0 40% 0;background:#eee" onclick="hit('bar')">Banner</div><div style="height:2000px"></div>
		<button onclick="hit('more')">More</button> <button onclick="hit('trap')" onmouseover="cover.hidden = false">Trap</button><div style="height:2000px"></div>
		<div id=cover hidden style="position:fixed;inset:0" onclick="hit('cover')">Subscribe</div>`)
	s.ok(s.act(s.click("More")))
	s.hit("more")
	if answer := s.failed(s.act(s.click("Trap")), api.Covered); !strings.Contains(answer.Page, "Subscribe") || strings.Contains(answer.Head.Reason, "Subscribe") {
		t.Error("the cover is not named inside the fence alone")
	}
	s.sent("GET shop /hit", 1)
}

func TestPointerActionsAndScrolling(t *testing.T) {
	s := onPage(t, `<body style="margin:0;height:100vh;display:flex;overflow:hidden"><nav style="width:200px;overflow:auto" onscroll="hit('side')"><button>Side</button><div style="height:3000px"></div></nav>
		<main style="flex:1;overflow:auto" onscroll="hit('main')"><button ondblclick="hit('twice')" oncontextmenu="hit('menu'); return false" onmouseover="this.textContent = 'Hovered'">Tile</button>
		<div style="height:900px"></div></main>`)
	tile := s.control("Tile")
	s.ok(s.act(api.Step{Action: api.Hover, Element: tile}), "Hovered")
	s.ok(s.act(api.Step{Action: api.DoubleClick, Element: tile}, api.Step{Action: api.RightClick, Element: tile}))
	s.hit("twice")
	s.hit("menu")
	down := api.Step{Action: api.Scroll, Direction: "down"}
	s.ok(s.act(down))
	s.hit("main")
	s.ok(s.act(down), "does not scroll further")
	s.sent("GET shop /hit/side", 0)
	down.Element = s.control("Side")
	s.ok(s.act(down))
	s.hit("side")
}

func TestABatchStopsAtAnErrorOrANewDocument(t *testing.T) {
	s := onPage(t, `<input aria-label=Name><button onclick="hit('preview')">Preview</button><a href=/next>Next</a>`)
	if done := s.failed(s.act(s.typing("Name", "a"), api.Step{Action: api.Click, Element: 999}, s.click("Preview")), api.NoSuchElement).Head.Done; *done != 1 {
		t.Errorf("done is %d", *done)
	}
	if done := s.ok(s.act(s.typing("Name", "b"), s.click("Next"), api.Step{Action: api.Back})).Head.Done; *done != 2 {
		t.Errorf("done is %d", *done)
	}
	s.sent("GET shop /hit", 0)
}

func TestTabsAreFollowedAndTheOpenerReturns(t *testing.T) {
	s := newStage(t, map[string]string{
		"/":     `<button onclick="window.open('/pick', '', 'width=300')">Pick</button><p id=o></p><script>onmessage = (e) => o.textContent = 'Got ' + e.data</script>`,
		"/pick": `<button onclick="opener.postMessage('red', '*'); window.close()">Red</button>`,
	})
	s.ok(s.open("/"))
	s.ok(s.act(s.click("Pick")), `"tabs":2`)
	s.ok(s.act(api.Step{Action: api.Tab, Tab: 1}), "Pick")
	s.failed(s.act(s.click("Red")), api.NoSuchElement)
	s.ok(s.act(api.Step{Action: api.Tab, Tab: 2}))
	s.ok(s.act(s.click("Red")), "Got red")
	s.failed(s.act(api.Step{Action: api.CloseTab}), api.NoEffect)
}

func TestNothingThatChromeDrawsHoldsARunUp(t *testing.T) {
	s := onPage(t, `<button onclick="print()">Print</button><button onclick="hit(prompt('Colour?'))">Colour</button><input type=file aria-label=Photo>
		<button onclick="for (;;) alert('Again')">Nag</button>`)
	s.ok(s.act(s.click("Print")), "tried to print")
	s.ok(s.act(s.click("Photo")), "action upload")
	s.ok(s.act(s.click("Colour")), `"dialog":"prompt"`, "Colour?")
	s.failed(s.act(s.click("Print")), api.DialogOpen)
	s.ok(s.act(api.Step{Action: api.Dialog, Accept: new(true), Text: new("teal")}))
	s.hit("teal")
	s.ok(s.act(s.click("Nag")), "Again")
	s.ok(s.open("/"), "Print")
}

func TestDownloadsLandInTheWorkspaceAndOverwriteNothing(t *testing.T) {
	s := onPage(t, `<a href=/report.pdf>Inline</a> <a href=/report.pdf target=_blank>Tab</a> <a href=/report.pdf download="../report.pdf">Named</a>
		<button onclick="window.open(window.URL.createObjectURL(new Blob(['content'], {type: 'image/png'})))">Blob</button>`)
	s.mux.HandleFunc("/report.pdf", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/pdf")
		_, _ = fmt.Fprint(w, "content")
	})
	for _, name := range []string{"Inline", "Tab", "Named", "Blob"} {
		head := s.ok(s.act(s.click(name))).Head
		if len(head.Files) != 1 || head.Tabs != 0 {
			t.Fatalf("%s: %+v", name, head)
		}
		if content, err := os.ReadFile(filepath.Join(head.Workspace, head.Files[0])); string(content) != "content" {
			t.Errorf("%s: %q, %v", name, content, err)
		}
	}
	if files, _ := os.ReadDir(filepath.Join(s.who.Workspace, "downloads")); len(files) != 4 {
		t.Errorf("the folder holds %v", files)
	}
}

func TestADeviceHoldsInNewTabs(t *testing.T) {
	s := newStage(t, map[string]string{"/": `<meta name=viewport content="width=device-width"><a href=/ target=_blank>Again</a>
		<script>document.write([innerWidth, devicePixelRatio, navigator.maxTouchPoints > 0, /Android/.test(navigator.userAgent)])</script>`})
	s.ok(s.heard(s.run.Open(t.Context(), s.who, api.OpenArgs{URL: s.origin("shop"), Device: "Phone"})), "390,3,true,true")
	s.ok(s.act(s.click("Again")), "390,3,true,true", `"tabs":2`)
	if size := decode(t, s.ok(s.run.View(t.Context(), s.who, api.ViewArgs{Screenshot: true})).Screenshot).Bounds().Max; size.X != 390 || size.Y != 844 {
		t.Errorf("the picture is %v", size)
	}
}

func TestEveryActionHasAWayToBeDone(t *testing.T) {
	inStep := []string{api.Wait, api.Dialog, api.Ask, api.Eval}
	for _, action := range api.Actions() {
		if !act.IsInput(action) && !tabs.IsCommand(action) && !slices.Contains(inStep, action) {
			t.Errorf("%s needs a row in act/plan.go or in internal/browser/tabs", action)
		}
	}
}

func TestAListThatStaysOpenAfterAChoiceIsPointedOut(t *testing.T) {
	s := onPage(t, `<div role=combobox aria-label=Tags aria-expanded=false onclick="this.ariaExpanded = true; list.hidden = false">None</div>
		<ul id=list hidden><li role=option onclick="this.className = 'checked'">Urgent</ul>`)
	s.ok(s.act(s.choice("Tags", "Urgent")), "still open", `"Urgent" checked=true`)
}

func TestAValueAndAFullPageStillFitOneAnswer(t *testing.T) {
	s := onPage(t, `Empty`, api.Policy{AllowEval: true})
	answer := s.ok(s.act(api.Step{Action: api.Eval, Text: new(`document.body.innerHTML = '<p>Some words in a line'.repeat(2000); 'v'.repeat(9000)`)}), "Value: ", "cut to fit")
	if size := len(answer.Text()); size > 16_000 {
		t.Errorf("the answer has %d characters", size)
	}
}
