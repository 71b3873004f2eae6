package play_test

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/drive/play"
	"github.com/roombrowser/roombrowser/internal/drive/procedure"
	"github.com/roombrowser/roombrowser/internal/front/demo"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

func TestEveryAction(t *testing.T) {
	j := newJob(t, map[string]string{"/": `
		<button onclick="setTimeout(() => late.disabled = false, 1200)" ondblclick="hit('double')" oncontextmenu="hit('right'); return false">Start</button>
		<button id=late disabled onclick="hit('late')">Late</button>
		<label>Month <input onkeydown="if (event.key == 'Enter') hit(value)"></label>
		<select aria-label=Tone onchange="hit(value)"><option>Plain<option>Firm</select>
		<button draggable=true>Card</button> <button ondragover="return false" ondrop="hit('dropped')">Column</button>
		<input type=file aria-label=Attach onchange="hit(files[0].name)">
		<button onclick="hit(prompt('Name?'))">Rename</button> <a href=/next target=_blank>Next</a>
		<p class=plain onmouseover="hit('over'); this.remove()">Loading</p>
		<div style="position: fixed; left: 900px; top: 600px; width: 50px; height: 50px" onclick="hit('spot')"></div>`,
		"/next": `<h1>Café page</h1>`,
	})
	j.play(0, `
  - note: Before anything
  - open: SITE
  - double_click: Start
  - right_click: start button
  - click: Late
  - set: {month: 007}
  - type: Month
    text: ${month}
  - press: Enter
    element: Month
  - select: Tone
    option: firm
  - drag: Card
    to: Column
  - upload: Attach
    file: job.yaml
  - click: Rename
  - dialog: accept
    text: no
  - hover: css=.plain
  - assert:
    absent: Loading
  - click:
    x: 920
    y: 620
  - scroll: down
  - click: Next
  - wait: "cafe\u0301 page"
  - tab: 1
  - open: SITE/next
  - back
  - forward
  - reload
  - sleep: 10ms
  - assert:
    url: /next
`, j.trust())
	j.wantHits("double", "right", "late", "007", "Firm", "dropped", "job.yaml", "no", "over", "spot")
	if e := j.evidence(); e.Status != play.Passed || len(e.Steps) != 26 {
		t.Errorf("the evidence is %+v", e)
	}
	if !strings.Contains(string(j.File("browser-runs/job.html")), "Before anything") {
		t.Error("the replay lacks the note")
	}
}

func TestAFailedStepGuessesNothingAndLeavesEvidence(t *testing.T) {
	j := newJob(t, map[string]string{"/": `<h2>Red</h2><button onclick="hit(1)">Details</button><h2>Blue</h2><button onclick="hit(2)">Details</button>`})
	for step, want := range map[string]string{
		"click: Details":     `button "Details" under "Red", button "Details" under "Blue"`,
		"click: css=button":  "Several controls",
		"click: Giraffe":     "No control fits",
		"assert: Thank you":  "did not show",
		"mask: css=a:broken": "not a CSS selector",
	} {
		result := j.play(1, "\n  - open: SITE\n  - "+step+"\n    timeout: 0s\n  - click: css=button\n    nth: 1\n")
		e := j.evidence()
		if e.Status != play.Failed || e.Error.Step != 2 || len(e.Steps) != 2 || !strings.Contains(e.Error.Reason, want) || !strings.Contains(result.Stderr, "job.yaml:4: step 2") {
			t.Errorf("%s: got %+v and %s", step, e.Error, result.Stderr)
		}
		if len(e.Files) != 1 || e.Files[0].SHA256 != fmt.Sprintf("%x", sha256.Sum256(j.File("browser-runs/"+e.Files[0].Path))) {
			t.Errorf("%s: the files are %v", step, e.Files)
		}
	}
	j.wantHits()
}

func TestNothingOpensBeforeAllIsInOrder(t *testing.T) {
	j := newJob(t, map[string]string{})
	j.mux.HandleFunc("/opened", func(http.ResponseWriter, *http.Request) { j.hit("opened") })
	if got := j.play(2, "\n  - open: SITE/opened\n  - clik: Save\n  - sleep: soon\n").Stderr; !strings.Contains(got, "job.yaml:4: ") || !strings.Contains(got, "job.yaml:5: ") {
		t.Error(got)
	}
	j.play(0, "\n  - open: SITE/opened\n", "--check")
	j.play(2, "\n  - sign_in: SITE/opened\n    user: me\n    password_env: UNSET_PASSWORD\n")
	j.Env = append(j.Env, "PATH="+t.TempDir())
	if got := j.play(1, "\n  - open: SITE/opened\n", "--video").Stderr; !strings.Contains(got, "needs ffmpeg") {
		t.Error(got)
	}
	j.wantHits()
}

func TestAnInterruptLeavesEvidenceAndNoRun(t *testing.T) {
	j := newJob(t, map[string]string{"/": "Hello"})
	cmd, until := j.start("\n  - open: SITE\n  - sleep: 1h\n")
	until("sleep")
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	until("interrupted")
	_ = cmd.Wait() // its exit code is checked below
	if e := j.evidence(); cmd.ProcessState.ExitCode() != 1 || e.Error.Code != play.Interrupted || e.Error.Step != 2 || len(e.Files) != 1 {
		t.Errorf("exit %d with %+v", cmd.ProcessState.ExitCode(), e)
	}
	if runs := j.Status().Runs; len(runs) > 0 {
		t.Errorf("it left %v", runs)
	}
}

