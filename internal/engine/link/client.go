package link

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync/atomic"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/engine/home"
)

// ErrNotRunning says that no engine took the call, so nothing was done.
var ErrNotRunning = errors.New("no engine is running")

// maxStarts bounds how often one call starts an engine that is gone again before it answers.
const maxStarts = 3

// Client is a front's connection to the engine. It is safe for concurrent use: each call in flight
// has a connection of its own, which is kept for the next.
type Client struct {
	home      home.Home
	browser   api.Browser
	transport *http.Transport

	// settled is set once this front has seen to an engine's start. From then on it takes any build:
	// after an upgrade, the program that it would start is no longer its own.
	settled atomic.Bool
}

// New returns a Client for the engine of h, and touches nothing until the first call.
// An engine that it starts gives browser to the members who call over HTTP.
func New(h home.Home, browser api.Browser) *Client {
	return &Client{home: h, browser: browser, transport: &http.Transport{
		DialContext:        func(ctx context.Context, _, _ string) (net.Conn, error) { return dial(ctx, h) },
		DisableCompression: true,
	}}
}

// Disconnect closes the connections that are kept. The engine and its runs go on.
func (c *Client) Disconnect() { c.transport.CloseIdleConnections() }

func (c *Client) sendOrStart(ctx context.Context, name string, in, out any) error {
	for starts := 0; ; starts++ {
		build := Build()
		if c.settled.Load() {
			build = ""
		}
		err := c.send(ctx, name, build, in, out)
		switch {
		case !errors.Is(err, ErrNotRunning):
			return err
		case starts == maxStarts:
			return api.Errorf(api.BrowserGone, "The engine keeps ending as soon as it starts (%v). Its log is %s.", err, c.home.Log())
		}
		if err := c.start(ctx); err != nil {
			return err
		}
		c.settled.Store(true)
	}
}

// send returns ErrNotRunning only if the call never began, since it is then repeated and a step must not happen twice.
func (c *Client) send(ctx context.Context, name, build string, in, out any) error {
	body, err := json.Marshal(in)
	if err != nil {
		return api.Errorf(api.BadInput, "The call cannot be sent: %v.", err)
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://engine/"+name, bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set(buildHeader, build)
	response, err := c.transport.RoundTrip(req)
	if err != nil {
		return c.broken(ctx, fmt.Errorf("%w: %w", ErrNotRunning, err))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%w: it is stopping", ErrNotRunning)
	}
	if body, err = io.ReadAll(response.Body); err != nil {
		return c.broken(ctx, err)
	}
	answered := reply{Out: out}
	if err := json.Unmarshal(body, &answered); err != nil || answered.Failure == nil {
		return err
	}
	return answered.Failure
}

// broken explains a call that got no answer.
func (c *Client) broken(ctx context.Context, err error) error {
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return api.Errorf(api.Timeout, "The engine did not answer in time. If this goes on, run: roombrowser stop")
	case ctx.Err() != nil:
		return api.Errorf(api.Internal, "The call was cancelled.")
	case errors.Is(err, ErrNotRunning):
		return err
	}
	return api.Errorf(api.BrowserGone, "The engine ended during this call, so its step may or may not have happened. browser_open carries the run on: look at the page before you repeat anything. The engine's log is %s.", c.home.Log())
}
