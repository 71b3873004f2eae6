package mcp

import (
	"cmp"
	"crypto/rand"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/roombrowser/roombrowser/internal/api"
)

// reflex is sooner than a person can read a form and answer it. A host that cannot show one answers by itself, at once.
var reflex = time.Second

const (
	approveField = "approve"
	scopeField   = "scope"
)

var scopeNames = map[api.Scope]string{
	api.Once:   "This once",
	api.ForRun: "All like it in this run",
	api.Always: "All like it for 30 days",
}

// formOf requires no field, since some hosts show only Accept and Decline, and send no content.
// approve has no default: a host that fills in defaults by itself would approve.
func formOf(question *api.Question) mcp.ElicitationParams {
	fields := map[string]any{
		approveField: map[string]any{"type": "boolean", "title": "Approve this step", "description": "Set this to yes, then accept."},
	}
	if len(question.Scopes) > 1 {
		var names []string
		for _, scope := range question.Scopes {
			names = append(names, scopeNames[scope])
		}
		fields[scopeField] = map[string]any{"type": "string", "title": "How far it reaches", "enum": question.Scopes, "enumNames": names, "default": api.Once}
	}
	return mcp.ElicitationParams{Message: question.Text, RequestedSchema: map[string]any{"type": "object", "properties": fields}}
}

// A verdict is what a response to a form comes to.
type verdict struct {
	unseen   bool // no person can have seen the form
	answered bool
	approve  bool
	scope    api.Scope
}

// verdictOf reads a response that took so long. Dismissing the form answers nothing.
func verdictOf(response *mcp.ElicitationResult, took time.Duration) verdict {
	if response == nil {
		return verdict{unseen: true}
	}
	accepted := response.Action == mcp.ElicitationResponseActionAccept
	fields, isObject := response.Content.(map[string]any)
	approve := fields[approveField]
	scope, isText := fields[scopeField].(string)
	switch {
	case took < reflex && (!accepted || approve != true):
		return verdict{unseen: true}
	case response.Action == mcp.ElicitationResponseActionDecline, accepted && approve == false:
		return verdict{answered: true}
	case !accepted, approve != nil && approve != true, !isObject && response.Content != nil, !isText && fields[scopeField] != nil:
		return verdict{} // what we cannot read is no yes
	}
	return verdict{answered: true, approve: true, scope: api.Scope(scope)}
}

// linkWords say why the owner is sent to the live view. They quote no page, since a link is a thing to be wary of.
var linkWords = map[api.Pause]string{
	api.SignIn:  "The page needs you to sign in, or to enter something that only you may.",
	api.Asked:   "The agent has a question for you.",
	api.Stopped: "The agent is stopped until you let it go on.",
}

func link(pause api.Pause, invitation string) mcp.ElicitationParams {
	return mcp.ElicitationParams{
		Mode: mcp.ElicitationModeURL, URL: invitation, ElicitationID: rand.Text(),
		Message: cmp.Or(linkWords[pause], "A step waits for your approval.") + " This link opens the browser's live view, for you alone.",
	}
}
