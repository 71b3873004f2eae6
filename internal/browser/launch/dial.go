package launch

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"runtime"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/judge/site"
)

// lookupScheme maps an endpoint's scheme to the one on which Chrome answers /json/version.
var lookupScheme = map[string]string{"http": "http", "https": "https", "ws": "http", "wss": "https"}

// Dial connects to a running Chrome. The endpoint is its debugging port as an http or ws address,
// or the whole websocket address that Chrome or a browser service gave out.
func Dial(ctx context.Context, endpoint string) (chromedp.Transport, error) {
	u, err := url.Parse(strings.TrimSpace(endpoint))
	if err != nil || lookupScheme[u.Scheme] == "" || u.Host == "" {
		return nil, api.Errorf(api.BadInput, "--endpoint must be an http or ws address, such as http://127.0.0.1:9222.")
	}
	conn, err := connect(ctx, u)
	if err != nil {
		// Only the host is named, because a service's address holds its key.
		return nil, api.Errorf(api.BrowserGone, "No Chrome answers at %s://%s (%v). For your everyday Chrome, from version 144, turn on chrome://inspect/#remote-debugging and allow the connection when it asks. "+
			"Or start one with a port and a profile folder of its own: "+
			`google-chrome --remote-debugging-port=9222 --user-data-dir="$HOME/chrome-for-agents"`, u.Scheme, u.Host, rootCause(err))
	}
	return conn, nil
}

func connect(ctx context.Context, u *url.URL) (*remote.Conn, error) {
	bare := strings.Trim(u.Path, "/") == "" && u.RawQuery == ""
	if strings.HasPrefix(u.Scheme, "ws") && !bare {
		return remote.DialContext(ctx, u.String())
	}
	socket, err := lookUp(ctx, *u)
	if err != nil {
		return nil, err
	}
	return remote.DialContext(ctx, socket)
}

// lookUp asks the debugging port for the browser's websocket address.
func lookUp(ctx context.Context, u url.URL) (string, error) {
	u.Scheme = lookupScheme[u.Scheme]
	u.Path = strings.TrimSuffix(strings.TrimSuffix(u.Path, "/"), "/json/version") + "/json/version"
	reached, err := reach(ctx, u)
	if err != nil {
		return "", err
	}
	u.Host = reached
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return "", err
	}
	direct := http.Client{Transport: &http.Transport{DisableKeepAlives: true}} // the websocket uses no proxy either
	response, err := direct.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusNotFound && site.IsLoopback(u.Hostname()) {
		if path := everydaySocket(everydayProfiles(runtime.GOOS, os.Getenv), u.Port()); path != "" {
			return "ws://" + u.Host + path, nil
		}
	}
	var version struct{ WebSocketDebuggerURL string }
	_ = json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&version) // judged by what it yields
	socket, err := url.Parse(version.WebSocketDebuggerURL)
	if err != nil || socket.Host == "" {
		return "", fmt.Errorf("/json/version answered %s and named no websocket", response.Status)
	}
	// Behind a port mapping, Chrome names an address that only it can reach.
	socket.Scheme, socket.Host, socket.User = strings.Replace(u.Scheme, "http", "ws", 1), u.Host, u.User
	if socket.RawQuery == "" {
		socket.RawQuery = u.RawQuery
	}
	return socket.String(), nil
}

// reach is the host to ask for. Chrome refuses a Host header that is neither an IP address nor
// localhost, so a name, such as a cluster's, gives way to the address at which it answers.
func reach(ctx context.Context, u url.URL) (string, error) {
	if u.Scheme == "https" || u.Port() == "" {
		return u.Host, nil // a proxy in front of Chrome, which needs the name
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", u.Host)
	if err != nil {
		return "", err
	}
	return conn.RemoteAddr().String(), conn.Close()
}
