package run

import "github.com/roombrowser/roombrowser/internal/judge/site"

// noSockets is sites.blocks for websockets, as patterns for a new tab.
func (r *Run) noSockets() []string {
	patterns := site.BlockedSockets(r.owner.Policy)
	if r.config.NoSockets != nil {
		patterns = append(patterns, r.config.NoSockets()...)
	}
	return patterns
}
