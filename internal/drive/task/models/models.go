// Package models reaches text models through their makers' SDKs. The SDKs are large, so no other
// package of the command imports them, and this one builds only the service that it calls.
package models

import (
	"io"
	"strings"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/drive/task"
	"github.com/roombrowser/roombrowser/internal/judge/site"
)

const (
	anthropicKey = "ANTHROPIC_API_KEY"
	anthropicURL = "ANTHROPIC_BASE_URL"
	openAIKey    = "OPENAI_API_KEY"
	openAIURL    = "OPENAI_BASE_URL"
)

// requestTimeout allows for a local model on a slow machine.
const requestTimeout = 10 * time.Minute

// access is where a model is, and what lets us in.
type access struct {
	model, key, url          string
	keyVariable, urlVariable string
	progress                 io.Writer
}

// FromEnv returns the model called name, or its maker's default, as getenv sets it up.
// When both makers are set up, a name that does not start with "claude" picks the OpenAI-compatible one.
func FromEnv(getenv func(string) string, name string, progress io.Writer) (task.Model, error) {
	get := func(variable string) string { return strings.TrimSpace(getenv(variable)) }
	first := access{name, get(anthropicKey), get(anthropicURL), anthropicKey, anthropicURL, progress}
	second := access{name, get(openAIKey), get(openAIURL), openAIKey, openAIURL, progress}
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
	if address != "" && site.Parse(address) == nil {
		return api.Errorf(api.BadInput, "%s must be an http or https address, such as http://127.0.0.1:11434.", variable)
	}
	return nil
}

// empty reports whether a reply says nothing. An API would refuse it as part of the conversation.
func empty(reply task.Reply) bool {
	return len(reply.Calls) == 0 && strings.TrimSpace(reply.Text) == ""
}
