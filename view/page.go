package view

import (
	"strings"
	"unicode/utf8"

	"github.com/roombrowser/roombrowser/find"
	"github.com/roombrowser/roombrowser/signin"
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

// mostFacts is how many of each thing the sign-in judge is told of.
const mostFacts = 40

// SignIn judges whether the page, or a modal on it, is a sign-in. Neither can excuse the other.
func (p *Page) SignIn() signin.Verdict {
	verdict := signin.Judge(p.facts(0))
	for modal := 1; modal <= p.modals(); modal++ {
		verdict = max(verdict, signin.Judge(p.facts(modal)))
	}
	return verdict
}

func (p *Page) modals() int {
	count := 0
	for _, it := range p.items {
		count = max(count, it.Modal)
	}
	return count
}

func (p *Page) facts(modal int) signin.Facts {
	facts := signin.Facts{URL: p.URL, Title: p.Title, Modal: modal > 0}
	for _, it := range p.items {
		if it.Modal != modal {
			continue
		}
		facts.TextLength += utf8.RuneCountInString(it.Text)
		switch {
		case it.Field != nil:
			facts.Fields = appendFew(facts.Fields, *it.Field)
		case it.Heading > 0:
			facts.Headings = appendFew(facts.Headings, it.Text)
		case it.Role == "button":
			facts.Buttons = appendFew(facts.Buttons, it.Name)
		case it.Role == "link":
			facts.Links = appendFew(facts.Links, it.Name)
		}
	}
	return facts
}

func appendFew[T any](list []T, one T) []T {
	if len(list) == mostFacts {
		return list
	}
	return append(list, one)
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
