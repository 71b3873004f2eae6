package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/view"
)

const (
	maxTabs = 12

	startWait = 60 * time.Second // for Chrome to start and open a tab, on a slow machine
	pulseWait = 3 * time.Second  // a page that takes longer to say anything is frozen
)

// tabs are the run's tabs, in the order opened.
type tabs struct {
	open    []numberedTab
	current *chrome.Tab // nil before the first open, and after a death
	last    int
}

type numberedTab struct {
	*chrome.Tab
	number int
	title  string // as last read; empty for a page that is withheld
}

func (t *tabs) add(tab *chrome.Tab) {
	t.last++
	t.open = append(t.open, numberedTab{Tab: tab, number: t.last})
}

func (t *tabs) index(tab *chrome.Tab) int {
	return slices.IndexFunc(t.open, func(n numberedTab) bool { return n.Tab == tab })
}

// remove forgets a tab. If it was the current one, its opener returns, or else the newest.
func (t *tabs) remove(tab *chrome.Tab) {
	t.open = slices.DeleteFunc(t.open, func(n numberedTab) bool { return n.Tab == tab })
	switch {
	case t.current != tab:
	case t.index(tab.Opener()) >= 0:
		t.current = tab.Opener()
	case len(t.open) > 0:
		t.current = t.open[len(t.open)-1].Tab
	default:
		t.current = nil
	}
}

// tab is the current tab.
func (r *Run) tab() (*chrome.Tab, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.tabs.current == nil {
		return nil, errGone
	}
	return r.tabs.current, nil
}

var pageScripts = sync.OnceValues(func() (isolated, hooks string) {
	isolated, hooks = view.Scripts()
	return isolated + act.Script(), hooks
})

// openTab opens a blank tab and makes it the current one.
func (r *Run) openTab(ctx context.Context, device chrome.Device) error {
	ctx, cancel := context.WithTimeout(ctx, startWait)
	defer cancel()
	browser, err := r.config.Browser(ctx)
	if err != nil {
		return err
	}
	setup := &chrome.Setup{Device: device, Events: events{r}}
	setup.Script, setup.Hooks = pageScripts()
	tab, err := browser.OpenTab(ctx, setup)
	if err != nil {
		return err
	}
	if prepare := r.config.Prepare; prepare != nil {
		if err := prepare(ctx, tab); err != nil {
			tab.Close()
			return err
		}
	}
	r.update(func() {
		r.tabs.add(tab)
		r.tabs.current = tab
	})
	if r.life.Err() != nil { // suspended meanwhile
		r.closeTabs()
	}
	return nil
}

// readyTab makes sure that the current tab can go to a new address. One that is frozen,
// caught in its own dialogs or of another device is replaced.
func (r *Run) readyTab(ctx context.Context, device chrome.Device) error {
	tab, err := r.tab()
	switch {
	case err != nil:
	case tab.Device() != device:
		r.closeTabs()
	case responds(ctx, tab):
		return nil
	default:
		defer func() { go tab.Close() }() // Chrome takes a while to give up on it
		r.update(func() { r.tabs.remove(tab) })
	}
	return r.openTab(ctx, device)
}

func responds(ctx context.Context, tab *chrome.Tab) bool {
	ctx, cancel := context.WithTimeout(ctx, pulseWait)
	defer cancel()
	tab.Answer(false, "", "")
	if tab.Navigating() {
		chrome.Send(tab.Session(), page.StopLoading, cdp.Empty{})
	}
	_, err := tab.Main().Evaluate(ctx, "0")
	return err == nil || errors.Is(err, chrome.ErrNavigated)
}

func (r *Run) closeTabs() {
	var open []numberedTab
	r.update(func() { open, r.tabs.open, r.tabs.current = r.tabs.open, nil, nil })
	var closing sync.WaitGroup
	for _, tab := range open {
		closing.Go(tab.Close)
	}
	closing.Wait()
}

// tabNumbered is the tab with that number, or with 0 the current one.
func (r *Run) tabNumbered(number int) (*chrome.Tab, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, tab := range r.tabs.open {
		if tab.number == number || number == 0 && tab.Tab == r.tabs.current {
			return tab.Tab, nil
		}
	}
	return nil, api.Errorf(api.BadInput, "The run has no tab %d. browser_view with show: tabs lists them.", number)
}

func (r *Run) switchTab(_ context.Context, step api.Step) error {
	tab, err := r.tabNumbered(step.Tab)
	if err == nil {
		tab.Raise()
		r.update(func() { r.tabs.current = tab })
	}
	return err
}

func (r *Run) closeTab(_ context.Context, step api.Step) error {
	tab, err := r.tabNumbered(step.Tab)
	if err != nil {
		return err
	}
	if r.tabCount() == 1 {
		return api.Errorf(api.NoEffect, "That is the run's only tab. browser_close ends the run.")
	}
	tab.Close()
	return nil
}

func (r *Run) newTab(ctx context.Context, step api.Step) error {
	if r.tabCount() >= maxTabs {
		return api.Errorf(api.Limit, "A run has at most %d tabs. Close one with close_tab.", maxTabs)
	}
	tab, err := r.tab()
	if err == nil {
		err = r.openTab(ctx, tab.Device())
	}
	if err != nil {
		return err
	}
	return r.navigate(ctx, step.Typed())
}

func (r *Run) tabCount() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.tabs.open)
}

// events is how the run hears from its tabs.
type events struct{ *Run }

func (e events) Attached(tab *chrome.Tab, session *chrome.Session) { e.log.Watch(tab, session) }

func (e events) Opened(tab *chrome.Tab) (keep bool) {
	e.update(func() {
		if keep = e.tabs.index(tab.Opener()) >= 0 && len(e.tabs.open) < maxTabs; !keep {
			e.remark(fmt.Sprintf("The page tried to open more than %d tabs; the rest were closed.", maxTabs))
			return
		}
		e.tabs.add(tab)
		if e.watching.isOn() || e.control.member != "" || e.signIn != nil {
			e.tabs.current = tab
		}
	})
	return keep
}

func (e events) Ended(tab *chrome.Tab, died bool) {
	e.update(func() {
		wasCurrent := e.tabs.current == tab
		e.tabs.remove(tab)
		switch {
		case !wasCurrent:
		case died || e.tabs.current == nil: // another tab must not pass for it
			e.dropQuestion()
			e.tabs.current, e.signIn, e.passkey = nil, nil, false
		default:
			e.tabs.current.Raise()
		}
	})
}

func (e events) Navigated(tab *chrome.Tab, newDocument bool) {
	e.update(func() { e.passkey = e.passkey && (!newDocument || tab != e.tabs.current) })
}

func (e events) Signal(tab *chrome.Tab, name string) {
	switch name {
	case "download":
		tab.ExpectDownload()
	case "print":
		e.locked(func() { e.remark("The page tried to print, which was skipped. browser_view with show: pdf saves it.") })
	case "passkey", "passkey-done":
		e.update(func() { e.passkey = name == "passkey" })
	}
}
