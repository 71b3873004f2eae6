package guard

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

var (
	// placeKey names a parameter that picks which part of an application gets a request.
	placeKey = regexp.MustCompile(`(?i)^(\w+_)?(page|controller|module|mod|app|view|section|tab|option|resource|entity|model|collection|table|type|c|m|a)$`)
	// nameKey names a parameter that holds a record's own name, which its route may end with.
	nameKey = regexp.MustCompile(`(?i)^(id|uid|uuid|key|slug|name|path|title)$`)
	// recordSegment is a number, a hash, a key such as ABC-12, an address or a file's name.
	recordSegment = regexp.MustCompile(`^\d+$|\d{3}|\d[a-zA-Z]+\d|[-_:]\d+$|^\d+[-_:]|[@ ]`)
	fileSegment   = regexp.MustCompile(`\.[a-z][a-z\d]{0,4}$`)
)

// Shape is what requests of one kind share: the method, the route without its ids, and the parameters that name the operation.
// It begins with the request's host if that is not the page's.
func Shape(page string, r Request) string {
	u, err := url.Parse(r.URL)
	if err != nil {
		return ""
	}
	query, body := formParameters(u.RawQuery), bodyParameters(r.ContentType, r.Body)
	sent := readRequest(r)
	var named []string
	for i, p := range slices.Concat(query, body) {
		_, isCommand := p.command()
		isPlace := p.depth == 0 && placeKey.MatchString(p.name) && identifier.MatchString(p.value)
		switch isRoute := strings.HasPrefix(p.value, "/") && (i < len(query) && !returnKey.MatchString(p.name) || isCommand); {
		case isRoute:
			route, _, _ := strings.Cut(p.value, "?")
			named = append(named, p.name+"="+withoutIDs(route, body))
		case isCommand && !commandKey.MatchString(p.name):
			named = append(named, p.name)
		case (isCommand || isPlace) && !recordSegment.MatchString(p.value):
			named = append(named, p.name+"="+p.value)
		}
	}
	if sent.operation != "" && !slices.ContainsFunc(named, func(pair string) bool { return strings.Contains(pair, sent.operation) }) {
		named = append(named, sent.operation)
	}
	slices.Sort(named)
	route := withoutIDs(u.Path, body)
	if from, err := url.Parse(page); err != nil || from.Host != u.Host {
		route = u.Host + route
	}
	return strings.Join(append([]string{sent.method, route}, slices.Compact(named)...), " ")
}

var returnKey = regexp.MustCompile(`(?i)refer|return|redirect|back|next|goto`)

func withoutIDs(route string, body parameters) string {
	longest := ""
	for _, p := range body {
		if p.depth == 0 && nameKey.MatchString(p.name) && len(p.value) > len(longest) && strings.HasSuffix(route, "/"+p.value) && len(p.value)+1 < len(route) {
			longest = p.value
		}
	}
	if longest != "" {
		route = strings.TrimSuffix(route, longest) + "*"
	}
	segments := strings.Split(route, "/")
	for i, segment := range segments {
		stem := scriptEnding.ReplaceAllString(segment, "")
		if recordSegment.MatchString(stem) || fileSegment.MatchString(stem) && readIdentifier(stem[strings.LastIndex(stem, ".")+1:]).is(unclear) {
			segments[i] = "*"
		}
	}
	return strings.Join(segments, "/")
}
