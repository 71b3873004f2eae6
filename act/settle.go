package act

import (
	"context"
	"errors"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
)

const (
	// settleWait is how long a page may go on loading before it is answered as it is.
	settleWait = 8 * time.Second

	// The longest timers that are waited for, in ms. A search box's debounce is slower than anything that a click sets off.
	clickTimer  = 600
	typingTimer = 1000
)

// Settle waits until the tab has done what the step set off: its navigations, its requests, its timers and
// the changes that follow them. plan is nil for a step without input. loading says that it was still at it.
func Settle(ctx context.Context, tab *chrome.Tab, plan *Plan) (loading bool, err error) {
	settled, err := SettleAhead(ctx, tab, plan, nil)
	return settled.Loading, err
}

// Settled is how a page came to rest.
type Settled struct {
	Loading bool // it was still at it
	AtLull  bool // it has not changed since the lull
}

// SettleAhead is Settle for a caller who has slow work to begin, such as a picture. At the first lull, when only one
// more frame can tell whether the page is done, it calls atLull, which may be nil.
func SettleAhead(ctx context.Context, tab *chrome.Tab, plan *Plan, atLull func()) (Settled, error) {
	frames, timer := []*chrome.Frame{tab.Main()}, clickTimer
	if plan != nil {
		if f := plan.Control.Frame; f != nil && f.Tab() == tab && f != tab.Main() {
			frames = []*chrome.Frame{f, tab.Main()}
		}
		if plan.step.Action == api.Type {
			timer = typingTimer
		}
	}
	var lull rest // if that was what the last round found
	for end := time.Now().Add(settleWait); ; {
		document := tab.Now().Document
		busy, _ := tab.Busy()
		if err := idle(ctx, tab, end); err != nil {
			return Settled{}, err
		}
		if tab.Now().Document != document {
			end, frames, lull = time.Now().Add(settleWait), frames[len(frames)-1:], rest{}
		}
		now, err := quiet(ctx, frames, timer, atLull != nil && len(frames) == 1 && time.Until(end) > time.Second, end)
		wait, overdue := tab.Busy()
		unchanged := lull.Lull && lull.Changes == now.Changes && busy <= 0
		switch lull = (rest{}); {
		case err != nil && !errors.Is(err, chrome.ErrNavigated):
			return Settled{}, err
		case tab.Navigating():
		case time.Now().After(end):
			return Settled{Loading: true}, nil
		case err != nil || wait > 0:
		case now.Lull:
			atLull()
			lull, atLull = now, nil
		default:
			return Settled{Loading: overdue || !now.Parsed, AtLull: unchanged}, nil
		}
	}
}

// idle waits for the step's requests until end, and for the tab's navigation as long as ctx allows:
// the page cannot be read before it arrives.
func idle(ctx context.Context, tab *chrome.Tab, end time.Time) error {
	for {
		state, changed := tab.State()
		wait, _ := tab.Busy()
		if !tab.Navigating() {
			wait = min(wait, time.Until(end))
		}
		switch {
		case state.Ended:
			return chrome.ErrGone
		case state.Blocked:
			return chrome.ErrBlocked
		case wait <= 0:
			return nil
		}
		select {
		case <-changed:
		case <-time.After(wait):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// rest is what the page script's quiet returns.
type rest struct {
	Parsed, Lull bool
	Changes      int // how many the document has seen
}

// quiet waits in each frame until it stops changing. A page whose scripts are switched off never says so.
func quiet(ctx context.Context, frames []*chrome.Frame, timer int, untilLull bool, end time.Time) (last rest, err error) {
	bounded, cancel := context.WithDeadline(ctx, end)
	defer cancel()
	for _, frame := range frames {
		err = frame.Call(bounded, &last, "quiet", timer, untilLull)
	}
	if ctx.Err() == nil && bounded.Err() != nil {
		return rest{}, nil
	}
	return last, err
}

// FreshFrame waits until the tab's page has drawn a frame that knows of every command sent so far.
func FreshFrame(ctx context.Context, tab *chrome.Tab) error {
	return tab.Main().Call(ctx, nil, "freshFrame")
}

// NextChange waits until the tab's page changes, or for that long.
func NextChange(ctx context.Context, tab *chrome.Tab, most time.Duration) error {
	if err := tab.Main().Call(ctx, nil, "nextChange", most.Milliseconds()); !errors.Is(err, chrome.ErrNavigated) {
		return err
	}
	return nil
}
