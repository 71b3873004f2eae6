package guard

import (
	"net/url"
	"slices"

	"github.com/roombrowser/roombrowser/internal/api"
)

// judgeGet pauses the GETs that act. Most addresses with "delete" in them show a form that
// asks first; one that acts carries a token against forgery, or names its victim in the query.
func judgeGet(s Step, said meaning, r Request, sent reading) Verdict {
	if !sent.isClear() || sent.harm == pay || sent.harm == send && !said.isClear() {
		return judgeSigned(s, said, r, sent)
	}
	byScript := !r.Navigation && !s.Control.opens() && (said.harm == sent.harm || said.is(unclear, assent, generic) && sent.harm == destroy)
	if byScript || sent.signed || sent.aimed && sent.harm == destroy && !s.Control.opens() && !s.Control.onlyAsks(sent) {
		return pause(sent.harm)
	}
	return Verdict{}
}

// judgeSigned goes by the token alone, which a site adds so that no other site can make it act.
func judgeSigned(s Step, said meaning, r Request, sent reading) Verdict {
	c := s.Control
	pressed := s.Action == api.Click || s.Action == api.Select || s.Action == api.Press
	if !sent.signed || !pressed || c.opens() || said.is(passive, marks, refusal) || sent.is(marks, ambient) {
		return Verdict{}
	}
	named := sent.is(writes) || sent.isClear()
	commands := said.commands() || said.is(generic)
	var acts bool
	switch {
	case !r.Navigation, carriesToken(s.URL, r.URL):
		acts = named && (commands || said.is(unclear)) && (sent.aimed || !r.Navigation) && !readProse(c.Name).hits.Has(begins) || said.isClear() && sent.operation != "" && !sent.is(looks, topic)
	case said.is(looks, topic):
		acts = named && sent.source == fromParameters && !said.is(looks)
	case sent.is(looks, topic):
		acts = said.isClear()
	default:
		acts = named || commands && (c.Href == "" || !readProse(c.Name).hits.Has(begins)) || sent.operation != ""
	}
	if !acts {
		return Verdict{}
	}
	return pauseFor(said, sent)
}

// carriesToken reports whether a request only passes on a token of its page's address, as sites do that have one in every link.
func carriesToken(page, address string) bool {
	tokens := func(address string) parameters {
		u, err := url.Parse(address)
		if err != nil {
			return nil
		}
		return slices.DeleteFunc(formParameters(u.RawQuery), func(p parameter) bool { return !sessionKey.MatchString(p.name) })
	}
	own := tokens(page)
	return slices.ContainsFunc(tokens(address), func(p parameter) bool { return slices.Contains(own, p) })
}

// onlyAsks reports whether a link that names a harm leads to the form that does it: the site
// signs its changes, and has not signed this.
func (c Control) onlyAsks(target reading) bool { return c.Href != "" && c.Signs && !target.signed }
