package link

import (
	"context"
	"errors"
	"io/fs"
	"net"
	"os"
	"strconv"
	"time"

	"github.com/gofrs/flock"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/engine/home"
)

// Claim is the right to be a home's engine. It is a file lock, so the process's end releases it too.
type Claim struct {
	home home.Home
	lock *flock.Flock
}

// ClaimHome waits for an engine that is stopping, and fails if one goes on running.
// With displace, an idle background engine is asked to make way.
func ClaimHome(ctx context.Context, h home.Home, displace bool) (*Claim, error) {
	if err := os.MkdirAll(h.Engine(), 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, StopWithin)
	defer cancel()
	other := New(h, api.Browser{})
	defer other.Disconnect()
	retry := time.NewTicker(lockRetry)
	defer retry.Stop()

	claim := &Claim{h, flock.New(lockPath(h))}
	for ; ctx.Err() == nil; <-retry.C {
		switch locked, err := claim.lock.TryLock(); {
		case err != nil:
			return nil, err
		case locked:
			// Only Stop's last resort needs this, so a full disk need not keep the engine from starting.
			_ = os.WriteFile(pidPath(h), []byte(strconv.Itoa(os.Getpid())), 0o600)
			return claim, nil
		case displace:
			if _, err := MakeWay.DoIfRunning(ctx, other, api.Caller{}, Nothing{}); err != nil && !errors.Is(err, ErrNotRunning) {
				cancel()
			}
		case other.answers(ctx):
			cancel()
		}
	}
	pid, _ := holder(h)
	return nil, api.Errorf(api.Internal, "An engine (process %d) is already at work in the home %s. End it with `roombrowser stop`, which keeps its runs, or choose another --home.", pid, h)
}

// Home is the home that was claimed.
func (c *Claim) Home() home.Home { return c.home }

// Lost reports whether the home has been deleted under its engine, which no front can then reach or stop.
func (c *Claim) Lost() bool {
	held, err := c.lock.Stat()
	if err != nil {
		return false
	}
	there, err := os.Stat(lockPath(c.home))
	return errors.Is(err, fs.ErrNotExist) || err == nil && !os.SameFile(held, there)
}

// Release lets another engine claim the home.
func (c *Claim) Release() error { return c.lock.Close() }

// Listen opens the socket on which fronts call, in place of the last engine's.
func (c *Claim) Listen() (net.Listener, error) {
	if err := os.Chmod(c.home.Engine(), 0o700); err != nil { // its mode is what keeps other users out
		return nil, err
	}
	return listen(c.home)
}
