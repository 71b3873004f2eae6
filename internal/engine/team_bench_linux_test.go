package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

// watchRun opens a run's live view, and counts what it is sent until the benchmark ends.
func watchRun(b *testing.B, live string, bytes *atomic.Int64) {
	b.Helper()
	viewer, response, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(live, "http")+"/ws", nil)
	if err != nil {
		b.Fatal(err)
	}
	_ = response.Body.Close()
	b.Cleanup(func() { _ = viewer.Close() })
	go func() {
		for {
			_, message, err := viewer.ReadMessage()
			if err != nil {
				return
			}
			bytes.Add(int64(len(message)))
		}
	}()
}

// BenchmarkTeam gives one engine 32 runs on four Chromes that cannot see its disk, with two viewers each.
// In a round every run clicks once: one after another, or all at the same moment.
func BenchmarkTeam(b *testing.B) {
	const runs, chromes, viewers = 32, 4, 2
	p, site := producttest.New(b), newShop(b)
	var endpoints [chromes]string
	for i := range endpoints {
		endpoints[i] = startRemoteChrome(b)
	}
	var users [runs]user
	var pages [runs]api.Answer
	var watched atomic.Int64
	for i := range users {
		users[i] = userOf(b, p).named(fmt.Sprint("member", i%chromes)).in(fmt.Sprint("room", i))
		users[i].Browser.Endpoint = endpoints[i%chromes]
		pages[i] = users[i].open(site.url)
		for range viewers {
			watchRun(b, pages[i].Head.Live, &watched)
		}
	}
	pid := p.Status().PID
	for _, atOnce := range []int{1, runs} {
		b.Run(fmt.Sprint(atOnce, "-at-once"), func(b *testing.B) {
			var times []time.Duration
			cpu, sent := cpuTime(pid), watched.Load()
			for b.Loop() {
				var took [runs]time.Duration
				var round sync.WaitGroup
				for i, u := range users {
					round.Go(func() {
						start := time.Now()
						if answer := u.press(pages[i], "Step up"); answer.Head.Status != api.OK {
							b.Error(answer.Text())
						}
						took[i] = time.Since(start)
					})
					if (i+1)%atOnce == 0 {
						round.Wait()
					}
				}
				times = append(times, took[:]...)
			}
			slices.Sort(times)
			memory, _ := residentMB(b, pid)
			b.ReportMetric(float64(times[len(times)/2].Milliseconds()), "median-ms")
			b.ReportMetric(float64(times[len(times)-1].Milliseconds()), "slowest-ms")
			b.ReportMetric(float64(len(times))/b.Elapsed().Seconds(), "steps/s")
			b.ReportMetric(float64((cpuTime(pid)-cpu).Milliseconds())/float64(len(times)), "engine-cpu-ms/step")
			b.ReportMetric(float64(watched.Load()-sent)/1024/float64(len(times)*viewers), "KB/step/viewer")
			b.ReportMetric(memory, "engine-MB")
		})
	}
}
