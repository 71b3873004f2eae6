package auth

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
)

//go:embed storage.js
var storageScript string

const (
	local   = "localStorage"
	session = "sessionStorage"

	worldName = "roombrowser-auth"

	// pageWait bounds one origin or tab, so that a frozen page costs only its own items.
	pageWait = 10 * time.Second

	// emptyPage names an icon, or Chrome would ask the site for one.
	emptyPage = `<!doctype html><title>roombrowser</title><link rel="icon" href="data:,">`
)

// errElsewhere says that the tab does not show the origin. Chrome refuses some ports, and sends http on to https.
var errElsewhere = errors.New("the tab shows another origin")

// script is an expression that calls a function of storage.js.
func script(function string, args ...any) string {
	list, _ := json.Marshal(args) // strings, and JSON that decode has checked
	return fmt.Sprintf("(() => {\n%s\nreturn %s(...%s);\n})()", storageScript, function, list)
}

// readItems returns an area's items, or nil if it has none.
func readItems(ctx context.Context, tab *chrome.Tab, origin, area string) (json.RawMessage, error) {
	var items string
	if err := evaluate(ctx, tab, script("readItems", origin, area), &items); err != nil {
		return nil, err
	}
	switch items {
	case "":
		return nil, errElsewhere
	case "[]":
		return nil, nil
	}
	return json.RawMessage(items), nil
}

func writeItems(ctx context.Context, tab *chrome.Tab, origin, area string, items json.RawMessage) error {
	var written bool
	if err := evaluate(ctx, tab, script("writeItems", origin, area, items), &written); err != nil || written {
		return err
	}
	return errElsewhere
}

// evaluate runs in an isolated world. Its errors can quote a key, so they are never shown.
func evaluate(ctx context.Context, tab *chrome.Tab, expression string, result any) error {
	ctx, cancel := context.WithTimeout(ctx, pageWait)
	defer cancel()
	value, err := tab.Main().Evaluate(ctx, expression)
	if err != nil {
		return err
	}
	return json.Unmarshal(value.Value, result)
}

// atOrigins calls visit with a tab that shows each origin in turn, which is the only way to its
// local storage. We answer every request of that tab ourselves, so none reaches a site.
// It returns the origins for which visit failed.
func atOrigins(ctx context.Context, b *chrome.Browser, origins []string, visit func(tab *chrome.Tab, origin string) error) (failed []string, err error) {
	if len(origins) == 0 {
		return nil, nil
	}
	tab, err := b.NewTab(ctx)
	if err != nil {
		return nil, err
	}
	defer tab.Close()
	s := tab.Session()
	chrome.On(s, fetch.RequestPaused, func(e fetch.EventRequestPaused) {
		chrome.Send(s, fetch.FulfillRequest, fetch.FulfillRequestParams{
			RequestID: e.RequestID, ResponseCode: 200, Body: []byte(emptyPage),
			ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}, {Name: "Cache-Control", Value: "no-store"}},
		})
	})
	// A service worker would answer before we can, and might ask its site.
	if _, err := chrome.Do(ctx, tab, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true}); err != nil {
		return nil, err
	}
	if _, err := chrome.Do(ctx, tab, fetch.Enable, fetch.EnableParams{}); err != nil {
		return nil, err
	}
	for _, origin := range origins {
		if navigate(ctx, tab, origin+"/") != nil || visit(tab, origin) != nil {
			failed = append(failed, origin)
		}
	}
	if tab.Now().Ended {
		return nil, api.Errorf(api.BrowserGone, "Chrome ended before the sign-ins were copied. Try again.")
	}
	return failed, ctx.Err()
}

// navigate returns once the tab shows its next document, which may be Chrome's error page.
func navigate(ctx context.Context, tab *chrome.Tab, address string) error {
	ctx, cancel := context.WithTimeout(ctx, pageWait)
	defer cancel()
	last := tab.Now().Document
	if _, err := chrome.Do(ctx, tab, page.Navigate, page.NavigateParams{URL: address}); err != nil {
		return err
	}
	for {
		state, changed := tab.State()
		if state.Document > last {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Seed gives a new tab the bundle's session storage. Each origin gets its items once, before the
// scripts of its first page run, so that signing out there lasts.
func (b *Bundle) Seed(ctx context.Context, tab *chrome.Tab) error {
	for origin, items := range b.Session {
		added, err := chrome.Do(ctx, tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
			Source: script("writeItems", origin, session, items), WorldName: worldName,
		})
		if err != nil {
			return err
		}
		chrome.On(tab.Session(), page.FrameNavigated, func(e page.EventFrameNavigated) {
			if e.Frame.ParentID == "" && originOf(e.Frame.URL) == origin {
				chrome.Send(tab.Session(), page.RemoveScriptToEvaluateOnNewDocument, page.RemoveScriptToEvaluateOnNewDocumentParams(added))
			}
		})
	}
	return nil
}
