package engine

import (
	"log/slog"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/judge/site"
)

// Config is how an engine is set up.
type Config struct {
	// Background says that a front started the engine, so it ends by itself when idle.
	Background bool

	Listen    string // "" is loopback, on the last engine's port
	PublicURL string

	// AllowLocal names the applications on this machine that runs may open although there is a PublicURL.
	AllowLocal []string

	// Remote is the pattern for callers over HTTP: their browser and policy, and the workspace that
	// holds each member's own. Its Member is the person at this machine.
	Remote api.Caller

	Limits Limits
	Log    *slog.Logger
}

// Limits bound what an engine holds, and for how long.
type Limits struct {
	Runs, MemberRuns, Browsers       int
	IdleBrowser, IdleRun, IdleEngine time.Duration
}

// Check says what is wrong with c, so that a mistyped flag displaces no engine.
func (c Config) Check() error {
	l := c.Limits
	if min(l.Runs, l.MemberRuns, l.Browsers) < 1 || min(l.IdleBrowser, l.IdleRun, l.IdleEngine) <= 0 {
		return api.Errorf(api.BadInput, "Each --max-… and --idle-… flag must be above zero.")
	}
	if _, _, err := net.SplitHostPort(c.Listen); c.Listen != "" && err != nil {
		return api.Errorf(api.BadInput, "--listen %q is not a host and a port. Write it as 127.0.0.1:7420, or as :7420 for every interface.", c.Listen)
	}
	if _, err := c.public(); err != nil {
		return err
	}
	if _, err := c.allowedLocal(); err != nil {
		return err
	}
	_, err := checkCaller(c.Remote)
	return err
}

func (c Config) allowedLocal() (allowed []server, err error) {
	for _, named := range c.AllowLocal {
		address := strings.TrimRight(strings.TrimSpace(named), "/")
		if _, _, err := net.SplitHostPort(address); err == nil && !strings.Contains(address, "://") {
			address = "http://" + address
		}
		u := site.Parse(address)
		switch {
		case u == nil || u.User != nil || u.Path != "" || u.RawQuery != "" || strings.Contains(u.Host, "*"):
			return nil, api.Errorf(api.BadInput, "--allow-local %.80q must name one application by its host and port, such as 127.0.0.1:3000.", named)
		case c.PublicURL == "":
			return nil, api.Errorf(api.BadInput, "--allow-local goes with --public-url. Without that, runs may open this machine's applications anyway.")
		}
		allowed = append(allowed, serverAt(u))
	}
	return allowed, nil
}

// public is the parsed PublicURL, spelt as a browser would, or nil if there is none.
func (c Config) public() (*url.URL, error) {
	if c.PublicURL == "" {
		return nil, nil // a local engine
	}
	u := site.Parse(strings.TrimRight(c.PublicURL, "/ "))
	if u == nil || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return nil, api.Errorf(api.BadInput, "--public-url must be an http or https address with no user, query or fragment, such as https://browser.example.com.")
	}
	u.Host = strings.TrimSuffix(strings.ToLower(u.Host), ":"+site.DefaultPort(u.Scheme))
	return u, nil
}
