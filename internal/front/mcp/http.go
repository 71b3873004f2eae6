package mcp

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/front/rest"
	"github.com/roombrowser/roombrowser/internal/front/tools"
)

// sessionMemory is how long an idle client's capabilities are remembered. One that comes back
// later is still served, and its approvals go through the live view.
const sessionMemory = 24 * time.Hour

// HTTP serves MCP over streamable HTTP. Whoever mounts it checks Host and Origin.
type HTTP struct {
	service   Service
	who       func(*http.Request) (api.Caller, error)
	listening context.Context
	hangUp    context.CancelFunc

	// Each member has a server of their own, so that a session or a request id of one
	// can neither answer nor cancel anything of another's.
	mu      sync.Mutex
	servers map[string]*server.StreamableHTTPServer
}

type callerKey struct{}

// Handler serves the callers that who lets in. Close it when it is no longer served.
func Handler(service Service, who func(*http.Request) (api.Caller, error)) *HTTP {
	listening, hangUp := context.WithCancel(context.Background())
	return &HTTP{service: service, who: who, listening: listening, hangUp: hangUp, servers: map[string]*server.StreamableHTTPServer{}}
}

func (h *HTTP) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	who, err := h.who(r)
	if err != nil {
		rest.RefuseCaller(w, err)
		return
	}
	r = r.Clone(context.WithValue(r.Context(), callerKey{}, who))
	if r.Header.Get(server.HeaderKeySessionID) == "" {
		// The token says who calls, so a plain POST needs no handshake: it is a session by itself.
		r.Header.Set(server.HeaderKeySessionID, new(server.StatelessGeneratingSessionIdManager).Generate())
	}
	h.serverFor(who.Member).ServeHTTP(w, r)
}

func (h *HTTP) serverFor(member string) *server.StreamableHTTPServer {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.servers[member] == nil {
		f := &front{service: h.service, who: callerOf, listening: h.listening}
		h.servers[member] = server.NewStreamableHTTPServer(f.server(),
			server.WithDisableStreaming(true),           // nothing is ever sent outside a call
			server.WithDisableLocalhostProtection(true), // it would refuse a reverse proxy on this machine
			server.WithMaxRequestBodyBytes(tools.MaxArguments),
			server.WithSessionIdleTTL(sessionMemory),
		)
	}
	return h.servers[member]
}

func callerOf(ctx context.Context) (api.Caller, error) {
	who, _ := ctx.Value(callerKey{}).(api.Caller) // ServeHTTP put it there
	return who, nil
}

// Close ends every session.
func (h *HTTP) Close() {
	h.hangUp()
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, s := range h.servers {
		_ = s.Shutdown(context.Background()) // it fails only for a listener of its own
	}
	clear(h.servers)
}
