package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/chrome"
	"github.com/roombrowser/roombrowser/internal/journal"
	"github.com/roombrowser/roombrowser/internal/site"
	"github.com/roombrowser/roombrowser/internal/video"
)

var errBadAddress = api.Errorf(api.BadInput, "Give a whole http or https address, such as https://example.com. No other kind can be opened.")

// CheckOpen says what is wrong with the arguments of browser_open, if anything.
func CheckOpen(args api.OpenArgs) error {
	if site.Parse(args.URL) == nil {
		return errBadAddress
	}
	_, err := deviceOf(args.Device, args.Viewport)
	if err == nil && args.Video && args.Stage == nil { // a player has looked for itself
		_, err = video.FindFFmpeg()
	}
	return err
}

func deviceOf(name, viewport string) (chrome.Device, error) {
	i := slices.IndexFunc(chrome.Devices, func(d chrome.Device) bool { return strings.EqualFold(d.Name, cmp.Or(name, chrome.Desktop.Name)) })
	if i < 0 {
		return chrome.Device{}, api.Errorf(api.BadInput, "Unknown device %.40q. Use desktop, phone or tablet.", name)
	}
	device := chrome.Devices[i]
	if viewport == "" {
		return device, nil
	}
	const smallest, largest = 100, 4096
	_, err := fmt.Sscanf(viewport, "%dx%d", &device.Width, &device.Height)
	if err != nil || min(device.Width, device.Height) < smallest || max(device.Width, device.Height) > largest {
		return chrome.Device{}, api.Errorf(api.BadInput, "A viewport is written 1440x900, with each side from %d to %d.", smallest, largest)
	}
	return device, nil
}

// Open sends the run to an address, and gives it a tab if it has none.
func (r *Run) Open(ctx context.Context, who api.Caller, args api.OpenArgs) api.Answer {
	return r.serve(ctx, who, func(ctx context.Context, c *call) error {
		c.head.Live = r.config.Live
		if err := r.open(ctx, c, args); err != nil {
			return err
		}
		c.show(r.reader.Whole(c.page, 1))
		return nil
	})
}

func (r *Run) open(ctx context.Context, c *call, args api.OpenArgs) error {
	if err := cmp.Or(CheckOpen(args), r.mayStep()); err != nil {
		return err
	}
	address := site.Parse(args.URL)
	if err := r.admit(c, address, true); err != nil {
		return err
	}
	var device chrome.Device
	var err error
	r.update(func() {
		r.dropQuestion()
		if args.Device != "" || args.Viewport != "" {
			r.setting.Device, r.setting.Viewport = strings.ToLower(args.Device), args.Viewport
		}
		device, _ = deviceOf(r.setting.Device, r.setting.Viewport)
		err = r.config.Journal.Set(r.setting)
		if len(r.story) == 0 {
			r.notify(api.RunOpened, "")
		}
	})
	r.awaitPicture(ctx)
	if err == nil {
		err = r.readyTab(ctx, device)
	}
	if err == nil {
		err = r.setStage(ctx, args)
	}
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, pageWait)
	defer cancel()
	shown := site.Redact(address.String())
	entry := journal.Step{Kind: journal.Open, Line: cmp.Or(clip(args.Caption, 300), "Opened "+shortAddress(shown)), Address: shown}
	return r.perform(ctx, c, deed{entry: entry, watch: &stepWatch{unjudged: true}, do: func(ctx context.Context) error { return r.navigate(ctx, address.String()) }})
}

func (r *Run) navigate(ctx context.Context, address string) error {
	tab, err := r.tab()
	if err != nil {
		return err
	}
	tab.BeginStep()
	result, err := chrome.Do(ctx, tab, page.Navigate, page.NavigateParams{URL: strings.TrimSpace(address)})
	if _, refused := errors.AsType[*cdproto.Error](err); refused {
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
