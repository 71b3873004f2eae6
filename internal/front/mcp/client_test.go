package mcp

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/roombrowser/roombrowser/internal/api"
)

// A way is a transport and a protocol era. Each is a real wire: mcp-go's in-process client hides their differences.
type way struct {
	name      string
	transport func(*testing.T, Service) transport.Interface
	version   string
	declares  mcp.ClientCapabilities
}

var ways = []way{
	{name: "stdio 2025", transport: overStdio, version: "2025-06-18"},
	{name: "stdio 2026", transport: overStdio, version: mcp.ProtocolVersion20260728},
	{name: "http 2025", transport: overHTTP, version: "2025-06-18"},
	{name: "http 2026", transport: overHTTP, version: mcp.ProtocolVersion20260728},
}

func maya(context.Context) (api.Caller, error) { return api.Caller{Member: "maya"}, nil }

func overStdio(t *testing.T, service Service) transport.Interface {
	return stdioAs(t, service, maya)
}

func stdioAs(t *testing.T, service Service, who func(context.Context) (api.Caller, error)) transport.Interface {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	served := make(chan error)
	go func() { served <- ServeStdio(context.Background(), service, who, serverIn, serverOut) }()
	t.Cleanup(func() {
		if err := errors.Join(clientOut.Close(), serverOut.Close(), <-served); err != nil {
			t.Errorf("the server did not end cleanly with its input: %v", err)
		}
	})
	return transport.NewIO(clientIn, clientOut, io.NopCloser(strings.NewReader("")))
}

// serveHTTP takes any bearer token for its member's name.
func serveHTTP(t *testing.T, service Service) string {
	handler := Handler(service, func(r *http.Request) (api.Caller, error) {
		member, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		if !ok {
			return api.Caller{}, errors.New("no token")
		}
		return api.Caller{Member: member}, nil
	})
	server := httptest.NewServer(handler)
	t.Cleanup(handler.Close)
	t.Cleanup(server.Close)
	return server.URL
}

func overHTTP(t *testing.T, service Service) transport.Interface {
	wire, err := transport.NewStreamableHTTP(serveHTTP(t, service), transport.WithHTTPHeaders(map[string]string{"Authorization": "Bearer maya"}))
	if err != nil {
		t.Fatal(err)
	}
	return wire
}

func (w way) connect(t *testing.T, service Service, options ...client.ClientOption) *client.Client {
	c := client.NewClient(w.transport(t, service), append(options, client.WithProtocolVersion(w.version))...)
	if err := c.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Close() })
	hello := mcp.InitializeRequest{Params: mcp.InitializeParams{ProtocolVersion: w.version, ClientInfo: mcp.Implementation{Name: "test", Version: "1"}, Capabilities: w.declares}}
	agreed, err := c.Initialize(t.Context(), hello)
	if err != nil || agreed.ProtocolVersion != w.version {
		t.Fatalf("agreed on %+v, %v", agreed, err)
	}
	return c
}

func everyWay(t *testing.T, test func(*testing.T, way)) {
	for _, w := range ways {
		t.Run(w.name, func(t *testing.T) { test(t, w) })
	}
}

func callTool(t *testing.T, c *client.Client, name string, arguments map[string]any) *mcp.CallToolResult {
	t.Helper()
	result, err := c.CallTool(t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: name, Arguments: arguments}})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func textOf(result *mcp.CallToolResult) string { return mcp.GetTextFromContent(result.Content[0]) }
