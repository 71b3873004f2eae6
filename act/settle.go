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
	frames, timer := []*chrome.Frame{tab.Main()}, clickTimer
	if plan != nil {
		if f := plan.Control.Frame; f != nil && f.Tab() == tab && f != tab.Main() {
			frames = []*chrome.Frame{f, tab.Main()}
		}
		if plan.step.Action == api.Type {
			timer = typingTimer
		}
	}
	for end := time.Now().Add(settleWait); ; {
		document := tab.Now().Document
		if err := idle(ctx, tab, end); err != nil {
			return false, err
		}
		if tab.Now().Document != document {
			end, frames = time.Now().Add(settleWait), frames[len(frames)-1:]
		}
		parsed, err := quiet(ctx, frames, timer, end)
		wait, overdue := tab.Busy()
		switch {
		case err != nil && !errors.Is(err, chrome.ErrNavigated):
			return false, err
		case tab.Navigating():
		case time.Now().After(end):
			return true, nil
		case err == nil && wait <= 0:
			return overdue || !parsed, nil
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

// quiet waits in each frame until it stops changing. A page whose scripts are switched off never says so.
func quiet(ctx context.Context, frames []*chrome.Frame, timer int, end time.Time) (parsed bool, err error) {
	bounded, cancel := context.WithDeadline(ctx, end)
	defer cancel()
	for _, frame := range frames {
		err = frame.Call(bounded, &parsed, "quiet", timer)
	}
	if ctx.Err() == nil && bounded.Err() != nil {
		return false, nil
	}
	return parsed, err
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
