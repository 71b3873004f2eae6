package extract

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/judge/site"
)

// The responses that one answer fetches from Chrome: the latest few, and how many bytes of each.
const (
	maxBodies = 20
	maxBody   = 100_000
)

type request struct {
	id              network.RequestID
	session         *chrome.Session
	kind            network.ResourceType
	method, address string
	status          string // the HTTP status or Chrome's error; empty while it is under way
	redirected      bool
}

// traffic is the part of Chrome's three events about a request that is kept. It has no place for a header or a body.
type traffic struct {
	ID      network.RequestID    `json:"requestId"`
	Frame   string               `json:"frameId"`
	Kind    network.ResourceType `json:"type"`
	Request struct {
		Method string `json:"method"`
		URL    string `json:"url"`
	} `json:"request"`
	Redirect *response `json:"redirectResponse"`
	Response response  `json:"response"`
	Error    string    `json:"errorText"`
}

type response struct {
	Status int `json:"status"`
}

func (l *Log) watchNetwork(tab *chrome.Tab, session *chrome.Session) {
	on := func(method string, handle func(traffic)) {
		chrome.On(session, cdp.Event[traffic]{Method: method}, handle)
	}
	on(network.RequestWillBeSent.Method, func(e traffic) {
		if e.Redirect != nil {
			l.end(e.ID, strconv.Itoa(e.Redirect.Status), true)
		}
		if !strings.HasPrefix(e.Request.URL, "http") { // data: and blob: go nowhere
			return
		}
		at := placeOf(tab)
		if e.Kind == network.ResourceTypeDocument && e.Frame == tab.Main().ID() {
			at.number++ // it belongs to the page that it brings
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		l.network.add(l.document(at), request{id: e.ID, session: session, kind: e.Kind, method: e.Request.Method, address: shorten(e.Request.URL, maxText)})
	})
	on(network.ResponseReceived.Method, func(e traffic) { l.end(e.ID, strconv.Itoa(e.Response.Status), false) })
	on(network.LoadingFailed.Method, func(e traffic) { l.end(e.ID, cmp.Or(e.Error, "failed"), false) })
}

func (l *Log) end(id network.RequestID, status string, redirected bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i := range slices.Backward(l.network) {
		if r := &l.network[i].what; r.id == id {
			r.status, r.redirected = cmp.Or(r.status, status), redirected
			return
		}
	}
}

// Network lists the requests whose address holds match, oldest first. With bodies,
// the text of a script's response follows its request, while Chrome still has it.
func (l *Log) Network(ctx context.Context, current *chrome.Tab, match string, bodies bool) ([]string, error) {
	here := placeOf(current)
	l.mu.Lock()
	shown := l.network.shown()
	l.mu.Unlock()
	addresses := make([]string, len(shown))
	for i, one := range shown {
		if addresses[i] = site.Redact(one.what.address); one.of.secrets {
			addresses[i], _, _ = strings.Cut(addresses[i], "?") // a value there is encoded, and would not be recognised
		}
	}
	addresses, err := hideSecrets(ctx, current, addresses)
	if err != nil {
		return nil, err
	}
	var lines []string
	fetched := 0
	for i, one := range slices.Backward(shown) {
		r := one.what
		if !holds(addresses[i], match) {
			continue
		}
		line := strings.Join([]string{r.method, addresses[i], cmp.Or(r.status, "pending"), strings.ToLower(string(r.kind))}, " ")
		byScript := r.kind == network.ResourceTypeFetch || r.kind == network.ResourceTypeXHR
		if bodies && byScript && !r.redirected && fetched < maxBodies && !one.of.mayHoldSecret(here) {
			line += r.body(ctx)
			fetched++
		}
		lines = append(lines, line)
	}
	if slices.Reverse(lines); fetched == 0 {
		return lines, nil
	}
	return hideSecrets(ctx, current, lines)
}

// body is the response's text on lines of its own, or nothing.
func (r request) body(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, frameWait)
	defer cancel()
	got, err := cdp.Call(ctx, r.session, network.GetResponseBody, network.GetResponseBodyParams{RequestID: r.id})
	if err != nil || len(got.Body) == 0 || !utf8.Valid(got.Body) {
		return ""
	}
	return strings.ReplaceAll("\n"+shorten(string(got.Body), maxBody), "\n", "\n  ")
}
