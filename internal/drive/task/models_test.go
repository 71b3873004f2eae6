package task_test

import (
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/drive/task"
	"github.com/roombrowser/roombrowser/internal/drive/task/models"
	"github.com/roombrowser/roombrowser/internal/testkit/modeltest"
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

// served is the model of a maker, such as OPENAI, whose API is a handler that need not keep to the maker's format.
func served(t *testing.T, maker string, handler http.HandlerFunc) task.Conversation {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	env := map[string]string{maker + "_API_KEY": modeltest.Key, maker + "_BASE_URL": server.URL}
	model, err := models.FromEnv(func(variable string) string { return env[variable] }, "", io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	return model.Begin("Be brief.", nil)
}

func TestARefusalIsUnderstoodInAnyShape(t *testing.T) {
	const both, overflow = "ANTHROPIC OPENAI", ""
	for _, c := range []struct {
		makers     string
		status     int
		body, says string
	}{
		{both, 404, `{"error":"no such model"}`, `404 "no such model"`},
		{both, 404, "404 page not found\n", `404 "404 page not found"`},
		{both, 400, `{"object":"error","message":"no tools here"}`, `400 "no tools here"`},
		{both, 402, ``, "credit"},
		{both, 401, `bad key ` + modeltest.Key, `"bad key …"`},
		{both, 403, `{"error":{"message":"Your plan lacks this context window."}}`, "403"},
		{"OPENAI", 200, `{"error":{"message":"no such route"}}`, "no such route"},
		{both, 400, `{"error":"The context length is 4096 tokens."}`, overflow},
		{both, 400, `{"object":"error","message":"The maximum context length is 4096 tokens."}`, overflow},
		{both, 413, `<h1>Too large</h1>`, overflow},
	} {
		for maker := range strings.FieldsSeq(c.makers) {
			reply, err := served(t, maker, func(w http.ResponseWriter, _ *http.Request) {
				w.WriteHeader(c.status)
				_, _ = io.WriteString(w, c.body)
			}).Send(t.Context(), task.Message{Text: "Hello"})
			if (reply.Stop == task.Overflow) != (c.says == overflow) || c.says != overflow && (err == nil || !strings.Contains(err.Error(), c.says)) {
				t.Errorf("%s, %d %s: %+v, %v", maker, c.status, c.body, reply, err)
			}
		}
	}
}

func TestALongWaitIsNotSatOut(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
	defer cancel()
	for _, header := range []string{"Retry-After: 3600", "Retry-After-Ms: 3600000.5", "Retry-After: " + time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)} {
		for _, maker := range []string{"ANTHROPIC", "OPENAI"} {
			_, err := served(t, maker, func(w http.ResponseWriter, _ *http.Request) {
				name, value, _ := strings.Cut(header, ": ")
				w.Header().Set(name, value)
				w.WriteHeader(http.StatusTooManyRequests)
			}).Send(ctx, task.Message{Text: "Hello"})
			if refusal, ok := errors.AsType[*task.ModelError](err); !ok || refusal.Status != http.StatusTooManyRequests {
				t.Errorf("%s, %s: %v", maker, header, err)
			}
		}
	}
}

func TestACompatibleServerGetsItsReplyBackWhole(t *testing.T) {
	requests := make(chan string, 2)
	conversation := served(t, "OPENAI", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- string(body)
		_, _ = io.WriteString(w, `{"choices":[{"message":{"reasoning_content":"Hm.","unused":null,
			"tool_calls":[{"id":"c1","function":{"name":"browser_view","arguments":"{}"},"extra_content":{"signature":"s1"}}]}}]}`)
	})
	for _, message := range []task.Message{{Text: "Hello"}, {Results: []task.ToolResult{{ID: "c1", Text: "A page"}}}} {
		if _, err := conversation.Send(t.Context(), message); err != nil {
			t.Fatal(err)
		}
	}
	<-requests
	second := <-requests
	contains(t, second, `"role":"assistant"`, `"reasoning_content":"Hm."`, `"type":"function"`, `"name":"browser_view"`, `"extra_content":{"signature":"s1"}`)
	if strings.Contains(second, "null") {
		t.Error(second)
	}
}
