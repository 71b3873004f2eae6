package guard

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/judge/site"
)

// reading is what a request says about itself.
type reading struct {
	meaning
	source    source
	method    string // after any override; GET stands for every safe method
	operation string // the name that its body or query gives it

	rehearses bool // a parameter says that it is a preview or a draft
	signed    bool // its query has a token against forgery
	aimed     bool // its query names a record

	keeps string // arrangement, preference or session, if it holds only the state of the interface
}

// source is the part of a request that its meaning comes from.
type source int

const (
	fromPath source = iota // which all the buttons of a form share
	fromParameters
	fromMethod
	fromProtocol // GraphQL, or a host that only collects analytics: this is proof
)

func (r Request) isSafe() bool {
	return slices.Contains([]string{"", "GET", "HEAD", "OPTIONS", "PROPFIND", "REPORT", "SEARCH", "QUERY"}, strings.ToUpper(r.Method))
}

var (
	staticFile = regexp.MustCompile(`(?i)\.(m?js|css|map|png|jpe?g|gif|svg|webp|avif|ico|woff2?|ttf|mp[34]|webm|wasm|vue|tsx?|jsx|md|pdf)$`)
	collectors = regexp.MustCompile(`^(.*\.)?(google-analytics\.com|analytics\.google\.com|doubleclick\.net|ingest(\.\w+)?\.sentry\.io|api\.segment\.io|api2?\.amplitude\.com|` +
		`hotjar\.io|nr-data\.net|hm\.baidu\.com|browser-intake-[\w-]*datadoghq\.(com|eu)|api(-js)?\.mixpanel\.com|i\.posthog\.com)$`)

	overrideKey = regexp.MustCompile(`(?i)^(_method|_?http_?method|x-http-method(-override)?|x-method-override)$`)
	commandKey  = regexp.MustCompile(`(?i)^_*(\w+_)?(action\d?|act|do|op|cmd|command|method|method_?name|task|operation|operation_?name|intent|fn|func|function|call|mode|route|r|event|event_?target)$`)
	buttonKey   = regexp.MustCompile(`(?i)^_?(delete|del|destroy|drop|truncate|purge|kill)$`)
	forgeryKey  = regexp.MustCompile(`(?i)csrf|xsrf|nonce|token|sectok|sesskey|^confirm(ed)?$`)
	sessionKey  = regexp.MustCompile(`(?i)token|sess`)
	recordKey   = regexp.MustCompile(`(?i)^(\w*_)?(id|ids|uid|del|delete|remove)(\[\d*\])?$`)
	trialKey    = regexp.MustCompile(`(?i)preview|^_?(is_?)?draft$|^dry_?run$`)
)

func readRequest(r Request) reading {
	sent := reading{meaning: meaning{class: unclear}, method: strings.ToUpper(r.Method)}
	if r.isSafe() {
		sent.method = http.MethodGet
	}
	u, err := url.Parse(r.URL)
	if err != nil || r.isSafe() && staticFile.MatchString(u.Path) {
		return sent
	}
	if collectors.MatchString(u.Hostname()) {
		sent.class, sent.source = ambient, fromProtocol
		return sent
	}
	query, body := formParameters(u.RawQuery), bodyParameters(r.ContentType, r.Body)
	all := slices.Concat(query, body)
	sent.signed, sent.aimed = slices.ContainsFunc(query, parameter.signs), query.has(recordKey)
	sent.rehearses = slices.ContainsFunc(all, func(p parameter) bool { return trialKey.MatchString(p.name) && p.isOn() || p.value == "preview" })
	sent.override(r.Override, all)

	sent.meaning = readPath(u.Path, r.isSafe())
	sent.readCommands(all)
	if !r.isSafe() {
		sent.keeps = readState([]string{u.Path, sent.operation}, body)
		sent.readMark(u.Path, all)
		sent.readShape(body)
		sent.readStatements(all)
		sent.readMethod()
		sent.readStanding(body)
	}
	return sent
}

// pagingToken names the tokens that only say where a listing goes on.
var pagingToken = regexp.MustCompile(`(?i)page|next|prev|continu|cursor|sync`)

// signs reports whether the parameter is a token against forgery.
func (p parameter) signs() bool {
	return forgeryKey.MatchString(p.name) && !pagingToken.MatchString(p.name) && p.isOn()
}

// override applies the ways in which a POST stands in for another method.
func (sent *reading) override(header string, all parameters) {
	for _, p := range append(parameters{{name: "_method", value: header}}, all...) {
		method := strings.ToUpper(p.value)
		if p.depth > 0 || !overrideKey.MatchString(p.name) || sent.method == http.MethodGet {
			continue
		}
		if slices.Contains([]string{http.MethodPut, http.MethodPatch, http.MethodDelete}, method) || method == http.MethodGet && sent.method == http.MethodPost {
			sent.method = method
		}
	}
}

// readCommands finds the operation of an application that has one address for everything.
// Of several the gravest counts.
func (sent *reading) readCommands(all parameters) {
	var gravest meaning
	var from parameter
	for _, p := range all {
		command, ok := p.command()
		if !ok {
			continue
		}
		m := readIdentifier(command)
		if strings.HasPrefix(command, "/") {
			m = readPath(command, sent.method == http.MethodGet)
		}
		if strings.EqualFold(command, "cancel") {
			m = meaning{class: refusal}
		}
		// In a batch, a call that we cannot read is not excused by its neighbours.
		batched := p.name == from.name && p.depth == from.depth
		if m.rank(batched) > gravest.rank(batched) {
			gravest, from, sent.operation = m, p, command
		}
	}
	if gravest.isClear() || gravest.class != "" && !gravest.is(unclear, goods) && !sent.isClear() && !sent.is(writes) {
		sent.meaning, sent.source = gravest, fromParameters
	}
}

