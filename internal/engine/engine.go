// Package engine is the one process of a home that holds its browsers and runs.
//
// It finds or makes the run that a call is for, gives runs their Chrome, and ends what is idle.
// Fronts on this machine reach it through the link; everyone else through its network listener,
// which serves the live view, MCP, REST and shared replays. What a call does is up to the run.
package engine

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/roombrowser/roombrowser/internal/audience/app"
	"github.com/roombrowser/roombrowser/internal/audience/bnbloc"
	"github.com/roombrowser/roombrowser/internal/audience/live"
	"github.com/roombrowser/roombrowser/internal/engine/home"
	"github.com/roombrowser/roombrowser/internal/engine/link"
	"github.com/roombrowser/roombrowser/internal/engine/member"
	"github.com/roombrowser/roombrowser/internal/engine/permission"
	"github.com/roombrowser/roombrowser/internal/front/mcp"
)

// A stop first lets calls finish, then cancels the rest and waits for their answers to go out.
// Together with Chrome's own end, these fit in link.StopWithin.
const (
	finishWithin = 2 * time.Second
	cancelWithin = 10 * time.Second
	answerWithin = 2 * time.Second
)

// Engine implements api.Service for the callers that its fronts vouch for.
type Engine struct {
	claim  *link.Claim
	home   home.Home
	config Config
	log    *slog.Logger
	url    string // where people reach it, without a final slash

	socket, network net.Listener
	door            door
	members         *member.Store
	stored          *permission.Store
	live            *live.Server
	mcp             *mcp.HTTP
	apps            app.Apps
	rooms           bnbloc.Rooms

	activity  *activity
	events    events
	runs      *runs
	browsers  *browsers
	offLimits *offLimits

	endpointUser atomic.Value // the first member to use, over HTTP, an endpoint that has no {member}
}

// Start opens the engine's listeners and takes over the runs that the last engine left.
// Calls wait until Serve, which must follow.
func Start(claim *link.Claim, config Config) (_ *Engine, err error) {
	e := &Engine{claim: claim, home: claim.Home(), config: config, log: config.Log, activity: newActivity()}
	if e.door.public, err = config.public(); err != nil {
		return nil, err
	}
	if e.members, err = member.Open(e.home.Members()); err != nil {
		return nil, err
	}
	e.stored = permission.At(e.home.Permissions())
	if e.network, err = listen(e.home, config.Listen, e.log); err != nil {
		return nil, err
	}
	if e.socket, err = claim.Listen(); err != nil {
		return nil, errors.Join(err, e.network.Close())
	}
	e.url = localURL(e.network)
	if e.door.public != nil {
		e.url = e.door.public.String()
	}
	e.door.listenHost, _, _ = net.SplitHostPort(config.Listen)
	e.door.next = e.routes()
	e.offLimits = newOffLimits(addressOf(e.network).Port, e.door)
	e.offLimits.allowed, _ = config.allowedLocal() // Check has passed
	e.offLimits.addEndpoint(config.Remote.Browser.Endpoint, config.Remote.Member)
	e.browsers = newBrowsers(e.home, config.Limits, e.log)
	e.runs = newRuns(config.Limits, e.activity)
	e.restore()
	return e, nil
}

// URL is where people reach the engine.
func (e *Engine) URL() string { return e.url }

// Serve answers calls until ctx ends, a front stops the engine, or a background engine has been idle.
// It then ends the Chromes gracefully and keeps the open runs for the next engine.
func (e *Engine) Serve(ctx context.Context) error {
	e.log.Info("started", "version", link.Build(), "pid", os.Getpid(), "url", e.url, "listen", e.network.Addr().String(), "background", e.config.Background)
	calls, cancelCalls := context.WithCancel(context.WithoutCancel(ctx))
	defer cancelCalls()
	var (
		working sync.WaitGroup
		servers []*http.Server
		broken  = make(chan error, 2)
	)
	for listener, handler := range map[net.Listener]http.Handler{e.socket: e.localCalls(), e.network: e.door} {
		server := e.serverFor(calls, listener, handler)
		servers = append(servers, server)
		working.Go(func() { broken <- server.Serve(listener) })
	}
	working.Go(func() { e.tidy(calls) })

	var err error
	select {
	case <-ctx.Done():
	case <-e.activity.stopping:
	case err = <-broken:
	}
	e.activity.stop()
	e.log.Info("stopping", "error", err)
	e.activity.drain(finishWithin)
	cancelCalls()
	e.activity.drain(cancelWithin)
	e.live.Close()
	e.rooms.Close()
	e.mcp.Close()
	e.suspendRuns()
	e.browsers.close()

	answering, cancel := context.WithTimeout(context.WithoutCancel(ctx), answerWithin)
	defer cancel()
	for _, server := range servers {
		_ = server.Shutdown(answering) // Close ends whatever is left
		_ = server.Close()
	}
	working.Wait()
	e.log.Info("stopped")
	return err
}

func (e *Engine) serverFor(calls context.Context, listener net.Listener, handler http.Handler) *http.Server {
	server := &http.Server{
		Handler:           handler,
		BaseContext:       func(net.Listener) context.Context { return calls },
		ErrorLog:          slog.NewLogLogger(e.log.Handler(), slog.LevelError),
		ReadHeaderTimeout: 10 * time.Second,
		MaxHeaderBytes:    64 << 10,
	}
	if listener == e.network { // a front's connection is kept for good: closing it could cross its next call
		server.IdleTimeout = 5 * time.Minute
	} else {
		server.ReadHeaderTimeout = 0
	}
	return server
}

// tidy ends what has been idle too long, until the engine stops.
func (e *Engine) tidy(ctx context.Context) {
	limits := e.config.Limits
	ticker := time.NewTicker(max(time.Millisecond, min(limits.IdleBrowser, limits.IdleRun, limits.IdleEngine)/5))
	defer ticker.Stop()
	for {
		select {
		case <-e.activity.stopping:
			return
		case <-ticker.C:
		}
		if e.claim.Lost() {
			e.log.Error("the home has been deleted")
			e.activity.stop()
			return
		}
		e.closeForgotten(ctx)
		e.browsers.endIdle()
		if e.config.Background {
			e.activity.stopIfIdle(limits.IdleEngine)
		}
	}
}
