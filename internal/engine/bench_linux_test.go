package engine_test

import (
	"bufio"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

// residentMB is a process's resident memory: all of it, and the part that is not the program's own file.
func residentMB(b *testing.B, pid int) (all, private float64) {
	b.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		b.Fatal(err)
	}
	field := func(name string) float64 {
		kB, _ := strconv.ParseFloat(string(regexp.MustCompile(name + `:\s*(\d+)`).FindSubmatch(status)[1]), 64)
		return kB / 1024
	}
	return field("VmRSS"), field("RssAnon")
}

// cpuTime is what the threads of a process have used so far.
func cpuTime(pid int) (used time.Duration) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	for _, thread := range threads {
		stat, _ := os.ReadFile(thread)
		ns, _ := strconv.Atoi(strings.Fields(string(stat) + " 0")[0])
		used += time.Duration(ns)
	}
	return used
}

// reportGrowth does work so many times, and reports the engine's memory after a tenth of them and at the end.
func reportGrowth(b *testing.B, p *producttest.Product, times int, work func()) {
	b.Helper()
	for b.Loop() {
		for i := 1; i <= times; i++ {
			work()
			if i == times/10 || i == times {
				all, _ := residentMB(b, p.Status().PID)
				b.ReportMetric(all, fmt.Sprintf("MB-after-%d", i))
			}
		}
	}
}

// BenchmarkMemoryOverSteps takes one run to 1,000 steps, its open included.
func BenchmarkMemoryOverSteps(b *testing.B) {
	p := producttest.New(b)
	me := userOf(b, p)
	button := producttest.Control(b, me.open(newShop(b).url).Page, "Step up")
	reportGrowth(b, p, 999, func() { producttest.WantOK(b, me.click(button, false)) })
}

func BenchmarkMemoryOverRuns(b *testing.B) {
	p, site := producttest.New(b), newShop(b)
	me := userOf(b, p)
	reportGrowth(b, p, 200, func() {
		producttest.WantOK(b, me.press(me.open(site.url), "Step up"))
		me.close()
	})
}

func BenchmarkOneIdleRun(b *testing.B) {
	p := producttest.New(b)
	me := userOf(b, p)
	me.press(me.open(newShop(b).url), "Step up")
	time.Sleep(3 * time.Second) // until it counts as idle
	pid := p.Status().PID
	before := cpuTime(pid)
	for b.Loop() {
		time.Sleep(5 * time.Second)
	}
	b.ReportMetric(100*float64(cpuTime(pid)-before)/float64(b.Elapsed()), "%-of-a-core")
	all, private := residentMB(b, pid)
	b.ReportMetric(all, "MB")
	b.ReportMetric(private, "MB-private")
}

// askFront starts a stdio front, and returns once it has answered one request with want.
func askFront(b *testing.B, p *producttest.Product, request, want string) {
	b.Helper()
	front := p.Command("mcp")
	in, _ := front.StdinPipe()
	out, _ := front.StdoutPipe()
	if err := front.Start(); err != nil {
		b.Fatal(err)
	}
	fmt.Fprintf(in, `{"jsonrpc":"2.0","id":1,%s}`+"\n", request)
	line, err := bufio.NewReader(out).ReadString('\n')
	b.StopTimer()
	defer b.StartTimer()
	if !strings.Contains(line, want) {
		b.Fatalf("the front answered %s, %v", line, err)
	}
	_, _ = in.Close(), front.Wait()
	p.OK("stop")
	if err := os.RemoveAll(p.Home.Journals()); err != nil {
		b.Fatal(err)
	}
}

func BenchmarkFrontReady(b *testing.B) {
	p := producttest.New(b)
	for b.Loop() {
		askFront(b, p, `"method":"tools/list"`, "browser_open")
	}
}

// BenchmarkColdStart goes from no process at all to the first page.
func BenchmarkColdStart(b *testing.B) {
	p, site := producttest.New(b), newShop(b)
	for b.Loop() {
		askFront(b, p, fmt.Sprintf(`"method":"tools/call","params":{"name":"browser_open","arguments":{"url":%q}}`, site.url), "Count 0")
	}
}

// BenchmarkTenRuns has ten runs of three members open a page at once. Their server answers
// only when all ten have asked, so the benchmark fails if one run waits for another.
func BenchmarkTenRuns(b *testing.B) {
	p := producttest.New(b)
	url, mux := producttest.Site(b, map[string]string{"/": "Ready"})
	users := make([]user, 10)
	var asked atomic.Int32
	mux.HandleFunc("/together", func(w http.ResponseWriter, r *http.Request) {
		for all := (asked.Add(1) + 9) / 10 * 10; asked.Load() < all && r.Context().Err() == nil; {
			time.Sleep(time.Millisecond)
		}
		fmt.Fprint(w, "<!doctype html>Done")
	})
	for i := range users {
		users[i] = userOf(b, p).named(fmt.Sprint("member", i%3)).in(fmt.Sprint("room", i))
		users[i].open(url)
	}
	for b.Loop() {
		var round sync.WaitGroup
		for _, u := range users {
			round.Go(func() {
				// Each has an address of its own, since Chrome's cache makes requests for the same one take turns.
				if answer := u.tryOpen(url + "/together?" + u.Room); !strings.Contains(answer.Page, "Done") {
					b.Error(answer.Text())
				}
			})
		}
		round.Wait()
	}
	all, _ := residentMB(b, p.Status().PID)
	b.ReportMetric(all, "MB")
}
