package guard

import (
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/site"
	"github.com/roombrowser/roombrowser/internal/words"
)

// reading is what a request says about itself.
type reading struct {
	meaning
	method    string // after any override; GET stands for every safe method
	operation string // the name that its body or query gives it

	proven        bool // its protocol says that it only reads, as with a GraphQL query or a SELECT
	bare          bool // only its method says that it deletes
	sharedAddress bool // only its path says that it harms
	previews      bool // a parameter says that it is a preview
	alone         bool // its path has one segment
	signed        bool // its query has a token against forgery
	aimed         bool // its query names a record
}

func (r Request) isSafe() bool {
	return slices.Contains([]string{"", "GET", "HEAD", "OPTIONS", "PROPFIND", "REPORT", "SEARCH", "QUERY"}, strings.ToUpper(r.Method))
}

var (
	staticFile = regexp.MustCompile(`(?i)\.(m?js|css|map|png|jpe?g|gif|svg|webp|avif|ico|woff2?|ttf|mp[34]|webm|wasm|vue|tsx?|jsx|md|pdf)$`)
	forgeryKey = regexp.MustCompile(`(?i)csrf|xsrf|nonce|token|sectok|sesskey|^confirm(ed)?$`)
	recordKey  = regexp.MustCompile(`(?i)^(\w*_)?(id|ids|uid|del|delete|remove)(\[\d*\])?$`)
	collectors = regexp.MustCompile(`(^|\.)(google-analytics\.com|analytics\.google\.com|doubleclick\.net|sentry\.io|segment\.io|amplitude\.com|hotjar\.(com|io)|clarity\.ms|nr-data\.net|hm\.baidu\.com|browser-intake-[\w-]*datadoghq\.(com|eu)|api(-js)?\.mixpanel\.com|i\.posthog\.com)$`)
)

func readRequest(r Request) reading {
	sent := reading{meaning: meaning{class: unclear}, method: strings.ToUpper(r.Method)}
	if r.isSafe() {
		sent.method = http.MethodGet
	}
	u, err := url.Parse(r.URL)
	if err != nil || sent.method == http.MethodGet && staticFile.MatchString(u.Path) {
		return sent
	}
	query := formParameters(u.RawQuery)
	sent.signed = slices.ContainsFunc(query, func(p parameter) bool { return forgeryKey.MatchString(p.name) })
	sent.aimed = slices.ContainsFunc(query, func(p parameter) bool { return recordKey.MatchString(p.name) })
	body := bodyParameters(r.ContentType, r.Body)
	parameters := slices.Concat(query, body)
	sent.override(r.Override, parameters)
	if collectors.MatchString(u.Hostname()) {
		sent.class, sent.proven = ambient, true
		return sent
	}
	if sent.method != http.MethodGet && sent.readStatements(parameters) {
		return sent
	}
	segments := meaningfulSegments(u.Path)
	sent.alone = len(segments) == 1
	sent.meaning = readPath(segments, r.Body != "" && !isListing(body))
	sent.sharedAddress = sent.isClear() && !strings.Contains(strings.ToLower(path.Base(u.Path)), "cancel") && !strings.EqualFold(path.Base(u.Path), "close")
	sent.readCommands(parameters)
	if sent.class == unclear && isListing(parameters) {
		sent.class = looks
	} else if sent.is(unclear, writes) && onlyMarks(body) {
		sent.meaning = meaning{class: marks}
	}
	sent.readMethod()
	return sent
}

// override applies the ways in which a POST stands in for another method.
func (sent *reading) override(header string, parameters []parameter) {
	for _, p := range append([]parameter{{name: "_method", value: header}}, parameters...) {
		method := strings.ToUpper(p.value)
		if p.depth == 0 && overrideKey.MatchString(p.name) && slices.Contains([]string{"PUT", "PATCH", "DELETE"}, method) {
			sent.method = method
			return
		}
		if p.name == "_method" && method == http.MethodGet && sent.method == http.MethodPost {
			sent.method = http.MethodGet
		}
	}
}

