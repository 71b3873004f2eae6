package engine

import (
	"net"
	"net/netip"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/roombrowser/roombrowser/internal/judge/site"
)

// offLimits knows the addresses that no run's Chrome may load. In the engine's live view a model could
// approve its own steps, and at an endpoint it could drive a Chrome around every guard.
type offLimits struct {
	allLocal bool     // every loopback and link-local address, since a server's neighbours trust those
	allowed  []server // the exceptions to that, which an operator has named
	machine  []string // this machine's names and addresses, beyond loopback
	resolve  func(name string) []netip.Addr

	mu      sync.RWMutex
	servers []server
}

// server is a host and port that is off limits.
type server struct {
	host string
	port int

	// siblings matches the hosts of the other members' Chromes, where an endpoint's host holds {member}.
	siblings *regexp.Regexp
}

func newOffLimits(port int, d door) *offLimits {
	o := &offLimits{allLocal: d.public != nil, resolve: new(resolver).resolve}
	name, _ := os.Hostname()
	o.machine = []string{site.Canonical(name), site.Canonical(d.listenHost)}
	addresses, _ := net.InterfaceAddrs() // a sandbox may hide them, and then the door still refuses
	for _, address := range addresses {
		ip, _, _ := strings.Cut(address.String(), "/")
		o.machine = append(o.machine, site.Canonical(ip))
	}
	o.servers = []server{{host: "localhost", port: port}}
	if d.public != nil {
		o.servers = append(o.servers, serverAt(d.public))
	}
	return o
}

func serverAt(u *url.URL) server {
	port, _ := strconv.Atoi(site.Port(u))
	return server{host: site.Canonical(u.Hostname()), port: port}
}

// addEndpoint puts a member's endpoint off limits for every run, and with it those that differ only in the host's {member}.
func (o *offLimits) addEndpoint(pattern, member string) {
	u, err := endpointOf(pattern, member)
	if err != nil {
		return
	}
	added := serverAt(u)
	const anyone = "0anyone0"
	if general, err := endpointOf(pattern, anyone); err == nil && strings.Contains(general.Hostname(), anyone) {
		hosts := strings.ReplaceAll(regexp.QuoteMeta(site.Canonical(general.Hostname())), anyone, ".+")
		added.siblings = regexp.MustCompile(`^` + hosts + `(\.|$)`) // a search domain may follow
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if !slices.ContainsFunc(o.servers, func(s server) bool {
		return s.host == added.host && s.port == added.port && (s.siblings != nil || added.siblings == nil)
	}) {
		o.servers = append(o.servers, added)
	}
}

// forbids reports whether u is off limits. It looks u's name up only if the answer could matter.
func (o *offLimits) forbids(u *url.URL) bool {
	if site.DefaultPort(u.Scheme) == "" {
		return false
	}
	asked := serverAt(u)
	o.mu.RLock()
	servers := o.servers // only ever appended to
	o.mu.RUnlock()

	allLocal := o.allLocal && !slices.Contains(o.allowed, asked)
	if allLocal && site.IsLocal(asked.host) {
		return true
	}
	for _, s := range servers {
		if s.port == asked.port && o.isAt(s, asked.host) {
			return true
		}
	}
	return allLocal && slices.ContainsFunc(o.spellings(asked.host), site.IsLocal)
}

// isAt reports whether host, on the port of s, may be s.
func (o *offLimits) isAt(s server, host string) bool {
	switch {
	case host == s.host || s.siblings != nil && s.siblings.MatchString(host):
		return true
	case o.isThisMachine(s.host):
		return o.isThisMachine(host) || slices.ContainsFunc(o.spellings(host), o.isThisMachine)
	case s.port == 80 || s.port == 443:
		return false // unrelated sites share an address there, and are told apart by name
	}
	own := o.spellings(s.host)
	return slices.ContainsFunc(o.spellings(host), func(spelling string) bool {
		ip, _ := netip.ParseAddr(spelling)
		return slices.Contains(own, spelling) || s.siblings != nil && ip.IsPrivate() // a sibling's address cannot be known
	})
}

func (o *offLimits) isThisMachine(host string) bool {
	return site.IsLoopback(host) || host != "" && slices.Contains(o.machine, host)
}

// spellings is host and the addresses that it stands for.
func (o *offLimits) spellings(host string) []string {
	all := []string{host}
	if _, err := netip.ParseAddr(host); err != nil && !site.IsLoopback(host) {
		for _, ip := range o.resolve(host) {
			all = append(all, ip.Unmap().WithZone("").String())
		}
	}
	return all
}
