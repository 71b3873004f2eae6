package modeltest

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"testing"
)

// Anthropic starts a mock of the Messages API. Its replies begin with a thinking block, which
// it wants back unchanged and after unchanged messages, as the real one does.
func Anthropic(t testing.TB, brain Brain) *Mock {
	failure := func(message string) object {
		return object{"type": "error", "error": object{"type": "api_error", "message": message}}
	}
	m := &Mock{}
	url := m.start(t, dialect{
		path: "/v1/messages",
		authorized: func(h http.Header) bool {
			return h.Get("Authorization") == "Bearer "+Key && h.Get("Anthropic-Version") != ""
		},
		read:    readAnthropic,
		reply:   replyAnthropic,
		failure: failure,
		tooLong: failure("prompt is too long: 1000001 tokens > 1000000 maximum"),
	}, brain)
	m.Env = map[string]string{"ANTHROPIC_API_KEY": Key, "ANTHROPIC_BASE_URL": url}
	return m
}

// signatures has, for each message of a request and for the reply to it, a hash of all that comes before.
func signatures(body []byte) []string {
	var request struct{ Messages []json.RawMessage }
	_ = json.Unmarshal(body, &request)
	hash := sha256.New()
	list := []string{""}
	for _, message := range request.Messages {
		hash.Write(message)
		list = append(list, fmt.Sprintf("%x", hash.Sum(nil)))
	}
	return list
}

type anthropicBlock struct {
	Type, Text, ID, Name, Thinking, Signature string
	Input                                     object
	ToolUseID                                 string `json:"tool_use_id"`
	IsError                                   bool   `json:"is_error"`
	Content                                   []anthropicBlock
	Source                                    struct {
		Type      string
		MediaType string `json:"media_type"`
		Data      []byte
	}
}

func readAnthropic(body []byte) (Seen, error) {
	var params struct {
		Model        string
		MaxTokens    int                   `json:"max_tokens"`
		CacheControl struct{ Type string } `json:"cache_control"`
		System       []anthropicBlock
		Tools        []struct {
			Name, Description string
			Schema            object `json:"input_schema"`
		}
		Messages []struct {
			Role    string
			Content []anthropicBlock
		}
	}
	if err := decodeKnown(body, &params); err != nil {
		return Seen{}, err
	}
	r := reader{Seen: Seen{Model: params.Model}}
	r.require(params.MaxTokens > 0, "no max_tokens")
	for _, tool := range params.Tools {
		r.tool(tool.Name, tool.Schema)
	}
	signed := signatures(body)
	for i, message := range params.Messages {
		r.require(message.Role == []string{"user", "assistant"}[i%2], "message %d is out of turn", i)
		blocks := message.Content
		if message.Role == "user" {
			r.userBlocks(blocks)
			continue
		}
		r.require(len(blocks) > 1 && blocks[0].Type == "thinking" && blocks[0].Signature == signed[i], "message %d is empty, or fails the conversation check", i)
		var ids []string
		for _, block := range blocks {
			if block.Type == "tool_use" {
				ids = append(ids, block.ID)
			}
		}
		r.modelSpoke(ids)
	}
	return r.finish()
}

func (r *reader) userBlocks(blocks []anthropicBlock) {
	for _, block := range blocks {
		if block.Type == "text" {
			r.text(block.Text)
		}
		for _, part := range block.Content {
			if part.Type == "image" {
				r.Pictures++
			} else {
				r.result(block.ToolUseID, part.Text)
			}
		}
	}
}

func replyAnthropic(body []byte, n int, turn Turn) object {
	signed := signatures(body)
	content := []object{{"type": "thinking", "thinking": "Hm.", "signature": signed[len(signed)-1]}}
	if turn.Text != "" {
		content = append(content, object{"type": "text", "text": turn.Text})
	}
	stop := "end_turn"
	for i, call := range turn.Calls {
		stop = "tool_use"
		content = append(content, object{"type": "tool_use", "id": fmt.Sprintf("toolu_%d_%d", n, i), "name": call.Name, "input": json.RawMessage(call.Arguments)})
	}
	switch {
	case turn.CutOff:
		stop = "max_tokens"
	case turn.Refusal:
		stop = "refusal"
	}
	return object{
		"id": fmt.Sprint("msg_", n), "type": "message", "role": "assistant", "model": "mock", "content": content, "stop_reason": stop,
		"usage": object{"input_tokens": TokensIn - 30, "cache_read_input_tokens": 20, "cache_creation_input_tokens": 10, "output_tokens": TokensOut},
	}
}