func TestARecordedRunPlaysOnANewLayout(t *testing.T) {
	j := newJob(t, map[string]string{})
	const (
		month = `<label>Month <input id=m></label>`
		red   = `<h2>Red</h2><button onclick="hit('red')">Details</button>`
		blue  = `<h2>Blue</h2><button onclick="hit('blue ' + m.value)">Details</button>`
		twins = `<h2>More</h2><button onclick="hit('first')">Show</button><button onclick="hit('second')">Show</button>`
	)
	var redesigned atomic.Bool
	j.mux.HandleFunc("/shop", func(w http.ResponseWriter, _ *http.Request) {
		page := month + red + blue + twins
		if redesigned.Load() {
			page = `<a href=/>Help</a>` + twins + strings.ReplaceAll(blue, "button", "a href=#") + red + month
			page = strings.ReplaceAll(page, "</a href=#>", "</a>")
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, reporting+page)
	})
	ctx, who := t.Context(), j.Caller()
	page := producttest.WantOK(t, j.Link.Open(ctx, who, api.OpenArgs{URL: j.site + "/shop"})).Page
	const typed = `no: #5 "${x}"`
	producttest.WantOK(t, j.Link.Act(ctx, who, api.ActArgs{
		Step: api.Step{Action: api.Type, Element: producttest.Control(t, page, "Month"), Text: new(typed)},
		Then: []api.Step{{Action: api.Click, Element: producttest.Control(t, page, "Details") + 1}, {Action: api.Click, Element: producttest.Control(t, page, "Show") + 1}},
	}))
	producttest.WantOK(t, j.Link.Close(ctx, who, api.CloseArgs{Procedure: "look", Purpose: "Look at a month"}))
	j.wantHits("blue "+typed, "second")

	redesigned.Store(true)
	j.OK("play", "drafts/look/look/procedure.yaml")
	j.wantHits("blue "+typed, "second")
}

func TestAPlayDoesNotUndoWhatTheSiteRemembers(t *testing.T) {
	j := newJob(t, map[string]string{"/": `
		<details id=more ontoggle="localStorage.more = open"><summary>More</summary>
		<label><input type=checkbox id=news onchange="localStorage.news = checked"> News</label>
		<label><input type=checkbox id=ads onchange="localStorage.ads = checked"> Offers</label>
		<button onclick="hit(news.checked + ' ' + ads.checked)">Preview</button></details>
		<button onclick="localStorage.clear()">Start over</button>
		<script>more.open = localStorage.more == 'true'; news.checked = localStorage.news == 'true'; ads.checked = localStorage.ads != 'false'</script>`,
	})
	j.OK("open", j.site, j.trust())
	for _, what := range []string{"More", "News", "Offers", "Preview"} {
		j.OK("act", "click", "--what", what)
	}
	j.OK("close", "--procedure", "news")
	j.OK("play", "drafts/news/news/procedure.yaml", j.trust())
	j.play(0, "\n  - open: SITE\n  - click: Start over", j.trust())
	j.OK("play", "drafts/news/news/procedure.yaml", j.trust())
	j.wantHits("true false", "true false", "true false")
}

func TestExamples(t *testing.T) {
	site := httptest.NewServer(demo.Handler())
	defer site.Close()
	examples, _ := filepath.Glob("../../../examples/*.yaml")
	if len(examples) == 0 {
		t.Fatal("there are no examples")
	}
	for _, example := range examples {
		t.Run(filepath.Base(example), func(t *testing.T) {
			p := producttest.Shared(t)
			p.Env = append(p.Env, "DEMO_PASSWORD=demo")
			path, _ := filepath.Abs(example)
			if got := p.OK("play", path, "--set", "site="+site.URL, "--trust-site", site.Listener.Addr().String(), "--out", "out"); !strings.HasPrefix(got, play.Passed) {
				t.Error(got)
			}
		})
	}
}

// BenchmarkStep makes the same acts by number and from a procedure, and reports what playing adds to a step.
func BenchmarkStep(b *testing.B) {
	const steps = 20
	p := producttest.Shared(b)
	site := httptest.NewServer(demo.Handler())
	defer site.Close()
	ctx, who := b.Context(), p.Caller()
	direct := func() {
		filter := producttest.Control(b, producttest.WantOK(b, p.Link.Open(ctx, who, api.OpenArgs{URL: site.URL})).Page, "Filter")
		for range steps {
			producttest.WantOK(b, p.Link.Act(ctx, who, api.ActArgs{Step: api.Step{Action: api.Hover, Element: filter}}))
		}
		producttest.WantOK(b, p.Link.Close(ctx, who, api.CloseArgs{}))
	}
	hovering := &procedure.Procedure{Name: "bench", Steps: append([]procedure.Step{{Action: procedure.Open, Value: site.URL}},
		slices.Repeat([]procedure.Step{{Action: api.Hover, Control: "Filter", Timeout: procedure.DefaultTimeout}}, steps)...)}
	options := play.Options{Owner: play.Owner{Service: p.Link, Who: who}, Scripter: p.Link, Out: p.Workspace, Progress: io.Discard}

	direct() // Chrome's start is no part of either
	var acting, playing time.Duration
	for b.Loop() {
		began := time.Now()
		direct()
		between := time.Now()
		if e, err := play.Play(ctx, hovering, options); err != nil || e.Error != nil {
			b.Fatal(err, e.Error)
		}
		acting, playing = acting+between.Sub(began), playing+time.Since(between)
	}
	b.ReportMetric(acting.Seconds()*1000/float64(steps*b.N), "engine-ms/step")
	b.ReportMetric((playing-acting).Seconds()*1000/float64(steps*b.N), "added-ms/step")
}
