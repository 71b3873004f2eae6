package signin

import (
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/judge/words"
)

// form is the fields of one form, or all those outside any form.
type form struct {
	passwords, codes, others []Field // others leaves out checkboxes and radio buttons

	labels  words.Hits // of all its fields
	submit  words.Hits // in the name of its button
	signsIn bool       // its button says so
	manages bool       // its button saves, creates or changes something
	aside   bool
}

func (p page) forms() []form {
	var forms []form
	var seen []int
	for _, first := range p.Fields {
		if slices.Contains(seen, first.Form) {
			continue
		}
		seen = append(seen, first.Form)
		f := form{submit: scan(first.Submit), aside: true}
		if first.Submit == "" { // any button may be the one that a script listens to
			f.submit = scan(p.Buttons...)
		}
		for _, field := range p.Fields {
			if field.Form == first.Form {
				f.add(field)
			}
		}
		// Of several buttons the first that tells is the form's: "Sign in" comes before "Create account".
		verb, _ := f.submit.First("signin", "manage", "onward")
		f.signsIn = verb.Is("signin") || first.Submit == "" && f.submit.Has("signin") && !p.manages && len(f.passwords) == 1 && len(f.others) <= 2
		f.manages = verb.Is("manage") && !f.signsIn
		forms = append(forms, f)
	}
	return forms
}

func (f *form) add(field Field) {
	hits := describe(field)
	f.labels = append(f.labels, hits...)
	f.aside = f.aside && field.Aside
	switch {
	case slices.Contains([]string{"checkbox", "radio", "search"}, field.Type):
	case strings.Contains(field.Autocomplete, "one-time-code"), hits.Has("code", "second"):
		f.codes = append(f.codes, field)
	case field.Type == "password", field.Secret && !isForeign(field):
		f.passwords = append(f.passwords, field)
	default:
		f.others = append(f.others, field)
	}
}

func describe(field Field) words.Hits {
	return append(scan(field.Label), vocabulary().Scan(words.SplitCode(field.Name))...)
}

// choosesPassword does not go by autocomplete=new-password, which sign-ins use to stop autofill.
func (f form) choosesPassword() bool {
	return len(f.passwords) > 1 || slices.ContainsFunc(f.passwords, func(field Field) bool { return scan(field.Label).Has("chosen") })
}

func (f form) holdsForeignSecret() bool {
	return slices.ContainsFunc(slices.Concat(f.passwords, f.others), isForeign)
}

func isForeign(field Field) bool {
	return describe(field).Has("foreign") || strings.Contains(field.Autocomplete, "cc-")
}

func isIdentity(field Field) bool {
	return field.Type == "email" || field.Type == "tel" || strings.Contains(field.Autocomplete, "username") || describe(field).Has("identity", "signin")
}

func (f form) asksWho() bool { return slices.ContainsFunc(f.others, isIdentity) }

// asksOnlyWho allows one field whose label we cannot read, since it may be in any language.
// A password alone needs a button that goes on.
func (f form) asksOnlyWho() bool {
	switch len(f.others) {
	case 0:
		return f.passwords[0].Submit != "" || f.submit.Has("onward")
	case 1:
		return f.others[0].Type != "textarea" && (f.others[0].Submit != "" || f.asksWho())
	}
	return f.asksWho()
}

func (f form) namesUsername() bool {
	return slices.ContainsFunc(f.others, func(field Field) bool { return strings.Contains(field.Autocomplete, "username") })
}
