package modeltest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"github.com/openai/openai-go/v3"
)

// OpenAI starts a mock of chat completions. Like a local server, it also takes requests without a key.
func OpenAI(t testing.TB, brain Brain) *Mock {
	m := &Mock{}
	url := m.start(t, dialect{
		path: "/v1/chat/completions",
		authorized: func(h http.Header) bool {
			return h.Get("Authorization") == "Bearer "+Key || h.Get("Authorization") == ""
		},
		read:  readOpenAI,
		reply: replyOpenAI,
		failure: func(message string) object {
			return object{"error": object{"message": message, "type": "server_error"}}
		},
		tooLong: object{"error": object{"message": "Too many tokens.", "type": "invalid_request_error", "code": "context_length_exceeded"}},
	}, brain)
	m.Env = map[string]string{"OPENAI_API_KEY": Key, "OPENAI_BASE_URL": url + "/v1"}
	return m
}

func readOpenAI(body []byte) (Seen, error) {
	var params openai.ChatCompletionNewParams
	if err := json.Unmarshal(body, &params); err != nil {
		return Seen{}, err
	}
	r := reader{Seen: Seen{Model: params.Model}}
	for _, tool := range params.Tools {
		function := tool.OfFunction.Function
		r.tool(function.Name, function.Parameters["type"], function.Parameters["properties"])
	}
	for _, message := range params.Messages {
		switch {
		case message.OfAssistant != nil:
			var ids []string
			for _, call := range message.OfAssistant.ToolCalls {
				ids = append(ids, call.OfFunction.ID)
			}
			r.modelSpoke(ids)
		case message.OfTool != nil:
			r.result(message.OfTool.ToolCallID, message.OfTool.Content.OfString.Value)
		case message.OfUser != nil:
			r.userContent(message.OfUser.Content)
		}
	}
	return r.finish()
}

func (r *reader) userContent(content openai.ChatCompletionUserMessageParamContentUnion) {
	if content.OfArrayOfContentParts == nil {
		r.text(content.OfString.Value)
	}
	for _, part := range content.OfArrayOfContentParts {
		if part.OfImageURL != nil {
			r.Pictures++
		} else {
			r.text(part.OfText.Text)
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
