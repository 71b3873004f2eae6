package run

import (
	"context"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
)

func (r *Run) navigate(ctx context.Context, address string) error {
	tab, err := r.tab()
	if err != nil {
		return err
	}
	tab.BeginStep()
	result, err := chrome.Do(ctx, tab, page.Navigate, page.NavigateParams{URL: strings.TrimSpace(address)})
	if refused(err) {
		return api.Errorf(api.BadInput, "Chrome does not take that address. Check how it is written.")
	}
	if result.IsDownload {
		tab.ExpectDownload()
	}
	return err
}

// travel goes back or forward in the tab's history.
func (r *Run) travel(ctx context.Context, step api.Step) error {
	tab, err := r.tab()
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
	case step.Action == api.Back && tab.Opener() != nil && r.tabCount() > 1:
		tab.Close()
		return nil
	}
	return api.Errorf(api.NoEffect, "There is no page to go %s to. Use browser_open.", step.Action)
}

func (r *Run) reload(ctx context.Context, _ api.Step) error {
	tab, err := r.tab()
	if err != nil {
		return err
	}
	tab.Expect()
	_, err = chrome.Do(ctx, tab, page.Reload, page.ReloadParams{})
	return err
}

// loadFailure explains why a tab shows Chrome's error page, if it does. A server's own error with no text is a page.
func loadFailure(state chrome.State) error {
	switch name := strings.TrimPrefix(state.Failure, "net::"); {
	case name == "" || name == "ERR_HTTP_RESPONSE_CODE_FAILURE":
		return nil
	case strings.HasPrefix(name, "ERR_CERT"):
		return api.Errorf(api.LoadFailed, "The site's certificate is not trusted (%s), so the page was not loaded. Tell the person; only they can trust it.", name)
	default:
		return api.Errorf(api.LoadFailed, "The page could not be loaded (%s). Check the address, then use browser_open, reload or back.", name)
	}
}

// stopLoading gives up on a navigation whose server is silent, so that the page that is there can be read again.
func (r *Run) stopLoading() {
	if tab, err := r.tab(); err == nil && tab.Navigating() {
		chrome.Send(tab.Session(), page.StopLoading, cdp.Empty{})
	}
}
