package engine

import (
	"slices"
	"strconv"

	"github.com/roombrowser/roombrowser/internal/judge/site"
)

// The hosts of this machine and of its link, as patterns. Chrome has made 127.1 and the like plain before it matches them.
var (
	loopbackHosts  = []string{"*.localhost", `127.(\d+\.\d+\.\d+)`, "0.0.0.0", "::1", "::", `[\:\:ffff\:7f*]`}
	linkLocalHosts = []string{`169.254.(\d+\.\d+)`, `[fe80\:*]`, `[\:\:ffff\:a9fe\:*]`}
)

// socketPatterns is forbids for websockets, which Chrome can only be told about in advance. So no name is looked up.
func (o *offLimits) socketPatterns() (patterns []string) {
	add := func(port string, hosts ...string) {
		for _, host := range hosts {
			if host != "" {
				patterns = append(patterns, site.SocketPatterns(host, port)...)
			}
		}
	}
	o.mu.RLock()
	defer o.mu.RUnlock()
	for _, s := range o.servers {
		if port := strconv.Itoa(s.port); o.isThisMachine(s.host) {
			add(port, slices.Concat(loopbackHosts, o.machine)...)
		} else {
			add(port, s.host)
		}
	}
	if o.allLocal {
		for _, s := range o.allowed {
			for _, pattern := range site.SocketPatterns(s.host, strconv.Itoa(s.port)) {
				patterns = append(patterns, "!"+pattern)
			}
		}
		add("*", slices.Concat(loopbackHosts, linkLocalHosts)...)
	}
	return patterns
}
