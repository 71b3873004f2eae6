package signin

import (
	"strings"
	"testing"
)

// alone is a form on a page with no telling title or address. A field is "type name", with its label after a colon.
type alone struct {
	markup, fields, buttons, links, targets, lines, boxes string
	hiddenPassword                                        bool
}

func (a alone) facts() Facts {
	f := Facts{URL: "https://example.com/", Buttons: list(a.buttons), Links: list(a.links), Targets: list(a.targets), Lines: list(a.lines), TextLength: 80}
	for _, field := range list(a.fields) {
		field, label, _ := strings.Cut(field, ":")
		kind, name, _ := strings.Cut(field, " ")
		if kind == "button" { // one that stands between fields
			f.Fields[len(f.Fields)-1].Buttons += name + "\n"
			continue
		}
		next := Field{Type: kind, Name: name, Label: label, Secret: kind == "password" || label == "Security code", Form: 1, WholePage: true}
		next.FormMarkup, next.BoxMarkup, next.HiddenPassword = a.markup, a.boxes, a.hiddenPassword
		next.Submit, _, _ = strings.Cut(a.buttons, ", ")
		f.Fields = append(f.Fields, next)
	}
	f.Fields[len(f.Fields)-1].Buttons += strings.ReplaceAll(a.buttons, ", ", "\n")
	return f
}

func TestAFormAloneIsASignIn(t *testing.T) {
	for name, form := range map[string]alone{
		"a picture for a button":        {fields: "text a, password b", buttons: "Submit"},
		"a link for a button":           {fields: "text a, password b", links: "OK"},
		"a company besides":             {fields: "text cid:Company ID, text uid:User ID, password pwd", buttons: "Go"},
		"a captcha that we cannot read": {fields: "text mail, password jelszo, text kod", buttons: "Mehet"},
		"told by its markup":            {markup: "/cgi/dologin", fields: "text a, text b, text c, password d", buttons: "→", boxes: "autologin"},
		"told by where a link leads":    {fields: "text a, text b, text c, password d", buttons: "→", targets: "/lostpw.php"},
		"in a folder for sign-ups":      {markup: "/registration/login", fields: "text a, password b", buttons: "→"},
		"with a stand-in for its field": {fields: "text user, password pass_fake, password pass", buttons: "OK"},
		"with its password hidden":      {markup: "login.php", fields: "text u, text p", buttons: "Submit", hiddenPassword: true},
		"sign-up as its first button":   {fields: "text email, password pw", buttons: "Register, Login", links: "Forgot password"},
		"with terms":                    {fields: "text user, password pass", buttons: "Login", boxes: "agree", lines: "I agree to the terms"},
		"a locked screen":               {markup: "lockscreen-credentials", fields: "password p"},
		"with a passcode":               {fields: "text member, password p:Passcode", buttons: "Go"},
		"a card and a PIN":              {fields: "text n:Library card, password pin:PIN", buttons: "Log in"},
		"beside a sign-up, in one form": {fields: "text email, password pass, button Sign in, text name, text email2, password p1, password p2", buttons: "Register"},
		"a whole page in one form": {
			markup: "./Login.aspx aspnetForm", fields: "text q, button Search, text email, password pass, button Submit, text newEmail",
			buttons: "Create account", links: strings.Repeat("Kites, ", 39) + "Rope",
		},
		"Chinese, with a question": {fields: "text username, password password, select questionid, text answer, text v:验证码", buttons: "登录"},
		"Russian":                  {fields: "text a, text b, text c, password d", buttons: "Войти"},
		"Arabic":                   {fields: "text a, text b, text c, password d", buttons: "تسجيل الدخول"},
		"Dutch":                    {fields: "text user, password passwrd, select cookielength", buttons: "Aanmelden"},
	} {
		if Judge(form.facts()) == No {
			t.Errorf("%s: not recognised", name)
		}
	}
}

func TestAFormAloneIsNoSignIn(t *testing.T) {
	const short = "text email, password password"
	for name, form := range map[string]alone{
		"told by its markup":          {markup: "/login/signup.php", fields: short, buttons: "→"},
		"told by its fields' names":   {fields: "text reg_email, password reg_password", buttons: "→"},
		"told by a stem":              {fields: short, buttons: "Зареєструватись"},
		"free":                        {fields: short, buttons: "Kostenlos anmelden"},
		"with terms":                  {fields: short, buttons: "Start", lines: "You agree to our terms"},
		"with a way to sign in":       {fields: short, buttons: "Continue", links: "Log in"},
		"a name and an address":       {fields: "text username, " + short, buttons: "→"},
		"German, with terms":          {fields: "text login, " + short, buttons: "Anmelden", boxes: "agb"},
		"twice the password":          {markup: "/login.php", fields: "text login, password h, password h2", buttons: "Wyślij"},
		"a checkout":                  {fields: "text firstname, text lastname, text city, text zip, " + short, buttons: "Continue", links: "Log in, Forgot password?"},
		"a newsletter":                {fields: "text email", buttons: "Anmelden"},
		"a newsletter with a captcha": {fields: "text email, text sc:Security code", buttons: "Submit"},
		"the same in Chinese":         {fields: "text email:邮箱, text vc:验证码", buttons: "提交"},
		"a reset":                     {markup: "login.php do=emailpassword", fields: "text email", buttons: "Send login details"},
		"a reset that only says so":   {markup: "/login", fields: "text login", buttons: "Submit", lines: "We will send you a new password"},
	} {
		if got := Judge(form.facts()); got != No {
			t.Errorf("%s: got %d", name, got)
		}
	}
}
