// Package printer makes PDFs of our own pages with Chrome, which already shapes every script.
package printer

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/browser/launch"
)

// patience is enough for a thousand pictures.
const patience = 5 * time.Minute

const loaded = `new Promise((done) => document.readyState === 'complete' ? done() : addEventListener('load', () => done()))`

// PDF prints a page that loads nothing, in a headless Chrome of its own with a blank profile.
func PDF(ctx context.Context, flags api.Browser, html []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	profile, err := os.MkdirTemp("", "roombrowser-print-")
	if err != nil {
		return nil, fmt.Errorf("making a blank profile to print with: %w", err)
	}
	defer func() { _ = os.RemoveAll(profile) }()
	browser, err := chrome.Launch(ctx, launch.Options{Path: flags.Path, Args: flags.Args, Headless: true, Profile: profile})
	if err != nil {
		return nil, api.Errorf(api.CodeOf(err), "A PDF needs Chrome, and the other formats do not. %v", err)
	}
	defer browser.Close()
	data, err := printIn(ctx, browser, string(html))
	if err != nil {
		return nil, api.Errorf(api.Internal, "Chrome could not print the PDF: %v. Write the guide as .html, and print that.", err)
	}
	return data, nil
}

func printIn(ctx context.Context, browser *chrome.Browser, html string) ([]byte, error) {
	tab, err := browser.NewTab(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := chrome.Do(ctx, tab, page.SetDocumentContent, page.SetDocumentContentParams{FrameID: cdp.FrameID(tab.Main().ID()), HTML: html}); err != nil {
		return nil, err
	}
	if _, err := chrome.Do(ctx, tab, runtime.Evaluate, runtime.EvaluateParams{Expression: loaded, AwaitPromise: new(true)}); err != nil {
		return nil, err
	}
	printed, err := chrome.Do(ctx, tab, page.PrintToPDF, page.PrintToPDFParams{PrintBackground: new(true), PreferCSSPageSize: new(true), GenerateTaggedPDF: new(true)})
	return printed.Data, err
}
