// Package launch finds Chrome, starts it on a profile, and hands over the connection to it. It
// also dials a Chrome that runs already. What is said over the connection is not its concern.
package launch

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/chromedp"

	"github.com/roombrowser/roombrowser/internal/api"
)

// helperGrace is how long Chrome's helper processes may outlive it. One of them writes the cookies.
const helperGrace = 2 * time.Second

// Options says which Chrome to start, and how.
type Options struct {
	Path     string   // a program or a script that runs one; empty means the Chrome that Find finds
	Args     []string // further flags, which win over ours
	Headless bool     // Chrome is headless anyway where there is no display
	Profile  string   // the folder, made if need be

	noWindow string
}

// Process is a running Chrome. It ends when Transport closes, so it never outlives this program.
type Process struct {
	Transport chromedp.Transport
	PID       int
	Headless  bool
	NoWindow  string // why it is headless, if nobody asked for that
	Warning   string // for the person, if this is not the Chrome that last used the profile

	cmd    *exec.Cmd
	stderr tail
	done   chan struct{}
}

// Start starts Chrome with no window and returns once it answers. The context bounds only the
// start. Errors are browser_gone, and name the path that was tried.
func Start(ctx context.Context, o Options) (*Process, error) {
	path, err := prepare(ctx, o)
	if err != nil {
		return nil, err
	}
	if !o.Headless && !FindDisplay() {
		o.Headless, o.noWindow = true, "DISPLAY is not set and no desktop session of this user's was found"
	}
	p, err := spawnPiped(command(path, automatedFlags(o)))
	if err != nil {
		return nil, cannotStart(path, err.Error())
	}
	p.Headless, p.NoWindow = o.Headless, o.noWindow
	product, err := p.greet(ctx)
	if err != nil {
		_ = p.Transport.Close() // nobody is at the other end
		p.awaitEnd(ctx)
		switch {
		case ctx.Err() != nil:
			return nil, cannotStart(path, "it did not answer in time")
		case !o.Headless && p.lackedDisplay(): // DISPLAY outlives its server in tmux and over ssh
			o.Headless, o.noWindow = true, "its display does not answer"
			return Start(ctx, o)
		}
		return nil, p.endedEarly(path)
	}
	p.Warning = noteMaker(o.Profile, path, product)
	return p, nil
}

// prepare finds the program and readies the profile for it.
func prepare(ctx context.Context, o Options) (path string, err error) {
	if path, err = Find(o.Path); err != nil {
		return "", err
	}
	if err := prepareProfile(ctx, o.Profile); err != nil {
		return "", cannotStart(path, err.Error())
	}
	return path, nil
}

func cannotStart(path, why string) error {
	return api.Errorf(api.BrowserGone, "Chrome (%s) cannot start: %s. Run `roombrowser doctor` to see what to mend.", path, why)
}

func (p *Process) lackedDisplay() bool {
	return strings.Contains(p.stderr.String(), "The platform failed to initialize")
}

func (p *Process) endedEarly(path string) error {
	why := "it ended with " + p.cmd.ProcessState.String()
	if words := p.LastWords(); words != "" {
		why += ", saying: " + words
	}
	return cannotStart(path, why)
}

// command gives Chrome a process group of its own: Ctrl-C then reaches only us, and we close Chrome in good order.
func command(path string, args []string) *exec.Cmd {
	cmd := exec.Command(path, append(stayingFlags(runtime.GOOS, path), args...)...)
	cmd.SysProcAttr = ownGroup()
	return cmd
}

// spawnPiped starts cmd with the two pipes that carry the protocol. No port is opened, so no
// other program on this machine can drive the profile.
func spawnPiped(cmd *exec.Cmd) (*Process, error) {
	commandsR, commandsW, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer commandsR.Close()
	repliesR, repliesW, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, commandsW.Close())
	}
	defer repliesW.Close()

	transport := chromedp.NewPipeConn(repliesR, commandsW)
	passPipes(cmd, commandsR, repliesW)
	p, err := spawn(cmd)
	if err != nil {
		return nil, errors.Join(err, transport.Close())
	}
	p.Transport = transport
	return p, nil
}

func spawn(cmd *exec.Cmd) (*Process, error) {
	p := &Process{cmd: cmd, done: make(chan struct{})}
	cmd.Stderr = &p.stderr
	cmd.WaitDelay = helperGrace // the helpers share stderr, so Wait waits for them too
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p.PID = cmd.Process.Pid
	go func() {
		defer close(p.done)
		_ = cmd.Wait() // how it ended is in ProcessState and stderr
		killTree(cmd.Process)
	}()
	return p, nil
}

// greet asks Chrome what it is, which also shows that it has come up.
func (p *Process) greet(ctx context.Context) (product string, err error) {
	// A pipe's Read ignores its context, but fails once the pipe is closed.
	stop := context.AfterFunc(ctx, func() { _ = p.Transport.Close() })
	defer func() {
		if !stop() {
			err = ctx.Err()
		}
	}()
	result, err := p.call(ctx, cdproto.Message{Method: "Browser.getVersion"})
	if err == nil && keepsWindow {
		err = p.keepWindow(ctx)
	}
	if err != nil {
		return "", err
	}
	var version struct{ Product string }
	err = json.Unmarshal(result, &version)
	return version.Product, err
}

// call is for use before the transport is handed over.
func (p *Process) call(ctx context.Context, command cdproto.Message) (result []byte, err error) {
	command.ID = 1
	if err := p.Transport.Write(ctx, &command); err != nil {
		return nil, err
	}
	var reply cdproto.Message
	for reply.ID != command.ID {
		if err := p.Transport.Read(ctx, &reply); err != nil {
			return nil, err
		}
	}
	return reply.Result, nil
}

// awaitEnd lets a Chrome that has dropped the pipe end by itself, which keeps its exit status and last words.
func (p *Process) awaitEnd(ctx context.Context) {
	select {
	case <-p.done:
	case <-ctx.Done():
	case <-time.After(helperGrace):
	}
	p.Kill()
}

// Done is closed once Chrome and its helper processes have ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Kill ends Chrome at once, which loses its newest cookies, and returns when it is gone.
func (p *Process) Kill() {
	select {
	case <-p.done:
	default:
		killTree(p.cmd.Process)
		<-p.done
	}
}

// LastWords is the end of what Chrome wrote to its standard error, on one line.
func (p *Process) LastWords() string { return lastWords(p.stderr.String()) }
