package mcp

import (
	"context"
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/roombrowser/roombrowser/internal/api"
)

const plainText = "text/plain"

// resource is a view of the caller's run in this room. Each asks for a show: a plain view would
// become what the next act's diff starts from, though the model may never have seen it.
type resource struct {
	uri, name, description string
	view                   api.ViewArgs
	text                   func(api.Answer) string // nil for the picture
}

var resources = []resource{
	{"browser://page/url", "Page address", "The address of the run's current tab", api.ViewArgs{Show: "tabs"}, address},
	{"browser://page/content", "Page content", "The current page as Markdown", api.ViewArgs{Show: "markdown"}, api.Answer.Text},
	{"browser://screenshot", "Screenshot", "A picture of what is on screen", api.ViewArgs{Show: "tabs", Screenshot: true}, nil},
	{"browser://tabs", "Tabs", "The run's tabs, numbered", api.ViewArgs{Show: "tabs"}, api.Answer.Text},
}

func (r resource) listing() mcp.Resource {
	kind := plainText
	if r.text == nil {
		kind = jpeg
	}
	return mcp.NewResource(r.uri, r.name, mcp.WithResourceDescription(r.description), mcp.WithMIMEType(kind))
}

// read answers a pause as the tools do: with the head, in place of what was asked for.
func (f *front) read(ctx context.Context, r resource) ([]mcp.ResourceContents, error) {
	ctx, done := outlastInput(ctx)
	defer done()
	who, err := f.who(ctx)
	if err != nil {
		return nil, err
	}
	answer := f.service.View(ctx, who, r.view)
	text := answer.Text()
	switch {
	case answer.Head.Status == api.Failed:
		return nil, unread(ctx, r, answer.Head)
	case answer.Screenshot != nil:
		blob := base64.StdEncoding.EncodeToString(answer.Screenshot)
		return []mcp.ResourceContents{mcp.BlobResourceContents{URI: r.uri, MIMEType: jpeg, Blob: blob}}, nil
	case answer.Head.Status == api.OK && r.text != nil:
		text = r.text(answer)
	}
	return []mcp.ResourceContents{mcp.TextResourceContents{URI: r.uri, MIMEType: plainText, Text: text}}, nil
}

// unread is the error for a resource that cannot be read. mcp-go would call them all internal.
func unread(ctx context.Context, r resource, head api.Head) error {
	failure := rpcError{Code: mcp.INTERNAL_ERROR, Message: fmt.Sprintf("%s: %s", head.Error, head.Reason), Data: map[string]string{"uri": r.uri}}
	if head.Error == api.UnknownRun {
		failure.Code = mcp.RESOURCE_NOT_FOUND
		if server.IsModernRequest(ctx) {
			failure.Code = mcp.INVALID_PARAMS
		}
	}
	return server.NewHandlerError(failure)
}

type rpcError mcp.JSONRPCErrorDetails

func (e rpcError) Error() string { return e.Message }

// JSONRPCError implements server.JSONRPCErrorProvider.
func (e rpcError) JSONRPCError() mcp.JSONRPCError {
	return mcp.JSONRPCError{Error: mcp.JSONRPCErrorDetails(e)}
}

func address(answer api.Answer) string {
	for line := range strings.Lines(answer.Page) {
		if url, ok := strings.CutPrefix(line, "URL: "); ok {
			return strings.TrimSpace(url)
		}
	}
	return answer.Text()
}
