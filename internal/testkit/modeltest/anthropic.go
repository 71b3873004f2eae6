package modeltest

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
)

// Anthropic starts a mock of the Messages API. Its replies begin with a thinking block, which
// it wants back unchanged and after unchanged messages, as the real one does.
func Anthropic(t testing.TB, brain Brain) *Mock {
	failure := func(message string) object {
		return object{"type": "error", "error": object{"type": "api_error", "message": message}}
	}
	m := &Mock{}
	url := m.start(t, dialect{
		path:       "/v1/messages",
		authorized: func(h http.Header) bool { return h.Get("Authorization") == "Bearer "+Key },
		read:       readAnthropic,
		reply:      replyAnthropic,
		failure:    failure,
		tooLong:    failure("prompt is too long: 1000001 tokens > 1000000 maximum"),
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

func readAnthropic(body []byte) (Seen, error) {
	var params anthropic.MessageNewParams
	if err := json.Unmarshal(body, &params); err != nil {
		return Seen{}, err
	}
	r := reader{Seen: Seen{Model: params.Model}}
	r.require(params.MaxTokens > 0, "no max_tokens")
	for _, tool := range params.Tools {
		r.tool(tool.OfTool.Name, string(tool.OfTool.InputSchema.Type), tool.OfTool.InputSchema.Properties)
	}
	signed := signatures(body)
	for i, message := range params.Messages {
		r.require((message.OfUser != nil) == (i%2 == 0), "message %d is out of turn", i)
		if message.OfUser != nil {
			r.userBlocks(message.OfUser.Content)
			continue
		}
		blocks := message.OfAssistant.Content
		r.require(len(blocks) > 1 && blocks[0].OfThinking != nil && blocks[0].OfThinking.Signature == signed[i], "message %d is empty, or fails the conversation check", i)
		var ids []string
		for _, block := range blocks {
			if block.OfToolUse != nil {
				ids = append(ids, block.OfToolUse.ID)
			}
		}
		r.modelSpoke(ids)
	}
	return r.finish()
}

func (r *reader) userBlocks(blocks []anthropic.ContentBlockParamUnion) {
	for _, block := range blocks {
		if block.OfText != nil {
			r.text(block.OfText.Text)
			continue
		}
		for _, part := range block.OfToolResult.Content {
			if part.OfImage != nil {
				r.Pictures++
			} else {
				r.result(block.OfToolResult.ToolUseID, part.OfText.Text)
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
	stop := anthropic.StopReasonEndTurn
	for i, call := range turn.Calls {
		stop = anthropic.StopReasonToolUse
		content = append(content, object{"type": "tool_use", "id": fmt.Sprintf("toolu_%d_%d", n, i), "name": call.Name, "input": json.RawMessage(call.Arguments)})
	}
	switch {
	case turn.CutOff:
		stop = anthropic.StopReasonMaxTokens
	case turn.Refusal:
		stop = anthropic.StopReasonRefusal
	}
	return object{
		"id": fmt.Sprint("msg_", n), "type": "message", "role": "assistant", "model": "mock", "content": content, "stop_reason": stop,
		"usage": object{"input_tokens": TokensIn - 30, "cache_read_input_tokens": 20, "cache_creation_input_tokens": 10, "output_tokens": TokensOut},
	}
}
