package task_test

import (
	"io"
	"maps"
	"strings"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/task"
	"github.com/roombrowser/roombrowser/internal/task/models"
	"github.com/roombrowser/roombrowser/internal/task/modeltest"
)

// Package models is tested from here, so that the SDKs are linked into one test binary less.

func hello(t *testing.T, env map[string]string, name string, progress io.Writer) (task.Reply, error) {
	model, err := models.FromEnv(func(variable string) string { return env[variable] }, name, progress)
	if err != nil {
		return task.Reply{}, err
	}
	return model.Begin("Be brief.", nil).Send(t.Context(), task.Message{Text: "Hello"})
}

func TestWhichMakerIsAsked(t *testing.T) {
	both := modeltest.Anthropic(t, func(s seen) turn { return turn{Text: "anthropic " + s.Model} }).Env
	maps.Copy(both, modeltest.OpenAI(t, func(s seen) turn { return turn{Text: "openai " + s.Model} }).Env)
	for _, c := range []struct{ name, unset, want string }{
		{"", "", "anthropic claude-"},
		{"claude-x", "", "anthropic claude-x"},
		{"gpt-x", "", "openai gpt-x"},
		{"", "ANTHROPIC_API_KEY", "openai gpt-"},
		{"llama", "OPENAI_API_KEY", "openai llama"},
		{"proxied", "OPENAI_API_KEY OPENAI_BASE_URL", "anthropic proxied"},
	} {
		env := maps.Clone(both)
		maps.DeleteFunc(env, func(variable, _ string) bool { return strings.Contains(c.unset, variable) })
		if reply, err := hello(t, env, c.name, io.Discard); !strings.HasPrefix(reply.Text, c.want) {
			t.Errorf("%q without %s: %q, %v", c.name, c.unset, reply.Text, err)
		}
	}
}

func TestAMissingKeyOrABadAddressIsBadInput(t *testing.T) {
	for _, c := range []struct {
		env        map[string]string
		name, says string
	}{
		{nil, "", "ANTHROPIC_API_KEY or OPENAI_API_KEY"},
		{map[string]string{"OPENAI_API_KEY": modeltest.Key}, "claude-x", "Set ANTHROPIC_API_KEY"},
		{map[string]string{"OPENAI_BASE_URL": "localhost:11434"}, "", "OPENAI_BASE_URL must be"},
	} {
		_, err := models.FromEnv(func(variable string) string { return c.env[variable] }, c.name, io.Discard)
		if api.CodeOf(err) != api.BadInput || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestARateLimitIsShownAndAWrongKeyIsNot(t *testing.T) {
	for name, start := range modeltest.Makers {
		env := start(t, script(turn{Status: 429}, bought)).Env
		var progress strings.Builder
		if _, err := hello(t, env, "", &progress); err != nil || !strings.Contains(progress.String(), "rate limit (429)") {
			t.Errorf("%s: %v, shown %q", name, err, &progress)
		}
		env[strings.ToUpper(name)+"_API_KEY"] = "a-wrong-dummy"
		if _, err := hello(t, env, "", io.Discard); err == nil || strings.Contains(err.Error(), "a-wrong-dummy") {
			t.Errorf("%s: %v", name, err)
		}
	}
}
