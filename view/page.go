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

// Candidates lists the page's controls to be searched, a modal's first, and their numbers.
func (p *Page) Candidates() (candidates []find.Candidate, numbers []int) {
	var heading string
	for _, it := range p.inOrder() {
		if it.Heading > 0 {
			heading = it.Text
		}
		if it.number != 0 {
			context := strings.TrimSpace(strings.Join([]string{it.Shows, it.Value, heading}, " "))
			candidates, numbers = append(candidates, find.Candidate{Role: it.Role, Name: it.Name, Context: context}), append(numbers, it.number)
		}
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
