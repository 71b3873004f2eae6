package site

import (
	"cmp"
	"net/url"
	"strings"
)

// Parse reads a whole http or https address, and is nil for anything else.
func Parse(address string) *url.URL {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return nil
	}
	return u
}

// DefaultPort is "" for a scheme that reaches no server.
func DefaultPort(scheme string) string {
	switch scheme {
	case "http", "ws":
		return "80"
	case "https", "wss":
		return "443"
	}
	return ""
}

// Port is the port that u names, or else its scheme's.
func Port(u *url.URL) string { return cmp.Or(u.Port(), DefaultPort(u.Scheme)) }
