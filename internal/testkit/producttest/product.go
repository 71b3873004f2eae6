// Package producttest runs the whole product for end-to-end tests: real fronts, a real engine and
// a headless Chromium that can reach only loopback.
//
// The test binary plays the command, so nothing is built twice and -race covers the engine too.
// Use it from an external test package (package foo_test) that has:
//
//	func TestMain(m *testing.M) { producttest.Main(m) }
package producttest

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/engine/home"
	"github.com/roombrowser/roombrowser/internal/engine/link"
	"github.com/roombrowser/roombrowser/internal/front/cli"
	"github.com/roombrowser/roombrowser/internal/testkit/launchtest"
)

const (
	// Member is who calls unless a test says otherwise.
	Member = "tester"

	// asCommand, when set, makes the test binary the roombrowser command.
	asCommand = "PRODUCTTEST_AS_COMMAND"

	// patience is long because tests share their cores. Nothing that works waits for it.
	patience = 90 * time.Second
)

var sharedHome home.Home

// Main runs a package's tests, and afterwards stops their shared engine.
func Main(m *testing.M) {
	if os.Getenv(asCommand) != "" && !slices.Contains(os.Args, "-test.fuzzworker") { // the fuzzer also starts this binary again
		os.Exit(cli.Main(os.Args[1:]))
	}
	forgetModels()
	dir, err := os.MkdirTemp("", "roombrowser-test-")
	if err == nil {
		sharedHome = home.Home(dir)
		err = errors.Join(os.Setenv(asCommand, "1"), os.Setenv("GORACE", "atexit_sleep_ms=0 halt_on_error=1"))
	}
	code := 0
	if err == nil {
		code = m.Run()
		err = errors.Join(stop(sharedHome), os.RemoveAll(dir))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "producttest:", err)
		code = 1
	}
	os.Exit(code)
}

// forgetModels keeps the developer's own keys and addresses from every process that a test starts.
func forgetModels() {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "ANTHROPIC_") || strings.HasPrefix(name, "OPENAI_") {
			_ = os.Unsetenv(name) // it fails only for a name that cannot be set
		}
	}
}

// Product is a home and a workspace, with the ways in which users reach them.
type Product struct {
	Home      home.Home
	Workspace string

	// Env is added to every command's environment, as NAME=value. A later entry wins.
	Env []string

	// Link is the api.Service, as a front has it. Call it with a Caller. An engine that it starts does not get Env.
	Link *link.Client

	t testing.TB
}

// New returns a product with an engine of its own, for a test that stops, kills or counts.
// The first call starts the engine, and the test's end stops it.
func New(t testing.TB) *Product {
	t.Helper()
	p := newProduct(t, home.Home(t.TempDir()))
	t.Cleanup(func() {
		if err := stop(p.Home); err != nil {
			t.Error(err)
		}
		if log, err := os.ReadFile(p.Home.Log()); err == nil && t.Failed() {
			t.Logf("the engine's log ends:\n%s", log[max(0, len(log)-4000):])
		}
	})
	return p
}

// Shared returns a product with a workspace of its own on the engine that the package's tests share,
// which saves a start of Chrome. Its cookies are shared too. The test's end closes the run in its room.
func Shared(t testing.TB) *Product {
	t.Helper()
	p := newProduct(t, sharedHome)
	who := p.Caller()
	p.Env = append(p.Env, "ROOMBROWSER_ROOM="+who.Room)
	t.Cleanup(func() { _, _ = link.Close.DoIfRunning(context.Background(), p.Link, who, api.CloseArgs{}) })
	return p
}

func newProduct(t testing.TB, h home.Home) *Product {
	t.Helper()
	if sharedHome == "" {
		t.Fatal("this package's TestMain must call producttest.Main")
	}
	p := &Product{Home: h, Workspace: t.TempDir(), Link: link.New(h, Browser()), t: t}
	t.Cleanup(p.Link.Disconnect)
	return p
}

