// Package propertytest checks properties on the same cases in every run, so that a test fails only after a change.
// To try others, pass -rapid.seed=N to go test, or 0 for a random seed.
package propertytest

import (
	"cmp"
	"flag"
	"math/rand/v2"
	"strconv"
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

// Sample draws n cases by the same seed, for a property that is too slow for Check's hundred, such as one that needs Chrome.
// -rapid.checks=N draws that many instead.
func Sample[V any](n int, generator *rapid.Generator[V]) []V {
	flag.Visit(func(given *flag.Flag) {
		if given.Name == "rapid.checks" {
			n, _ = strconv.Atoi(given.Value.String()) // it has parsed once
		}
	})
	seed, _ := strconv.Atoi(flag.Lookup("rapid.seed").Value.String())
	seed = cmp.Or(seed, rand.Int())
	cases := make([]V, n)
	for i := range cases {
		cases[i] = generator.Example(seed + i)
	}
	return cases
}
