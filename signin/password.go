package signin

import (
	"slices"
	"strings"
)

// enough is the weight of evidence that makes a form with a password a sign-in. A name and a password, with nothing against them, have twice that.
const enough = 2

// asksForPassword weighs what the form itself says, in whichever language, and then what its page adds.
func (p page) asksForPassword(f form) bool {
	if len(f.passwords) == 0 || p.isBesideContent(f) {
		return false
	}
	return f.weighShape()+f.weighFields()+p.weighButton(f)+f.weighMarkup()+p.weighOffers(f)+p.weighPage(f) >= enough
}

func weight(holds bool, points int) int {
	if holds {
		return points
	}
	return 0
}

func count(fields []Field, fits func(Field) bool) (n int) {
	for _, field := range fields {
		n += weight(fits(field), 1)
	}
	return n
}

// weighShape counts the fields. A sign-in has one password and one name, and perhaps a choice of server or language.
func (f form) weighShape() int {
	typed := count(f.others, isTyped)
	points := []int{0, 4, 2, -3, -6, -8, -12}[min(typed, 6)] - 2*max(len(f.others)-typed-1, 0) - 10*(len(f.passwords)-1)
	sendable := f.passwords[0].Submit != "" || f.submit.Has("onward") || f.signsIn
	return points + weight(typed == 0 && sendable, 2) - weight(typed == 1 && !sendable && !f.asksWho() && f.passwords[0].Form == 0, 3)
}

// weighFields looks for what only a new account, a change of password or a connection's settings ask for.
func (f form) weighFields() int {
	completes := func(as string) bool {
		return slices.ContainsFunc(f.passwords, func(field Field) bool { return strings.Contains(field.Autocomplete, as) })
	}
	chosen := slices.ContainsFunc(f.passwords, func(field Field) bool { return scan(field.Label).Has("chosen") || named(field, chosenMarkup) })
	personal := count(f.others, func(field Field) bool { return named(field, personalMarkup) || scan(field.Label).Has("personal") })
	return weight(completes("current-password") && len(f.passwords) == 1, 4) -
		weight(completes("new-password"), 2) - // sign-ins use it too, to stop autofill
		weight(chosen, 7) -
		weight(len(f.others) > 1, 3*min(personal, 3)) -
		weight(f.asksNameAndMailbox(), 4) -
		weight(slices.ContainsFunc(f.others, func(field Field) bool { return field.Type == "textarea" || field.Type == "file" }), 8) -
		weight(termsMarkup.MatchString(f.boxMarkup()) || personalMarkup.MatchString(f.boxMarkup()), 4) -
		weight(f.holdsForeignSecret() && !f.signsIn && !f.markup.signsIn, 6)
}

// asksNameAndMailbox is a sign-up's way. What follows a sign-in's address and password is a captcha or a server.
func (f form) asksNameAndMailbox() bool {
	mailbox := func(field Field) bool { return field.Type == "email" || describe(field).Has("mailbox") }
	before := f.fields[:slices.Index(f.fields, f.passwords[0])]
	return slices.ContainsFunc(f.others, mailbox) &&
		(count(f.others, isIdentity) > 1 || count(f.others, func(field Field) bool { return isTyped(field) && (slices.Contains(before, field) || mailbox(field)) }) > 1)
}

func (p page) weighButton(f form) int {
	another := slices.ContainsFunc(f.fields, func(field Field) bool { return scan(field.Buttons).Has("signin") })
	switch {
	case f.signsIn && f.mayEnrol:
		return 5
	case f.signsIn:
		return 9
	case f.manages && (another || f.submit.Has("recover")): // the first button need not be the main one
		return -4
	case f.manages:
		return -11
	case another, len(p.Buttons) == 0 && scan(p.Links...).Has("signin"): // a link may do for a button
		return 3
	}
	return 0
}

func (f form) weighMarkup() int {
	button, password := readMarkup(f.passwords[0].SubmitMarkup), readMarkup(f.passwords[0].Name)
	return weight(f.markup.signsIn, 4) - weight(f.markup.isOther(), 7) +
		weight(button.signsIn && !f.manages, 2) - weight(button.isOther() && !f.signsIn, 4) +
		weight(password.signsIn, 2) - weight(password.joins, 4)
}

// weighOffers reads what stands round the form. A sign-in offers a new password or a new account, and a sign-up offers a sign-in.
func (p page) weighOffers(f form) int {
	links, lines := scan(p.Links...), scan(p.Lines...)
	leadsTo := func(wanted func(markup) bool) bool {
		return slices.ContainsFunc(p.Targets, func(target string) bool { return wanted(readMarkup(target)) })
	}
	toJoin := links.Has("join") || leadsTo(func(m markup) bool { return m.joins })
	toSignIn := lines.Has("already") || links.Has("already") || len(p.Buttons) > 0 && (links.Has("signin") || leadsTo(func(m markup) bool { return m.signsIn }))
	plainly := f.signsIn && !f.mayEnrol
	return weight(p.recalls(f), 6) + weight(f.remembers() || lines.Has("remember"), 4) + weight(toJoin && !toSignIn, 2) -
		weight(toSignIn && !toJoin && !p.recalls(f) && !plainly, 4) - weight(!plainly && (lines.Has("terms", "strength", "mailing") || links.Has("terms")), 3)
}

// recalls reports whether the page offers help with a forgotten password.
func (p page) recalls(f form) bool {
	return p.controls.Has("forgot") || f.labels.Has("forgot") || scan(p.Lines...).Has("forgot") ||
		slices.ContainsFunc(p.Targets, func(target string) bool { return recoverTarget.MatchString(strings.ToLower(target)) })
}

func (f form) remembers() bool {
	return f.labels.Has("remember") || rememberMarkup.MatchString(f.boxMarkup())
}

func (f form) boxMarkup() string {
	all := []string{f.passwords[0].BoxMarkup}
	for _, box := range f.boxes {
		all = append(all, box.Name)
	}
	return strings.ToLower(strings.Join(all, " "))
}

// weighPage adds the title, the address and the words above the form.
func (p page) weighPage(f form) int {
	above := slices.Collect(strings.Lines(f.fields[0].Before))
	captioned := slices.ContainsFunc(above, announces)
	points := weight(p.addressed && !p.signedIn, 4) - weight(p.signedIn && !f.signsIn, 5) - weight(p.TextLength > bareText, 1)
	switch {
	case p.announced:
		return points + 7
	case captioned:
		return points + 3
	case p.manages:
		return points - 7
	}
	return points - weight(scan(above...).Has("join"), 3)
}
