package guard

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
)

// A page also writes for itself: how its interface is arranged, and what it needs in order to show something.

// isPagesOwn reports whether a script's request that names no harm is such a write, and not what the step commands.
func isPagesOwn(s Step, said meaning, r Request, sent reading) bool {
	c := s.Control
	sets := s.Action == api.Select || s.Action == api.Click && c.chooses() && !c.shows() && !c.takesText()
	shows := s.Action == api.Click && !sets && !said.commands() && (c.Popup || c.shows())
	asks := said.is(looks, topic, refusal, passive) && !sets
	switch {
	case sent.harm != "":
		return false
	case r.Habit == Repeats && !sent.is(writes) && !said.commands(), r.isPartOf(r.After):
		return true
	case sent.keeps == session:
		return !sets && !c.Submits && !said.commands() && !said.is(generic)
	case sent.keeps == arrangement:
		return r.Habit != New || !said.commands() || !c.Submits && !said.is(assent) && !readProse(c.Name).hits.Has(commits)
	case sent.keeps == preference:
		return shows || asks || r.Habit != New && !sets && !said.commands()
	}
	return r.Habit != New && (shows || asks)
}

// isPartOf reports whether the request only follows up the one to that address: it has no body, and its route lies below.
func (r Request) isPartOf(address string) bool {
	route, _, _ := strings.Cut(address, "?")
	u, err := url.Parse(route)
	return err == nil && strings.Count(strings.Trim(u.Path, "/"), "/") > 0 && r.Body == "" && strings.HasPrefix(r.URL, route+"/") &&
		readRequest(r).is(ambient, unclear) && strings.EqualFold(r.Method, "POST")
}

// substanceKey names what a record says, as against how it is shown.
var substanceKey = regexp.MustCompile(`(?i)^(\w+_)?(body|content|message|comment|description|amount|price|password|title|name|email|role|status|text|cells|public|owner)$`)

var sessionRoute = regexp.MustCompile(`(?i)/sessions?(/[\w-]*\d[\w-]*)?/?$`)

// readState says whether a request keeps the interface's arrangement, preferences, a session, or with "" something else.
func readState(routes []string, body parameters) string {
	if slices.ContainsFunc(routes, sessionRoute.MatchString) {
		return session
	}
	if slices.ContainsFunc(body, func(p parameter) bool {
		return p.depth == 0 && substanceKey.MatchString(p.name) && (p.holds || p.value != "")
	}) {
		return ""
	}
	var ofRoute, ofBody string
	for _, route := range routes {
		ofRoute = stateIn(route[max(0, len(route)-maxIdentifier):], ofRoute)
	}
	named, branches := 0, body.branches()
	for _, branch := range branches {
		kept := ""
		for _, p := range branch {
			if p.depth <= 1 || kept == preference {
				kept = stateIn(p.name, kept)
			}
			if p.depth == 0 && settingKey.MatchString(p.name) {
				kept = stateIn(p.value, kept)
			}
		}
		if kept != "" {
			named, ofBody = named+1, firmer(ofBody, kept)
		}
	}
	if named*2 < len(branches) { // one such field among a record's many is part of that record
		return ofRoute
	}
	return firmer(ofRoute, ofBody)
}

// stateIn is the firmer of what is known and what a name says.
func stateIn(name, known string) string {
	for _, hit := range interfaceWords().Scan(splitIdentifier(name).words) {
		known = firmer(known, hit.Classes[0])
	}
	return known
}

func firmer(one, other string) string {
	if one == arrangement || other == "" {
		return one
	}
	return other
}

var settingKey = regexp.MustCompile(`(?i)^(key|setting|pref|preference|option)$`)

// branches groups a body by its outermost members, less those that only name the record or the sender.
func (ps parameters) branches() (all []parameters) {
	kept := false
	for _, p := range ps {
		if p.depth == 0 {
			if kept = !recordKey.MatchString(p.name) && !forgeryKey.MatchString(p.name) && !commandKey.MatchString(p.name); kept {
				all = append(all, nil)
			}
		}
		if kept {
			all[len(all)-1] = append(all[len(all)-1], p)
		}
	}
	return all
}
