package card

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/judge/guard"
	"github.com/roombrowser/roombrowser/internal/judge/secret"
	"github.com/roombrowser/roombrowser/internal/judge/site"
)

const (
	mostContents = 500      // of a query or a body
	wholeBody    = 64 << 10 // a body of this length is only the start of one
)

// Request is what a step would send, less its secrets.
func Request(s guard.Step, r guard.Request) watch.Request {
	address, _, _ := strings.Cut(r.URL, "#")
	route, rawQuery, _ := strings.Cut(address, "?")
	query, body := guard.Contents(rawQuery, r)
	keys := secretKeys(s.Control)
	shown := func(contents []guard.Content) (values []watch.Value) {
		for _, c := range contents[:min(len(contents), mostContents)] {
			values = append(values, watch.Value{Name: withoutSecrets(c.Name), Value: valueOf(c, keys)})
		}
		return values
	}
	return watch.Request{
		Method: strings.ToUpper(r.Method), Route: site.Redact(route), Query: shown(query), Body: shown(body),
		Cut: len(r.Body) >= wholeBody || len(body) > mostContents,
	}
}

// secretKeys are the names in the markup of fields that are secret by their label or type.
func secretKeys(c guard.Control) (keys []string) {
	for _, edit := range c.Edits() {
		if edit.Secret && edit.Key != "" {
			keys = append(keys, edit.Key)
		}
	}
	if c.Form != nil {
		for _, field := range c.Form.Fields {
			if field.Secret && field.Key != "" {
				keys = append(keys, field.Key)
			}
		}
	}
	return keys
}

func valueOf(c guard.Content, secretKeys []string) string {
	parts := strings.FieldsFunc(c.Name, func(r rune) bool { return strings.ContainsRune(".[]", r) })
	isSecret := func(name string) bool { return slices.Contains(secretKeys, name) || secret.Parameter(name) }
	switch {
	case c.Value == "":
		return ""
	case isSecret(c.Name) || slices.ContainsFunc(parts, isSecret):
		return secret.Hidden
	case strings.ContainsRune(c.Value, 0):
		return "(not text)"
	}
	return withoutSecrets(strings.ToValidUTF8(c.Value, "\uFFFD"))
}

var (
	// pairStart is a name and what leads to its value, inside JSON, XML, a query or a GraphQL document.
	pairStart = regexp.MustCompile(`([\w.%-]{2,60})\\?["']?\s*[:=>]\s*`)
	pairValue = regexp.MustCompile(`^(\\"(.*?)(\\"|$)|"(\\.|[^"\\])*"?|'[^']*'?|[^&<,}\r\n]*)`)
	userInfo  = regexp.MustCompile(`(://[^/\s:@]*:)[^/\s@]+@`)
)

// withoutSecrets hides what is secret inside a value: by its look, or by a name that the value itself gives it.
func withoutSecrets(text string) string {
	var shown strings.Builder
	done := 0
	for _, at := range pairStart.FindAllStringSubmatchIndex(text, -1) {
		name, _ := url.QueryUnescape(text[at[2]:at[3]])
		if at[0] < done || !secret.Parameter(name) {
			continue
		}
		if value := pairValue.FindString(text[at[1]:]); value != "" {
			shown.WriteString(text[done:at[1]] + secret.Hidden)
			done = at[1] + len(value)
		}
	}
	text = userInfo.ReplaceAllString(shown.String()+text[done:], "${1}"+secret.Hidden+"@")
	for _, value := range secret.Values(text) {
		text = strings.ReplaceAll(text, value, secret.Hidden)
	}
	return text
}
