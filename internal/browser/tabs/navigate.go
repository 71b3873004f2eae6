package tabs

import (
	"context"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
)

// commands are the actions that move among pages and tabs, and send no input to a control.
var commands = map[string]func(*Set, context.Context, api.Step) error{
	api.Back:     (*Set).travel,
	api.Forward:  (*Set).travel,
	api.Reload:   (*Set).reload,
	api.Tab:      (*Set).switchTab,
	api.NewTab:   (*Set).newTab,
	api.CloseTab: (*Set).closeTab,
}

// IsCommand reports whether Do takes the action.
func IsCommand(action string) bool { return commands[action] != nil }

// Do does a step that moves among pages or tabs.
func (s *Set) Do(ctx context.Context, step api.Step) error {
	return commands[step.Action](s, ctx, step)
}

// Navigate sends the current tab to an address.
func (s *Set) Navigate(ctx context.Context, address string) error {
	tab, err := s.Need()
	if err != nil {
		return err
	}
	tab.BeginStep()
	result, err := chrome.Do(ctx, tab, page.Navigate, page.NavigateParams{URL: strings.TrimSpace(address)})
	if chrome.Refused(err) {
		return api.Errorf(api.BadInput, "Chrome does not take that address. Check how it is written.")
	}
	if result.IsDownload {
		tab.ExpectDownload()
	}
	return err
}

// travel goes back or forward in the tab's history.
func (s *Set) travel(ctx context.Context, step api.Step) error {
	tab, err := s.Need()
	if err != nil {
		return err
	}
	if step.Action == api.Back && tab.Navigating() { // such as at a credentials challenge: the page before is still there
		_, err = cdp.Call(ctx, tab.Session(), page.StopLoading, cdp.Empty{})
		tab.Answer(false, "", "")
		return err
	}
	tab.Answer(false, "", "") // the dialog of a page that is withheld
	history, err := cdp.Call(ctx, tab.Session(), page.GetNavigationHistory, cdp.Empty{})
	if err != nil {
		return err
	}
	to := history.CurrentIndex + 1
	if step.Action == api.Back {
		to -= 2
	}
	switch {
	case to >= 0 && to < int64(len(history.Entries)) && history.Entries[to].URL != "about:blank":
		tab.Expect()
		_, err = cdp.Call(ctx, tab.Session(), page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: history.Entries[to].ID})
		return err
	case step.Action == api.Back && tab.Opener() != nil && len(s.All()) > 1:
		tab.Close()
		return nil
	}
	return api.Errorf(api.NoEffect, "There is no page to go %s to. Use browser_open.", step.Action)
}

func (s *Set) reload(ctx context.Context, _ api.Step) error {
	tab, err := s.Need()
	if err != nil {
		return err
	}
	tab.Expect()
	_, err = chrome.Do(ctx, tab, page.Reload, page.ReloadParams{})
	return err
}

// numbered is the tab with that number, or with 0 the current one.
func (s *Set) numbered(number int) (*chrome.Tab, error) {
	for _, tab := range s.All() {
		if tab.Number == number || number == 0 && tab.Tab == s.Current() {
			return tab.Tab, nil
		}
	}
	return nil, api.Errorf(api.BadInput, "The run has no tab %d. browser_view with show: tabs lists them.", number)
}

func (s *Set) switchTab(_ context.Context, step api.Step) error {
	tab, err := s.numbered(step.Tab)
	if err == nil {
		tab.Raise()
		s.update(func() { s.current = tab })
	}
	return err
}

func (s *Set) closeTab(_ context.Context, step api.Step) error {
	tab, err := s.numbered(step.Tab)
	if err != nil {
		return err
	}
	if len(s.All()) == 1 {
		return api.Errorf(api.NoEffect, "That is the run's only tab. browser_close ends the run.")
	}
	tab.Close()
	return nil
}

func (s *Set) newTab(ctx context.Context, step api.Step) error {
	if len(s.All()) >= Max {
		return api.Errorf(api.Limit, "A run has at most %d tabs. Close one with close_tab.", Max)
	}
	tab, err := s.Need()
	if err == nil {
		err = s.openCurrent(ctx, tab.Device())
	}
	if err != nil {
		return err
	}
	return s.Navigate(ctx, step.Typed())
}

// LoadFailure explains why a tab shows Chrome's error page, if it does. A server's own error with no text is a page.
func LoadFailure(state chrome.State) error {
	switch name := strings.TrimPrefix(state.Failure, "net::"); {
	case name == "" || name == "ERR_HTTP_RESPONSE_CODE_FAILURE":
		return nil
	case strings.HasPrefix(name, "ERR_CERT"):
		return api.Errorf(api.LoadFailed, "The site's certificate is not trusted (%s), so the page was not loaded. Tell the person; only they can trust it.", name)
	default:
		return api.Errorf(api.LoadFailed, "The page could not be loaded (%s). Check the address, then use browser_open, reload or back.", name)
	}
}

// StopLoading gives up on a navigation whose server is silent, so that the page that is there can be read again.
func (s *Set) StopLoading() {
	if tab, err := s.Need(); err == nil && tab.Navigating() {
		chrome.Send(tab.Session(), page.StopLoading, cdp.Empty{})
	}
}
