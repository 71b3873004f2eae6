package engine

import (
	"slices"
	"testing"
)

func TestAnAllowedApplicationsSocketsAreExceptedButNeverTheEngines(t *testing.T) {
	o := &offLimits{allLocal: true, allowed: []server{{host: "localhost", port: 3000}}, servers: []server{{host: "localhost", port: 7420}}}
	patterns := o.socketPatterns()
	engine, excepted, local := slices.Index(patterns, "ws://{*.}?localhost{.}?:7420/*"), slices.Index(patterns, "!ws://localhost{.}?:3000/*"), slices.Index(patterns, "ws://{*.}?localhost{.}?:*/*")
	if engine < 0 || excepted < engine || local < excepted {
		t.Errorf("the first that fits counts, and the order is %q", patterns)
	}
}
