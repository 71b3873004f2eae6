package engine_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"go.uber.org/goleak"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/engine"
	"github.com/roombrowser/roombrowser/internal/engine/link"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

var (
	soakSeed  = flag.Uint64("soak.seed", 1, "the seed of the soak test")
	soakMoves = flag.Int("soak.moves", 20, "how many moves each room makes in the soak test")
)

// serveHere runs an engine in this process, where its goroutines can be counted.
func serveHere(t *testing.T, p *producttest.Product) (e *engine.Engine, stop func()) {
	t.Helper()
	claim, err := link.ClaimHome(t.Context(), p.Home, false)
	if err != nil {
		t.Fatal(err)
	}
	limits := engine.Limits{Runs: 9, MemberRuns: 9, Browsers: 9, IdleBrowser: time.Hour, IdleRun: time.Hour, IdleEngine: time.Hour}
	if e, err = engine.Start(claim, engine.Config{Listen: "127.0.0.1:0", Limits: limits, Log: slog.New(slog.DiscardHandler)}); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	served := make(chan error, 1)
	go func() { served <- e.Serve(ctx) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := errors.Join(<-served, claim.Release()); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(stop)
	return e, stop
}

// soaker is one room's agent and audience.
type soaker struct {
	user
	product *producttest.Product
	site    string
	dice    *rand.Rand
	page    api.Answer // from the last open that succeeded
	viewers []*websocket.Conn
}

// kinds is the number of faces of the dice.
const kinds = 40

// move does what the roll says. Another room may kill Chrome at any moment, so only some failures are faults.
func (s *soaker) move(roll int) {
	answer := api.Answer{}
	switch {
	case roll == kinds-1:
		if browsers := s.product.Status().Browsers; len(browsers) > 0 && browsers[0].PID > 1 {
			_ = syscall.Kill(browsers[0].PID, syscall.SIGKILL) // another room may have been first
		}
	case s.page.Head.Live == "" || roll < 6:
		answer = s.tryOpen(s.site)
		if answer.Head.Status == api.OK {
			s.page = answer
		}
	case roll < 24:
		answer = s.press(s.page, []string{"Step up", "Pop up", "Pay now"}[roll%3])
	case roll < 27:
		answer = s.service.View(s.t.Context(), s.Caller, api.ViewArgs{Screenshot: true})
	case roll < 30:
		ctx, cancel := context.WithTimeout(s.t.Context(), time.Duration(s.dice.IntN(50))*time.Millisecond)
		defer cancel()
		s.service.Act(ctx, s.Caller, api.ActArgs{Step: api.Step{Action: api.Reload}})
	case roll < 34:
		if viewer, response, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(s.page.Head.Live, "http")+"/ws", nil); err == nil {
			_ = response.Body.Close()
			s.viewers = append(s.viewers, viewer) // it never reads
		}
	case roll < 36 && len(s.viewers) > 0:
		_ = s.viewers[0].Close()
		s.viewers = s.viewers[1:]
	default:
		s.close()
		s.page = api.Answer{}
	}
	switch answer.Head.Error {
	case "", api.NoSuchElement:
	case api.BrowserGone:
		s.page = api.Answer{}
	default:
		s.t.Errorf("in %s: %s", s.Room, answer.Text())
	}
}

// processesOf lists the living processes whose command names dir, as Chrome's and its helpers' do.
func processesOf(dir string) []string {
	commands, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	return slices.DeleteFunc(commands, func(path string) bool {
		command, _ := os.ReadFile(path)
		return !strings.Contains(string(command), dir)
	})
}

// For a longer one: go test ./internal/engine -run Soak -soak.seed 7 -soak.moves 2000
func TestSoakLeavesNothingBehind(t *testing.T) {
	p := producttest.New(t)
	url, _ := producttest.Site(t, map[string]string{
		"/": `<button onclick="document.title++">Step up</button><button onclick="window.open('/other')">Pop up</button>
			<form method=post><button>Pay now</button></form>`,
		"/other": `<script>setTimeout(close, 300)</script>Soon gone`,
	})
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	before := goleak.IgnoreCurrent()
	e, stop := serveHere(t, p)

	var rooms sync.WaitGroup
	for room := range uint64(3) {
		rooms.Go(func() {
			t.Run(fmt.Sprint("room ", room), func(t *testing.T) {
				s := soaker{user: userOf(t, p).in(t.Name()), product: p, site: url, dice: rand.New(rand.NewPCG(*soakSeed, room))}
				for range *soakMoves {
					s.move(s.dice.IntN(kinds))
				}
				if room == 0 {
					s.move(kinds - 1) // whatever the seed, Chrome is killed once
				}
				producttest.WantOK(t, p.Link.Close(t.Context(), s.Caller, api.CloseArgs{}))
				for _, viewer := range s.viewers {
					t.Cleanup(func() { _ = viewer.Close() })
				}
			})
		})
	}
	rooms.Wait()

	producttest.Eventually(t, "the end of every tab", func() bool {
		tabs, err := e.CountTabs(t.Context(), p.Caller())
		return tabs == 0 && err == nil
	})
	stop()
	p.Link.Disconnect()
	producttest.Eventually(t, "the end of every process", func() bool { return len(processesOf(string(p.Home))) == 0 })
	wantEmpty(t, p.Home.Journals())
	wantEmpty(t, temp)
	goleak.VerifyNone(t, before)
}