var overrideKey = regexp.MustCompile(`(?i)^(_method|_?http_?method|x-http-method(-override)?|x-method-override)$`)

func (sent *reading) readMethod() {
	switch {
	case sent.method == http.MethodGet, sent.method == http.MethodPost, sent.is(marks):
	case sent.method == http.MethodDelete:
		sent.bare, sent.sharedAddress, sent.meaning = !sent.isClear(), false, harmful(destroy)
	case !sent.isClear() && !sent.is(ambient):
		sent.class = writes
	}
}

var version = regexp.MustCompile(`^v\d+(\.\d+)?$`)

// meaningfulSegments leaves out the ids, versions and file endings of a path.
func meaningfulSegments(address string) []string {
	var segments []string
	for segment := range strings.SplitSeq(address, "/") {
		for _, ending := range []string{".php", ".json", ".aspx", ".ashx", ".do", ".action", ".jsp", ".cgi", ".html"} {
			segment = strings.TrimSuffix(segment, ending)
		}
		if !version.MatchString(segment) && slices.ContainsFunc(words.SplitCode(segment), func(w words.Word) bool { return !w.IsNumber() }) {
			segments = append(segments, segment)
		}
	}
	return segments
}

// readPath goes by the last segment. A harm counts earlier too, where it stands alone: /delete/user/ann.
func readPath(segments []string, carriesRecord bool) meaning {
	if len(segments) == 0 {
		return meaning{class: unclear}
	}
	m := readIdentifier(segments[len(segments)-1])
	if m.class == goods {
		if m.class = unclear; carriesRecord {
			m = meaning{class: writes, harm: writes}
			m.harm = unclear
		}
	}
	for _, segment := range segments[:len(segments)-1] {
		earlier := readIdentifier(segment)
		hits := code().Scan(words.SplitCode(segment))
		standsAlone := len(words.SplitCode(segment)) == 1 && !hits.Has(noun, ends)
		switch {
		case m.class == unclear && standsAlone && earlier.isClear():
			m = earlier
		case standsAlone && (earlier.is(marks) && m.harm != pay && m.harm != unclear && !m.is(looks) || earlier.is(ambient) && m.is(unclear) && m.harm == ""):
			if !m.isClear() || m.harm == destroy && earlier.is(marks) { // /cart/remove, but not /cart/purchase
				m = earlier
			}
		}
	}
	return m
}

// readIdentifier says what a name such as deleteUser, user_list or chat.postMessage does.
func readIdentifier(name string) meaning {
	ws := words.SplitCode(name[:min(len(name), maxIdentifier)])
	hits := code().Scan(ws)
	verb, ok := hits.First(append([]string{writes, ends, looks}, harms...)...)
	for _, hit := range hits {
		last := hit.End == len(ws)
		joined := hit.Start > 0 && (ws[hit.Start-1].Text == "and" || ws[hit.Start-1].Text == "or")
		switch {
		case !ok:
		case (last && !hit.Is(noun) || joined) && gravity(hit) > gravity(verb) && (verb.Start > 0 || joined || !verb.Is(looks) || ws[0].Text != "get"):
			verb = hit // listDelete, findAndRemove
		case last && verb.Is(noun) && hit.Is(looks, topic):
			verb = hit // transferList
		}
	}
	harm := harmOf(verb)
	switch {
	case hits.Has(marks) && (harm == "" || harm == destroy) && !hits.Has(goods):
		return meaning{class: marks}
	case hits.Has(ambient) && (harm == "" && !verb.Is(ends) || harm == send && !hasDraft(ws)) && (!verb.Is(writes) || hasDraft(ws) || hits[0].Is(ambient)):
		return meaning{class: ambient}
	case verb.Is(noun) && len(ws) > 2 && verb.Start > 0 && verb.End < len(ws), harm != "" && len(ws) > 4:
		return meaning{class: unclear, harm: harm} // a title, such as how-to-delete-a-branch
	case harm != "":
		return harmful(harm)
	case verb.Is(ends):
		return harmful(cut)
	case verb.Is(writes):
		return meaning{class: writes}
	case ok:
		return meaning{class: looks}
	case len(hits) > 0 && hits[len(hits)-1].End == len(ws) && hits[len(hits)-1].Is(topic):
		return meaning{class: topic}
	case hits.Has(goods):
		return meaning{class: goods}
	}
	return meaning{class: unclear}
}

