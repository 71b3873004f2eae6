package engine

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/engine/home"
	"github.com/roombrowser/roombrowser/internal/judge/site"
)

// checkCaller checks what becomes a path or picks a browser, and gives it one spelling.
// Afterwards Profile is set exactly when the Chrome is a lasting one of ours.
func checkCaller(who api.Caller) (_ api.Caller, err error) {
	if who.Member, err = api.Name("member", who.Member); err != nil {
		return who, err
	}
	switch {
	case who.Browser.Endpoint != "" && (who.Profile != "" || who.Ephemeral || who.Auth != ""):
		return who, api.Errorf(api.BadInput, "With --endpoint the profile is that Chrome's own, so --profile, --ephemeral and --auth cannot be used. Drop them, or drop --endpoint.")
	case who.Browser.Endpoint != "":
		_, err = endpointOf(who.Browser.Endpoint, "1") // a name that will do in any part of an address
	case who.Ephemeral && who.Profile != "":
		return who, api.Errorf(api.BadInput, "--ephemeral is a blank profile, so it cannot go with --profile. Drop one of them.")
	case !who.Ephemeral:
		who.Profile, err = api.Name("profile", cmp.Or(who.Profile, home.DefaultProfile))
	}
	if err != nil {
		return who, err
	}
	// CheckPolicy sorts in place, and callers over HTTP share their lists.
	p := &who.Policy
	p.TrustSites, p.AllowSites, p.BlockSites = slices.Clone(p.TrustSites), slices.Clone(p.AllowSites), slices.Clone(p.BlockSites)
	return who, site.CheckPolicy(p)
}

// endpointOf is the address of a member's Chrome. It may hold a secret, so errors never quote it.
func endpointOf(pattern, member string) (*url.URL, error) {
	u, err := url.Parse(strings.ReplaceAll(pattern, api.MemberPlaceholder, member))
	if err != nil || u.Hostname() == "" || site.DefaultPort(u.Scheme) == "" {
		return nil, api.Errorf(api.BadInput, "--endpoint must be an http or ws address, such as http://127.0.0.1:9222 or ws://chrome-{member}:9222.")
	}
	return u, nil
}

// identify is what a run keeps of a checked caller, in memory and in its journal. Chrome's arguments
// and an endpoint's path and query may hold secrets, so every open brings those anew.
func identify(who api.Caller) api.Caller {
	who.Turn, who.Advisor, who.CanAsk, who.Remote = nil, nil, false, false
	who.Browser = api.Browser{Endpoint: endpointID(who)}
	return who
}

// endpointID is an address that tells attached Chromes apart without their secrets: the host and port,
// and a hash of the rest. It outlasts a restart of that Chrome.
func endpointID(who api.Caller) string {
	u, err := endpointOf(who.Browser.Endpoint, who.Member)
	if err != nil {
		return ""
	}
	path, _, _ := strings.Cut(u.Path, "/devtools/browser")
	sum := sha256.Sum256([]byte(strings.TrimSuffix(path, "/") + "?" + u.RawQuery))
	return fmt.Sprintf("//%s#%x", net.JoinHostPort(u.Hostname(), site.Port(u)), sum[:4])
}

// checkSameSettings keeps a run that is opened again from slipping into another profile or a laxer policy.
func checkSameSettings(owner, again api.Caller) error {
	p, q := owner.Policy, again.Policy
	var what string
	switch {
	case owner.Profile != again.Profile || owner.Ephemeral != again.Ephemeral || owner.Browser.Endpoint != again.Browser.Endpoint:
		what = "another profile (--profile, --ephemeral or --endpoint)"
	case p.ChatApproval != q.ChatApproval || p.Strict != q.Strict || p.AllowEval != q.AllowEval ||
		!slices.Equal(p.TrustSites, q.TrustSites) || !slices.Equal(p.AllowSites, q.AllowSites) || !slices.Equal(p.BlockSites, q.BlockSites) ||
		!slices.Equal(p.AskBefore, q.AskBefore):
		what = "other policy flags"
	default:
		return nil
	}
	return api.Errorf(api.BadInput, "Your run in this room was opened with %s, which it keeps. Use the same flags, close it first with browser_close, or choose another --room.", what)
}
