// Package bnbloc makes roombrowser a component of a bnbloc chat room.
//
// A front asks the room's Relay who is calling, on every call. The engine keeps Rooms, which shows
// each run to its room and lends it the room's model. The feed lives in the engine because the
// host may kill the front after every turn, and a sign-in takes longer than that.
package bnbloc

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"
)

// The variables that the host sets for a component.
const (
	envURL   = "BNBLOC_ROOM_RELAY_URL"
	envToken = "BNBLOC_ROOM_RELAY_TOKEN"
)

const (
	// relayTimeout is long for a loopback server because the relay waits on the room's gateway.
	relayTimeout = 10 * time.Second
	maxReply     = 4 << 20
)

// client uses no proxy and follows no redirect, so the token goes to the relay and nowhere else.
var client = &http.Client{
	Transport:     &http.Transport{IdleConnTimeout: 30 * time.Second},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	Timeout:       relayTimeout,
}

// Relay is the host's loopback server, through which a component reaches its room.
type Relay struct {
	url, token string
}

// FromEnv returns the relay that the host named, and whether this process is in a room.
func FromEnv() (*Relay, bool) {
	r := &Relay{url: strings.TrimRight(os.Getenv(envURL), "/"), token: os.Getenv(envToken)}
	if r.url == "" || r.token == "" {
		return nil, false
	}
	return r, true
}

// statusError is a refusal by the relay or, passed through, by the gateway behind it.
type statusError struct {
	status  int
	message string
}

func (e *statusError) Error() string { return fmt.Sprintf("%d %q", e.status, e.message) }

// call sends body, unless it is nil, and reads the answer into reply.
func (r Relay) call(ctx context.Context, method, path string, body, reply any) error {
	var payload bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&payload).Encode(body); err != nil {
			return err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, r.url+path, &payload)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+r.token)
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxReply))
	switch {
	case err != nil:
		return err
	case response.StatusCode/100 != 2:
		return &statusError{response.StatusCode, r.explanation(answer)}
	case len(answer) == 0:
		return nil
	}
	return json.Unmarshal(answer, reply)
}

// explanation reads an error's body: plain text from the relay, {"error": …} from the gateway.
func (r Relay) explanation(body []byte) string {
	text := string(body)
	var gateway struct{ Error string }
	if json.Unmarshal(body, &gateway) == nil && gateway.Error != "" {
		text = gateway.Error
	}
	return clip(strings.TrimSpace(strings.ReplaceAll(text, r.token, "…")), 200)
}

// clip cuts text between characters to at most limit bytes, which is within limit however the room counts.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len("…")], "") + "…"
}
