package view

import (
	"regexp"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/find"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/judge/site"
)

// Query names a control for a caller that acts without looking.
type Query struct {
	What  string // a description; "" on a page from Select
	Under string // the heading above it
	Href  string // the path that a link leads to
	Nth   int    // which of several that are listed alike, from 1

	Action string // what is to be done to it, if known: only a field can be typed in
}

// Choice is the one control that a Query means. Without one, Number is 0.
type Choice struct {
	Number   int
	Disabled bool
	Nearest  []string // the role and name of those that came closest
	Tie      bool     // they fit equally
	Lines    []string // the lines of Nearest, for an answer

	Blank     bool // the page has yet to draw anything
	PageLines int  // how many it has, which grow while an application starts
}

func only(all []listed, fits func(listed) bool) []listed {
	return slices.DeleteFunc(slices.Clone(all), func(l listed) bool { return !fits(l) })
}

// twinsOf lists the controls that are listed as one is. Those behind an open modal give way to those in it.
func twinsOf(one listed, all []listed) []listed {
	twins := only(all, func(l listed) bool { return l.Role == one.Role && l.Name == one.Name })
	return only(twins, func(l listed) bool { return l.Modal == twins[0].Modal })
}

func under(heading string, all []listed) []listed {
	return only(all, func(l listed) bool { return strings.EqualFold(l.heading, strings.Join(strings.Fields(heading), " ")) })
}

func leadingTo(path string, all []listed) []listed {
	return only(all, func(l listed) bool { return l.Path == path })
}

// count is the badge that may end a name, as in "Issues 3", and changes from day to day.
var count = regexp.MustCompile(` \(?\d{1,3}\)?$`)

// butForCount lists the links and tabs that what names if counts are left out.
// A number in what itself may be a record's, so it is a count only beside an address.
func butForCount(q Query, all []listed) []listed {
	what, isListed := strings.CutSuffix(q.What, `"`)
	if q.Href != "" {
		what = count.ReplaceAllString(what, "")
	}
	return only(all, func(l listed) bool {
		return isListed && (l.Role == "link" || l.Role == "tab") && l.Role+` "`+count.ReplaceAllString(l.Name, "") == what
	})
}

// wordless matches a listed control whose name is a sign, an icon or nothing.
var wordless = regexp.MustCompile(` "(\PL?|.* \(icon\))"$`)

// butForPlace lists the controls that what names without their row, as a procedure may have recorded an icon, or one of several twins.
func butForPlace(q Query, all []listed) []listed {
	if q.Nth == 0 && !wordless.MatchString(q.What) {
		return nil
	}
	return only(all, func(l listed) bool { return l.Modal == all[0].Modal && l.Role+` "`+l.ownName()+`"` == q.What })
}

// Pick finds the control that q means. It never guesses.
func (p *Page) Pick(q Query) Choice {
	equals, nearest := p.fitting(q)
	return p.choose(q, equals, nearest)
}

// fitting returns the controls that q fits best, or else the nearest.
// A menu item and the one button in it are no tie.
func (p *Page) fitting(q Query) (equals, nearest []listed) {
	all := p.listed()
	equals, nearest = fittingOf(q, all)
	if len(equals) == 0 && slices.ContainsFunc(nearest, func(l listed) bool { return l.Wraps }) {
		if inner, _ := fittingOf(q, only(all, func(l listed) bool { return !l.Wraps })); len(inner) > 0 {
			return inner, nil
		}
	}
	return equals, nearest
}

func fittingOf(q Query, all []listed) (equals, nearest []listed) {
	if q.Under != "" {
		all = under(q.Under, all)
	}
	if q.Href != "" {
		all = leadingTo(q.Href, all)
	}
	if q.What == "" {
		return all, all
	}
	if fields := only(all, func(l listed) bool { return l.takes(q.Action) }); len(fields) > 0 {
		if equals, _ = fittingAmong(q.What, fields); len(equals) > 0 {
			return equals, nil
		}
	}
	equals, nearest = fittingAmong(q.What, only(all, func(l listed) bool { return !onlyCounts(q.What, l) }))
	if len(equals) == 0 && q.Action == api.Click { // "Search" is the button, not the box beside it
		equals, _ = fittingAmong(q.What, only(nearest, func(l listed) bool { return l.Role != "textbox" }))
		equals = only(equals, func(l listed) bool { return strings.EqualFold(l.Name, q.What) })
	}
	if len(equals) == 0 && q.Action == api.Click {
		equals = buttonAmongFields(q.What, nearest)
	}
	if len(equals) == 0 {
		equals = butForPlace(q, all)
	}
	if len(equals) == 0 && q.Nth == 0 {
		equals = butForCount(q, all)
	}
	if len(equals) == 0 && q.Nth == 0 {
		equals = append(beforeBadge(q.What, all), byOrdinal(q.What, all)...)
	}
	return equals, nearest
}

// takers are the roles that an action is meant for, where that is not any.
var takers = map[string][]string{
	api.Type:   {"textbox", "combobox", "spinbutton", "slider"},
	api.Select: {"combobox", "listbox"},
	api.Upload: {"file"},
}

