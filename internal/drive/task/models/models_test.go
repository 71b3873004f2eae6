package models_test

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/drive/task"
	"github.com/roombrowser/roombrowser/internal/drive/task/models"
	"github.com/roombrowser/roombrowser/internal/testkit/modeltest"
)

type (
	seen = modeltest.Seen
	turn = modeltest.Turn
)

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
		env := start(t, modeltest.Script(turn{Status: 429}, turn{Text: "Hello"})).Env
		var progress strings.Builder
		if _, err := hello(t, env, "", &progress); err != nil || !strings.Contains(progress.String(), "rate limit (429)") {
			t.Errorf("%s: %v, shown %q", name, err, &progress)
		}
		env[strings.ToUpper(strings.Fields(name)[0])+"_API_KEY"] = "a-wrong-dummy"
		if _, err := hello(t, env, "", io.Discard); err == nil || strings.Contains(err.Error(), "a-wrong-dummy") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// served is the model of a maker, such as OPENAI or OPENAI/llama, whose API is a handler that need not keep to the maker's format.
func served(t *testing.T, maker string, handler http.HandlerFunc) task.Conversation {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	maker, name, _ := strings.Cut(maker, "/")
	env := map[string]string{maker + "_API_KEY": modeltest.Key, maker + "_BASE_URL": server.URL}
	model, err := models.FromEnv(func(variable string) string { return env[variable] }, name, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	return model.Begin("Be brief.", nil)
}

func TestARefusalIsUnderstoodInAnyShape(t *testing.T) {
	const both, overflow = "ANTHROPIC OPENAI OPENAI/llama", ""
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
		{both, 200, `{"error":{"message":"no such route"}}`, "no such route"},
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
	conversation := served(t, "OPENAI/llama", func(w http.ResponseWriter, r *http.Request) {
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
	for _, want := range []string{`"role":"assistant"`, `"reasoning_content":"Hm."`, `"type":"function"`, `"name":"browser_view"`, `"extra_content":{"signature":"s1"}`} {
		if !strings.Contains(second, want) {
			t.Errorf("no %s in %s", want, second)
		}
	}
	if strings.Contains(second, "null") {
		t.Error(second)
	}
}

func TestWhatIsTriedAgain(t *testing.T) {
	const lost = 0
	for _, c := range []struct {
		status   int
		hint     string
		requests int32
	}{
		{408, "", 5}, {409, "", 5}, {429, "", 5}, {500, "", 5}, {529, "", 5}, {400, "true", 5},
		{400, "", 1}, {401, "", 1}, {503, "false", 1}, {lost, "", 2},
	} {
		var requests atomic.Int32
		_, err := served(t, "ANTHROPIC", func(w http.ResponseWriter, _ *http.Request) {
			if requests.Add(1) == 1 && c.status == lost {
				panic(http.ErrAbortHandler)
			}
			w.Header().Set("Retry-After-Ms", "1")
			w.Header().Set("X-Should-Retry", c.hint)
			w.WriteHeader(cmp.Or(c.status, http.StatusBadRequest))
		}).Send(t.Context(), task.Message{Text: "Hello"})
		if err == nil || requests.Load() != c.requests {
			t.Errorf("%+v: %d requests, %v", c, requests.Load(), err)
		}
	}
}

func TestWhichOfOpenAIsRoutesIsTaken(t *testing.T) {
	const chat, responses = "/chat/completions", "/responses"
	for _, c := range []struct {
		model, refused string
		status         int
		want           []string
	}{
		{"OPENAI", "", 0, []string{responses, responses}},
		{"OPENAI/llama", "", 0, []string{chat, chat}},
		{"OPENAI", responses, 404, []string{responses, chat, chat}},
		{"OPENAI/gpt-x", chat, 400, []string{chat, responses, responses}},
	} {
		paths := make(chan string, 4)
		conversation := served(t, c.model, func(w http.ResponseWriter, r *http.Request) {
			paths <- r.URL.Path
			if r.URL.Path == c.refused {
				http.Error(w, "Tools need /v1/responses.", c.status)
				return
			}
			_, _ = io.WriteString(w, `{"choices":[{"message":{"content":"Hi"}}],"output":[{"type":"message","content":[{"text":"Hi"}]}]}`)
		})
		for range 2 {
			if reply, err := conversation.Send(t.Context(), task.Message{Text: "Hello"}); reply.Text != "Hi" {
				t.Errorf("%+v: %+v, %v", c, reply, err)
			}
		}
		var got []string
		for len(paths) > 0 {
			got = append(got, <-paths)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%+v: took %v", c, got)
		}
	}
}
