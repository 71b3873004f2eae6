// Package auth saves the sign-ins of some sites as an encrypted bundle, and loads one into a Chrome.
// A bundle holds cookies, local storage and session storage. Neither saving nor loading sends a
// request to a site, and no function here puts a value into an error or a summary.
package auth

import (
	"encoding/json"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/judge/site"
)

const (
	bundleKind    = "roombrowser.auth"
	bundleVersion = 1

	// maxBundle is room for several origins that fill Chrome's 5 MB of local storage.
	maxBundle = 64 << 20
)

// Bundle is the stored form of some sites' sign-ins.
type Bundle struct {
	Kind    string    `json:"kind"`
	Version int       `json:"version"`
	Name    string    `json:"name"`
	Saved   time.Time `json:"saved"`
	Sites   Sites     `json:"sites"`
	Cookies []Cookie  `json:"cookies"`
	Local   Storage   `json:"local_storage"`
	Session Storage   `json:"session_storage"`
}

// Storage holds each origin's items as a JSON list of [key, value] pairs. They stay in the page's
// own JSON because a Go string cannot hold the lone surrogates that compressed values do.
type Storage map[string]json.RawMessage

// Summary describes b.
func (b *Bundle) Summary() api.BundleSummary {
	return api.BundleSummary{Name: b.Name, Saved: b.Saved, Sites: b.Sites, Cookies: len(b.Cookies), Local: len(b.Local), Session: len(b.Session)}
}

// decode reads a bundle, and refuses one that holds anything beyond the sites that it lists.
func decode(data []byte) (*Bundle, error) {
	var b Bundle
	err := json.Unmarshal(data, &b)
	switch {
	case b.Kind != bundleKind:
		return nil, api.Errorf(api.BadInput, "it holds no roombrowser bundle")
	case b.Version > bundleVersion:
		return nil, api.Errorf(api.BadInput, "a newer roombrowser wrote it (format %d), so upgrade this one", b.Version)
	case err != nil || !b.consistent():
		return nil, api.Errorf(api.BadInput, "its content is not as roombrowser writes it")
	}
	return &b, nil
}

func (b *Bundle) consistent() bool {
	name, err := api.Name("bundle", b.Name)
	if err != nil || name != b.Name {
		return false
	}
	if sites, err := ParseSites(b.Sites); err != nil || !slices.Equal(sites, b.Sites) {
		return false
	}
	for _, storage := range []Storage{b.Local, b.Session} {
		for origin, items := range storage {
			if !b.Sites.coverOrigin(origin) || json.Unmarshal(items, new([][2]string)) != nil {
				return false
			}
		}
	}
	return !slices.ContainsFunc(b.Cookies, func(c Cookie) bool { return !b.Sites.coverCookie(c) })
}

// Sites are the values of --site. As with --allow-site, a subdomain covers less than its site.
type Sites []string

// ParseSites reads sites as people type or paste them.
func ParseSites(values []string) (Sites, error) {
	policy := api.Policy{AllowSites: slices.Clone(values)}
	if err := site.CheckPolicy(&policy); err != nil {
		return nil, api.Errorf(api.BadInput, "%s", strings.Replace(err.Error(), "--allow-site", "--site", 1))
	}
	if len(policy.AllowSites) == 0 {
		return nil, api.Errorf(api.BadInput, "Name the sites to save, as in --site example.com.")
	}
	return policy.AllowSites, nil
}

func (s Sites) coverHost(host string) bool {
	return host != "" && site.Allowed(api.Policy{AllowSites: s}, &url.URL{Host: net.JoinHostPort(strings.Trim(host, "[]"), "0")})
}

func (s Sites) coverOrigin(origin string) bool {
	u, err := url.Parse(origin)
	return err == nil && origin == originOf(origin) && s.coverHost(u.Hostname())
}

// coverCookie also takes a parent domain's cookie, which a named subdomain is sent.
func (s Sites) coverCookie(c Cookie) bool {
	domain, shared := strings.CutPrefix(c.Domain, ".")
	return s.coverHost(domain) || shared && slices.ContainsFunc(s, func(named string) bool { return strings.HasSuffix(named, c.Domain) })
}

// originOf is the origin of a web address as a page spells it, or "".
func originOf(address string) string {
	u := site.Parse(address)
	if u == nil {
		return ""
	}
	return u.Scheme + "://" + strings.TrimSuffix(u.Host, ":"+site.DefaultPort(u.Scheme))
}
