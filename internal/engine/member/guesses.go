package member

import (
	"maps"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
)

// An account may mistype a pairing code a few times. Then it waits ever longer, and then it is refused.
const (
	freeGuesses = 3
	firstWait   = 5 * time.Second
	mostGuesses = 8
	refusedFor  = time.Hour

	maxGuessers = 10_000 // accounts cost nothing on some platforms
)

// guesses holds each account's tries since it last had a code right.
type guesses map[string]tries

type tries struct {
	n    int
	last time.Time
}

// try counts a guess, and says why if it may not even be checked.
func (g guesses) try(account string, now time.Time) error {
	if len(g) >= maxGuessers {
		maps.DeleteFunc(g, func(_ string, t tries) bool { return now.Sub(t.last) >= refusedFor })
	}
	before, known := g[account]
	if now.Sub(before.last) >= refusedFor {
		before = tries{}
	}
	if before.n >= mostGuesses || !known && len(g) >= maxGuessers {
		return api.Errorf(api.Limit, "Too many wrong codes have been tried. Try again in an hour, with a new code from: roombrowser pair")
	}
	g[account] = tries{before.n + 1, now}
	if before.n >= freeGuesses && now.Sub(before.last) < firstWait<<(before.n-freeGuesses) {
		return api.Errorf(api.Limit, "That code was not checked, since several were wrong. Wait %.0f seconds before the next.", (firstWait << (before.n + 1 - freeGuesses)).Seconds())
	}
	return nil
}