var identifier = regexp.MustCompile(`^[\w$/][\w$./: -]{0,79}$`)

// command is the value of a parameter such as action or method, or the name of the button that was pressed.
func (p parameter) command() (string, bool) {
	if inner, ok := strings.CutPrefix(p.name, "do["); ok {
		return strings.TrimSuffix(inner, "]"), true
	}
	if p.depth == 0 && p.isOn() && buttonKey.MatchString(p.name) {
		return p.name, true
	}
	return p.value, p.depth <= 1 && commandKey.MatchString(p.name) && !overrideKey.MatchString(p.name) && identifier.MatchString(p.value)
}

var (
	paymentKey = regexp.MustCompile(`(?i)^(plan(_?id)?|price_?id|payment_?method(_?id)?|card_?number|cv[cv]|stripe_?token|iban)$`)
	trackerKey = regexp.MustCompile(`(?i)^(event_?(name|type)|distinct_?id|anonymous_?id|events)$`)
	contentKey = regexp.MustCompile(`(?i)^(body|content|message|comment|description|amount|password)$`)
	markKey    = regexp.MustCompile(`(?i)^(is_?)?(read|starred|pinned|flagged|favou?rite|seen)$`)
)

var (
	marking = regexp.MustCompile(`(?i)(^|/)(mark|flag|set_?flags?)/?$`)
	whatKey = regexp.MustCompile(`(?i)^_*(flags?|marks?|as)(\[\d*\])?$`)
)

// readMark reads an operation that is only called "mark" by the marks that it sets, which may as well be "deleted".
func (sent *reading) readMark(path string, all parameters) {
	if !sent.is(unclear) || !marking.MatchString(path) && !slices.ContainsFunc(all, func(p parameter) bool {
		command, ok := p.command()
		return ok && marking.MatchString(command)
	}) {
		return
	}
	set := slices.DeleteFunc(slices.Clone(all), func(p parameter) bool { return p.holds || !whatKey.MatchString(p.name) })
	if len(set) > 0 && !slices.ContainsFunc(set, func(p parameter) bool { return !isMark(strings.TrimPrefix(strings.ToLower(p.value), "un")) }) {
		sent.meaning = meaning{class: marks}
	}
}

func isMark(name string) bool {
	return parameter{name: name}.isNamed(marks) || markKey.MatchString(name)
}

// readShape goes by the names in the body, where the address and the command leave room for doubt.
func (sent *reading) readShape(body parameters) {
	switch {
	case !sent.is(unclear, goods, writes):
	case body.onlyMarks():
		sent.meaning = meaning{class: marks}
	case !sent.is(writes) && body.isListing():
		sent.meaning = meaning{class: paging}
	case body.has(paymentKey):
		sent.meaning = meaning{class: writes, harm: pay}
	case sent.is(goods) && body.has(contentKey) && sent.method == http.MethodPost:
		sent.meaning = meaning{class: writes, harm: writes}
	case sent.is(goods) && len(body) == 0:
		sent.class = unclear
	case sent.is(unclear) && (body.has(trackerKey) || slices.ContainsFunc(body, func(p parameter) bool { return p.name == "event" && !isNumber(p.value) && p.value != "" })):
		sent.meaning = meaning{class: paging} // as weak a sign of a read: a calendar has events too
	}
}

// isListing reports whether a good part of the parameters page, sort or filter. One among many
// may be a field of a record, such as a limit on spending.
func (ps parameters) isListing() bool {
	names, listing := map[string]bool{}, 0
	for _, p := range ps {
		if p.depth > 1 || names[p.name] || forgeryKey.MatchString(p.name) {
			continue
		}
		if contentKey.MatchString(p.name) && p.value != "" && p.depth == 0 {
			return false
		}
		names[p.name] = true
		if p.isNamed(paging) && (p.name != "page" || isNumber(p.value)) {
			listing++
		}
	}
	return listing >= 3 || listing > 0 && listing*3 >= len(names)
}

// onlyMarks reports whether a body such as {"read": true} sets nothing but a mark.
func (ps parameters) onlyMarks() bool {
	found := false
	for _, p := range ps {
		if isMark(p.name) {
			found = true
		} else if !recordKey.MatchString(p.name) && !forgeryKey.MatchString(p.name) {
			return false
		}
	}
	return found
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func (sent *reading) readMethod() {
	switch {
	case sent.method == http.MethodGet, sent.method == http.MethodPost, sent.is(marks):
	case sent.method == http.MethodDelete && sent.class != destroy:
		sent.meaning, sent.source = harmful(destroy), fromMethod
	case sent.isClear():
		sent.source = fromParameters
	case !sent.is(ambient):
		sent.class, sent.source = writes, fromMethod
	}
}

var (
	standingKey = regexp.MustCompile(`(?i)^(\w+_)?(status|state|visibility)$`)
	standings   = map[string]string{"publish": publish, "published": publish, "public": publish, "trash": destroy, "trashed": destroy, "deleted": destroy}
)

// readStanding names the harm of a write that gives its record a standing such as "published".
func (sent *reading) readStanding(body parameters) {
	for _, p := range body {
		if harm := standings[strings.ToLower(p.value)]; harm != "" && p.depth <= 1 && sent.is(writes) && sent.harm == "" && standingKey.MatchString(p.name) {
			sent.harm = harm
		}
	}
}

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
	if identifier.MatchString(sent.operation) && readIdentifier(sent.operation).class != unclear {
		text += " (" + sent.operation + ")"
	}
	return text
}
