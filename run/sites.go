package run

import (
	"net/url"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/judge/site"
	"github.com/roombrowser/roombrowser/internal/record/journal"
)

var errBlockedSite = api.Errorf(api.BlockedSite, "That address is not allowed in this run, and nothing was sent to it. Stay on the sites that are, or tell the person.")

// sites says where the run may go: its own sites, and the policy's.
type sites struct {
	policy    api.Policy
	forbidden func(*url.URL) bool // it may look a name up
	settings  *settings
}

// foreign is the address's site if it is none of the run's, else "".
func (s *sites) foreign(address string) string {
	if u := webAddress(address); u != nil && !slices.Contains(s.settings.now().Sites, site.Of(u)) {
		return site.Of(u)
	}
	return ""
}

// add makes a site one of the run's.
func (s *sites) add(name string) {
	if name != "" && !slices.Contains(s.settings.now().Sites, name) {
		_ = s.settings.change(func(setting *journal.Setting) { setting.Sites = append(setting.Sites, name) }) // if it is lost, the owner is only asked again
	}
}

// isBlocked reports whether a tab may not show the address.
func (s *sites) isBlocked(u *url.URL) bool { return s.forbidden(u) || !site.Allowed(s.policy, u) }

// blocks reports whether a request may not leave. A page may load its parts from anywhere that is not blocked by name.
func (s *sites) blocks(request *chrome.Request) bool {
	switch u := webAddress(request.URL); {
	case u == nil:
		return false
	case request.Main:
		return s.isBlocked(u)
	default:
		return s.forbidden(u) || !site.Allowed(api.Policy{BlockSites: s.policy.BlockSites}, u)
	}
}

// isTrusted reports whether the owner has waived the pauses for steps on this page.
func (s *sites) isTrusted(address string) bool {
	u := webAddress(address)
	return u != nil && site.Trusted(s.policy, u)
}

// isOwnServer reports whether the agent may see and fill this page's sign-in.
func (s *sites) isOwnServer(address string) bool {
	return s.isTrusted(address) && site.IsLoopback(webAddress(address).Hostname())
}

// webAddress parses an address that belongs to a site, and is nil for any other, such as about:blank.
func webAddress(address string) *url.URL { return site.Parse(strings.TrimPrefix(address, "blob:")) }

func originOf(address string) string {
	if u := webAddress(address); u != nil {
		return u.Scheme + "://" + u.Host
	}
	return ""
}

func originOfTab(tab *chrome.Tab) string {
	if tab == nil {
		return ""
	}
	return originOf(tab.Now().URL)
}

func hostOf(address string) string {
	if u := webAddress(address); u != nil {
		return u.Host
	}
	return ""
}

// shortAddress is an address as people say it.
func shortAddress(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	return fence.Clip(strings.TrimSuffix(rest, "/"), 80)
}
