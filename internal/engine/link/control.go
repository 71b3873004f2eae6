package link

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gofrs/flock"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/engine/home"
)

// The calls that are about the engine itself.
const (
	Describe Call[Nothing, Status] = "status"

	// Stop begins the engine's end.
	Stop Call[Nothing, Nothing] = "stop"

	// MakeWay is Stop for a background engine that has no runs. Any other answers an error.
	MakeWay Call[Nothing, Nothing] = "make-way"
)

const (
	// StopWithin is how long an engine has to end gracefully before Client.Stop kills it.
	StopWithin = 30 * time.Second

	// statusWithin is ample for a call that waits on nothing.
	statusWithin = 10 * time.Second
)

// Status describes an engine. Its lists are never null.
type Status struct {
	Running  bool          `json:"running"`
	PID      int           `json:"pid,omitempty"`
	URL      string        `json:"url,omitempty"`
	Version  string        `json:"version,omitempty"`
	Browsers []Browser     `json:"browsers"`
	Runs     []api.RunInfo `json:"runs"`
}

// Browser is one of the engine's Chromes.
type Browser struct {
	Member    string `json:"member"`
	Profile   string `json:"profile"`       // "" for an ephemeral or attached one
	PID       int    `json:"pid,omitempty"` // absent for an attached one
	Ephemeral bool   `json:"ephemeral,omitempty"`
	Endpoint  string `json:"endpoint,omitempty"` // its host and port: the rest may be secret
}

// Status describes the engine, and never starts one.
func (c *Client) Status(ctx context.Context) (Status, error) {
	ctx, cancel := context.WithTimeout(ctx, statusWithin)
	defer cancel()
	status, err := Describe.DoIfRunning(ctx, c, api.Caller{}, Nothing{})
	if errors.Is(err, ErrNotRunning) {
		return Status{Browsers: []Browser{}, Runs: []api.RunInfo{}}, nil
	}
	return status, err
}

// Stop ends the engine, returns once it is gone, and reports whether there was one.
// One that does not end within StopWithin is killed, which also ends its Chromes.
func (c *Client) Stop(ctx context.Context) (bool, error) {
	pid, running := holder(c.home)
	if !running {
		return false, nil
	}
	deadline, cancel := context.WithTimeout(ctx, StopWithin)
	defer cancel()
	retry := time.NewTicker(lockRetry)
	defer retry.Stop()
	for asked := false; ; {
		switch now, running := holder(c.home); {
		case !running || pid != 0 && now != pid:
			return true, nil
		case ctx.Err() != nil:
			return true, c.broken(ctx, ctx.Err())
		case deadline.Err() != nil && pid != 0:
			if process, err := os.FindProcess(pid); err == nil {
				if err := process.Kill(); err != nil && !errors.Is(err, os.ErrProcessDone) {
					return true, err
				}
			}
		case deadline.Err() != nil:
			return true, c.broken(deadline, deadline.Err())
		case !asked: // one that is still starting is asked again
			pid = now
			_, err := Stop.DoIfRunning(deadline, c, api.Caller{}, Nothing{})
			asked = err == nil
		}
		<-retry.C
	}
}

func lockPath(h home.Home) string { return filepath.Join(h.Engine(), "engine.lock") }
func pidPath(h home.Home) string  { return filepath.Join(h.Engine(), "engine.pid") }

// holder reports whether an engine holds the home, and its process id if it has written that yet.
func holder(h home.Home) (pid int, running bool) {
	lock := flock.New(lockPath(h))
	defer lock.Close()
	if free, err := lock.TryRLock(); free || err != nil {
		return 0, false
	}
	text, _ := os.ReadFile(pidPath(h))
	pid, _ = strconv.Atoi(string(text))
	return max(pid, 0), true
}
