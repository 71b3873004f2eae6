package view

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/find"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/judge/site"
)

// Query names a control for a caller that acts without looking.
type Query struct {
	What  string // a description; "" on a page from Select
	Under string // the heading above it
	Href  string // the path that a link leads to
	Nth   int    // which of several that are listed alike, from 1
}

// Choice is the one control that a Query means. Without one, Number is 0.
type Choice struct {
	Number   int
	Disabled bool
	Nearest  []string // the role and name of those that came closest
	Tie      bool     // they fit equally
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

// Pick finds the control that q means. It never guesses.
func (p *Page) Pick(q Query) Choice {
	all := p.listed()
	if q.Under != "" {
		all = under(q.Under, all)
	}
	if q.Href != "" {
		all = leadingTo(q.Href, all)
	}
	equals, nearest := all, all
	if q.What != "" {
		if equals, nearest = fitting(q.What, all); len(equals) == 0 && q.Nth == 0 {
			equals = butForCount(q, all)
		}
	}
	if q.Href != "" && q.Nth == 0 && len(equals) > 1 { // they all lead to the same page
		equals = equals[:1]
	}
	if q.Nth > 0 && q.Nth <= len(equals) || q.Nth == 0 && len(equals) == 1 {
		one := equals[max(q.Nth, 1)-1]
		return Choice{Number: one.number, Disabled: slices.Contains(strings.Fields(one.State), "disabled")}
	}
	choice := Choice{Tie: q.Nth == 0 && len(equals) > 1}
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
	}
	return choice
}

// fitting returns the controls that what fits best, which are listed alike, or else the nearest.
func fitting(what string, all []listed) (equals, nearest []listed) {
	seen := map[[2]string]bool{}
	distinct := only(all, func(l listed) bool {
		again := seen[[2]string{l.Role, l.Name}]
		seen[[2]string{l.Role, l.Name}] = true
		return !again
	})
	one, nearest := pickAmong(what, all)
	if one != nil {
		return []listed{*one}, nil
	}
	for _, among := range [][]listed{distinct, only(distinct, func(l listed) bool { return l.Modal > 0 })} {
		if one, _ := pickAmong(what, among); one != nil {
			return twinsOf(*one, all), nil
		}
	}
	return nil, nearest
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

// Select reads the elements that match a CSS selector, in every frame, as a page of controls.
func (r *Reader) Select(ctx context.Context, tab *chrome.Tab, selector string) (*Page, error) {
	frames := tab.Frames()
	slices.SortFunc(frames, func(a, b *chrome.Frame) int { return strings.Compare(a.ID(), b.ID()) })
	page := &Page{kept: map[int]bool{}}
	for _, frame := range frames {
		read := &reading{frame: frame}
		bounded, cancel := context.WithTimeout(ctx, frameWait)
		if frame == tab.Main() {
			bounded = ctx
		}
		err := frame.Call(bounded, read, "selectAll", selector)
		cancel()
		if err != nil && frame == tab.Main() {
			return nil, err
		}
		if err == nil {
			r.mu.Lock()
			r.add(page, read, item{})
			r.mu.Unlock()
		}
	}
	return page, nil
}
