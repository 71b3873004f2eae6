package site

import (
	"cmp"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
)

// Allowed reports whether --allow-site and --block-site let a run load u. A block wins.
// An address without a host belongs to the page that made it, and is allowed.
func Allowed(p api.Policy, u *url.URL) bool {
	host := Canonical(origin(u).Hostname())
	if host == "" {
		return true
	}
	covers := func(value string) bool {
		named, ok := parseSite(value)
		return ok && (host == named || strings.HasSuffix(host, "."+named) && ofHost(host) == ofHost(named))
	}
	return !slices.ContainsFunc(p.BlockSites, covers) && (len(p.AllowSites) == 0 || slices.ContainsFunc(p.AllowSites, covers))
}

// Trusted reports whether --trust-site names exactly the host of u, and its port if it names one.
func Trusted(p api.Policy, u *url.URL) bool {
	u = origin(u)
	host, port := Canonical(u.Hostname()), cmp.Or(strings.TrimLeft(u.Port(), "0"), DefaultPort(u.Scheme))
	return slices.ContainsFunc(p.TrustSites, func(value string) bool {
		named, ok := parseTrusted(value)
		return ok && (named == host || named == net.JoinHostPort(host, port))
	})
}

// CheckPolicy validates the values of the site flags, and gives each list, and that of --ask-before, one spelling and order,
// so that two policies which mean the same compare equal.
func CheckPolicy(p *api.Policy) error {
	for _, flag := range []struct {
		name, example string
		values        *[]string
		parse         func(string) (string, bool)
	}{
		{"--trust-site", "one exact host, such as localhost:3000", &p.TrustSites, parseTrusted},
		{"--allow-site", "a site, such as example.com", &p.AllowSites, parseSite},
		{"--block-site", "a site, such as example.com", &p.BlockSites, parseSite},
	} {
		var clean []string
		for _, value := range *flag.values {
			if strings.TrimSpace(value) == "" {
				continue
			}
			named, ok := flag.parse(value)
			if !ok {
				return api.Errorf(api.BadInput, "%s cannot take %.80q. Give %s, and repeat the flag for more.", flag.name, Redact(value), flag.example)
			}
			clean = append(clean, named)
		}
		slices.Sort(clean)
		*flag.values = slices.Compact(clean)
	}
	var texts []string
	for _, value := range p.AskBefore {
		for line := range strings.Lines(value) { // a variable holds several
			if text := strings.ToLower(strings.Join(strings.Fields(line), " ")); text != "" {
				texts = append(texts, text)
			}
		}
	}
	slices.Sort(texts)
	p.AskBefore = slices.Compact(texts)
	return nil
}

// parseSite reads a value of --allow-site or --block-site. A subdomain stays one, and so covers
// less than its site, except for www, which people type when they mean the site.
func parseSite(value string) (string, bool) {
	host, _, ok := parseHost(strings.Replace(value, "*.", "", 1))
	if host == "www."+ofHost(host) {
		host = ofHost(host)
	}
	return host, ok
}

func parseTrusted(value string) (string, bool) {
	host, port, ok := parseHost(value)
	if port != "" {
		host = net.JoinHostPort(host, port)
	}
	return host, ok
}

var hostPattern = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)

// parseHost reads a host as people type or paste it: bare, with a port, or as a whole address.
func parseHost(value string) (host, port string, ok bool) {
	value = strings.TrimSpace(value)
	if _, err := netip.ParseAddr(value); err == nil {
		return Canonical(value), "", true
	}
	if !strings.Contains(value, "://") {
		value = "http://" + value
	}
	u, err := url.Parse(value)
	if err != nil || DefaultPort(u.Scheme) == "" {
		return "", "", false
	}
	if u.Port() != "" {
		n, err := strconv.ParseUint(u.Port(), 10, 16)
		if err != nil || n == 0 {
			return "", "", false
		}
		port = strconv.FormatUint(n, 10)
	}
	host = Canonical(u.Hostname())
	_, err = netip.ParseAddr(host)
	return host, port, err == nil || hostPattern.MatchString(host)
}
