package engine

import (
	"context"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/browser/launch"
	"github.com/roombrowser/roombrowser/internal/engine/auth"
	"github.com/roombrowser/roombrowser/internal/engine/link"
	"github.com/roombrowser/roombrowser/internal/engine/profile"
)

func (e *Engine) handleProfileCalls(s *link.Server) {
	link.Handle(s, link.VacateProfile, e.vacateProfile)
	link.Handle(s, link.DeleteProfile, e.deleteProfile)
	link.Handle(s, link.SaveAuth, e.saveAuth)
	link.Handle(s, link.LoadAuth, e.loadAuth)
}

// lasting is checkCaller for a call that needs a lasting profile of ours.
func lasting(who api.Caller) (api.Caller, error) {
	switch {
	case who.Browser.Endpoint != "":
		return who, api.Errorf(api.BadInput, "With --endpoint the profile is that Chrome's own, and roombrowser leaves it alone. Sign in there, or drop --endpoint.")
	case who.Ephemeral:
		return who, api.Errorf(api.BadInput, "An --ephemeral profile lasts only as long as its run. To have one signed in, open the run with --ephemeral --auth NAME.")
	}
	return checkCaller(who)
}

func (e *Engine) vacateProfile(_ context.Context, who api.Caller, _ link.Nothing) (_ link.Nothing, err error) {
	if who, err = lasting(who); err == nil {
		err = e.browsers.vacate(who.Member, who.Profile, func() error { return nil })
	}
	return link.Nothing{}, err
}

func (e *Engine) deleteProfile(_ context.Context, who api.Caller, _ link.Nothing) (_ link.Nothing, err error) {
	if who, err = lasting(who); err != nil {
		return link.Nothing{}, err
	}
	return link.Nothing{}, e.browsers.vacate(who.Member, who.Profile, func() error {
		if launch.InUse(e.home.Profile(who.Member, who.Profile)) {
			return api.Errorf(api.Declined, "The profile %s is open in a Chrome, such as that of `roombrowser sign-in`. Quit it first.", who.Profile)
		}
		return profile.Delete(e.home, who.Member, who.Profile)
	})
}

func (e *Engine) saveAuth(ctx context.Context, who api.Caller, args link.SaveAuthArgs) (saved api.BundleSummary, err error) {
	if who, err = checkCaller(who); err != nil {
		return saved, err
	}
	name, err := api.Name("bundle", args.Name)
	if err != nil {
		return saved, err
	}
	sites, err := auth.ParseSites(args.Sites)
	if err != nil {
		return saved, err
	}
	err = e.withSource(ctx, who, func(b *chrome.Browser, visited []string) error {
		bundle, notes, err := auth.Capture(ctx, b, name, sites, visited)
		if err != nil {
			return err
		}
		saved = bundle.Summary()
		saved.Notes = notes
		saved.Replaced, err = e.bundles(who).Put(bundle)
		return err
	})
	return saved, err
}

// withSource calls use with the Chrome whose sign-ins who means, and the origins that it has visited.
func (e *Engine) withSource(ctx context.Context, who api.Caller, use func(b *chrome.Browser, visited []string) error) error {
	if who.Ephemeral { // each has a Chrome of its own, which only its run leads to
		h, err := e.runs.enter(who, "")
		if err == nil {
			defer e.runs.leave(h)
		}
		if err != nil || !h.owner.Ephemeral {
			return api.Errorf(api.UnknownRun, "You have no --ephemeral run in this room, and a closed one's sign-ins are gone. Save them while it is open.")
		}
		b, err := h.lease.browser(ctx)
		if err != nil {
			return err
		}
		return use(b, h.signIns.origins())
	}

	var visited []string
	if who.Profile != "" {
		err := profile.Check(e.home, who.Member, who.Profile)
		if err == nil {
			visited, err = profile.Origins(e.home.Profile(who.Member, who.Profile))
		}
		if err != nil {
			return err
		}
	}
	for _, h := range e.runs.where(func(h *held) bool { return h.owner.Member == who.Member && h.owner.Profile == who.Profile }) {
		visited = append(visited, h.signIns.origins()...)
	}
	return e.browsers.with(ctx, who, func(b *chrome.Browser) error { return use(b, visited) })
}

func (e *Engine) loadAuth(ctx context.Context, who api.Caller, name string) (loaded api.BundleSummary, err error) {
	if who, err = lasting(who); err != nil {
		return loaded, err
	}
	bundle, err := e.bundle(who, name)
	if err != nil {
		return loaded, err
	}
	loaded = bundle.Summary()
	err = e.browsers.with(ctx, who, func(b *chrome.Browser) error {
		loaded.Notes, err = bundle.Load(ctx, b)
		loaded.Notes = append(loaded.Notes, bundle.LoadSessions(ctx, b)...)
		return err
	})
	return loaded, err
}

func (e *Engine) bundles(who api.Caller) auth.Store {
	return auth.Store{Home: e.home, Member: who.Member}
}

func (e *Engine) bundle(who api.Caller, name string) (*auth.Bundle, error) {
	name, err := api.Name("bundle", name)
	if err != nil {
		return nil, err
	}
	return e.bundles(who).Get(name)
}
