package mcp

import (
	"cmp"
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// abilities are the ways in which a client says that it can reach its user. mcp-go would ask without looking.
type abilities struct{ forms, links, apps bool }

func abilitiesOf(ctx context.Context) (can abilities) {
	var declared mcp.ClientCapabilities
	if server.IsModernRequest(ctx) {
		declared = *cmp.Or(server.RequestProtocolInfoFromContext(ctx).ClientCapabilities, &declared)
	} else if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		declared = session.GetClientCapabilities()
	}
	if offer := declared.Elicitation; offer != nil {
		can.forms, can.links = offer.Form != nil || offer.URL == nil, offer.URL != nil // an empty offer means forms
	}
	_, can.apps = declared.Extensions[appExtension]
	return can
}
