// Package tabs keeps a run's tabs: which they are, which is the current one, and the ways to move among pages.
package tabs

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
)

// Max is how many tabs a run may have.
const Max = 12

// pulseWait is how long a page may take to say anything before it counts as frozen.
const pulseWait = 3 * time.Second

// ErrGone says that the run has no current tab.
var ErrGone = api.Errorf(api.BrowserGone, "The run's tab or its Chrome has ended, and nothing more was done. browser_open carries this run on; browser_close still writes every step so far.")

// Set is a run's tabs, in the order opened. It is safe for concurrent use, and never waits for Chrome under its lock.
type Set struct {
	openBlank func(context.Context, chrome.Device) (*chrome.Tab, error)
	changed   func()

	mu      sync.Mutex
	open    []Entry
	current *chrome.Tab // nil before the first open, and after a death
	last    int
	ended   bool
}

// Entry is one tab of a Set.
type Entry struct {
	*chrome.Tab
	Number int
	Title  string // as last read; empty for a page that is withheld

	titled int // the document that Title is of
}

// NewSet makes an empty set. It opens tabs with openBlank, and calls changed after each change.
func NewSet(openBlank func(context.Context, chrome.Device) (*chrome.Tab, error), changed func()) *Set {
	return &Set{openBlank: openBlank, changed: changed}
}

func (s *Set) update(change func()) {
	defer s.changed()
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (s *Set) index(tab *chrome.Tab) int {
	return slices.IndexFunc(s.open, func(e Entry) bool { return e.Tab == tab })
}

func (s *Set) add(tab *chrome.Tab) {
	s.last++
	s.open = append(s.open, Entry{Tab: tab, Number: s.last})
}

// Current is the current tab, or nil.
func (s *Set) Current() *chrome.Tab {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current
}

// Need is Current for a caller that cannot do without it.
func (s *Set) Need() (*chrome.Tab, error) {
	if tab := s.Current(); tab != nil {
		return tab, nil
	}
	return nil, ErrGone
}

// All lists the tabs.
func (s *Set) All() []Entry {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.open)
}

// Title is the current page's, unless it is withheld or has not been read.
func (s *Set) Title() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := s.index(s.current); i >= 0 && s.open[i].titled == s.current.Now().Document {
		return s.open[i].Title
	}
	return ""
}

// SetTitle keeps what a reading of a tab's document gave.
func (s *Set) SetTitle(tab *chrome.Tab, document int, title string) {
	s.update(func() {
		if i := s.index(tab); i >= 0 {
			s.open[i].Title, s.open[i].titled = title, document
		}
	})
}

// Adopt takes a tab that one of the set's opened, unless there are too many. With follow it becomes the current one.
func (s *Set) Adopt(tab *chrome.Tab, follow bool) (kept bool) {
	s.update(func() {
		if kept = s.index(tab.Opener()) >= 0 && len(s.open) < Max; !kept {
			return
		}
		if s.add(tab); follow {
			s.current = tab
		}
	})
	return kept
}

// Follow makes a tab of the set the current one, unless that is waiting for an answer.
func (s *Set) Follow(tab *chrome.Tab) {
	s.update(func() {
		if s.index(tab) >= 0 && s.current != nil && !s.current.Now().Blocked {
			s.current = tab
		}
	})
}

// Remove forgets a tab, and reports whether it was the current one. Its opener then returns, or else the newest.
// After a death none does, since another tab must not pass for it.
func (s *Set) Remove(tab *chrome.Tab, died bool) (wasCurrent bool) {
	s.update(func() {
		s.open = slices.DeleteFunc(s.open, func(e Entry) bool { return e.Tab == tab })
		switch wasCurrent = s.current == tab; {
		case !wasCurrent:
		case died || len(s.open) == 0:
			s.current = nil
		case s.index(tab.Opener()) >= 0:
			s.current = tab.Opener()
		default:
			s.current = s.open[len(s.open)-1].Tab
		}
	})
	return wasCurrent
}

// openCurrent opens a blank tab and makes it the current one.
func (s *Set) openCurrent(ctx context.Context, device chrome.Device) error {
	tab, err := s.openBlank(ctx, device)
	if err != nil {
		return err
	}
	var ended bool
	s.update(func() {
		s.add(tab)
		s.current, ended = tab, s.ended
	})
	if ended {
		s.closeAll()
	}
	return nil
}

// Ready makes sure that the current tab can go to a new address. One that is frozen,
// caught in its own dialogs or of another device is replaced.
func (s *Set) Ready(ctx context.Context, device chrome.Device) error {
	switch tab := s.Current(); {
	case tab == nil:
	case tab.Device() != device:
		s.closeAll()
	case responds(ctx, tab):
		return nil
	default:
		defer func() { go tab.Close() }() // Chrome takes a while to give up on it
		s.Remove(tab, false)
	}
	return s.openCurrent(ctx, device)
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

// End closes every tab, and any that is still being opened.
func (s *Set) End() {
	s.update(func() { s.ended = true })
	s.closeAll()
}

func (s *Set) closeAll() {
	var open []Entry
	s.update(func() { open, s.open, s.current = s.open, nil, nil })
	var closing sync.WaitGroup
	for _, tab := range open {
		closing.Go(tab.Close)
	}
	closing.Wait()
}
