package modeltest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"
)

// OpenAI starts a mock of a local server, which has Chat Completions alone and also takes requests without a key.
func OpenAI(t testing.TB, brain Brain) *Mock {
	return startOpenAI(t, brain, dialect{path: "/v1/chat/completions", lacks: "/v1/responses", read: readOpenAI, reply: replyOpenAI})
}

func startOpenAI(t testing.TB, brain Brain, d dialect) *Mock {
	d.authorized = func(h http.Header) bool {
		return h.Get("Authorization") == "Bearer "+Key || h.Get("Authorization") == ""
	}
	d.failure = func(message string) object {
		return object{"error": object{"message": message, "type": "server_error"}}
	}
	d.tooLong = object{"error": object{"message": "Too many tokens.", "type": "invalid_request_error", "code": "context_length_exceeded"}}
	m := &Mock{}
	m.Env = map[string]string{"OPENAI_API_KEY": Key, "OPENAI_BASE_URL": m.start(t, d, brain) + "/v1"}
	return m
}

// parts is content, which may also be written as one string.
type parts []struct{ Type, Text string }

func (p *parts) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*p = parts{{Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]struct{ Type, Text string })(p))
}

func readOpenAI(body []byte) (Seen, error) {
	var params struct {
		Model string
		Tools []struct {
			Type     string
			Function struct {
				Name, Description string
				Parameters        object
			}
		}
		Messages []struct {
			Role       string
			Content    parts
			ToolCallID string `json:"tool_call_id"`
			ToolCalls  []struct {
				ID, Type string
				Function struct{ Name, Arguments string }
			} `json:"tool_calls"`
		}
	}
	if err := decodeKnown(body, &params); err != nil {
		return Seen{}, err
	}
	r := reader{Seen: Seen{Model: params.Model}}
	for _, tool := range params.Tools {
		r.tool(tool.Function.Name, tool.Function.Parameters)
	}
	for _, message := range params.Messages {
		switch message.Role {
		case "assistant":
			var ids []string
			for _, call := range message.ToolCalls {
				ids = append(ids, call.ID)
			}
			r.modelSpoke(ids)
		case "tool":
			r.result(message.ToolCallID, message.Content[0].Text)
		case "user":
			r.userContent(message.Content)
		}
	}
	return r.finish()
}

func (r *reader) userContent(content parts) {
	for _, part := range content {
		if part.Type == "image_url" {
			r.Pictures++
		} else {
			r.text(part.Text)
		}
	}
}

func replyOpenAI(_ []byte, n int, turn Turn) object {
	message, finish := object{"role": "assistant", "content": turn.Text}, "stop"
	var calls []object
	for i, call := range turn.Calls {
		calls = append(calls, object{"id": fmt.Sprintf("call_%d_%d", n, i), "type": "function", "function": object{"name": call.Name, "arguments": call.Arguments}})
		message["tool_calls"], finish = calls, "tool_calls"
	}
	switch {
	case turn.CutOff:
		finish = "length"
	case turn.Refusal:
		message["content"], message["refusal"] = nil, turn.Text
	}
	return object{
		"id": fmt.Sprint("chatcmpl-", n), "object": "chat.completion", "model": "mock",
		"choices": []object{{"index": 0, "message": message, "finish_reason": finish}},
		"usage":   object{"prompt_tokens": TokensIn, "completion_tokens": TokensOut, "total_tokens": TokensIn + TokensOut},
	}
}
