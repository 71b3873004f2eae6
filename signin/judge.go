package signin

import (
	_ "embed"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/roombrowser/roombrowser/internal/judge/words"
)

//go:embed vocabulary.txt
var vocabularyText string

var vocabulary = sync.OnceValue(func() *words.Vocabulary { return words.Parse(vocabularyText) })

// A sign-in page has little to read. These are lengths of its text, in characters.
const (
	bareText  = 400  // hardly more than the form
	shortText = 1500 // the form, with legal small print and a footer
)

// manyLinks make an index or a front page, whose text is all in its links.
const manyLinks = 30

// Judge says whether the page is a sign-in. A password field does not make it one: most are on
// pages that change a password, create a user or configure a connection.
func Judge(facts Facts) Verdict {
	p := readPage(facts)
	for _, f := range p.forms() {
		if p.asksForPassword(f) || p.asksForCode(f) {
			return Certain
		}
	}
	if p.looksLikeStep() {
		return LooksLike
	}
	return No
}

// page is what the facts say about the page as a whole.
type page struct {
	Facts
	announced  bool // its title or first heading asks to sign in
	addressed  bool // its address is that of a sign-in
	secondStep bool
	manages    bool // its title or first heading is about settings, or a change
	signedIn   bool
	controls   words.Hits // in the names of its buttons and links
}

var (
	titleParts    = regexp.MustCompile(`\s[-–—/]\s|[|·•»:：｜]`)
	signInAddress = regexp.MustCompile(`(?i)(^|[/_.=#-])(log[_-]?[io]n|sign[_-]?[io]n|sso|saml2?|oauth2?|oidc|openid-connect|auth|authn|authorize|cas|idp|adfs|sessions?/new)($|[/_.?&;#-])`)
)

func readPage(facts Facts) page {
	p := page{Facts: facts, controls: scan(slices.Concat(facts.Buttons, facts.Links)...)}
	p.signedIn = p.controls.Has("signout")
	captions := facts.Headings[:min(len(facts.Headings), 1)]
	if facts.TextLength <= bareText {
		captions = facts.Headings // the first may be the product's name
	}
	captions = slices.Concat(captions, facts.MainHeadings)
	if !facts.Modal { // a modal's title and address are those of the page behind it
		captions = slices.Concat(captions, titleParts.Split(facts.Title, -1))
		if u, err := url.Parse(facts.URL); err == nil {
			subdomain, _, _ := strings.Cut(u.Hostname(), ".")
			p.addressed = subdomain == "accounts" || signInAddress.MatchString(subdomain+"/"+u.RequestURI()+"#"+u.Fragment)
		}
	}
	for _, caption := range captions {
		p.announced = p.announced || announces(caption)
	}
	hits := scan(captions...)
	p.secondStep, p.manages = hits.Has("second", "code"), hits.Has("manage")
	return p
}

// titleWords is how many words may come before "sign in" in a title: a product's name, or "Please".
const titleWords = 4

// announces tells "Sign in to Acme" and "Acme login" from "Login history" and "Fix the login button".
func announces(caption string) bool {
	ws := words.Split(caption)
	hits := vocabulary().Scan(ws)
	hit, ok := hits.First("signin", "provider")
	if !ok {
		return false
	}
	if other, ok := hits.First("manage"); ok && (other.Start < hit.Start || other.Start == hit.End && !strings.Contains(caption, "/")) {
		return false // but "Sign in or sign up" does
	}
	if hit.End == len(ws) || hit.Is("provider") {
		return hit.Start <= titleWords || ws[hit.Start].IsUnspaced()
	}
	next, ok := hits.First("joining")
	return ok && next.Start == hit.End && hit.Start <= titleWords || len(ws) <= hit.End+1 && hit.Start <= 1 || ws[hit.End].IsUnspaced()
}

func scan(texts ...string) words.Hits {
	var hits words.Hits
	for _, text := range texts {
		hits = append(hits, vocabulary().Scan(words.Split(text))...)
	}
	return hits
}

