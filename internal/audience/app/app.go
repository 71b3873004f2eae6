// Package app is the MCP App: the live view inside a chat. A host blocks websockets, so the App's page
// is the live view's own with another transport, which polls a tool.
package app

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"slices"
	"sync"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/audience/live"
)

const (
	// maxEnded is how many closed runs still show their end to an App that is scrolled back to.
	maxEnded = 50

	maxSent = 1000 // messages in one poll
)

// Apps holds the runs that have been given to an App. The zero value is ready for use.
// Keys are in memory alone: a new engine has no tab until browser_open, which brings a new App.
type Apps struct {
	mu    sync.Mutex
	shown map[string]*shown // by run
	ended []string          // oldest first
}

// Key is the key of that member's run. sit takes the owner's seat at it, whenever an App begins to watch.
func (a *Apps) Key(run, member string, sit func() (*live.Seat, error)) string {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.shown[run] == nil {
		if a.shown == nil {
			a.shown = map[string]*shown{}
		}
		a.shown[run] = &shown{key: "rb_app_" + rand.Text(), member: member, sit: sit, closed: make(chan struct{})}
	}
	return a.shown[run].key
}

// Poll serves the App that holds a run's key.
func (a *Apps) Poll(ctx context.Context, member string, poll api.Poll) (api.Polled, error) {
	a.mu.Lock()
	s := a.shown[poll.Run]
	a.mu.Unlock()
	switch {
	case s == nil:
		return api.Polled{}, api.Errorf(api.UnknownRun, "No App shows that run. It may have ended; browser_open starts another.")
	case s.member != member || subtle.ConstantTimeCompare([]byte(s.key), []byte(poll.Key)) != 1:
		return api.Polled{}, api.Errorf(api.NotYours, "That is not this run's key, so nothing was done. Only the App in the chat can use live_view.")
	case len(poll.Send) > maxSent:
		return api.Polled{}, api.Errorf(api.Limit, "send holds at most %d messages, so nothing was done.", maxSent)
	}
	return s.poll(ctx, poll)
}

// Closed lets go of a run, and keeps what its App shows at the end. guide is the path of its GIF in workspace, or "".
func (a *Apps) Closed(run, workspace, guide string) {
	a.mu.Lock()
	s := a.shown[run]
	if s == nil || slices.Contains(a.ended, run) {
		a.mu.Unlock()
		return
	}
	if a.ended = append(a.ended, run); len(a.ended) > maxEnded {
		delete(a.shown, a.ended[0])
		a.ended = a.ended[1:]
	}
	a.mu.Unlock()
	s.close(workspace, guide)
}
