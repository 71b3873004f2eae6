package view

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/roombrowser/roombrowser/signin"
)

// How much the sign-in judge is told of.
const (
	mostFacts    = 40  // of each thing
	longestFact  = 400 // bytes of a line; a longer one is prose
	linesBefore  = 3   // a field
	mainHeadings = 2   // the site's name may be one
)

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
	var before []string // the lines since the last control
	fields := 0
	for _, it := range p.items {
		if it.Modal != modal {
			continue
		}
		facts.TextLength += utf8.RuneCountInString(it.Text)
		switch {
		case it.Field != nil:
			field := *it.Field
			field.Before = strings.Join(before[max(len(before)-linesBefore, 0):], "\n")
			facts.Fields, fields = appendFew(facts.Fields, field), fields+1
		case it.Heading > 0:
			if facts.Headings = appendFew(facts.Headings, it.Text); it.Heading == 1 && len(facts.MainHeadings) < mainHeadings {
				facts.MainHeadings = append(facts.MainHeadings, it.Text)
			}
		case it.Role == "button":
			if facts.Buttons = appendFew(facts.Buttons, it.Name); fields > 0 && fields <= mostFacts && len(facts.Fields[fields-1].Buttons) < longestFact {
				facts.Fields[fields-1].Buttons += it.Name + "\n"
			}
		case it.Role == "link":
			facts.Links, facts.Targets = appendFew(facts.Links, it.Name), appendFew(facts.Targets, cmp.Or(it.Address, it.Path, it.Href))
		case it.Role == "checkbox":
			facts.Lines = appendFew(facts.Lines, it.Name)
		case it.Text != "" && len(it.Text) <= longestFact:
			facts.Lines = appendFew(facts.Lines, it.Text)
		}
		if it.Field != nil || it.Role == "button" {
			before = before[:0]
		} else if it.Text != "" && len(it.Text) <= longestFact {
			before = append(before, it.Text)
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

// HasSignInBox reports whether a page that is no sign-in has one beside its content.
func (p *Page) HasSignInBox() bool {
	user, password := p.SignInFields()
	return user != 0 && password != 0 && slices.ContainsFunc(p.items, func(it item) bool { return it.number == password && it.Field.Aside })
}

// SignInFields are the numbers of a sign-in's fields, 0 for one that it does not show.
func (p *Page) SignInFields() (user, password int) {
	fields := only(p.listed(), func(l listed) bool { return l.Field != nil })
	names := only(fields, func(l listed) bool {
		return !l.Field.Secret && slices.Contains([]string{"text", "email", "tel"}, l.Field.Type) && !strings.Contains(l.State, "readonly")
	})
	passwords := only(fields, func(l listed) bool { return l.Field.Type == "password" })
	if len(passwords) > 1 { // the others belong to a form for signing up
		passwords = only(passwords, func(l listed) bool {
			alone := len(only(passwords, func(other listed) bool { return other.Field.Form == l.Field.Form })) == 1
			return alone && !strings.Contains(l.Field.Autocomplete, "new-password")
		})
	}
	if len(passwords) == 0 {
		if names = only(names, func(l listed) bool { return !l.Field.Aside }); len(names) == 1 {
			user = names[0].number
		}
		return user, 0
	}
	for _, l := range fields[:slices.IndexFunc(fields, func(l listed) bool { return l.number == passwords[0].number })] {
		if l.Field.Form == passwords[0].Field.Form && slices.ContainsFunc(names, func(name listed) bool { return name.number == l.number }) {
			user = l.number
		}
	}
	return user, passwords[0].number
}
