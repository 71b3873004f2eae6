package modeltest

import (
	"fmt"
	"testing"
)

// Responses starts a mock of OpenAI's Responses API. Its replies begin with encrypted reasoning, which it wants back.
func Responses(t testing.TB, brain Brain) *Mock {
	return startOpenAI(t, brain, dialect{path: "/v1/responses", lacks: "/v1/chat/completions", read: readResponses, reply: replyResponses})
}

func readResponses(body []byte) (Seen, error) {
	var params struct {
		Model, Instructions string
		Store               *bool
		Tools               []struct {
			Type, Name, Description string
			Parameters              object
			Strict                  *bool
		}
		Input []struct {
			Type, Role, Name, Arguments string
			CallID                      string `json:"call_id"`
			Encrypted                   string `json:"encrypted_content"`
			Content, Output             parts
		}
	}
	if err := decodeKnown(body, &params); err != nil {
		return Seen{}, err
	}
	r := reader{Seen: Seen{Model: params.Model}}
	r.require(params.Store != nil && !*params.Store, "the pages would be stored")
	for _, tool := range params.Tools {
		r.require(tool.Strict != nil && !*tool.Strict, "the tool %s has optional arguments, and cannot be strict", tool.Name)
		r.tool(tool.Name, tool.Parameters)
	}
	for _, item := range params.Input {
		switch {
		case item.Type == "reasoning":
			r.require(item.Encrypted != "", "reasoning that was not stored came back without its content")
			r.modelSpoke(nil)
		case item.Type == "function_call":
			r.require(r.News == "", "the call %s came back without its reasoning", item.CallID)
			r.owed = append(r.owed, item.CallID)
		case item.Type == "function_call_output":
			r.result(item.CallID, item.Output[0].Text)
			r.Pictures += len(item.Output) - 1
		case item.Role == "user":
			r.userContent(item.Content)
		}
	}
	return r.finish()
}

func replyResponses(_ []byte, n int, turn Turn) object {
	output := []object{{"type": "reasoning", "encrypted_content": "Hm."}}
	part := object{"type": "output_text", "text": turn.Text}
	if turn.Refusal {
		part = object{"type": "refusal", "refusal": turn.Text}
	}
	if turn.Text != "" {
		output = append(output, object{"type": "message", "role": "assistant", "content": []object{part}})
	}
	for i, call := range turn.Calls {
		output = append(output, object{"type": "function_call", "call_id": fmt.Sprintf("call_%d_%d", n, i), "name": call.Name, "arguments": call.Arguments})
	}
	response := object{"status": "completed", "error": nil, "output": output, "usage": object{"input_tokens": TokensIn, "output_tokens": TokensOut}}
	if turn.CutOff {
		response["status"], response["incomplete_details"] = "incomplete", object{"reason": "max_output_tokens"}
	}
	return response
}
