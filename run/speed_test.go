package run

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
)

func fleet(rows int) string {
	var page strings.Builder
	page.WriteString(`<h1>Fleet</h1><a href=/>Again</a> <input aria-label=Narrow oninput="o.textContent = this.value"> <button onclick="o.textContent = Math.random()">Shuffle</button>
		<button onclick="fetch('/slow').then(() => o.textContent = Math.random())">Poll</button><p id=o></p><table><tr><th>Ship<th>Port<th>Tools`)
	for i := range rows {
		fmt.Fprintf(&page, `<tr><td><a href=/ship>ship-%d</a><td>port-%d<td><button>Open</button>`, i, i%9)
	}
	return page.String()
}

// laps collects the times of each kind of step, and reports their medians.
type laps map[string][]time.Duration

func (l laps) time(name string, step func()) {
	start := time.Now()
	step()
	l[name] = append(l[name], time.Since(start))
}

func (l laps) report(b *testing.B) {
	for name, times := range l {
		slices.Sort(times)
		b.ReportMetric(float64(times[len(times)/2].Milliseconds()), name+"-ms")
	}
}

// BenchmarkSteps does four kinds of step. Back to back, each pays for the picture of the one before.
// Paced, that picture is done first, as it is while a model thinks.
func BenchmarkSteps(b *testing.B) {
	for _, pace := range []string{"back-to-back", "paced"} {
		b.Run(pace, func(b *testing.B) {
			s, took := onPage(b, fleet(60)), laps{}
			s.mux.HandleFunc("/slow", func(w http.ResponseWriter, _ *http.Request) {
				time.Sleep(100 * time.Millisecond)
				_, _ = fmt.Fprint(w, "1")
			})
			timed := func(name string, step api.Step) {
				if pace == "paced" {
					s.run.pictures.awaitAll(b.Context())
				}
				took.time(name, func() { s.ok(s.act(step)) })
			}
			for b.Loop() {
				timed("click", s.click("Shuffle"))
				timed("type", s.typing("Narrow", "port-12"))
				timed("fetch", s.click("Poll"))
				timed("navigate", s.click("Again"))
			}
			took.report(b)
		})
	}
}

// BenchmarkChromeAlone is the floor under a pictured step: bare input and a bare screenshot, with no aiming, settling or reading.
func BenchmarkChromeAlone(b *testing.B) {
	s, took := onPage(b, fleet(60)), laps{}
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	tab, err := s.run.tabs.Need()
	must(err)
	s.run.pictures.awaitAll(b.Context())
	plan, err := act.Prepare(b.Context(), tab, s.run.reader, s.click("Shuffle"), nil)
	must(err)
	picture := func() {
		_, err := tab.Screenshot(b.Context())
		must(err)
	}
	for b.Loop() {
		took.time("click-and-picture", func() {
			press := input.DispatchMouseEventParams{Type: "mousePressed", X: plan.Spot.X, Y: plan.Spot.Y, Button: "left", ClickCount: 1}
			chrome.Send(tab.Session(), input.DispatchMouseEvent, press)
			press.Type = "mouseReleased"
			_, err := chrome.Do(b.Context(), tab, input.DispatchMouseEvent, press)
			must(err)
			picture()
		})
		took.time("picture", picture)
	}
	took.report(b)
}

func BenchmarkViewOfATable(b *testing.B) {
	for _, rows := range []int{5_000, 50_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			s := newStage(b, map[string]string{"/": fleet(rows)})
			for s.open("/"); s.view().Head.Status != api.OK; { // laying it out may outlast a call
				b.Log("still loading")
			}
			s.steps()
			for b.Loop() {
				s.ok(s.view())
			}
		})
	}
}
