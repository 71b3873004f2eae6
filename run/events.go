package run

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/browser/tabs"
	"github.com/roombrowser/roombrowser/internal/consent"
	"github.com/roombrowser/roombrowser/view"
)

// startWait is for Chrome to start and open a tab, on a slow machine.
const startWait = 60 * time.Second

var pageScripts = sync.OnceValues(func() (isolated, hooks string) {
	isolated, hooks = view.Scripts()
	return isolated + act.Script() + shownJS + beforeJS, hooks + act.Hooks()
})

// openBlank opens a tab that the run hears from.
func (r *Run) openBlank(ctx context.Context, device chrome.Device) (*chrome.Tab, error) {
	ctx, cancel := context.WithTimeout(ctx, startWait)
	defer cancel()
	browser, err := r.config.Browser(ctx)
	if err != nil {
		return nil, err
	}
	setup := &chrome.Setup{Device: device, Events: events{r}, NoSockets: r.noSockets()}
	setup.Script, setup.Hooks = pageScripts()
	tab, err := browser.OpenTab(ctx, setup)
	if err == nil && r.config.Prepare != nil {
		if err = r.config.Prepare(ctx, tab); err != nil {
			tab.Close()
		}
	}
	return tab, err
}

// events passes what happens in the run's tabs on to the part that it concerns.
// Other runs share Chrome's goroutine, so a fault is contained.
type events struct{ *Run }

func (e events) safely(handle func()) { _ = e.life.contain(handle) }

func (e events) Attached(tab *chrome.Tab, session *chrome.Session) {
	e.safely(func() {
		e.log.Watch(tab, session)
		e.recorder.attached(tab, session)
	})
}

func (e events) Opened(tab *chrome.Tab) (keep bool) {
	e.safely(func() {
		follow := e.wire.now().isOn() || e.questions.now().Driver != consent.Agent || e.pages.isSigningIn()
		if keep = e.tabs.Adopt(tab, follow); !keep {
			e.news.remark(fmt.Sprintf("The page tried to open more than %d tabs; the rest were closed.", tabs.Max))
		}
	})
	return keep
}

func (e events) Ended(tab *chrome.Tab, died bool) {
	e.safely(func() {
		if !e.tabs.Remove(tab, died) {
			return
		}
		if next := e.tabs.Current(); next != nil {
			next.Raise()
			return
		}
		e.pages.setPasskey(false)
		e.questions.apply(consent.Ended{})
	})
}

func (e events) Navigated(tab *chrome.Tab, newDocument bool) {
	e.safely(func() {
		if newDocument && tab == e.tabs.Current() {
			e.pages.setPasskey(false)
			e.questions.apply(consent.Navigated{})
		}
		e.life.tell()
	})
}

func (e events) Asked(tab *chrome.Tab, dialog chrome.Dialog) (accept bool) {
	e.safely(func() {
		e.tabs.Follow(tab) // the dialog may stop its opener's page too
		accept = dialog.Kind == chrome.Confirm && e.wire.confirm(tab, dialog.Message)
	})
	return accept
}

func (e events) Changed(tab *chrome.Tab) {
	e.safely(func() {
		e.questions.dialogChanged(tab)
		e.life.tell()
	})
}

func (e events) Signal(tab *chrome.Tab, name string) {
	e.safely(func() {
		switch name {
		case "download":
			tab.ExpectDownload()
		case "print":
			e.news.remark("The page tried to print, which was skipped. browser_view with show: pdf saves it.")
		case "passkey", "passkey-done":
			e.pages.setPasskey(name == "passkey")
		default:
			if e.reader.HearSecret(name); e.pages.isCleared(tab) {
				e.reader.Hear(tab.Now().URL, name)
			}
		}
	})
}

func (e events) Request(request *chrome.Request) {
	if e.life.contain(func() { e.wire.request(request) }) != nil {
		request.Fail() // it may not have been judged
	}
}

func (e events) Downloading(download *chrome.Download) {
	e.safely(func() { e.downloads.began(download) })
}
