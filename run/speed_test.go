package run

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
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

// BenchmarkSteps does four kinds of step back to back, so that each pays for the picture of the one before. It reports medians.
func BenchmarkSteps(b *testing.B) {
	s := onPage(b, fleet(60))
	s.mux.HandleFunc("/slow", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(100 * time.Millisecond)
		_, _ = fmt.Fprint(w, "1")
	})
	took := map[string][]time.Duration{}
	timed := func(name string, step api.Step) {
		start := time.Now()
		s.ok(s.act(step))
		took[name] = append(took[name], time.Since(start))
	}
	for b.Loop() {
		timed("click", s.click("Shuffle"))
		timed("type", s.typing("Narrow", "port-12"))
		timed("fetch", s.click("Poll"))
		timed("navigate", s.click("Again"))
	}
	for name, times := range took {
		slices.Sort(times)
		b.ReportMetric(float64(times[len(times)/2].Milliseconds()), name+"-ms")
	}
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
