package run

import (
	"net/url"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/judge/site"
)

var errBlockedSite = api.Errorf(api.BlockedSite, "That address is not allowed in this run, and nothing was sent to it. Stay on the sites that are, or tell the person.")

// webAddress parses an address that belongs to a site, and is nil for any other, such as about:blank.
func webAddress(address string) *url.URL { return site.Parse(strings.TrimPrefix(address, "blob:")) }

func originOf(address string) string {
	if u := webAddress(address); u != nil {
		return u.Scheme + "://" + u.Host
	}
	return ""
}

// origin is that of the current tab. The caller holds the lock.
func (r *Run) origin() string {
	if r.tabs.current == nil {
		return ""
	}
	return originOf(r.tabs.current.Now().URL)
}

// foreignSite is the address's site if it is none of the run's, else "". The caller holds the lock.
func (r *Run) foreignSite(address string) string {
	if u := webAddress(address); u != nil && !slices.Contains(r.setting.Sites, site.Of(u)) {
		return site.Of(u)
	}
	return ""
}

// addSite makes a site one of the run's. The caller holds the lock.
func (r *Run) addSite(name string) {
	if name != "" && !slices.Contains(r.setting.Sites, name) {
		r.setting.Sites = append(slices.Clip(r.setting.Sites), name)
		_ = r.config.Journal.Set(r.setting) // if it is lost, the owner is only asked again
	}
}

// isBlocked reports whether a tab may not show the address.
func (r *Run) isBlocked(u *url.URL) bool {
	return r.config.Forbidden(u) || !site.Allowed(r.owner.Policy, u)
}

// isTrusted reports whether the owner has waived the pauses for steps on this page.
func (r *Run) isTrusted(address string) bool {
	u := webAddress(address)
	return u != nil && site.Trusted(r.owner.Policy, u)
}

// isOwnServer reports whether the agent may see and fill this page's sign-in.
func (r *Run) isOwnServer(address string) bool {
	return r.isTrusted(address) && site.IsLoopback(webAddress(address).Hostname())
}

// admit adds the site of an address that the agent names itself. Under the strict guard a further one needs the owner.
func (r *Run) admit(c *call, address *url.URL, confirmed bool) (err error) {
	if r.isBlocked(address) {
		return errBlockedSite
	}
	r.update(func() {
		name := r.foreignSite(address.String())
		if name != "" && r.owner.Policy.Strict && len(r.setting.Sites) > 0 {
			q := leavingQuestion(name, "open "+name)
			q.Control, q.standsAlone = "Open "+shortAddress(site.Redact(address.String())), true
			_, err = r.require(q, c.who, confirmed)
		}
		if err == nil {
			r.addSite(name)
		}
	})
	return err
}

// shortAddress is an address as people say it.
func shortAddress(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	return fence.Clip(strings.TrimSuffix(rest, "/"), 80)
}
