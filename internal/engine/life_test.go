//go:build unix

package engine_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/engine/home"
	"github.com/roombrowser/roombrowser/internal/engine/link"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

// alive says whether a process that the test's product started still runs. A zombie does not.
func alive(pid int) bool {
	if stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)); err == nil {
		return !strings.Contains(string(stat), ") Z ")
	}
	return syscall.Kill(pid, 0) == nil
}

// kill ends a process that the test's product started, and waits until it has gone.
func kill(t testing.TB, pid int) {
	t.Helper()
	if pid <= 1 {
		t.Fatalf("%d is not a process to kill", pid)
	}
	if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	waitGone(t, pid)
}

func waitGone(t testing.TB, pid int) {
	t.Helper()
	producttest.Eventually(t, fmt.Sprint("the end of process ", pid), func() bool { return !alive(pid) })
}

func TestStatusAndStopStartNothing(t *testing.T) {
	t.Parallel()
	p := producttest.New(t)
	if got, want := p.OK("status", "--json"), `{"running":false,"browsers":[],"runs":[]}`; got != want {
		t.Errorf("status printed %s, want %s", got, want)
	}
	p.OK("stop")
	if left, _ := os.ReadDir(string(p.Home)); len(left) > 0 {
		t.Errorf("the home now holds %v", left)
	}
}

func TestFrontsThatStartAtOnceShareOneEngine(t *testing.T) {
	t.Parallel()
	p := producttest.New(t)
	pids := make([]int, 8)
	var fronts sync.WaitGroup
	for i := range pids {
		fronts.Go(func() {
			front := link.New(p.Home, api.Browser{})
			defer front.Disconnect()
			status, err := link.Describe.Do(t.Context(), front, api.Caller{}, link.Nothing{})
			if err != nil {
				t.Error(err)
			}
			pids[i] = status.PID
		})
	}
	fronts.Wait()
	if len(slices.Compact(pids)) != 1 {
		t.Errorf("the fronts reached the engines %v", pids)
	}
	if log, _ := os.ReadFile(p.Home.Log()); strings.Count(string(log), `"msg":"started"`) != 1 {
		t.Errorf("want one start in:\n%s", log)
	}
}

func TestEngineIsDetachedAndPrivate(t *testing.T) {
	t.Parallel()
	p := producttest.New(t)
	if group, _ := syscall.Getpgid(wake(t, p).PID); group == syscall.Getpgrp() {
		t.Error("a signal to the front's process group would reach the engine")
	}
	err := filepath.WalkDir(p.Home.Engine(), func(path string, entry os.DirEntry, err error) error {
		if info, err := entry.Info(); err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestKilledEngineComesBackOnItsPort(t *testing.T) {
	t.Parallel()
	p := producttest.New(t)
	server, address := p.Serve()
	kill(t, server.Process.Pid)
	if p.Status().Running {
		t.Error("a dead engine is said to run")
	}
	if next := wake(t, p); next.URL != address {
		t.Errorf("the engine moved from %s to %s", address, next.URL)
	}

	p.OK("stop")
	squatter, err := new(net.ListenConfig).Listen(t.Context(), "tcp", strings.TrimPrefix(address, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer squatter.Close()
	if next := wake(t, p); next.URL == address {
		t.Error("the engine claims a port that is taken")
	}
}

func TestHomeMayBeLongerThanASocketAddress(t *testing.T) {
	t.Parallel()
	p := producttest.New(t)
	front := link.New(home.Home(filepath.Join(string(p.Home), strings.Repeat("a long name ", 20))), api.Browser{})
	defer front.Disconnect()
	status, err := link.Describe.Do(t.Context(), front, api.Caller{}, link.Nothing{})
	if err != nil {
		t.Fatal(err)
	}
	if stopped, err := front.Stop(t.Context()); !stopped || err != nil {
		t.Fatalf("Stop() = %v, %v", stopped, err)
	}
	waitGone(t, status.PID)
}

func TestServeDisplacesOnlyAnIdleBackgroundEngine(t *testing.T) {
	t.Parallel()
	p := producttest.New(t)
	idle := wake(t, p)
	if mistyped := p.Run("serve", "--public-url", "example.test"); mistyped.Code != 2 || !alive(idle.PID) {
		t.Errorf("a mistyped flag gave %+v", mistyped)
	}
	server, _ := p.Serve()
	waitGone(t, idle.PID)
	if second := p.Run("serve"); second.Code != 1 || !strings.Contains(second.Stderr, "roombrowser stop") {
		t.Errorf("a second serve gave %+v", second)
	}

	if err := server.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if err := server.Wait(); err != nil {
		t.Errorf("after SIGTERM: %v", err)
	}
}

// callAsStranger makes a call as a front of another version does, and returns the HTTP status.
func callAsStranger(t *testing.T, p *producttest.Product) int {
	t.Helper()
	transport := &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", filepath.Join(p.Home.Engine(), "engine.sock"))
	}}
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://engine/runs", strings.NewReader(`{"who":{"member":"tester"}}`))
	request.Header.Set("Roombrowser-Build", "0.0.1")
	response, err := transport.RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	return response.StatusCode
}

func TestOtherVersion(t *testing.T) { // a short name keeps the home's path within a socket address
	t.Parallel()
	p := producttest.New(t)
	idle := wake(t, p)
	if status := callAsStranger(t, p); status != http.StatusServiceUnavailable {
		t.Fatalf("an idle engine answered %d to another version", status)
	}
	if next := wake(t, p); next.PID == idle.PID {
		t.Error("the engine did not make way")
	}
	waitGone(t, idle.PID)
}

func TestIdleEngineEndsByItself(t *testing.T) {
	t.Setenv("ROOMBROWSER_IDLE_ENGINE", "1s")
	p := producttest.New(t)
	wake(t, p)
	producttest.Eventually(t, "the engine's end, though its status is watched", func() bool {
		status, err := p.Link.Status(t.Context())
		return err == nil && !status.Running
	})
}

func TestEngineEndsWithItsHome(t *testing.T) {
	t.Parallel()
	p := producttest.New(t)
	server, _ := p.Serve("--idle-browser", "100ms") // which also paces the check
	// All at once: deleting it file by file would race with the engine's first line of log.
	if err := os.Rename(p.Home.Engine(), p.Home.Engine()+".gone"); err != nil {
		t.Fatal(err)
	}
	waitGone(t, server.Process.Pid)
}

func TestEngineThatCannotStartSaysWhy(t *testing.T) {
	t.Parallel()
	p := producttest.New(t)
	if err := errors.Join(os.MkdirAll(p.Home.Engine(), 0o700), os.WriteFile(p.Home.State(), []byte(`{"version":99}`), 0o600)); err != nil {
		t.Fatal(err)
	}
	answer := p.Link.View(t.Context(), p.Caller(), api.ViewArgs{})
	producttest.WantError(t, answer, api.BrowserGone)
	if !strings.Contains(answer.Head.Reason, "newer roombrowser") {
		t.Errorf("the reason is: %s", answer.Head.Reason)
	}
}
