package signin

import (
	"strings"
	"testing"
)

// example is a page, in short. Lists are parted by commas, and a field is "type label".
type example struct {
	path, title, headings, fields, submit, buttons, links string
	text                                                  int
	modal, aside                                          bool
}

func list(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, ", ")
}

func (e example) facts() Facts {
	f := Facts{
		URL: "https://app.example.com" + e.path, Title: e.title, Headings: list(e.headings), Buttons: append(list(e.submit), list(e.buttons)...),
		Links: list(e.links), TextLength: max(e.text, 60), Modal: e.modal,
	}
	for _, field := range list(e.fields) {
		kind, label, _ := strings.Cut(field, " ")
		next := Field{Type: kind, Label: label, Secret: kind == "password", Submit: e.submit, Aside: e.aside}
		if e.submit != "" {
			next.Form = 1
		}
		f.Fields = append(f.Fields, next)
	}
	return f
}

const pair = "text User, password Password"

func check(t *testing.T, want Verdict, examples map[string]example) {
	t.Helper()
	for name, e := range examples {
		if got := Judge(e.facts()); got != want {
			t.Errorf("%s: got %d, want %d", name, got, want)
		}
	}
}

func TestCertain(t *testing.T) {
	check(t, Certain, map[string]example{
		"plain":                      {title: "Sign in", fields: pair, submit: "Sign in"},
		"no telling word":            {title: "Acme", fields: "text , password ", submit: "→"},
		"no form element":            {title: "Acme", fields: pair, buttons: "Create account, Log in"},
		"an unknown language":        {fields: "text Käyttäjä, password Salasana", submit: "Kirjaudu"},
		"the password step":          {headings: "Welcome", fields: "password Enter your password", submit: "Next", links: "Forgot password?"},
		"a database console":         {title: "Acme DB", fields: "select System, text Server, text Username, password Password, text Database", submit: "Login"},
		"with long small print":      {title: "Acme – log in or sign up", fields: pair, submit: "Continue", text: 5000},
		"on a refusal":               {headings: "Permission denied, Login", fields: pair, submit: "Log In", text: 700},
		"a modal over a long page":   {title: "Settings", fields: pair, submit: "Login", modal: true},
		"asked again when signed in": {headings: "Confirm access", fields: "password Password", submit: "Confirm", links: "Sign out"},
		"a key as the only field":    {title: "Log in", fields: "password Access token", submit: "Continue"},
		"a one-time code":            {headings: "Check your mail", fields: "text Verification code", submit: "Verify"},
		"a box for each digit":       {headings: "Two-factor authentication", fields: "text , text , text , text , text , text ", buttons: "Verify"},
		"Chinese, with a captcha":    {title: "某某管理系统", fields: "text 账号, password 密码, text 验证码", buttons: "登 录"},
		"Chinese, by text message":   {fields: "tel 手机号, text 短信验证码", buttons: "获取验证码, 登录/注册"},
		"Vietnamese":                 {fields: "text Tên đăng nhập, password Mật khẩu", submit: "Đăng nhập", text: 900},
		"Japanese":                   {fields: "email メールアドレス, password パスワード", submit: "ログインする", text: 900},
		"Spanish":                    {fields: "email Correo, password Contraseña", submit: "Iniciar sesión", text: 900},
		"French":                     {fields: "text Identifiant, password Mot de passe", submit: "Se connecter", text: 900},
		"German":                     {fields: "text Benutzername, password Passwort", submit: "Anmelden", text: 900},
	})
}

func TestLooksLike(t *testing.T) {
	check(t, LooksLike, map[string]example{
		"the name first":            {title: "Sign in", fields: "text Email", buttons: "Next"},
		"told by its address":       {path: "/u/login/identifier", headings: "Welcome", fields: "email Email address", submit: "Continue"},
		"told by its address's end": {path: "/login", headings: "Welcome", fields: "email Email address", submit: "Continue"},
		"told by its button":        {fields: "email Work email", submit: "Send login link"},
		"passing through":           {title: "Sign in"},
		"posting an assertion":      {path: "/saml/sso?id=1"},
		"redirecting":               {path: "/oauth2/authorize", title: "Redirecting…", links: "Click here"},
		"a button in small print":   {path: "/login", title: "Sign in", buttons: "Continue", text: 900},
		"providers only":            {headings: "Welcome to Acme", buttons: "Continue with Acme ID, Continue with SSO"},
		"choosing an account":       {headings: "Choose an account", buttons: "ann@example.com, Use another account"},
		"waiting for a phone":       {headings: "2-Step Verification", links: "Try another way"},
		"Japanese":                  {title: "Acmeにサインイン", fields: "email メール", buttons: "次へ"},
		"German":                    {title: "Bei Ihrem Konto anmelden", fields: "email E-Mail", buttons: "Weiter"},
	})
}

