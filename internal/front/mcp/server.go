// Package mcp serves the five tools and four resources over the Model Context Protocol, on stdio
// and over streamable HTTP. It reaches the owner as the client allows: by a form, a link or an App.
package mcp

import (
	"context"
	"encoding/base64"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/front/tools"
)

const jpeg = "image/jpeg"

// Service is the engine as this front needs it.
type Service interface {
	api.Service
	api.Reacher
}

// front passes one member's MCP requests on to a service, in the name of whoever who says is calling.
type front struct {
	service   Service
	who       func(context.Context) (api.Caller, error)
	listening context.Context // ends when no client can answer us any more

	forms   sync.Map // the *openForm of each api.PauseOf that has one
	tickets tickets
	invited invitations
}

func (f *front) server() *server.MCPServer {
	s := server.NewMCPServer("roombrowser", api.Version, append(appOptions(),
		server.WithInstructions(tools.Instructions),
		server.WithToolCapabilities(false),
		server.WithResourceCapabilities(false, false),
		server.WithRecovery(),
	)...)
	f.addApp(s)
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

func (f *front) call(request context.Context, tool tools.Tool, params mcp.CallToolParams) *mcp.CallToolResult {
	began := time.Now()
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
	j := job{front: f, who: who, call: call, due: began.Add(answerWithin)}
	if who.Turn == nil { // in a bnbloc room the client is no person's
		j.can = abilitiesOf(ctx)
	}
	j.who.CanAsk = j.can.forms || j.can.links
	var answer api.Answer
	switch {
	case !j.who.CanAsk && params.RequestState == "":
		answer = j.start(ctx)
	case server.IsModernRequest(ctx) || params.RequestState != "":
		var asking *mcp.CallToolResult
		if answer, asking = j.askByRetry(ctx, params.MultiRoundTripParams); asking != nil {
			return asking
		}
	default:
		answer = j.askWithinCall(ctx)
	}
	f.invited.note(answer)
	if j.can.apps {
		return j.resultForApp(ctx, answer)
	}
	return result(answer)
}

// result has no structuredContent, because some clients drop the rest when they see it.
func result(answer api.Answer) *mcp.CallToolResult {
	content := []mcp.Content{mcp.NewTextContent(answer.Text())}
	if answer.Screenshot != nil {
		content = append(content, mcp.NewImageContent(base64.StdEncoding.EncodeToString(answer.Screenshot), jpeg))
	}
	return &mcp.CallToolResult{Content: content, IsError: answer.Head.Status == api.Failed}
}