// isBesideContent reports whether f is only a box on a page that can be used without it.
func (p page) isBesideContent(f form) bool {
	if p.Modal || p.announced || f.isWholePage() && f.markup.signsIn { // such a form posts to its own page
		return false
	}
	return !p.addressed && (f.aside || p.TextLength > shortText && !f.isWholePage() || len(p.Links) > manyLinks)
}

func (p page) asksForCode(f form) bool {
	if len(f.passwords) > 0 || f.manages || f.markup.isOther() && !p.announced && !p.secondStep || f.submit.Has("recover") && f.asksWho() && !f.signsIn ||
		f.holdsForeignSecret() && !p.announced || p.manages && !p.announced || p.isBesideContent(f) {
		return false
	}
	if len(f.codes) > 0 {
		// Beside an address, a "verification code" is as often the picture of a newsletter or a reset.
		signsIn := len(f.others) == 0 || f.signsIn || f.markup.signsIn || p.announced || p.addressed || p.secondStep
		return signsIn && len(f.others) <= 2 && (!p.signedIn || p.announced || p.secondStep || p.Modal)
	}
	// One box for each digit, or a field that is only called "Code".
	return p.secondStep && len(f.others) > 0 && len(f.others) <= 8 && !p.signedIn && p.TextLength <= shortText
}

// looksLikeStep finds the pages of a sign-in that have no secret field: one that asks who it is,
// offers providers, waits for a phone, or passes the browser on.
func (p page) looksLikeStep() bool {
	if p.TextLength > shortText || p.signedIn && !p.Modal || len(p.Fields) > 4 {
		return false
	}
	for _, f := range p.forms() {
		if len(f.passwords) > 0 {
			return false
		}
		if p.servesOtherEnd(f) {
			return false
		}
		if !f.aside && !f.manages && (f.asksWho() || f.hidesPassword()) && (p.announced || !p.manages && p.leadsOn(f)) {
			return true
		}
	}
	switch {
	case p.announced: // an article about logins has such a title and address too, and no way in
		return p.TextLength <= bareText || p.addressed && scan(p.Buttons...).Has("signin", "onward") || p.controls.Has("provider")
	case p.manages:
		return false
	case p.secondStep:
		return p.TextLength <= bareText && (p.addressed || len(p.Links) <= 3)
	case p.controls.Has("provider"):
		return p.addressed || p.TextLength <= bareText && scan(p.Buttons...).Has("signin", "provider") && len(p.Headings) <= 1 && len(p.Links) <= 3
	}
	return p.addressed && p.TextLength <= bareText && (scan(p.Title).Has("passing") || scan(p.Headings...).Has("passing") || p.isBlank())
}

// servesOtherEnd reports whether a form asks who it is in order to send a newsletter, or a new password.
func (p page) servesOtherEnd(f form) bool {
	if f.aside || !f.asksWho() || f.signsIn && !f.mayEnrol && !f.markup.manages || p.announced && p.controls.Has("provider") {
		return false
	}
	return f.markup.manages || f.markup.joins && !p.announced || f.submit.Has("mailing", "recover") || f.labels.Has("mailing") ||
		scan(f.fields[0].Before).Has("mailing") || scan(p.Headings...).Has("mailing", "recover") || !p.announced && scan(p.Lines...).Has("mailing", "recover")
}

// leadsOn reports whether a form that asks who it is goes on to a sign-in, on a page that does not say so.
func (p page) leadsOn(f form) bool {
	switch {
	case f.hidesPassword() && len(f.others) <= 2 && p.TextLength <= bareText: // it shows later, or in place of a field that stands in for it
		return f.signsIn || f.markup.signsIn || p.recalls(f)
	case p.addressed || f.namesUsername():
		return f.signsIn || f.submit.Has("onward")
	case f.markup.signsIn && p.TextLength <= bareText && len(f.others) == 1:
		return f.signsIn || f.submit.Has("onward")
	}
	return f.signsIn && !f.mayEnrol && p.TextLength <= bareText && (f.others[0].Submit != "" || len(p.Buttons) == 1)
}

// isBlank reports whether the page offers nothing, like one that posts an assertion by script.
func (p page) isBlank() bool {
	return len(p.Headings)+len(p.Buttons)+len(p.Links)+len(p.Fields) == 0 && p.TextLength <= 80
}
