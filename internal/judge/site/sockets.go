package site

import (
	"net/netip"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
)

// SocketPatterns are the URL patterns of the websockets to a host, on a port or with "*" on any.
// A host that starts with "*." stands for the hosts below it too.
func SocketPatterns(host, port string) []string {
	host, below := strings.CutPrefix(host, "*.")
	if ip, err := netip.ParseAddr(host); err == nil && ip.Is6() {
		host = "[" + strings.ReplaceAll(host, ":", `\:`) + "]"
	} else if err != nil && below {
		host = "{*.}?" + host + "{.}?"
	} else if err != nil {
		host += "{.}?"
	}
	return []string{"ws://" + host + ":" + port + "/*", "wss://" + host + ":" + port + "/*"}
}

// BlockedSockets are the patterns for --block-site.
func BlockedSockets(p api.Policy) (patterns []string) {
	for _, value := range p.BlockSites {
		if named, ok := parseSite(value); ok {
			if ofHost("a."+named) == ofHost(named) {
				named = "*." + named
			}
			patterns = append(patterns, SocketPatterns(named, "*")...)
		}
	}
	return patterns
}