func TestNo(t *testing.T) {
	check(t, No, map[string]example{
		"an empty page":             {},
		"a link to sign in":         {title: "Shop", headings: "Kites", links: "Sign in"},
		"a button to sign in":       {title: "Shop", fields: "search Search", buttons: "Search, Sign in"},
		"a newsletter":              {title: "Shop", fields: "email Email", buttons: "Sign in, Subscribe"},
		"a box in the header":       {title: "Forum", headings: "Latest topics", fields: pair, submit: "Log in", aside: true},
		"a box beside much content": {title: "Forum", headings: "Latest topics, Login", fields: pair, submit: "Log in", text: 4000},
		"a list of accounts":        {path: "/accounts", title: "Accounts", fields: "text Account", buttons: "Next"},
		"a page of an account":      {path: "/accounts/4"},
		"changing a password":       {fields: "password Current password, password New password, password Again", submit: "OK"},
		"a forced change":           {path: "/login/reset", fields: "password New password", submit: "Continue"},
		"creating a user":           {headings: "New user", fields: pair, submit: "Create"},
		"creating one in a modal":   {headings: "Add user", fields: pair, buttons: "Cancel, OK", modal: true},
		"signing up":                {title: "Join", fields: "email Email, password Password", submit: "Sign up", links: "Sign in"},
		"a mail server":             {title: "Mail", fields: "text Host, text Port, text User, password SMTP password", buttons: "Show"},
		"an API key":                {title: "Databases", fields: "text Filter, password API password"},
		"a lone secret in an app":   {title: "Vault", fields: "password Value", buttons: "Reveal", links: "Log out"},
		"settings for signing in":   {path: "/admin/sso", title: "Login settings", fields: "text Client, password Secret", submit: "Save"},
		"confirming a deletion":     {headings: "Delete account", fields: "password Password", submit: "Confirm"},
		"a lone secret to show":     {fields: "password Password", buttons: "Show"},
		"a card and its code":       {fields: "text Card number, text One-time code"},
		"a card":                    {fields: "text Card number, password CVC", submit: "Continue"},
		"a bank's code at checkout": {title: "Checkout", fields: "text Name, text Verification code", submit: "Pay now"},
		"enrolling a second factor": {headings: "Set up two-factor authentication", fields: "text Authentication code", submit: "Verify"},
		"a promotion code":          {title: "Cart", fields: "text Promo code", submit: "Apply"},
		"a history":                 {title: "Login history", buttons: "Next"},
		"an article":                {path: "/help/login", title: "How to sign in", text: 300},
		"an article named so":       {path: "/wiki/Single_sign-on", title: "Single sign-on", fields: "search Search", buttons: "Search", links: "Log in", text: 900},
		"a manual's page":           {path: "/docs/login", title: "Login", headings: "Login", links: "Home, Next", text: 700},
		"a ticket":                  {title: "Login fails on Safari · Issue 4", headings: "Login fails on Safari", text: 300, buttons: "Comment"},
		"a consent page":            {path: "/login/oauth/authorize", headings: "Authorize Reports?", buttons: "Authorize, Cancel"},
		"after signing in":          {path: "/callback", headings: "Login successful"},
		"Chinese, creating a user":  {headings: "新增用户", fields: "text 登录名, password 登录密码", buttons: "取消, 确定", modal: true},
		"Chinese, a log":            {title: "登录日志", fields: "text 用户名", buttons: "搜索"},
		"Vietnamese, a change":      {headings: "Đổi mật khẩu", fields: "password Mật khẩu", submit: "Lưu"},
		"French, a connection":      {headings: "Connexion à la base", fields: "text Hôte, password Mot de passe", submit: "Enregistrer", links: "Déconnexion"},
		"German, a newsletter":      {title: "Newsletter", fields: "email E-Mail", submit: "Anmelden"},
		"German, registering":       {title: "Registrierung", fields: "email E-Mail, password Passwort, password Passwort wiederholen", submit: "Anmelden"},
	})
}

func TestEachFormIsJudgedAlone(t *testing.T) {
	facts := example{title: "My account", fields: "email Email, password Password, password Repeat", submit: "Register"}.facts()
	facts.Fields = append(facts.Fields, Field{Type: "text", Form: 2, Submit: "Log in"}, Field{Type: "password", Form: 2, Submit: "Log in"})
	if got := Judge(facts); got != Certain {
		t.Errorf("got %d", got)
	}
}
