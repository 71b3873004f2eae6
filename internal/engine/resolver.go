package engine

import (
	"context"
	"net"
	"net/netip"
	"sync"
	"time"
)

const (
	lookupWithin = 2 * time.Second
	namesKeptFor = 30 * time.Second // a page's requests come in bursts to the same few names
)

// resolver looks names up, and remembers the answers briefly. The zero value is ready for use.
type resolver struct {
	mu      sync.Mutex
	since   time.Time
	lookups map[string]func() []netip.Addr
}

// resolve answers nothing for a name that is unknown here: a proxy or a remote Chrome may still know it.
func (r *resolver) resolve(name string) []netip.Addr {
	r.mu.Lock()
	if time.Since(r.since) > namesKeptFor {
		r.since, r.lookups = time.Now(), map[string]func() []netip.Addr{}
	}
	lookup := r.lookups[name]
	if lookup == nil {
		lookup = sync.OnceValue(func() []netip.Addr {
			ctx, cancel := context.WithTimeout(context.Background(), lookupWithin)
			defer cancel()
			addresses, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", name)
			return addresses
		})
		r.lookups[name] = lookup
	}
	r.mu.Unlock()
	return lookup()
}
