package run

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/chromedp/cdproto"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/signin"
	"github.com/roombrowser/roombrowser/view"
)

// passThrough is how long a page that only looks like a sign-in may stay: a single sign-on leaves it sooner.
const passThrough = 3 * time.Second

// judgement is what the latest reading made of a document.
type judgement struct {
	tab      *chrome.Tab
	document int
	verdict  signin.Verdict
	since    time.Time // when the document first got this verdict
	at       time.Time
	readable bool // a secret field shows its characters
}

func (j judgement) isOf(tab *chrome.Tab) bool {
	return tab != nil && j.tab == tab && j.document == tab.Now().Document
}

// glimpse is the reading that a judgement alone needs.
var glimpse = view.Extent{Parts: 1, Unseen: true}

// survey reads a tab and judges whether it shows a sign-in. It raises no pause, but ends one that is over.
func (r *Run) survey(ctx context.Context, tab *chrome.Tab, extent view.Extent) (*view.Page, judgement, error) {
	document := tab.Now().Document
	page, err := r.reader.Read(ctx, tab, extent)
	if err != nil {
		return nil, judgement{}, err
	}
	j := judgement{tab: tab, document: document, verdict: page.SignIn(), since: time.Now(), at: time.Now()}
	r.update(func() {
		if tab != r.tabs.current || !j.isOf(tab) {
			err = chrome.ErrNavigated
			return
		}
		if r.judged.isOf(tab) {
			if j.readable = r.judged.readable; r.judged.verdict == j.verdict {
				j.since = r.judged.since
			}
		}
		r.judged = j
		r.log.Judged(tab, document, (j.verdict == signin.No && !r.passkey || r.isOwnServer(page.URL)) && r.foreignSite(page.URL) == "")
		entry := &r.tabs.open[r.tabs.index(tab)]
		if entry.title = page.Title; j.verdict != signin.No || r.foreignSite(page.URL) != "" {
			entry.title = ""
		}
		if j.verdict == signin.No && !r.passkey {
			r.endSignIn()
		}
	})
	return page, j, err
}

// look reads the current page for the agent. It judges the page first, and gives nothing of one that the agent may not see.
func (r *Run) look(ctx context.Context, extent view.Extent) (*view.Page, error) {
	ctx, cancel := context.WithTimeout(ctx, pageWait)
	defer cancel()
	for {
		tab, err := r.tab()
		if err == nil {
			err = r.obstacle(tab)
		}
		if err != nil {
			return nil, err
		}
		page, j, err := r.survey(ctx, tab, extent)
		switch {
		case err != nil:
		case j.verdict == signin.No || r.isOwnServer(page.URL):
			return page, r.judgeSite(page.URL)
		case j.verdict == signin.Certain || time.Since(j.since) >= passThrough:
			r.update(func() { r.beginSignIn(signInPage) })
			return nil, errPaused
		default:
			err = act.NextChange(ctx, tab, passThrough-time.Since(j.since))
		}
		if err != nil && !movedOn(err) {
			return nil, err
		}
		if _, err := act.Settle(ctx, tab, nil); err != nil && !movedOn(err) {
			return nil, err
		}
	}
}

// movedOn reports whether a call into a page failed only because the tab is now in another state.
func movedOn(err error) bool {
	return errors.Is(err, chrome.ErrNavigated) || errors.Is(err, chrome.ErrBlocked) || errors.Is(err, chrome.ErrGone)
}

// refused reports whether Chrome itself answered a command with an error.
func refused(err error) bool {
	_, is := errors.AsType[*cdproto.Error](err)
	return is
}

// obstacle says what keeps a tab's page from being read, if anything.
func (r *Run) obstacle(tab *chrome.Tab) (err error) {
	state := tab.Now()
	r.update(func() {
		switch q := r.question; {
		case state.Ended:
			r.tabs.remove(tab)
			err = errGone
		case r.passkey:
			r.beginSignIn(signInPasskey)
			err = errPaused
		case state.Dialog != nil && state.Dialog.Kind == chrome.Credentials:
			r.beginSignIn(signInChallenge)
			err = errPaused
		case q != nil && q.isCaught() && (state.Blocked || !q.told), q.isOpen() && q.Kind == api.Asked:
			err = errPaused
		case state.Blocked && r.isPrivate() && !r.isOwnServer(state.URL):
			r.beginSignIn(signInPage)
			err = errPaused
		case state.Blocked:
			err = errDialog
		default:
			err = loadFailure(state)
		}
	})
	if errors.Is(err, errDialog) {
		err = cmp.Or(r.judgeSite(state.URL), err)
	}
	return err
}

// judgeSite withholds a page that has taken itself off the run's sites.
func (r *Run) judgeSite(address string) (err error) {
	r.update(func() {
		r.endSignIn()
		name, open := r.foreignSite(address), r.question
		switch {
		case name == "":
			if open != nil && open.withheld && open.state != approved {
				r.dropQuestion()
			}
		case open != nil && open.withheld && open.site == name:
			err = open.standing()
		default:
			q := leavingQuestion(name, "at "+name)
			q.withheld, q.standsAlone, q.Reason = true, true, "The page has gone to "+name+". May the agent see and use that site?"
			if r.watching.isOn() {
				q.watch = &stepWatch{step: r.watching.step}
			}
			r.raise(q)
			err = errPaused
		}
	})
	return err
}

// isPrivate reports whether only the owner may see the current page. The caller holds the lock.
func (r *Run) isPrivate() bool {
	if r.tabs.current == nil {
		return false
	}
	dialog := r.tabs.current.Now().Dialog
	return r.passkey || r.signIn != nil || dialog != nil && dialog.Kind == chrome.Credentials ||
		r.judged.isOf(r.tabs.current) && r.judged.verdict != signin.No
}

// isCleared reports whether the current document has been judged fit for the agent.
func (r *Run) isCleared(tab *chrome.Tab) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.judged.isOf(tab) && !r.isPrivate() && r.foreignSite(tab.Now().URL) == ""
}
