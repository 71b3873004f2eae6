// Package models reaches text models: Anthropic's, OpenAI's, and those of any server that is compatible with either.
package models

import (
	"cmp"
	"io"
	"strings"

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

const (
	anthropicAddress = "https://api.anthropic.com"
	anthropicDefault = "claude-sonnet-5-6"
	openAIAddress    = "https://api.openai.com/v1"
	openAIDefault    = "gpt-6.2-sol"
)

// access is where a model is, and what lets us in.
type access struct {
	name, key, url           string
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

func newAnthropic(a access) *model {
	a.name, a.url = cmp.Or(a.name, anthropicDefault), cmp.Or(a.url, anthropicAddress)
	return &model{a, []dialect{messages}}
}

// newOpenAI cannot tell a local server from a proxy for OpenAI, so it starts with the API that the model's name suggests.
func newOpenAI(a access) *model {
	a.name, a.url = cmp.Or(a.name, openAIDefault), cmp.Or(a.url, openAIAddress)
	if a.name == openAIDefault || strings.HasPrefix(a.url, openAIAddress) {
		return &model{a, []dialect{responses, completions}}
	}
	return &model{a, []dialect{completions, responses}}
}

func checkURL(variable, address string) error {
	if address != "" && site.Parse(address) == nil {
		return api.Errorf(api.BadInput, "%s must be an http or https address, such as http://127.0.0.1:11434.", variable)
	}
	return nil
}
