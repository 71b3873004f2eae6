package engine

import (
	"context"
	"crypto/rand"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/browser/launch"
)

// respondWithin is how long a Chrome may ignore the simplest request before it counts as hung.
// A frozen page does not delay that one: the browser's own process answers it.
const respondWithin = 20 * time.Second

// lease keeps a Chrome from ending as idle. Each open run has one.
type lease struct {
	browsers *browsers
	slot     *slot

	// These are guarded by browsers.mu.
	flags  api.Browser // with which to start the Chrome: the latest caller's
	remark string      // for the caller, about the Chrome that they got
}

// lease reserves the Chrome of who, as identify returned it. It starts nothing.
func (b *browsers) lease(who api.Caller) *lease {
	key := slotKey{member: who.Member, profile: who.Profile, endpoint: who.Browser.Endpoint}
	if who.Ephemeral {
		key.ephemeral = rand.Text()
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	s := b.slotOf(key)
	s.leases++
	return &lease{browsers: b, slot: s}
}

// prepare says how the Chrome is to be started, should it not be running. An idle one that was
// started otherwise is ended, so that a new proxy or --headless takes effect.
func (l *lease) prepare(flags api.Browser, fresh bool) {
	b, s := l.browsers, l.slot
	differs := func() bool {
		return fresh && s.endpoint == "" && s.running() != nil &&
			(s.flags.Path != flags.Path || s.flags.Headless != flags.Headless || !slices.Equal(s.flags.Args, flags.Args))
	}
	b.mu.Lock()
	l.flags = flags
	restart := differs() && s.leases == 1
	if differs() && !restart {
		l.remark = "This profile's Chrome is at work with another --chrome, --chrome-arg or --headless. Those hold until its runs have closed."
	}
	b.mu.Unlock()
	if restart {
		b.endIf(s, func() bool { return differs() && s.leases == 1 })
	}
}

// browser returns the Chrome, and starts it if it has not started, has died or hangs.
func (l *lease) browser(ctx context.Context) (*chrome.Browser, error) {
	b, s := l.browsers, l.slot
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	b.mu.Lock()
	running, flags := s.running(), l.flags
	b.mu.Unlock()
	if running != nil && responds(ctx, running) {
		return running, nil
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}

	b.end(s) // what is left of a dead one would hold the profile
	if err := b.reserve(s); err != nil {
		return nil, err
	}
	started, err := b.start(ctx, s, flags)
	b.mu.Lock()
	defer b.mu.Unlock()
	s.starting = false
	if err != nil {
		b.log.Warn("browser did not start", "member", s.member, "profile", s.profile, "error", err)
		return nil, err
	}
	b.log.Info("browser started", "member", s.member, "profile", s.profile, "pid", started.PID())
	s.chrome, s.flags = started, flags
	return started, nil
}

func responds(ctx context.Context, running *chrome.Browser) bool {
	ctx, cancel := context.WithTimeout(ctx, respondWithin)
	defer cancel()
	_, err := cdp.Call(ctx, running.Session(), browser.GetVersion, cdp.Empty{})
	return err == nil
}

func (b *browsers) start(ctx context.Context, s *slot, flags api.Browser) (*chrome.Browser, error) {
	if s.endpoint == "" {
		return chrome.Launch(ctx, launch.Options{Path: flags.Path, Args: flags.Args, Headless: flags.Headless, Profile: b.profileOf(s)})
	}
	endpoint, err := endpointOf(flags.Endpoint, s.member)
	if err != nil {
		return nil, err
	}
	return chrome.Attach(ctx, endpoint.String())
}

func (b *browsers) profileOf(s *slot) string {
	if s.ephemeral != "" {
		return filepath.Join(b.home.Scratch(), s.ephemeral)
	}
	return b.home.Profile(s.member, s.profile)
}

func (l *lease) addRemark(remark string) {
	l.browsers.mu.Lock()
	defer l.browsers.mu.Unlock()
	l.remark = strings.TrimSpace(l.remark + " " + remark)
}

// takeRemark returns, once, what the caller should know about their Chrome.
func (l *lease) takeRemark() (remark string) {
	l.browsers.mu.Lock()
	defer l.browsers.mu.Unlock()
	remark, l.remark = l.remark, ""
	return remark
}

// remarkOnWindow is for a run's first answer: the person may be looking for a window that will not come.
func (l *lease) remarkOnWindow() {
	l.browsers.mu.Lock()
	running := l.slot.running()
	l.browsers.mu.Unlock()
	if running != nil && running.NoWindow() != "" {
		l.addRemark("Chrome is headless, since " + running.NoWindow() + ". The person can watch and sign in only in the live view.")
	}
}

// headless reports whether nobody at this machine is meant to see a window.
func (l *lease) headless() bool {
	l.browsers.mu.Lock()
	defer l.browsers.mu.Unlock()
	running := l.slot.running()
	return l.flags.Headless || running == nil || running.Headless()
}

// release ends the lease. After the last one a lasting profile's Chrome waits a while for the next run,
// an ephemeral one goes with its profile, and an attached one is let go.
func (l *lease) release() {
	b, s := l.browsers, l.slot
	b.mu.Lock()
	s.leases--
	s.idleSince = time.Now()
	b.mu.Unlock()
	if s.profile == "" {
		b.endIf(s, func() bool { return s.leases == 0 })
	}
}

// with calls use with the Chrome of who, started if need be, for work that is not a run's.
func (b *browsers) with(ctx context.Context, who api.Caller, use func(*chrome.Browser) error) error {
	who, err := checkCaller(who)
	if err != nil {
		return err
	}
	l := b.lease(identify(who))
	defer l.release()
	l.prepare(who.Browser, true)
	running, err := l.browser(ctx)
	if err != nil {
		return err
	}
	return use(running)
}

// vacate ends the idle Chrome of a lasting profile, and calls use while no other can start on it.
// A profile that has runs is refused.
func (b *browsers) vacate(member, profile string, use func() error) error {
	l := b.lease(api.Caller{Member: member, Profile: profile})
	defer l.release()
	l.slot.turn <- struct{}{}
	defer func() { <-l.slot.turn }()
	b.mu.Lock()
	others := l.slot.leases - 1
	b.mu.Unlock()
	if others > 0 {
		return api.Errorf(api.Declined, "The profile %s is in use by an open run. `roombrowser runs` lists them, and `roombrowser close --run RUN` closes one.", profile)
	}
	b.end(l.slot)
	return use()
}
