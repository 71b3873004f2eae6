package chrome

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/chromedp/cdproto/network"
)

// closeSockets keeps a session's websockets from the addresses of Setup.NoSockets. Chrome neither intercepts
// nor blocks a handshake, but it does fail one to an address that a rule calls offline.
func (t *Tab) closeSockets(s *Session) {
	var rules []*network.Conditions
	for _, pattern := range t.setup.NoSockets {
		pattern, excepted := strings.CutPrefix(pattern, "!")
		rules = append(rules, &network.Conditions{URLPattern: pattern, Offline: !excepted, DownloadThroughput: -1, UploadThroughput: -1})
	}
	if len(rules) > 0 {
		Send(s, network.EmulateNetworkConditionsByRule, network.EmulateNetworkConditionsByRuleParams{MatchedNetworkConditions: rules})
	}
}

// channels holds the latest documents of a tab, counted from 1, that sent something in each way.
type channels struct{ socket, write int }

// socketFallback is how socket.io, SockJS and SignalR begin, before their websocket is open.
var socketFallback = regexp.MustCompile(`transport=polling|/xhr(_send|_streaming)?(\?|$)|/negotiate`)

func (t *Tab) followChannels(s *Session) {
	note := func(channel *int) {
		document := t.Now().Document + 1
		t.mu.Lock()
		defer t.mu.Unlock()
		*channel = document
	}
	On(s, network.WebSocketFrameSent, func(network.EventWebSocketFrameSent) { note(&t.traffic.channels.socket) })
	On(s, network.RequestWillBeSent, func(e network.EventRequestWillBeSent) {
		if byScript := e.Type == network.ResourceTypeXHR || e.Type == network.ResourceTypeFetch; byScript && e.Request.Method != http.MethodGet && !socketFallback.MatchString(e.Request.URL) {
			note(&t.traffic.channels.write)
		}
	})
}

// Channels says whether the tab's document has sent a message on a websocket, and whether a request other than a GET.
func (t *Tab) Channels() (socket, write bool) {
	document := t.Now().Document + 1
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.traffic.channels.socket == document, t.traffic.channels.write == document
}
