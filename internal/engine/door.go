package engine

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// door stands before every network route. It turns away what a web page elsewhere could make
// a browser send: a Host that was rebound to this machine, and another site's Origin.
type door struct {
	public     *url.URL // nil for a local engine
	listenHost string
	next       http.Handler
}

func (d door) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Frame-Options", "DENY")
	w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	switch {
	case !d.knowsHost(r):
		http.Error(w, "This engine does not answer to that host name. To reach it by one, start it with --public-url.", http.StatusMisdirectedRequest)
	case !d.knowsOrigin(r):
		http.Error(w, "This engine takes no requests from other sites' pages.", http.StatusForbidden)
	case d.public != nil && d.public.Path != "" && r.URL.Path == d.public.Path:
		http.Redirect(w, r, d.public.String()+"/", http.StatusFound)
	case d.public != nil && d.public.Path != "" && strings.HasPrefix(r.URL.Path, d.public.Path+"/"):
		http.StripPrefix(d.public.Path, d.next).ServeHTTP(w, r) // the proxy has left that to us
	default:
		d.next.ServeHTTP(w, r)
	}
}

// knowsHost ignores the port, which a tunnel or a container's mapping changes.
func (d door) knowsHost(r *http.Request) bool {
	host := hostOf(r)
	if ip, err := netip.ParseAddr(host); err == nil {
		reached, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
		if ip.IsLoopback() || ok && ip == reached.AddrPort().Addr().Unmap() { // as a health probe names it
			return true
		}
	}
	return host == "localhost" || host != "" && strings.EqualFold(host, d.listenHost) || d.isPublic(host)
}

func (d door) knowsOrigin(r *http.Request) bool {
	for _, origin := range r.Header.Values("Origin") {
		public := d.public != nil && strings.EqualFold(origin, d.public.Scheme+"://"+d.public.Host)
		direct := !d.isPublic(hostOf(r)) || d.public.Scheme == "http"
		if !public && (!direct || !strings.EqualFold(origin, "http://"+r.Host)) {
			return false
		}
	}
	return true
}

func (d door) isPublic(host string) bool { return d.public != nil && host == d.public.Hostname() }

func hostOf(r *http.Request) string { return strings.ToLower((&url.URL{Host: r.Host}).Hostname()) }
