package signin

import (
	"regexp"
	"strings"
)

// markup is what a form's programmers called it. They mostly write English, whatever the page's language, and run words together.
type markup struct {
	signsIn, joins, manages bool
}

var (
	signInMarkup = regexp.MustCompile(`log[ _-]?[io]n|sign[ _-]?[io]n|(^|[^a-z])(auth|authenticate|authentication|authori[sz]e|sessions?|sso)($|[^a-z])|security_check|lock[ _-]?screen|` +
		`connexion|identification|einlog|inlog|zalog|logowanie|prihlas|giris|acceso|vhod|denglu|dangnhap`)
	joinMarkup = regexp.MustCompile(`regist(er($|[^e])|r|o)|sign[ _-]?up|(^|[^a-z])(reg|join)($|[^a-z]|form|now|btn|button|user|submit)|(form|btn|do|user)reg($|[^a-z])|enrol|` +
		`(create|new|add)[ _-]?(an[ _-]?)?(account|customer|member)|(create|add)[ _-]?user|(account|user|member)s?[ _/-]?(create|add)|inscri|cadastr|rejestr|kayit|zhuce|dangky|` +
		`regisztr|rekister|регист|реєстр`)
	manageMarkup = regexp.MustCompile(`forgot|lost[ _-]?p|reset|recover|remind|retriev|(change|set|send|mail|new|update)[ _-]?(pass|pw)|(pass(word)?|pwd?)[ _/-]?(change|update|new)|` +
		`settings|preferences|newsletter|subscribe($|[^r])|mailing|list-manage|unsubscr`)

	joinFolder = regexp.MustCompile(`(regist\w*|join|sign-?up|subscribe)/(log|sign)`) // such as /registration/login

	recoverTarget  = regexp.MustCompile(`forg[oe]t|lost|reset|recover|remind|restore|retriev|vergessen|oubli|(send|get|find|new|resend)[ _-]?(pass|pw)|password/new`)
	rememberMarkup = regexp.MustCompile(`rememb|remme|persist|auto[ _-]?log|(keep|stay)[ _-]?(me|log|sign)|cookie|save[ _-]?(pass|pw|id|login|me|user)`)
	captchaMarkup  = regexp.MustCompile(`captcha|kaptcha|(img|image|pic|check|sec|rand|anti)[ _-]?code|yzm|antispam|honeypot`)
	searchMarkup   = regexp.MustCompile(`search|keyword|^(q|s|query)( |$)`)
	decoyMarkup    = regexp.MustCompile(`fake|dummy|placeholder|watermark|hint|clear|mock|te?xt( |$)|te?mp( |$)`)
	chosenMarkup   = regexp.MustCompile(`confirm|conf( |$)|repeat|retype|again|verif|new[ _-]?p|(^|[^a-z])re[ _-]?(pass|pw)|(pass(word|wd)?|pwd?)[ _-]?2`)
	personalMarkup = regexp.MustCompile(`(first|last|full|real|sur|given|family|display|nick)[ _-]?name|(^|[^a-z])[fl]_?name|birth|(^|[^a-z])(dob|sex|zip|city|age)($|[^a-z])|gender|country|postal|postcode|street`)
	termsMarkup    = regexp.MustCompile(`agree|terms|accept|(^|[^a-z])(tos|agb|cgu|rules)($|[^a-z])|newsletter|subscri|opt[ _-]?in`)
)

// readMarkup lets the narrower word win: a sign-up often posts to /login/register.
func readMarkup(text string) markup {
	text = joinFolder.ReplaceAllString(strings.ToLower(text), "$2")
	m := markup{joins: joinMarkup.MatchString(text), manages: manageMarkup.MatchString(text)}
	m.signsIn = !m.isOther() && signInMarkup.MatchString(text)
	return m
}

func (m markup) isOther() bool { return m.joins || m.manages }

func named(field Field, pattern *regexp.Regexp) bool {
	return pattern.MatchString(strings.ToLower(field.Name))
}
