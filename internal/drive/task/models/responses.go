package models

import (
	"encoding/json"

	"github.com/roombrowser/roombrowser/internal/drive/task"
	"github.com/roombrowser/roombrowser/internal/front/tools"
)

// responses is OpenAI's Responses API, the only one through which its default model takes tools.
var responses = dialect{path: "/responses", request: responsesRequest, ours: responsesItems, theirs: responsesReply}

// responsesRequest asks that nothing be stored, since pages are private. Reasoning then comes encrypted, and goes back as it came.
func responsesRequest(model, system string, offered []tools.Tool, history []any) object {
	request := object{"model": model, "instructions": system, "input": history, "store": false}
	var list []object
	for _, tool := range offered {
		// A strict tool would have to require every argument.
		list = append(list, object{"type": "function", "name": tool.Name(), "description": tool.Description, "parameters": tool.Schema(), "strict": false})
		request["tools"] = list
	}
	return request
}

func responsesItems(message task.Message) []any {
	var items []any
	for _, result := range message.Results {
		var output any = result.Text
		if result.JPEG != nil {
			output = []object{{"type": "input_text", "text": result.Text}, {"type": "input_image", "image_url": dataURL(result.JPEG)}}
		}
		items = append(items, object{"type": "function_call_output", "call_id": result.ID, "output": output})
	}
	if message.Text != "" {
		items = append(items, object{"role": "user", "content": message.Text})
	}
	return items
}

func responsesReply(body []byte) (reply task.Reply, echo []any, err error) {
	var response struct {
		Status     string
		Incomplete struct{ Reason string } `json:"incomplete_details"`
		Output     []json.RawMessage
		Usage      struct {
			Input  int64 `json:"input_tokens"`
			Output int64 `json:"output_tokens"`
		}
		Error any
	}
	if err := json.Unmarshal(body, &response); err != nil {
		return reply, nil, err
	}
	if response.Error != nil {
		return reply, nil, errLateRefusal
	}
	reply.Tokens = task.Tokens(response.Usage)
	refusal := ""
	for _, raw := range response.Output {
		echo = append(echo, raw)
		var item struct {
			Type, Name, Arguments string
			CallID                string `json:"call_id"`
			Content               []struct{ Text, Refusal string }
		}
		_ = json.Unmarshal(raw, &item) // an item of another type may have other fields
		switch item.Type {
		case "function_call":
			reply.Calls = append(reply.Calls, task.ToolCall{ID: item.CallID, Name: item.Name, Arguments: []byte(item.Arguments)})
		case "message":
			for _, part := range item.Content {
				reply.Text, refusal = reply.Text+part.Text, refusal+part.Refusal
			}
		}
	}
	switch {
	case refusal != "" || response.Incomplete.Reason == "content_filter":
		reply.Stop, reply.Text = task.Refused, refusal
	case response.Status == "incomplete":
		reply.Stop = task.CutOff
	}
	return reply, echo, nil
}
