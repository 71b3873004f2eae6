// Package models reaches text models through their makers' SDKs. The SDKs are large, so no other
// package of the command imports them, and this one builds only the service that it calls.
package models

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/task"
)

const (
	anthropicKey = "ANTHROPIC_API_KEY"
	anthropicURL = "ANTHROPIC_BASE_URL"
	openAIKey    = "OPENAI_API_KEY"
	openAIURL    = "OPENAI_BASE_URL"
)

const (
	// retries is how often an SDK repeats a request after a rate limit, an overload or a lost connection.
	retries = 4
	// requestTimeout allows for a local model on a slow machine.
	requestTimeout = 10 * time.Minute
)

// access is where a model is, and what lets us in.
type access struct {
	model, key, url string
	progress        io.Writer
}

// report tells the person why nothing is happening while an SDK waits to try again.
func (a access) report(request *http.Request, next func(*http.Request) (*http.Response, error)) (*http.Response, error) {
	response, err := next(request)
	if err != nil || response.StatusCode != http.StatusTooManyRequests && response.StatusCode < http.StatusInternalServerError {
		return response, err
	}
	wait := ""
	if seconds, err := strconv.Atoi(response.Header.Get("Retry-After")); err == nil {
		wait = fmt.Sprintf(", and asks for a wait of %d s", seconds)
	}
	_, _ = fmt.Fprintf(a.progress, "     The model's API is busy or at its rate limit (%d)%s.\n", response.StatusCode, wait)
	return response, nil
}

// FromEnv returns the model called name, or its maker's default, as getenv sets it up.
// When both makers are set up, a name that does not start with "claude" picks the OpenAI-compatible one.
func FromEnv(getenv func(string) string, name string, progress io.Writer) (task.Model, error) {
	get := func(variable string) string { return strings.TrimSpace(getenv(variable)) }
	first := access{name, get(anthropicKey), get(anthropicURL), progress}
	second := access{name, get(openAIKey), get(openAIURL), progress}
	compatible := second.key != "" || second.url != "" // a local server needs no key
	claude := strings.HasPrefix(strings.ToLower(name), "claude")
	switch {
	case first.key != "" && (name == "" || claude || !compatible):
		return newAnthropic(first), checkURL(anthropicURL, first.url)
	case claude && second.url == "":
		return nil, api.Errorf(api.BadInput, "The model %.80q needs a key. Set %s.", name, anthropicKey)
	case compatible:
		return newOpenAI(second), checkURL(openAIURL, second.url)
	}
	return nil, api.Errorf(api.BadInput, "No model is set up. Set %s or %s; for a local model, set %s and give --model.", anthropicKey, openAIKey, openAIURL)
}

func checkURL(variable, address string) error {
	if u, err := url.Parse(address); address != "" && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
		return api.Errorf(api.BadInput, "%s must be an http or https address, such as http://127.0.0.1:11434.", variable)
	}
	return nil
}

// refusal is an API's error. Some servers quote the key that they turned down.
func (a access) refusal(status int, message, keyVariable string) error {
	if a.key != "" {
		message = strings.ReplaceAll(message, a.key, "…")
	}
	return &task.ModelError{Status: status, Message: cmp.Or(message, "no explanation"), Key: keyVariable}
}

func unreachable(urlVariable string, err error) error {
	return fmt.Errorf("no answer from the model's API; check the network and %s: %w", urlVariable, err)
}

// empty reports whether a reply says nothing. An API would refuse it as part of the conversation.
func empty(reply task.Reply) bool {
	return len(reply.Calls) == 0 && strings.TrimSpace(reply.Text) == ""
}
