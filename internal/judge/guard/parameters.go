package guard

import (
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// parameter is a named value of a query or body. A body may be cut short, so every reader here
// keeps what it has read when it meets an error.
type parameter struct {
	name, value string
	depth       int    // how many JSON objects lie between it and the outermost one
	within      string // the names of those, each followed by a dot
	holds       bool   // it is an object or array with members
}

func (p parameter) path() string { return p.within + p.name }

type parameters []parameter

func (ps parameters) has(name *regexp.Regexp) bool {
	return slices.ContainsFunc(ps, func(p parameter) bool { return p.depth <= 1 && name.MatchString(p.name) })
}

func (p parameter) isOn() bool {
	return !slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(p.value))
}

// isNamed reports whether the parameter's whole name is a phrase of that class.
func (p parameter) isNamed(class string) bool {
	w := splitIdentifier(p.name)
	hit, ok := w.hits.First(class)
	return ok && hit.Start == 0 && w.isLast(hit)
}

var xmlCall = regexp.MustCompile(`<methodName>\s*([\w.]+)|<(?:\w+:)?Body[^>]*>\s*<(?:\w+:)?(\w+)`)

func bodyParameters(contentType, body string) parameters {
	kind, options, _ := mime.ParseMediaType(contentType)
	switch body = strings.TrimSpace(body); {
	case body == "":
		return nil
	case kind == "multipart/form-data":
		return multipartParameters(body, options["boundary"])
	case kind == "application/graphql":
		return parameters{{name: "query", value: body}}
	case body[0] == '{' || body[0] == '[': // scripts often send JSON as text/plain
		return jsonParameters(body)
	case body[0] == '<':
		if call := xmlCall.FindStringSubmatch(body); call != nil {
			return parameters{{name: "method", value: call[1] + call[2]}}
		}
		return nil
	case sqlStatement.MatchString(body):
		return parameters{{name: "sql", value: body}}
	}
	return formParameters(body)
}

var formStart = regexp.MustCompile(`^[^\s=&<{]+=`)

// isOpaque reports whether the request has a body without named values: text, XML or bytes.
func (r Request) isOpaque() bool {
	body := strings.TrimSpace(r.Body)
	switch {
	case body == "" || body == "{}" || formStart.MatchString(body):
		return false
	case body[0] == '{' || body[0] == '[' || strings.HasPrefix(r.ContentType, "multipart/form-data"):
		return len(bodyParameters(r.ContentType, body)) == 0
	}
	return true
}

// formParameters keeps the order, and the pairs with a semicolon, which url.ParseQuery would not.
func formParameters(encoded string) parameters {
	var found parameters
	for pair := range strings.SplitSeq(encoded, "&") {
		if name, value, _ := strings.Cut(pair, "="); name != "" {
			found = append(found, parameter{name: unescape(name), value: unescape(value)})
		}
	}
	return found
}

func unescape(text string) string {
	if plain, err := url.QueryUnescape(text); err == nil {
		return plain
	}
	return text
}

func multipartParameters(body, boundary string) parameters {
	var found parameters
	reader := multipart.NewReader(strings.NewReader(body), boundary)
	for {
		part, err := reader.NextPart()
		if err != nil {
			return found
		}
		value, _ := io.ReadAll(part)
		found = append(found, parameter{name: part.FormName(), value: string(value)})
	}
}

// jsonParameters lists every member of every object. The items of an array take its name.
func jsonParameters(body string) parameters {
	type level struct {
		isObject, hasName bool
		name, within      string
	}
	var found parameters
	levels, depth := []level{{}}, -1
	decoder := json.NewDecoder(strings.NewReader(body))
	decoder.UseNumber()
	for {
		token, err := decoder.Token()
		if err != nil {
			return found
		}
		top := &levels[len(levels)-1]
		delimiter, _ := token.(json.Delim)
		if delimiter == '}' || delimiter == ']' {
			if top.isObject {
				depth--
			}
			levels = levels[:len(levels)-1]
			continue
		}
		if top.isObject && !top.hasName {
			top.name, top.hasName = fmt.Sprint(token), true
			continue
		}
		top.hasName = false
		p := parameter{name: top.name, depth: max(depth, 0), within: top.within}
		if delimiter != 0 {
			inner := level{isObject: delimiter == '{', name: top.name, within: top.within}
			if inner.isObject && p.name != "" && len(p.within)+len(p.name) < maxIdentifier {
				inner.within += p.name + "."
			}
			levels, p.holds = append(levels, inner), decoder.More()
		} else if token != nil {
			p.value = fmt.Sprint(token)
		}
		if delimiter == '{' {
			depth++
		}
		if p.name != "" {
			found = append(found, p)
		}
	}
}
