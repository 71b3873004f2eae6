package run

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/browser/extract"
	"github.com/roombrowser/roombrowser/internal/browser/tabs"
	"github.com/roombrowser/roombrowser/internal/consent"
	"github.com/roombrowser/roombrowser/internal/judge/site"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/signin"
	"github.com/roombrowser/roombrowser/view"
)

// pages knows what the latest reading made of the current page, and so who may see it.
type pages struct {
	life      *life
	tabs      *tabs.Set
	reader    *view.Reader
	log       *extract.Log
	sites     *sites
	questions *questions

	mu      sync.Mutex
	judged  judgement
	passkey bool                // the page waits for one
	signIns map[*chrome.Tab]int // the document of each tab that was last judged a sign-in
}

// judgement is what a reading made of a document.
type judgement struct {
	tab      *chrome.Tab
	document int
	address  string // a script can change it within a document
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

func (p *pages) latest() judgement { return guarded(&p.mu, func() judgement { return p.judged }) }

func (p *pages) waitsForPasskey() bool { return guarded(&p.mu, func() bool { return p.passkey }) }

func (p *pages) update(change func()) {
	defer p.life.tell()
	locked(&p.mu, change)
}

func (p *pages) setPasskey(waits bool) { p.update(func() { p.passkey = waits }) }

func (p *pages) setReadable(readable bool) { p.update(func() { p.judged.readable = readable }) }

// survey reads a tab and judges whether it shows a sign-in. It raises no pause, but ends one that is over.
func (p *pages) survey(ctx context.Context, tab *chrome.Tab, extent view.Extent) (*view.Page, judgement, error) {
	document, address := tab.Now().Document, tab.Now().URL
	page, err := p.reader.Read(ctx, tab, extent)
	if err != nil {
		return nil, judgement{}, err
	}
	j := judgement{tab: tab, document: document, address: address, verdict: page.SignIn(), since: time.Now(), at: time.Now()}
	if tab != p.tabs.Current() || !j.isOf(tab) {
		return page, j, chrome.ErrNavigated
	}
	plain, own := j.verdict == signin.No && !p.waitsForPasskey(), p.sites.foreign(page.URL) == ""
	p.log.Judged(tab, document, (plain || p.sites.isOwnServer(page.URL)) && own)
	title := page.Title
	if j.verdict != signin.No || !own {
		title = ""
	}
	p.tabs.SetTitle(tab, document, title)
	p.update(func() {
		if p.judged.isOf(tab) {
			if j.readable = p.judged.readable; p.judged.verdict == j.verdict {
				j.since = p.judged.since
			}
		}
		if j.isOf(tab) { // else a reading of the next document may be here already
			p.judged = j
			maps.DeleteFunc(p.signIns, func(other *chrome.Tab, _ int) bool { return other == tab || other.Now().Ended })
			if j.verdict != signin.No {
				p.signIns[tab] = document
			}
		}
	})
	if plain {
		p.endSignIn()
	}
	return page, j, nil
}

// beginSignIn pauses for a sign-in.
func (p *pages) beginSignIn(reason string, tab *chrome.Tab) error {
	k := signInCard(reason, tab)
	return p.questions.apply(consent.Saw{SignIn: &k.question}, k).err
}

func (p *pages) endSignIn() {
	if p.isSigningIn() {
		p.questions.apply(consent.Saw{})
	}
}

// isSigningIn reports whether the run is paused at a sign-in page.
func (p *pages) isSigningIn() bool { return p.questions.now().Has(consent.Question.IsSignInPage) }

// isPrivate reports whether only the owner may see the current page.
func (p *pages) isPrivate() bool {
	tab := p.tabs.Current()
	if tab == nil {
		return false
	}
	dialog, judged := tab.Now().Dialog, p.latest()
	return p.waitsForPasskey() || p.isSigningIn() || dialog != nil && dialog.Kind == chrome.Credentials || judged.isOf(tab) && judged.verdict != signin.No
}

// maySignIn says whether a tab shows a sign-in, or else an address that no reading has judged.
func (p *pages) maySignIn(tab *chrome.Tab) (is, unjudged bool) {
	now, judged := tab.Now(), p.latest()
	is = tab == p.tabs.Current() && p.isPrivate() || guarded(&p.mu, func() bool {
		document, was := p.signIns[tab]
		return was && document == now.Document
	})
	return is, !is && (!judged.isOf(tab) || judged.address != now.URL)
}

// publicAddress is as much of the current tab's address as anyone may see.
func (p *pages) publicAddress(tab *chrome.Tab) string {
	if judged := p.latest(); judged.isOf(tab) && judged.verdict == signin.No && !p.isPrivate() {
		return site.Redact(judged.address)
	}
	return originOfTab(tab)
}

// isHidden is isPrivate for frames, in which a secret field that shows its characters is not masked.
func (p *pages) isHidden() bool {
	judged := p.latest()
	return p.isPrivate() || judged.readable && judged.isOf(p.tabs.Current())
}

// isCleared reports whether the current document has been judged fit for the agent.
func (p *pages) isCleared(tab *chrome.Tab) bool {
	return p.latest().isOf(tab) && !p.isPrivate() && p.sites.foreign(tab.Now().URL) == ""
}

// whyUnpictured says why the current page may be in no record, or is "".
func (p *pages) whyUnpictured() string {
	judged := p.latest() // first: it must not be newer than the verdict on privacy
	switch tab := p.tabs.Current(); {
	case tab == nil:
		return journal.MissingFailed
	case p.isPrivate():
		return journal.MissingSignIn
	case p.sites.foreign(tab.Now().URL) != "":
		return journal.MissingWithheld
	case tab.Now().Blocked:
		return journal.MissingDialog
	case !judged.isOf(tab):
		return journal.MissingFailed
	}
	return ""
}
