// Package propertytest checks properties on the same cases in every run, so that a test fails only after a change.
// To try others, pass -rapid.seed=N to go test, or 0 for a random seed.
package propertytest

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Rapid takes its seed only as a flag. This runs before the flags are parsed, so one that is given still wins.
func init() {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1") // a number always parses
	}
}

// Check is rapid.Check with the fixed seed.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	rapid.Check(t, property)
}
