// Package mcp serves the five tools and four resources over the Model Context Protocol, on stdio
// and over streamable HTTP. Where the client can ask its user, it gets approvals within the call.
package mcp

import (
	"context"
	"encoding/base64"
	"io"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/tools"
)

// stdioWorkers is the most that mcp-go allows. With its default, five waiting calls block the rest.
const stdioWorkers = 100

const jpeg = "image/jpeg"

// front passes MCP requests on to a service, in the name of whoever who says is calling.
type front struct {
	service api.Service
	who     func(context.Context) (api.Caller, error)
}

// ServeStdio serves one client until in or ctx ends. It asks who is calling on every call.
// A process can serve only one at a time: mcp-go keeps the session in a global.
func ServeStdio(ctx context.Context, service api.Service, who func(context.Context) (api.Caller, error), in io.Reader, out io.Writer) error {
	stdio := server.NewStdioServer(front{service, who}.server())
	server.WithWorkerPoolSize(stdioWorkers)(stdio)
	if err := stdio.Listen(ctx, in, out); ctx.Err() == nil {
		return err
	}
	return nil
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

func (f front) call(ctx context.Context, tool tools.Tool, params mcp.CallToolParams) *mcp.CallToolResult {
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
		return result(askWithinCall(ctx, job))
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
