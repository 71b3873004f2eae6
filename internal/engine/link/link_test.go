package link_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/engine/home"
	"github.com/roombrowser/roombrowser/internal/engine/link"
)

const echo link.Call[string, string] = "echo"

// serve answers echo on a new home's socket. It returns a client, and a count of its connections.
func serve(t testing.TB, answer func(context.Context, api.Caller, string) (string, error)) (*link.Client, *atomic.Int32) {
	t.Helper()
	claim, err := link.ClaimHome(t.Context(), home.Home(t.TempDir()), false)
	if err != nil {
		t.Fatal(err)
	}
	listener, err := claim.Listen()
	if err != nil {
		t.Fatal(err)
	}
	calls := link.NewServer(func(string, bool) (func(), bool) { return func() {}, true })
	link.Handle(calls, echo, answer)
	connections := new(atomic.Int32)
	server := &http.Server{Handler: calls, ConnState: func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _, _ = server.Close(), claim.Release() })
	return link.New(claim.Home(), api.Browser{}), connections
}

func greet(_ context.Context, who api.Caller, text string) (string, error) {
	return text + who.Member, nil
}

func TestCallsShareOneConnection(t *testing.T) {
	client, connections := serve(t, greet)
	for _, text := range []string{"", "<你好> ", strings.Repeat("long ", 100_000), "again "} {
		if got, err := echo.Do(t.Context(), client, api.Caller{Member: "maya"}, text); got != text+"maya" || err != nil {
			t.Fatalf("Do(%.20q) = %.20q, %v", text, got, err)
		}
	}
	if n := connections.Load(); n != 1 {
		t.Errorf("%d connections were made", n)
	}
}

func TestErrorKeepsItsCodeAndPage(t *testing.T) {
	want := api.Error{Code: api.NotFound, Reason: "No such bundle.", Page: "details"}
	client, _ := serve(t, func(context.Context, api.Caller, string) (string, error) { return "", &want })
	_, err := echo.Do(t.Context(), client, api.Caller{}, "")
	if got, ok := errors.AsType[*api.Error](err); !ok || *got != want {
		t.Errorf("got %#v", err)
	}
}

func TestCancellationReachesTheHandler(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	heard := make(chan struct{})
	client, _ := serve(t, func(ctx context.Context, _ api.Caller, _ string) (string, error) {
		cancel()
		<-ctx.Done()
		close(heard)
		return "", nil
	})
	if _, err := echo.Do(ctx, client, api.Caller{}, ""); err == nil {
		t.Error("a cancelled call succeeded")
	}
	<-heard
}

func TestCallThatHasBegunIsNeverRepeated(t *testing.T) {
	var calls atomic.Int32
	client, _ := serve(t, func(context.Context, api.Caller, string) (string, error) {
		if calls.Add(1) > 1 { // on the connection that the first call left, where net/http is most ready to retry
			panic(http.ErrAbortHandler)
		}
		return "", nil
	})
	_, first := echo.Do(t.Context(), client, api.Caller{}, "")
	_, second := echo.Do(t.Context(), client, api.Caller{}, "")
	if first != nil || api.CodeOf(second) != api.BrowserGone || calls.Load() != 2 {
		t.Errorf("got %v, then %v, from %d calls", first, second, calls.Load())
	}
}

func TestEngineRefusesWhatItDoesNotUnderstand(t *testing.T) {
	client, _ := serve(t, greet)
	_, unknown := link.Call[string, string]("newer").Do(t.Context(), client, api.Caller{}, "")
	_, changed := link.Call[[]int, string](echo).Do(t.Context(), client, api.Caller{}, []int{1})
	for _, err := range []error{unknown, changed} {
		if err == nil || !strings.Contains(err.Error(), "roombrowser stop") {
			t.Errorf("got %v", err)
		}
	}
}

func BenchmarkCall(b *testing.B) {
	client, _ := serve(b, greet)
	page := strings.Repeat("[12] button \"Edit\"\n", 200)
	for b.Loop() {
		if _, err := echo.Do(b.Context(), client, api.Caller{}, page); err != nil {
			b.Fatal(err)
		}
	}
}
