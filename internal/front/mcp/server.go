// Package mcp serves the five tools and four resources over the Model Context Protocol, on stdio
// and over streamable HTTP. Where the client can ask its user, it gets approvals within the call.
package mcp

import (
	"context"
	"encoding/base64"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/front/tools"
)

const jpeg = "image/jpeg"

// front passes MCP requests on to a service, in the name of whoever who says is calling.
type front struct {
	service api.Service
	who     func(context.Context) (api.Caller, error)
}

func (f front) server() *server.MCPServer {
	s := server.NewMCPServer("roombrowser", api.Version,
		server.WithInstructions(tools.Instructions),
		server.WithToolCapabilities(false),
		server.WithResourceCapabilities(false, false),
		server.WithRecovery(),
	)
	for _, tool := range tools.All() {
		listed := mcp.NewToolWithRawSchema(tool.Name(), tool.Description, tool.Schema())
		if tool.ReadOnly {
			listed.Annotations.ReadOnlyHint = new(true)
		}
		s.AddTool(listed, func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return f.call(ctx, tool, request.Params), nil
		})
	}
	for _, r := range resources {
		s.AddResource(r.listing(), func(ctx context.Context, _ mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
			return f.read(ctx, r)
		})
	}
	return s
}

func (f front) call(request context.Context, tool tools.Tool, params mcp.CallToolParams) *mcp.CallToolResult {
	ctx, done := outlastInput(request)
	defer done()
	defer reportProgress(request, params.Meta)()
	call, err := tool.Decode(params.RawArguments)
	if err != nil {
		return result(api.Failure(err))
	}
	who, err := f.who(ctx)
	if err != nil {
		return result(api.Failure(err))
	}
	who.CanAsk = clientCanAsk(ctx)
	job := job{service: f.service, who: who, call: call}
	switch {
	case !who.CanAsk:
		return result(job.start(ctx))
	case server.IsModernRequest(ctx):
		return askByRetry(ctx, job, params.MultiRoundTripParams)
	default:
		return result(askWithinCall(ctx, job, formsOf(request)))
	}
}

// result has no structuredContent, because some clients drop the rest when they see it.
func result(answer api.Answer) *mcp.CallToolResult {
	content := []mcp.Content{mcp.NewTextContent(answer.Text())}
	if answer.Screenshot != nil {
		content = append(content, mcp.NewImageContent(base64.StdEncoding.EncodeToString(answer.Screenshot), jpeg))
	}
	return &mcp.CallToolResult{Content: content, IsError: answer.Head.Status == api.Failed}
}
