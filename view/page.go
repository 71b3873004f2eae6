package view

import (
	"strings"

	"github.com/roombrowser/roombrowser/find"
)

// The zones of an item.
const (
	onScreen = iota
	below
	above
)

// Page is one reading of a page.
type Page struct {
	Title, URL string

	doc   string
	items []item
	cut   bool         // something off screen was not read
	kept  map[int]bool // numbers shown earlier that were not read, but are still there
}

// listed is a control with what tells it from others of its name.
type listed struct {
	item
	heading string
}

// listed is the page's controls, a modal's first.
func (p *Page) listed() (all []listed) {
	var heading string
	var before item
	for _, it := range p.inOrder() {
		if isBadge := it.Heading == before.Heading && count.MatchString(" "+it.Text); it.Heading > 0 && !isBadge {
			heading = it.Text
		}
		before = it
		if it.number != 0 {
			all = append(all, listed{it, heading})
		}
	}
	return all
}

func (l listed) candidate() find.Candidate {
	return find.Candidate{Role: l.Role, Name: l.Name, Context: strings.TrimSpace(l.Shows + " " + l.Value + " " + l.heading)}
}

// Candidates lists the page's controls to be searched, a modal's first, and their numbers.
func (p *Page) Candidates() (candidates []find.Candidate, numbers []int) {
	for _, l := range p.listed() {
		candidates, numbers = append(candidates, l.candidate()), append(numbers, l.number)
	}
	return candidates, numbers
}

// Shows reports whether the page's text or a control holds the text, in any case and spacing.
func (p *Page) Shows(text string) bool {
	var all strings.Builder
	for _, it := range p.items {
		all.WriteString(it.Text + it.Name + " " + it.Value + " " + it.Shows + " ")
	}
	plain := func(s string) string { return strings.ToLower(strings.Join(strings.Fields(s), "")) }
	return strings.Contains(plain(all.String()), plain(text))
}

// Lines are the lines of the controls with these numbers.
func (p *Page) Lines(numbers ...int) []string {
	lines := make([]string, len(numbers))
	for _, it := range p.items {
		for i, number := range numbers {
			if it.number == number {
				lines[i] = p.controlLine(it)
			}
		}
	}
	return lines
}
