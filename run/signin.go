package run

import (
	"regexp"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
)

// A host may hold characters that a shell would act on.
var shellSafeOrigin = regexp.MustCompile(`^https?://[\w.:-]+$`)

// signInCommand opens the run's profile at an origin in a plain Chrome. It is "" for a run whose profile that command cannot open.
func signInCommand(owner api.Caller, origin string) string {
	if owner.Ephemeral || owner.Browser.Endpoint != "" {
		return ""
	}
	if !shellSafeOrigin.MatchString(origin) {
		origin = "URL"
	}
	command := "roombrowser sign-in " + origin + " --member " + owner.Member
	if owner.Profile != "" {
		command += " --profile " + owner.Profile
	}
	return command
}

// pauseAtSignIn hands a sign-in page to the owner.
func (c *call) pauseAtSignIn(tab *chrome.Tab) error {
	reason := signInPage
	if command := signInCommand(c.owner, originOfTab(tab)); command != "" {
		reason += " If the site refuses this Chrome, close the run and sign in with the command “" + command + "”."
	}
	return c.pages.beginSignIn(reason, tab)
}

// adviceOnSignIn names no origin, since a site's words stay inside the fence.
func (c *call) adviceOnSignIn() string {
	advice := "This is a sign-in, which only the person may see and do. Ask them to sign in, in Chrome's window or at the live link, then use the action wait. back or browser_open leaves it."
	if command := signInCommand(c.owner, ""); command != "" {
		advice += " If the site refuses an automated Chrome, close the run, and have them sign in with the command `" + command + "`."
	}
	return advice
}
