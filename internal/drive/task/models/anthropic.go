package models

import (
	"cmp"
	"encoding/json"

	"github.com/roombrowser/roombrowser/internal/drive/task"
	"github.com/roombrowser/roombrowser/internal/front/tools"
)

// maxTokens is for one reply, its thinking included.
const maxTokens = 16_000

// messages is Anthropic's Messages API.
var messages = dialect{
	path:    "/v1/messages",
	header:  map[string]string{"Anthropic-Version": "2026-10-21"},
	request: anthropicRequest, ours: anthropicMessage, theirs: anthropicReply,
}

func anthropicRequest(model, system string, offered []tools.Tool, history []any) object {
	request := object{"model": model, "max_tokens": maxTokens, "system": []object{textBlock(system)}, "messages": history}
	var list []object
	for _, tool := range offered {
		list = append(list, object{"name": tool.Name(), "description": tool.Description, "input_schema": tool.Schema()})
		request["tools"] = list
		request["cache_control"] = object{"type": "ephemeral"} // each request repeats the one before
	}
	return request
}

func textBlock(text string) object { return object{"type": "text", "text": text} }

func anthropicMessage(message task.Message) []any {
	var blocks []object
	for _, result := range message.Results {
		content := []object{textBlock(result.Text)}
		if result.JPEG != nil {
			content = append(content, object{"type": "image", "source": object{"type": "base64", "media_type": "image/jpeg", "data": result.JPEG}})
		}
		blocks = append(blocks, object{"type": "tool_result", "tool_use_id": result.ID, "is_error": result.Failed, "content": content})
	}
	if message.Text != "" {
		blocks = append(blocks, textBlock(message.Text))
	}
	return []any{object{"role": "user", "content": blocks}}
}

func anthropicReply(body []byte) (reply task.Reply, echo []any, err error) {
	var response struct {
		Content     []json.RawMessage
		StopReason  string                       `json:"stop_reason"`
		StopDetails struct{ Explanation string } `json:"stop_details"`
		Usage       struct {
			Input   int64 `json:"input_tokens"`
			Written int64 `json:"cache_creation_input_tokens"`
			Read    int64 `json:"cache_read_input_tokens"`
			Output  int64 `json:"output_tokens"`
		}
		Error any
	}
	if err := json.Unmarshal(body, &response); err != nil {
		return reply, nil, err
	}
	if response.Error != nil {
		return reply, nil, errLateRefusal
	}
	usage := response.Usage
	reply.Tokens = task.Tokens{Input: usage.Input + usage.Written + usage.Read, Output: usage.Output}
	for _, raw := range response.Content {
		var block struct {
			Type, Text, ID, Name string
			Input                json.RawMessage
		}
		_ = json.Unmarshal(raw, &block) // a block of another type may have other fields
		switch block.Type {
		case "text":
			reply.Text += block.Text
		case "tool_use":
			reply.Calls = append(reply.Calls, task.ToolCall{ID: block.ID, Name: block.Name, Arguments: block.Input})
		}
	}
	switch response.StopReason {
	case "refusal":
		reply.Stop, reply.Text = task.Refused, cmp.Or(response.StopDetails.Explanation, reply.Text)
	case "model_context_window_exceeded":
		reply.Stop = task.Overflow
	case "max_tokens", "schema_enforcement_failed", "pause_turn":
		reply.Stop = task.CutOff
	}
	return reply, []any{object{"role": "assistant", "content": response.Content}}, nil // thinking must go back as it came
}
