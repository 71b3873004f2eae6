package run

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/browser/tabs"
	"github.com/roombrowser/roombrowser/internal/consent"
	"github.com/roombrowser/roombrowser/signin"
	"github.com/roombrowser/roombrowser/view"
)

// passThrough is how long a page that only looks like a sign-in may stay: a single sign-on leaves it sooner.
const passThrough = 3 * time.Second

// look reads the current page for the agent. It judges the page first, and gives nothing of one that the agent may not see.
func (c *call) look(ctx context.Context, extent view.Extent) (*view.Page, error) {
	ctx, cancel := context.WithTimeout(ctx, pageWait)
	defer cancel()
	for {
		tab, err := c.tabs.Need()
		if err == nil {
			err = c.obstacle(ctx, tab)
		}
		if err != nil {
			return nil, err
		}
		page, j, err := c.pages.survey(ctx, tab, extent)
		switch {
		case err != nil:
		case j.verdict == signin.No || c.sites.isOwnServer(page.URL):
			return page, c.judgeSite(page.URL)
		case j.verdict == signin.Certain || time.Since(j.since) >= passThrough:
			return nil, c.pauseAtSignIn(tab)
		default:
			err = act.NextChange(ctx, tab, passThrough-time.Since(j.since))
		}
		if err != nil && !movedOn(err) {
			return nil, err
		}
		if _, err := act.Settle(ctx, tab, nil); err != nil && !movedOn(err) {
			return nil, err
		}
	}
}

// lookSettled gives the call the page, once that has done what somebody else set off.
func (c *call) lookSettled(ctx context.Context) (err error) {
	if tab := c.tabs.Current(); tab != nil {
		bounded, cancel := context.WithTimeout(ctx, pageWait)
		defer cancel()
		_, _ = act.Settle(bounded, tab, nil) // the look that follows says what went wrong
	}
	if c.page, err = c.look(ctx, view.Extent{Parts: 1}); err != nil {
		c.page = nil
	}
	return err
}

// movedOn reports whether a call into a page failed only because the tab is now in another state.
func movedOn(err error) bool {
	return errors.Is(err, chrome.ErrNavigated) || errors.Is(err, chrome.ErrBlocked) || errors.Is(err, chrome.ErrGone)
}

// obstacle says what keeps a tab's page from being read, if anything.
func (c *call) obstacle(ctx context.Context, tab *chrome.Tab) error {
	c.questions.awaitGathered(ctx)
	state := tab.Now()
	switch held := c.questions.pauseAt(func(q consent.Question) bool {
		return q.Kind == api.Asked || state.Blocked && len(q.Holds) > 0 && q.Phase >= consent.Open
	}); {
	case state.Ended:
		c.tabs.Remove(tab, false)
		return tabs.ErrGone
	case c.pages.waitsForPasskey():
		return c.pages.beginSignIn(signInPasskey, tab)
	case state.Dialog != nil && state.Dialog.Kind == chrome.Credentials:
		return c.pages.beginSignIn(signInChallenge, tab)
	case held != nil:
		return held
	case state.Dialog == nil: // if it is blocked, then by a navigation that is only being judged
		return tabs.LoadFailure(state)
	case c.pages.isPrivate() && !c.sites.isOwnServer(state.URL):
		return c.pauseAtSignIn(tab)
	}
	return cmp.Or(c.judgeSite(state.URL), errDialog)
}

// judgeSite withholds a page that has taken itself off the run's sites.
func (c *call) judgeSite(address string) error {
	c.pages.endSignIn()
	name := c.sites.foreign(address)
	if name == "" {
		return c.questions.apply(consent.Arrived{}).err
	}
	var cause *attempt
	if now := c.wire.now(); now.isOn() && now.step.Action != "" {
		cause = now.attempt
	}
	k := withheldCard(name, cause)
	return c.questions.apply(consent.Arrived{Withheld: &k.question}, k).err
}
