package models

import (
	"cmp"
	"context"
	"encoding/base64"
	"net/http"
	"slices"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"github.com/roombrowser/roombrowser/internal/drive/task"
	"github.com/roombrowser/roombrowser/internal/front/tools"
)

// maxTokens is for one reply, its thinking included.
const maxTokens = 16_000

type anthropicModel struct {
	access
	service anthropic.MessageService
}

func newAnthropic(a access) *anthropicModel {
	options := []option.RequestOption{
		option.WithEnvironmentProduction(), option.WithAPIKey(a.key), option.WithoutOpenTelemetry(),
		option.WithMaxRetries(task.Retries), option.WithMiddleware(a.beforeRetry), option.WithRequestTimeout(requestTimeout),
	}
	if a.url != "" {
		options = append(options, option.WithBaseURL(a.url))
	}
	return &anthropicModel{a, anthropic.NewMessageService(options...)}
}

func (m *anthropicModel) Begin(system string, offered []tools.Tool) task.Conversation {
	params := anthropic.MessageNewParams{
		Model:     cmp.Or(m.model, anthropic.ModelClaudeSonnet5_6),
		MaxTokens: maxTokens,
		System:    []anthropic.TextBlockParam{{Text: system}},
	}
	for _, tool := range offered {
		params.CacheControl = anthropic.NewCacheControlEphemeralParam() // each request repeats the one before
		params.Tools = append(params.Tools, anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{
			Name:        tool.Name(),
			Description: anthropic.String(tool.Description),
			InputSchema: param.Override[anthropic.ToolInputSchemaParam](tool.Schema()),
		}})
	}
	return &anthropicConversation{m, params}
}

type anthropicConversation struct {
	*anthropicModel
	params anthropic.MessageNewParams
}

func (c *anthropicConversation) Send(ctx context.Context, message task.Message) (task.Reply, error) {
	params := c.params
	params.Messages = append(slices.Clip(params.Messages), anthropicMessage(message))
	var raw *http.Response
	response, err := c.service.New(ctx, params, option.WithResponseInto(&raw))
	if err != nil {
		return c.failure(raw, err)
	}
	reply := anthropicReply(cmp.Or(response, &anthropic.Message{}))
	if reply.Stop == task.Finished {
		c.params.Messages = slices.Concat(params.Messages, []anthropic.MessageParam{response.ToParam()}) // thinking must go back as it came
	}
	return reply, nil
}

func anthropicMessage(message task.Message) anthropic.MessageParam {
	var blocks []anthropic.ContentBlockParamUnion
	for _, result := range message.Results {
		block := anthropic.NewToolResultBlock(result.ID, result.Text, result.Failed)
		if result.JPEG != nil {
			picture := anthropic.NewImageBlockBase64("image/jpeg", base64.StdEncoding.EncodeToString(result.JPEG))
			block.OfToolResult.Content = append(block.OfToolResult.Content, anthropic.ToolResultBlockParamContentUnion{OfImage: picture.OfImage})
		}
		blocks = append(blocks, block)
	}
	if message.Text != "" {
		blocks = append(blocks, anthropic.NewTextBlock(message.Text))
	}
	return anthropic.NewUserMessage(blocks...)
}

func anthropicReply(response *anthropic.Message) task.Reply {
	usage := response.Usage
	reply := task.Reply{Tokens: task.Tokens{Input: usage.InputTokens + usage.CacheCreationInputTokens + usage.CacheReadInputTokens, Output: usage.OutputTokens}}
	for _, block := range response.Content {
		switch block.Type {
		case "text":
			reply.Text += block.Text
		case "tool_use":
			reply.Calls = append(reply.Calls, task.ToolCall{ID: block.ID, Name: block.Name, Arguments: block.Input})
		}
	}
	switch response.StopReason {
	case anthropic.StopReasonRefusal:
		reply.Stop, reply.Text = task.Refused, cmp.Or(response.StopDetails.Explanation, reply.Text)
	case anthropic.StopReasonModelContextWindowExceeded:
		reply.Stop = task.Overflow
	case anthropic.StopReasonMaxTokens, anthropic.StopReasonSchemaEnforcementFailed, anthropic.StopReasonPauseTurn:
		reply.Stop = task.CutOff
	default:
		if empty(reply) {
			reply.Stop = task.CutOff
		}
	}
	return reply
}