// stop ends the engine of h, and reports any crash or data race of an engine there.
func stop(h home.Home) error {
	client := link.New(h, api.Browser{})
	defer client.Disconnect()
	if _, err := client.Stop(context.Background()); err != nil {
		return err
	}
	if trace, _ := os.ReadFile(h.Crashes()); bytes.Contains(bytes.ToLower(trace), []byte("goroutine ")) {
		return fmt.Errorf("the engine crashed:\n%s", trace)
	}
	return nil
}

// Browser is the Chrome that tests use.
func Browser() api.Browser {
	options := launchtest.TestOptions("")
	return api.Browser{Path: options.Path, Args: options.Args, Headless: options.Headless}
}

// Caller is Member in a room that only this product has, with the default policy.
func (p *Product) Caller() api.Caller {
	sum := sha256.Sum256([]byte(p.Workspace))
	return api.Caller{Member: Member, Room: fmt.Sprintf("test-%x", sum[:6]), Workspace: p.Workspace, Browser: Browser()}
}

// Command is the roombrowser command in the workspace, not yet started. It is killed when the test ends.
func (p *Product) Command(args ...string) *exec.Cmd {
	p.t.Helper()
	program, err := os.Executable()
	if err != nil {
		p.t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	p.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = p.Workspace
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "ROOMBROWSER_") || strings.HasPrefix(entry, "BNBLOC_")
	})
	browser := Browser()
	cmd.Env = slices.Concat(inherited, []string{
		"ROOMBROWSER_HOME=" + string(p.Home),
		"ROOMBROWSER_MEMBER=" + Member,
		"ROOMBROWSER_HEADLESS=1",
		"ROOMBROWSER_CHROME=" + browser.Path,
		"ROOMBROWSER_CHROME_ARG=" + strings.Join(browser.Args, "\n"),
	}, p.Env)
	return cmd
}

// Result is how a command ended.
type Result struct {
	Code           int
	Stdout, Stderr string
}

// Run runs the command to its end, whatever that is.
func (p *Product) Run(args ...string) Result {
	p.t.Helper()
	var stdout, stderr strings.Builder
	cmd := p.Command(args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Start(); err != nil {
		p.t.Fatal(err)
	}
	defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
	_ = cmd.Wait() // the exit code tells
	return Result{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// OK runs the command, insists that it succeeds, and returns its output, trimmed.
func (p *Product) OK(args ...string) string {
	p.t.Helper()
	result := p.Run(args...)
	if result.Code != 0 {
		p.t.Fatalf("roombrowser %s exited with %d:\n%s%s", strings.Join(args, " "), result.Code, result.Stdout, result.Stderr)
	}
	return strings.TrimSpace(result.Stdout)
}

// Serve starts `roombrowser serve` on a free loopback port, and returns it once it takes calls.
// The second result is its address on this machine, whatever --public-url says.
func (p *Product) Serve(flags ...string) (*exec.Cmd, string) {
	p.t.Helper()
	var logs bytes.Buffer
	cmd := p.Command(append([]string{"serve", "--listen", "127.0.0.1:0"}, flags...)...)
	cmd.Stderr = &logs
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		p.t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() {
		_ = stop(p.Home) // the home's own clean-up reports on it
		if _ = cmd.Wait(); strings.Contains(strings.ToLower(logs.String()), "goroutine ") {
			p.t.Errorf("serve crashed:\n%s", &logs)
		}
	})
	if _, err := stdout.Read(make([]byte, 1)); err != nil {
		p.t.Fatalf("serve ended at once: %v\n%s", cmd.Wait(), &logs)
	}
	var state struct{ Port int }
	if err := json.Unmarshal(p.read(p.Home.State()), &state); err != nil {
		p.t.Fatal(err)
	}
	return cmd, fmt.Sprint("http://127.0.0.1:", state.Port)
}

// Status describes the engine.
func (p *Product) Status() link.Status {
	p.t.Helper()
	status, err := p.Link.Status(context.Background())
	if err != nil {
		p.t.Fatal(err)
	}
	return status
}

// File returns the content of a file in the workspace, named as an answer names it.
func (p *Product) File(name string) []byte {
	p.t.Helper()
	return p.read(filepath.Join(p.Workspace, filepath.FromSlash(name)))
}

func (p *Product) read(path string) []byte {
	p.t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		p.t.Fatal(err)
	}
	return content
}
