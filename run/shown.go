package run

import (
	"context"
	"crypto/rand"
	_ "embed" // for the page script
	"regexp"
	"slices"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/view"
)

//go:embed shown.js
var shownJS string

// tickWait is long enough for a clock that counts seconds to move.
const tickWait = 1100 * time.Millisecond

// shown is a step as the owner is shown it: all that an approval covers.
type shown struct {
	content string
	handle  view.Handle

	Place string   // the control's among its twins
	Text  []string // around the control
	Sums  []string // anywhere on its page
}

func showing(ctx context.Context, a *attempt) (shown, error) {
	s, control := shown{content: a.content(), handle: a.control().Handle}, a.control()
	if control.Frame == nil {
		return s, nil
	}
	return s, control.Frame.Call(ctx, &s, "shownWith", control.Handle)
}

// fit gives a card the Fit of an earlier one if the owner could not tell them apart, and else one of its own.
func (k *card) fit(ctx context.Context, earlier *card) (err error) {
	k.question.Fit = rand.Text()
	if k.shown, err = showing(ctx, k.attempt); err != nil || earlier == nil {
		return err
	}
	seen, now, pays := earlier.shown, k.shown, k.question.Change.Harm == api.HarmPay
	if seen.content != now.content || seen.handle != now.handle && seen.Place != now.Place || pays && !slices.Equal(seen.Sums, now.Sums) {
		return nil
	}
	same := sameText(seen.Text, now.Text, now.Text, nil)
	if !same && len(seen.Text) == len(now.Text) { // what differs may be a clock, which will move again
		select {
		case <-time.After(tickWait):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		later, err := showing(ctx, k.attempt)
		if err != nil {
			return err
		}
		same = sameText(seen.Text, now.Text, later.Text, now.Sums) && (!pays || slices.Equal(seen.Sums, later.Sums))
	}
	if same {
		k.question.Fit = earlier.question.Fit
	}
	return nil
}

var (
	digits  = regexp.MustCompile(`\p{Nd}+`)
	timeAgo = regexp.MustCompile(`(?i)\b(just now|(an?|\d+|a few|less than a|about \w+) ?\pL+ ago)\b|\b(vor|il y a|hace) \d+ \pL+|\d+ ?\pL{1,3}前|\d+ \pL+ trước`)
)

// sameText reports whether the pieces of text that the owner saw still show. A piece may differ in how long ago
// something was, and in numbers that have moved yet again by a later reading, unless it is one of the sums of money.
func sameText(seen, now, later, sums []string) bool {
	if len(seen) != len(now) || len(later) != len(now) {
		return false
	}
	equalBut := func(pattern *regexp.Regexp, a, b string) bool {
		return pattern.ReplaceAllString(a, "#") == pattern.ReplaceAllString(b, "#")
	}
	for i, piece := range now {
		ticks := piece != later[i] && equalBut(digits, seen[i], piece) && equalBut(digits, piece, later[i]) && !slices.Contains(sums, piece)
		if !ticks && (!equalBut(timeAgo, seen[i], piece) || !equalBut(timeAgo, piece, later[i])) {
			return false
		}
	}
	return true
}