const maxIdentifier = 200

func hasDraft(ws []words.Word) bool { return strings.Contains(words.Join(ws), "draft") }

var commandKey = regexp.MustCompile(`(?i)^_*(\w+_)?(action\d?|act|do|op|cmd|command|method|method_?name|task|operation|operation_?name|intent|fn|func|function|call|mode|route|r|event_?target)$`)

// readCommands finds the operation of an application that has one address for everything: the
// value of a parameter such as action or method, or the name of the button that was pressed.
// Of several, as in a batch, the gravest counts.
func (sent *reading) readCommands(parameters []parameter) {
	var named meaning
	for _, p := range parameters {
		command := p.value
		if inner, ok := strings.CutPrefix(p.name, "do["); ok {
			command = strings.TrimSuffix(inner, "]")
		} else if p.depth == 0 && p.isOn() && buttonKey.MatchString(p.name) {
			command = p.name
		} else if p.depth > 1 || !commandKey.MatchString(p.name) || !identifier.MatchString(p.value) {
			continue
		}
		m := readIdentifier(command)
		if m.class == cut && strings.EqualFold(command, "cancel") {
			m = meaning{class: refusal}
		}
		sent.previews = sent.previews || m.is(looks)
		if m.class != goods && m.rank() > named.rank() && (m.class != unclear || named.class != "" || sent.class == unclear) {
			named, sent.operation = m, command
		}
	}
	if named.class != "" && (named.isClear() || !sent.isClear() && (!sent.is(writes) || !named.is(topic))) {
		sent.meaning, sent.sharedAddress = named, false
	}
}

var (
	identifier = regexp.MustCompile(`^[\w$][\w$./: -]{0,79}$`)
	buttonKey  = regexp.MustCompile(`(?i)^_?(delete|del|destroy|drop|truncate|purge|kill|preview)$`)
)

// rank orders meanings by how much they call for a pause.
func (m meaning) rank() int {
	switch {
	case m.isClear():
		return 4
	case m.is(writes):
		return 3
	case m.is(looks, marks, ambient, topic, refusal):
		return 2
	case m.is(unclear):
		return 1
	}
	return 0
}

// isListing reports whether the parameters page, sort or filter.
func isListing(parameters []parameter) bool {
	return slices.ContainsFunc(parameters, func(p parameter) bool {
		return p.depth <= 1 && p.isNamed(paging) && (p.name != "page" || isNumber(p.value))
	})
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// onlyMarks reports whether a body such as {"read": true} sets nothing but a mark.
func onlyMarks(body []parameter) bool {
	found := false
	for _, p := range body {
		if p.isNamed(marks) || markKey.MatchString(p.name) {
			found = true
		} else if !recordKey.MatchString(p.name) && !forgeryKey.MatchString(p.name) {
			return false
		}
	}
	return found
}

var markKey = regexp.MustCompile(`(?i)^(is_?)?(read|starred|pinned|flagged|favou?rite|seen)$`)

// Describe names a request for the person who is asked about it: its method, its path without
// tokens, and the name of its operation. It holds no other part of the query or body.
func Describe(r Request) string {
	sent := readRequest(r)
	method := strings.ToUpper(r.Method)
	if sent.method != http.MethodGet {
		method = sent.method
	}
	text := method + " /"
	if u, err := url.Parse(site.Redact(r.URL)); err == nil {
		address := strings.TrimPrefix(u.EscapedPath(), "/")
		if len(address) > maxIdentifier {
			address = address[:maxIdentifier] + "…"
		}
		text += address
	}
	if identifier.MatchString(sent.operation) && sent.class != unclear {
		text += " (" + sent.operation + ")"
	}
	return text
}
