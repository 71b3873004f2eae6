package mcp

import (
	"context"
	"crypto/rand"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/roombrowser/roombrowser/internal/api"
)

// maxTickets is far above the forms that one person has open. The oldest is forgotten first.
const maxTickets = 100

// inputName names the one input that a result asks for.
const inputName = "approve"

// A ticket is a call that waits for its client to come back with the person's response.
// requestState is only its id, so a client can neither read nor forge what it stands for.
type ticket struct {
	id     string
	args   any
	paused api.Answer
	link   bool // it asked to open a link, and not to fill in a form
	given  time.Time
}

// tickets are one member's.
type tickets struct {
	mu   sync.Mutex
	open []ticket
}

func (t *tickets) give(args any, paused api.Answer, link bool) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	id := rand.Text()
	t.open = append(t.open[max(0, len(t.open)+1-maxTickets):], ticket{id, args, paused, link, time.Now()})
	return id
}

// take spends a ticket. It is good for the call that it was given to, with the very same arguments.
func (t *tickets) take(id string, args any) (ticket, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	i := slices.IndexFunc(t.open, func(each ticket) bool { return each.id == id && reflect.DeepEqual(each.args, args) })
	if i < 0 {
		return ticket{}, false
	}
	taken := t.open[i]
	t.open = slices.Delete(t.open, i, i+1)
	return taken, true
}

// askByRetry serves protocol 2026-07-28, where the client gets our request as the call's result, and calls again
// with the response. It returns that request, or else the answer.
func (j job) askByRetry(ctx context.Context, retry mcp.MultiRoundTripParams) (api.Answer, *mcp.CallToolResult) {
	if retry.RequestState == "" {
		return j.ask(ctx, j.start(ctx))
	}
	t, ok := j.tickets.take(retry.RequestState, j.call.Args)
	if !ok {
		return api.Failure(api.Errorf(api.BadInput, "requestState is not one that roombrowser gave for this call, or it has been used. Nothing was approved. Call again without it.")), nil
	}
	var answer api.Answer
	var resumed bool
	response := server.ElicitationResponse(retry.InputResponses, inputName)
	switch v := verdictOf(response, time.Since(t.given)); {
	case t.link && response != nil && response.Action == mcp.ElicitationResponseActionAccept:
		answer, resumed = j.follow(ctx, t.paused)
	case !t.link && v.answered:
		outcome, err := j.reply(ctx, t.paused, v)
		answer, resumed = j.carryOn(ctx, t.paused, outcome, err)
	case !t.link && v.unseen:
		return j.invite(ctx, t.paused, noteUnseen)
	default:
		answer = j.unasked(ctx, t.paused, "")
	}
	if resumed {
		return j.ask(ctx, answer)
	}
	return answer, nil
}

func (j job) ask(ctx context.Context, answer api.Answer) (api.Answer, *mcp.CallToolResult) {
	switch {
	case answer.Head.Status != api.NeedsHuman:
		return answer, nil
	case j.can.forms && awaitsApproval(answer):
		return answer, j.inputRequired(answer, formOf(answer.Question))
	}
	return j.invite(ctx, answer, "")
}

func (j job) invite(ctx context.Context, paused api.Answer, note string) (api.Answer, *mcp.CallToolResult) {
	if invitation, ok := j.invitation(ctx, paused); ok {
		return paused, j.inputRequired(paused, invitation)
	}
	return j.unasked(ctx, paused, note), nil
}

func (j job) inputRequired(paused api.Answer, params mcp.ElicitationParams) *mcp.CallToolResult {
	id := j.tickets.give(j.call.Args, paused, params.Mode == mcp.ElicitationModeURL)
	return server.NewInputRequestBuilder(id).Elicit(inputName, params).ToolResult()
}
