package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/audience/app"
)

const (
	appExtension = "io.modelcontextprotocol/ui"
	appType      = "text/html;profile=mcp-app"
	appURI       = "ui://roombrowser/live"
	appTool      = "live_view"
)

const appToolSchema = `{"type":"object","properties":{"run":{"type":"string"},"key":{"type":"string"},"send":{"type":"array","items":{"type":"object"}},` +
	`"seen":{"type":"string"},"invite":{"type":"boolean"}},"required":["run","key"]}`

// appOptions offer the App, and hide it from every client that does not show one.
func appOptions() []server.ServerOption {
	hooks := new(server.Hooks)
	hooks.AddAfterListResources(func(ctx context.Context, _ any, _ *mcp.ListResourcesRequest, list *mcp.ListResourcesResult) {
		if !abilitiesOf(ctx).apps {
			list.Resources = slices.DeleteFunc(slices.Clone(list.Resources), func(r mcp.Resource) bool { return r.URI == appURI })
		}
	})
	return []server.ServerOption{
		server.WithExtensions(map[string]any{appExtension: map[string]any{}}),
		server.WithHooks(hooks),
		server.WithToolFilter(toolsFor),
	}
}

// toolsFor decides both what a client is listed and what it may call.
func toolsFor(ctx context.Context, all []mcp.Tool) []mcp.Tool {
	all = slices.Clone(all)
	if !abilitiesOf(ctx).apps {
		return slices.DeleteFunc(all, func(tool mcp.Tool) bool { return tool.Name == appTool })
	}
	if i := slices.IndexFunc(all, func(tool mcp.Tool) bool { return tool.Name == "browser_open" }); i >= 0 {
		all[i].Meta = meta(map[string]any{"ui": map[string]any{"resourceUri": appURI}})
	}
	return all
}

func (f *front) addApp(s *server.MCPServer) {
	tool := mcp.NewToolWithRawSchema(appTool, "The live view's own connection. It needs a key that a model is never given: do not call it.", json.RawMessage(appToolSchema))
	tool.Meta = meta(map[string]any{"ui": map[string]any{"visibility": []string{"app"}}})
	s.AddTool(tool, func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		fields, err := f.poll(ctx, request.Params.RawArguments)
		if err != nil {
			return result(api.Failure(err)), nil
		}
		polled := result(api.Answer{Head: api.Head{Status: api.OK}})
		polled.Meta = meta(fields) // some hosts give the model content and structuredContent, whoever called
		return polled, nil
	})

	ui := map[string]any{"ui": map[string]any{
		"prefersBorder": true, "permissions": map[string]any{"clipboardWrite": map[string]any{}}, "availableDisplayModes": []string{"inline", "fullscreen"},
	}}
	listing := mcp.NewResource(appURI, "Live view", mcp.WithResourceDescription("The run's page, steps and question, for its owner"), mcp.WithMIMEType(appType))
	listing.Meta = meta(ui)
	s.AddResource(listing, func(context.Context, mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
		page, err := app.Page()
		return []mcp.ResourceContents{mcp.TextResourceContents{URI: appURI, MIMEType: appType, Text: page, Meta: ui}}, err
	})
}

// poll returns the _meta of live_view's result.
func (f *front) poll(ctx context.Context, arguments []byte) (map[string]any, error) {
	var args struct {
		api.Poll
		Invite bool `json:"invite"`
	}
	decoder := json.NewDecoder(bytes.NewReader(arguments))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&args) != nil { // the error could quote what the person typed
		return nil, api.Errorf(api.BadInput, "live_view takes run, key, and send: a list of the live view's messages.")
	}
	who, err := f.who(ctx)
	if err != nil {
		return nil, err
	}
	polled, err := f.service.Poll(ctx, who, args.Poll)
	fields := map[string]any{"roombrowser/live": polled}
	if err == nil && args.Invite {
		fields["roombrowser/invitation"], err = f.service.Invitation(ctx, who, args.Run)
	}
	return fields, err
}

// resultForApp adds the App's key to the answer of an open, and of a pause.
func (j job) resultForApp(ctx context.Context, answer api.Answer) *mcp.CallToolResult {
	_, opens := j.call.Args.(*api.OpenArgs)
	paused := answer.Head.Status == api.NeedsHuman
	if answer.Head.Run == "" || !opens && !paused {
		return result(answer)
	}
	key, err := j.service.AppKey(ctx, j.who, answer.Head.Run)
	if err != nil {
		return result(answer) // the run has just closed
	}
	if paused {
		answer = noted(answer, noteApp)
	}
	keyed := result(answer)
	keyed.Meta = meta(map[string]any{"roombrowser/key": key, "roombrowser/run": answer.Head.Run})
	return keyed
}

func meta(fields map[string]any) *mcp.Meta { return &mcp.Meta{AdditionalFields: fields} }
