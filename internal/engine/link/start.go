package link

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/roombrowser/roombrowser/internal/api"
)

const (
	// startWithin leaves a new engine time to wait for the last one to stop.
	startWithin = StopWithin + 10*time.Second

	// lockRetry is how often a held file lock is tried again: no system tells of its release in a way that can be cancelled.
	lockRetry = 10 * time.Millisecond
)

// start returns once an engine takes calls. Fronts take turns here, so that only the first starts one.
func (c *Client) start(ctx context.Context) error {
	starting, cancel := context.WithTimeout(ctx, startWithin)
	defer cancel()
	err := c.startInTurn(starting)
	switch {
	case err == nil:
		return nil
	case starting.Err() != nil:
		return c.broken(starting, err)
	}
	return api.Errorf(api.BrowserGone, "The engine could not start in the home %s: %s. `roombrowser doctor` checks this machine.", c.home, strings.TrimSuffix(err.Error(), "."))
}

func (c *Client) startInTurn(ctx context.Context) error {
	if err := os.MkdirAll(c.home.Engine(), 0o700); err != nil {
		return err
	}
	turn := flock.New(filepath.Join(c.home.Engine(), "start.lock"))
	if _, err := turn.TryLockContext(ctx, lockRetry); err != nil {
		return err
	}
	defer turn.Close()
	if c.answers(ctx) {
		return nil
	}
	if err := c.spawn(ctx); err != nil && !c.answers(ctx) { // `serve` may have come first
		return err
	}
	return nil
}

func (c *Client) answers(ctx context.Context) bool {
	_, err := Describe.DoIfRunning(ctx, c, api.Caller{}, Nothing{})
	return err == nil
}

// spawn starts a detached engine, and waits until it says on stdout that it is ready, or ends.
func (c *Client) spawn(ctx context.Context) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	crashes, err := os.OpenFile(c.home.Crashes(), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer crashes.Close()
	earlier, err := crashes.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}

	cmd := exec.CommandContext(context.WithoutCancel(ctx), program, "serve", "--background", "--home", string(c.home))
	cmd.Dir = string(c.home)
	cmd.Env = engineEnv(os.Environ(), c.browser)
	cmd.Stderr = crashes
	cmd.SysProcAttr = detached()
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	outcome := make(chan error, 2)
	go func() {
		if _, err := stdout.Read(make([]byte, 1)); err == nil {
			outcome <- nil
		}
		_ = cmd.Wait() // the state tells more
		outcome <- fmt.Errorf("it ended with %v", cmd.ProcessState)
	}()
	select {
	case err = <-outcome:
	case <-ctx.Done():
		return ctx.Err()
	}
	if err == nil {
		return nil
	}
	if words, _ := io.ReadAll(io.NewSectionReader(crashes, earlier, 500)); len(words) > 0 {
		return errors.New(strings.TrimPrefix(strings.TrimSpace(string(words)), "roombrowser: "))
	}
	return err
}

// engineEnv is the environment of a background engine. It serves every front, so it inherits
// neither this one's settings nor its secrets, only its choice of Chrome and the engine's own limits.
func engineEnv(environ []string, browser api.Browser) []string {
	env := slices.DeleteFunc(slices.Clone(environ), func(entry string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		if strings.HasPrefix(name, "ROOMBROWSER_MAX_") || strings.HasPrefix(name, "ROOMBROWSER_IDLE_") {
			return false
		}
		return strings.HasPrefix(name, "ROOMBROWSER_") || strings.HasPrefix(name, "BNBLOC_") ||
			strings.HasPrefix(name, "ANTHROPIC_") || strings.HasPrefix(name, "OPENAI_") ||
			strings.HasSuffix(name, "_PASSWORD") || strings.HasSuffix(name, "_API_KEY")
	})
	env = append(env,
		"ROOMBROWSER_CHROME="+browser.Path,
		"ROOMBROWSER_CHROME_ARG="+strings.Join(browser.Args, "\n"),
		fmt.Sprint("ROOMBROWSER_HEADLESS=", browser.Headless))
	if strings.Contains(browser.Endpoint, api.MemberPlaceholder) { // any other is one person's own Chrome
		env = append(env, "ROOMBROWSER_ENDPOINT="+browser.Endpoint)
	}
	return env
}
