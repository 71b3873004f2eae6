// Package site says which site an address belongs to, what the policy flags allow there, and
// which parts of an address must stay out of records. It never looks a name up.
package site

import (
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

// Of is the site of u: its registrable domain, or its host if that is an IP address or has no dot.
// It is "" for an address without a host, such as about:blank.
func Of(u *url.URL) string {
	return ofHost(Canonical(origin(u).Hostname()))
}

func ofHost(host string) string {
	if _, err := netip.ParseAddr(host); err == nil {
		return host
	}
	if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return domain
	}
	return host
}

// origin unwraps an address such as blob:https://example.com/1.
func origin(u *url.URL) *url.URL {
	if u.Scheme == "blob" || u.Scheme == "filesystem" {
		if inner, err := url.Parse(u.Opaque); err == nil {
			return inner
		}
	}
	return u
}

// IsLoopback reports whether host, with or without a port, names this machine.
func IsLoopback(host string) bool {
	host = Canonical(host)
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback() || ip.IsUnspecified() // a connection to 0.0.0.0 reaches this machine
	}
	switch host {
	case "localhost", "localhost.localdomain", "localhost6", "localhost6.localdomain6", "ip6-localhost", "ip6-loopback":
		return true
	}
	return strings.HasSuffix(host, ".localhost")
}

// IsLocal reports whether host, with or without a port, is loopback or link-local.
func IsLocal(host string) bool {
	ip, err := netip.ParseAddr(Canonical(host))
	return err == nil && ip.IsLinkLocalUnicast() || IsLoopback(host)
}

// hostNames maps names as browsers do, which take an underscore or a leading hyphen.
var hostNames = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))

// Canonical is the one spelling of a host: no port, brackets or final dot, in lower-case ASCII.
func Canonical(host string) string {
	if bare, _, err := net.SplitHostPort(host); err == nil {
		host = bare
	}
	host = strings.Trim(host, "[]")
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.WithZone("").Unmap().String()
	}
	if decoded, err := url.PathUnescape(host); err == nil {
		host = decoded
	}
	if ascii, err := hostNames.ToASCII(host); err == nil {
		host = ascii
	}
	host = strings.TrimRight(strings.ToLower(host), ".")
	if ip, ok := parseIPv4(host); ok {
		return ip.String()
	}
	return host
}

// parseIPv4 reads every spelling that a browser does: 127.1, 0x7f.0.0.1, 0177.0.0.1, 2130706433.
func parseIPv4(host string) (netip.Addr, bool) {
	parts := strings.Split(host, ".")
	if len(parts) > 4 {
		return netip.Addr{}, false
	}
	var address uint64
	for i, part := range parts {
		bits, shift := 8, 24-8*i
		if i == len(parts)-1 {
			bits, shift = 32-8*i, 0 // the last part fills what is left
		}
		base := 10
		if hex, ok := strings.CutPrefix(part, "0x"); ok {
			part, base = "0"+hex, 16
		} else if strings.HasPrefix(part, "0") {
			base = 8
		}
		n, err := strconv.ParseUint(part, base, bits)
		if err != nil {
			return netip.Addr{}, false
		}
		address |= n << shift
	}
	return netip.AddrFrom4([4]byte{byte(address >> 24), byte(address >> 16), byte(address >> 8), byte(address)}), true
}
