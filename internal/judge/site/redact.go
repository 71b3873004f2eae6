package site

import (
	"net/url"
	"regexp"
	"strings"
	"unicode"

	"github.com/roombrowser/roombrowser/internal/judge/secret"
)

// redacted stands for a token in a path, where dropping it would make another address.
const redacted = "REDACTED"

// maxNesting bounds addresses inside addresses, such as a sign-in's return address.
const maxNesting = 3

var (
	userinfo      = regexp.MustCompile(`^((?:[a-zA-Z][a-zA-Z0-9+.:-]*)?//)[^/]*@`)
	schemeAndHost = regexp.MustCompile(`^(?:[a-zA-Z][a-zA-Z0-9+.:-]*)?//[^/]*`)
	pathSession   = regexp.MustCompile(`(?i);[a-z_]*(sessionid|sessid|sid|token)=[^/;]*`)

	// A parameter with such a name is a secret unless its value is short and plain: code=US, state=open.
	doubtfulName = regexp.MustCompile(`^(code|key|state|auth|ticket|session|sid|hash|invite|invitation|magic|reset|pin|relaystate|sessionstate|rlkey|tok|tk)$`)
	// A parameter with such a name says which thing the page shows, however random it looks.
	identifierName = regexp.MustCompile(`(id|ids|sha|commit|ref|rev|cursor|after|before|page|list|path|file|name|query|filter|search)$|^[qv]$`)

	// What follows such a word in a path lets its holder in.
	secretRoute = regexp.MustCompile(`(?i)reset|passw|verif|confirm|activat|invit|magic|token|unsubscribe|recover|callback|hook|secret|unlock|` +
		`\b(auth|oauth2?|sso|login|log-in|signin|sign-in|otp|2fa|mfa|join|share|shared|live|session|key)\b`)
	// Web tokens, and the prefixes that issuers give their keys so that scanners find them.
	knownToken = regexp.MustCompile(`\beyJ[\w-]{5,}\.[\w-]{2,}\.[\w-]*|\b(gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_(live|test)_|sk-ant-|sk-proj-|AIza|ya29\.|bot\d+:)[\w-]{16,}|\bA[KS]IA[A-Z0-9]{16}\b`)
	opaque     = regexp.MustCompile(`^[\w.~+/=:-]+$`)
)

// Redact returns address without its user name, password and tokens. Everything else keeps its
// spelling and order, so that an ordinary address can be opened again.
func Redact(address string) string {
	return redact(address, maxNesting)
}

func redact(address string, nesting int) string {
	if nesting < 0 {
		return ""
	}
	address, fragment, hasFragment := strings.Cut(address, "#")
	address, query, hasQuery := strings.Cut(address, "?")
	address = userinfo.ReplaceAllString(address, "$1")
	host := schemeAndHost.FindString(address)
	path := address[len(host):]
	sensitive := secretRoute.MatchString(path)

	clean := host + redactPath(path, strings.Contains(host, "//hooks."))
	if kept := redactParameters(query, sensitive, nesting); kept != "" || hasQuery && query == "" {
		clean += "?" + kept
	}
	if kept := redactFragment(fragment, sensitive, nesting); kept != "" || hasFragment && fragment == "" {
		clean += "#" + kept
	}
	return clean
}

// redactFragment handles an application's own route (#/reset/…) as well as parameters (#access_token=…).
func redactFragment(fragment string, sensitive bool, nesting int) string {
	if i := strings.IndexAny(fragment, "/?="); i >= 0 && fragment[i] != '=' {
		return redact(fragment, nesting-1)
	}
	return redactParameters(fragment, sensitive, nesting)
}

// redactPath keeps the ids of documents and commits, which look just like tokens: only what comes
// before a segment tells them apart.
func redactPath(path string, sensitive bool) string {
	segments := strings.Split(knownToken.ReplaceAllString(pathSession.ReplaceAllString(path, ""), redacted), "/")
	for i, segment := range segments {
		if sensitive && looksRandom(unescape(segment), 12) {
			segments[i] = redacted
		}
		sensitive = sensitive || len(segment) <= 24 && secretRoute.MatchString(segment)
	}
	return strings.Join(segments, "/")
}

func redactParameters(query string, sensitive bool, nesting int) string {
	var kept []string
	for pair := range strings.SplitSeq(query, "&") {
		name, raw, named := strings.Cut(pair, "=")
		if !named {
			name, raw = "", pair
		}
		value := unescape(raw)
		if isSecret(unescape(name), value, sensitive) {
			continue
		}
		if named && strings.ContainsAny(value, "/?") {
			if inner := redact(value, nesting-1); inner != value {
				pair = name + "=" + url.QueryEscape(inner)
			}
		}
		kept = append(kept, pair)
	}
	return strings.Join(kept, "&")
}

func isSecret(written, value string, sensitive bool) bool {
	name := strings.Map(lowerLetter, written)
	switch {
	case value == "":
		return false
	case secret.Parameter(written), knownToken.MatchString(value):
		return true
	case !identifierName.MatchString(name) && secret.Value(strings.ReplaceAll(value, "+", " ")):
		return true
	case doubtfulName.MatchString(name):
		return sensitive || len(value) >= 16 || looksRandom(value, 8)
	case sensitive:
		return looksRandom(value, 12)
	}
	return !identifierName.MatchString(name) && !strings.Contains(value, "/") && looksRandom(value, 32)
}

// looksRandom reports whether text is long enough and changes between digits, capitals and small
// letters more often than words, dates and numbers do.
func looksRandom(text string, length int) bool {
	if len(text) < length || !opaque.MatchString(text) {
		return false
	}
	changes := 0
	for i := 1; i < len(text); i++ {
		a, b := rune(text[i-1]), rune(text[i])
		if unicode.IsDigit(a) && unicode.IsLetter(b) || unicode.IsLetter(a) && unicode.IsDigit(b) || unicode.IsLower(a) && unicode.IsUpper(b) {
			changes++
		}
	}
	return changes >= 3 && changes*7 >= len(text) || len(text) >= 24 && !strings.ContainsAny(text, "-_./:+")
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

func lowerLetter(r rune) rune {
	if unicode.IsLetter(r) {
		return unicode.ToLower(r)
	}
	return -1
}