func (it item) takes(action string) bool { return slices.Contains(takers[action], it.Role) }

func (it item) isDisabled() bool { return slices.Contains(strings.Fields(it.State), "disabled") }

// hasOpened reports whether a control shows what its twin is in, as Publish opens a panel that ends with Publish.
func (it item) hasOpened(twin item) bool {
	return strings.Contains(it.State, "expanded=true") && !strings.Contains(twin.State, "expanded=") && twin.number > it.number && it.Row == twin.Row
}

// choose settles on one of the equals, or says what the caller could have meant.
func (p *Page) choose(q Query, equals, nearest []listed) Choice {
	if q.Nth == 0 && len(equals) > 1 && (q.Href != "" || leadToOnePage(equals)) {
		equals = equals[:1]
	}
	if q.Nth == 0 && len(equals) == 2 {
		equals = only(equals, func(l listed) bool { return !l.hasOpened(equals[0].item) && !l.hasOpened(equals[1].item) })
	}
	if q.Nth > 0 && q.Nth <= len(equals) || q.Nth == 0 && len(equals) == 1 {
		one := equals[max(q.Nth, 1)-1]
		return Choice{Number: one.number, Disabled: one.isDisabled()}
	}
	namesakes := only(nearest, func(l listed) bool { return spelt(l.ownName()) == spelt(q.What) })
	choice := Choice{Blank: p.isBlank(), PageLines: len(p.items), Tie: q.Nth == 0 && (len(equals) > 1 || len(namesakes) > 1 && q.What != "")}
	if len(equals) > 0 {
		nearest = equals
	}
	const mostNearest = 5
	for _, l := range nearest[:min(len(nearest), mostNearest)] {
		line := l.Role + ` "` + l.Name + `"`
		if choice.Tie && l.heading != "" {
			line += ` under "` + l.heading + `"`
		}
		choice.Nearest = append(choice.Nearest, line)
		choice.Lines = append(choice.Lines, p.placedLine(l, nearest))
	}
	return choice
}

func leadToOnePage(links []listed) bool {
	return !slices.ContainsFunc(links, func(l listed) bool { return l.Address == "" || l.Address != links[0].Address })
}

// fittingAmong returns the controls that what fits best, which are listed alike, or else the nearest.
// What lies behind an open menu or a modal is out of reach, so their own are tried first.
func fittingAmong(what string, all []listed) (equals, nearest []listed) {
	front := only(all, func(l listed) bool { return l.Area == popup })
	if len(front) == 0 || len(front) == len(all) {
		front = only(all, func(l listed) bool { return l.Modal == all[0].Modal })
	}
	if len(front) < len(all) {
		if inside, _ := fittingAmong(what, front); len(inside) > 0 && !isOutdone(what, inside[0], all) {
			return inside, nil
		}
	}
	one, nearest := pickAmong(what, all)
	if one != nil {
		return []listed{*one}, nil
	}
	seen := map[[2]string]bool{}
	distinct := only(all, func(l listed) bool {
		again := seen[[2]string{l.Role, l.Name}]
		seen[[2]string{l.Role, l.Name}] = true
		return !again
	})
	if len(distinct) < len(all) {
		if one, _ := pickAmong(what, distinct); one != nil {
			return twinsOf(*one, all), nil
		}
	}
	return nil, nearest
}

// isOutdone reports whether another control has just the name what, where one only has a word like it.
func isOutdone(what string, one listed, all []listed) bool {
	return !strings.Contains(spelt(one.Name), spelt(what)) && slices.ContainsFunc(all, func(l listed) bool { return strings.EqualFold(l.Name, what) })
}

func pickAmong(what string, among []listed) (one *listed, nearest []listed) {
	candidates := make([]find.Candidate, len(among))
	for i, l := range among {
		candidates[i] = l.candidate()
	}
	index, near := find.Pick(what, candidates)
	if index >= 0 {
		return &among[index], nil
	}
	for _, i := range near {
		nearest = append(nearest, among[i])
	}
	return nil, nearest
}

// Apart returns what a Query needs beside its name to mean this control of the latest reading.
func (r *Reader) Apart(number int) (q Query) {
	r.mu.Lock()
	page := r.latest
	r.mu.Unlock()
	if page == nil {
		return q
	}
	all := page.listed()
	isIt := func(l listed) bool { return l.number == number }
	i := slices.IndexFunc(all, isIt)
	if i < 0 {
		return q
	}
	twins := twinsOf(all[i], all)
	path, badge := all[i].Path, strings.Trim(count.FindString(all[i].Name), " ()")
	isPlace := path != "" && site.Redact(path) == path
	switch heading := all[i].heading; {
	case isPlace && badge != "" && !strings.Contains(path, badge):
		q.Href = path
	case len(twins) == 1:
	case heading != "" && len(under(heading, twins)) == 1:
		q.Under = heading
	case isPlace:
		q.Href = path
	case !page.cut: // or there may be more before it
		q.Nth = slices.IndexFunc(twins, isIt) + 1
	}
	return q
}
