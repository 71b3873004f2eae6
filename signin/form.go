package signin

import (
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/judge/words"
)

// form is the fields that one button sends.
type form struct {
	fields                          []Field
	passwords, codes, boxes, others []Field // boxes are checkboxes and radio buttons; others leaves out a search and a captcha

	labels   words.Hits // of all its fields
	submit   words.Hits // in the name of its button
	markup   markup
	signsIn  bool // its button says so
	mayEnrol bool // in a word that also means to sign up, as "Anmelden" does
	manages  bool // its button saves, creates or changes something
	aside    bool
}

func (p page) forms() []form {
	var forms []form
	var seen []int
	for _, first := range p.Fields {
		if slices.Contains(seen, first.Form) {
			continue
		}
		seen = append(seen, first.Form)
		parts := partsOf(slices.DeleteFunc(slices.Clone(p.Fields), func(field Field) bool { return field.Form != first.Form }))
		for _, fields := range parts {
			forms = append(forms, p.readForm(fields, len(parts) == 1))
		}
	}
	return forms
}

// partsOf splits fields at each button that ends a job. Some frameworks put a whole page in one form, and others use none.
func partsOf(fields []Field) (parts [][]Field) {
	start := 0
	for i, field := range fields[:len(fields)-1] {
		ends := scan(field.Buttons).Has("signin", "join", "search", "mailing") || field.Type == "password" && scan(field.Buttons).Has("onward")
		if ends && slices.ContainsFunc(fields[i+1:], isTyped) && (fields[i+1].Type != "password" || field.Type == "password") {
			parts, start = append(parts, fields[start:i+1]), i+1
		}
	}
	return append(parts, fields[start:])
}

func isTyped(field Field) bool {
	return !slices.Contains([]string{"checkbox", "radio", "select"}, field.Type)
}

// readForm reads fields that are a whole form, or a part of one that has a button of its own.
func (p page) readForm(fields []Field, whole bool) form {
	f := form{fields: fields, aside: true}
	var after []string
	for _, field := range fields {
		f.add(field)
		after = slices.AppendSeq(after, strings.Lines(field.Buttons))
	}
	after = slices.DeleteFunc(after, func(name string) bool { return strings.EqualFold(name, "reset\n") }) // it empties the form
	f.sortSecrets()
	submit := ""
	switch {
	case whole && fields[0].Submit != "":
		submit, f.submit = fields[0].Submit, scan(fields[0].Submit)
	case slices.ContainsFunc(fields, func(field Field) bool { return field.Buttons != "" }):
		f.submit = scan(after...)
	default: // any button may be the one that a script listens to
		f.submit = scan(p.Buttons...)
	}
	if f.markup = readMarkup(fields[0].FormMarkup); !whole { // what else the page is for says nothing of this part
		f.markup = markup{signsIn: f.markup.signsIn}
	}
	// Of several buttons the first that tells is the form's: "Sign in" comes before "Create account".
	verb, _ := f.submit.First("signin", "manage", "onward")
	f.signsIn = verb.Is("signin") || submit == "" && f.submit.Has("signin") && !p.manages && len(f.passwords) == 1 && len(f.others) <= 2
	f.manages, f.mayEnrol = verb.Is("manage") && !f.signsIn, verb.Is("enrol")
	if len(verb.Classes) == 0 { // a stem may tell a word whose ending we do not know
		f.manages = readMarkup(words.Join(words.Split(submit))).joins
	}
	if scan(submit).Has("gratis") && (!f.signsIn || f.mayEnrol) { // nobody says that signing in costs nothing
		f.signsIn, f.manages = false, true
	}
	return f
}

func (f *form) add(field Field) {
	hits := describe(field)
	f.labels = append(f.labels, hits...)
	f.aside = f.aside && field.Aside
	isPassword := field.Type == "password"
	switch {
	case field.Type == "checkbox", field.Type == "radio", !isPassword && named(field, rememberMarkup):
		f.boxes = append(f.boxes, field)
	case field.Type == "search", !isPassword && (named(field, searchMarkup) || named(field, captchaMarkup) || hits.Has("captcha")):
	case strings.Contains(field.Autocomplete, "one-time-code"), hits.Has("code", "second"):
		f.codes = append(f.codes, field)
	case isPassword:
		f.passwords = append(f.passwords, field)
	case field.Secret && !isForeign(field) && !hits.Has("identity"): // a "security code" may be a captcha, too
		f.codes = append(f.codes, field)
	default:
		f.others = append(f.others, field)
	}
}

// sortSecrets leaves as passwords only what a person would call one.
func (f *form) sortSecrets() {
	if len(f.passwords) == 0 && len(f.others) > 0 && len(f.codes) == 1 && f.codes[0].Type == "password" { // a "passcode"
		f.passwords, f.codes = f.codes, nil
	}
	genuine := slices.DeleteFunc(slices.Clone(f.passwords), func(field Field) bool {
		return named(field, decoyMarkup) && !named(field, chosenMarkup) // it shows the word "Password" until it is clicked
	})
	if len(genuine) > 0 {
		f.passwords = genuine
	}
}

func describe(field Field) words.Hits {
	return append(scan(field.Label), vocabulary().Scan(words.SplitCode(field.Name))...)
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

func (f form) namesUsername() bool {
	return slices.ContainsFunc(f.others, func(field Field) bool { return strings.Contains(field.Autocomplete, "username") })
}

func (f form) hidesPassword() bool { return len(f.others) > 0 && f.others[0].HiddenPassword }

func (f form) isWholePage() bool {
	return slices.ContainsFunc(f.passwords, func(field Field) bool { return field.WholePage })
}
