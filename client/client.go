// Package client calls a roombrowser engine over HTTP: the five calls, its events, and what a chat bot
// needs to put a run's questions to its owner. It imports only the standard library.
//
// The engine's docs/http.md describes the routes. Every list of codes and kinds may grow.
package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// Client is one caller of one engine. It holds no state, so it may be copied and shared.
type Client struct {
	Server string // such as http://127.0.0.1:7420
	Token  string // from `roombrowser token`
	Member string // for whom a host token speaks
	Room   string // by default each token has one

	HTTP *http.Client // by default http.DefaultClient. A Timeout would also end Events.
}

// For returns a copy that speaks for that member. It takes a host token.
func (c Client) For(member string) Client {
	c.Member = member
	return c
}

// Error is the engine's refusal. An error of any other type means that no answer came, so a step may or may not have happened.
type Error struct {
	StatusCode int    // HTTP's
	Code       string // such as bad_input; "" if a proxy answered
	Reason     string // with the next step
}

func (e *Error) Error() string { return e.Reason }

// call sends in as JSON, unless it is nil, and decodes the answer into out, also if it is a refusal.
func (c Client) call(ctx context.Context, method, route string, in, out any) error {
	body, err := c.fetch(ctx, method, route, in)
	if undecoded := json.Unmarshal(body, out); err == nil && undecoded != nil {
		return fmt.Errorf("%s did not answer as a roombrowser engine: %w", c.Server, undecoded)
	}
	return err
}

func (c Client) fetch(ctx context.Context, method, route string, in any) ([]byte, error) {
	response, err := c.send(ctx, method, route, in, "")
	if err != nil {
		return nil, err
	}
	return read(response)
}

func (c Client) send(ctx context.Context, method, route string, in any, lastEvent string) (*http.Response, error) {
	var body bytes.Buffer
	if in != nil {
		if err := json.NewEncoder(&body).Encode(in); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(c.Server, "/")+"/v1/"+route, &body)
	if err != nil {
		return nil, err
	}
	for name, value := range map[string]string{
		"Authorization": "Bearer " + strings.TrimSpace(c.Token), "Content-Type": "application/json",
		"Roombrowser-Member": c.Member, "Roombrowser-Room": c.Room, "Last-Event-ID": lastEvent,
	} {
		if value != "" {
			request.Header.Set(name, value)
		}
	}
	return cmp.Or(c.HTTP, http.DefaultClient).Do(request)
}

func read(response *http.Response) ([]byte, error) {
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode == http.StatusOK {
		return body, err
	}
	var head struct{ Error, Reason string }
	if json.Unmarshal(body, &head) != nil || head.Reason == "" {
		head.Error, head.Reason = "", fmt.Sprintf("%s: %.200s", response.Status, bytes.TrimSpace(body))
	}
	return body, &Error{StatusCode: response.StatusCode, Code: head.Error, Reason: head.Reason}
}
