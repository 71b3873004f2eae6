package chrome

import (
	"context"
	"strings"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/systeminfo"
	"github.com/chromedp/cdproto/target"

	"github.com/roombrowser/roombrowser/internal/browser/desktop"
	"github.com/roombrowser/roombrowser/internal/browser/launch"
)

// mayActivate reports whether a command can make Chrome ask the desktop for the focus. It does so at every press of
// a button, and whenever a tab, a popup or a dialog comes to the front. No flag or parameter turns that off.
func mayActivate(m *cdproto.Message) bool {
	switch string(m.Method) {
	case page.CommandBringToFront, page.CommandHandleJavaScriptDialog, page.CommandNavigate, target.CommandCreateTarget, target.CommandCloseTarget:
		return true
	}
	return strings.HasPrefix(string(m.Method), "Input.")
}

// keepFocus sees that our commands leave the focus with the person's work, if this Chrome may have windows on their desktop.
func (b *Browser) keepFocus(ctx context.Context) {
	if strings.Contains(b.version.UserAgent, "HeadlessChrome") || b.Headless() || !launch.FindDisplay() { // nobody has looked for that of a Chrome that we attach to
		return
	}
	info, _ := cdp.Call(ctx, b.session, systeminfo.GetProcessInfo, cdp.Empty{}) // the program that we started may be a script around it
	for _, process := range info.ProcessInfo {
		if process.Type != "browser" {
			continue
		}
		if focus := desktop.Watch(int(process.ID), !b.Attached()); focus != nil {
			b.conn.focus.Store(focus)
			go func() { <-b.Done(); focus.Close() }()
		}
	}
}
