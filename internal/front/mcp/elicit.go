package mcp

import (
	"context"
	"encoding/json"
	"log/slog"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/roombrowser/roombrowser/internal/api"
)

// patience frees a call whose client never shows the form. The pause stays open.
const patience = 10 * time.Minute

// approveField names both the form and its one field.
const approveField = "approve"

// clientCanAsk reports whether the client shows forms. mcp-go would ask without looking.
func clientCanAsk(ctx context.Context) bool {
	var offer *mcp.ElicitationCapability
	if server.IsModernRequest(ctx) {
		offer = server.RequestProtocolInfoFromContext(ctx).ClientCapabilities.Elicitation
	} else if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		offer = session.GetClientCapabilities().Elicitation
	}
	return offer != nil && (offer.Form != nil || offer.URL == nil) // an empty offer means forms
}

// awaitsApproval leaves out the ask action, whose answer takes a look at the page.
func awaitsApproval(answer api.Answer) bool {
	return answer.Question != nil && answer.Head.Pause != api.Asked
}

// askWithinCall serves protocols before 2026-07-28, where the server sends a request of its own.
// mcp-go can bridge askByRetry to them, but then a client that fails to ask fails the whole call,
// and the model never learns of the pause.
func askWithinCall(ctx context.Context, job job, ask asker) api.Answer {
	answer := job.start(ctx)
	for asked := 0; awaitsApproval(answer) && asked <= api.MaxBatch; asked++ { // a page may change its question for ever
		approve, answered := verdict(ask(answer.Question))
		if !answered {
			break
		}
		answer = job.settle(ctx, answer, approve)
	}
	return answer
}

// An asker puts a question to the person. It returns nil if no response came.
type asker func(*api.Question) *mcp.ElicitationResult

// formsOf asks the client that made the request, for as long as that client can respond.
func formsOf(request context.Context) asker {
	return func(question *api.Question) *mcp.ElicitationResult {
		ctx, cancel := context.WithTimeout(request, patience)
		defer cancel()
		if ctx.Err() != nil {
			return nil // mcp-go would send the form all the same
		}
		response, err := server.ServerFromContext(ctx).RequestElicitation(ctx, mcp.ElicitationRequest{Params: form(question)})
		if err != nil {
			slog.Debug("the client did not put the question", "err", err)
		}
		return response
	}
}

// askByRetry serves protocol 2026-07-28, where the client gets the form as the result, and calls
// again with the response and the state that it was given: here, the paused answer. That needs no
// seal, since a client that could forge it is the one trusted to answer for the owner.
func askByRetry(ctx context.Context, job job, retry mcp.MultiRoundTripParams) *mcp.CallToolResult {
	var answer api.Answer
	if retry.RequestState == "" {
		answer = job.start(ctx)
	} else {
		if json.Unmarshal([]byte(retry.RequestState), &answer) != nil || answer.Question == nil {
			return result(api.Failure(api.Errorf(api.BadInput, "requestState is not one that roombrowser gave. Call again without it.")))
		}
		approve, answered := verdict(server.ElicitationResponse(retry.InputResponses, approveField))
		if !answered {
			return result(answer)
		}
		answer = job.settle(ctx, answer, approve)
	}
	if !awaitsApproval(answer) {
		return result(answer)
	}
	state, _ := json.Marshal(answer) // plain data always encodes
	return server.NewInputRequestBuilder(string(state)).Elicit(approveField, form(answer.Question)).ToolResult()
}

func form(question *api.Question) mcp.ElicitationParams {
	return mcp.ElicitationParams{
		Message: question.Text,
		RequestedSchema: map[string]any{
			"type": "object",
			"properties": map[string]any{
				approveField: map[string]any{"type": "boolean", "title": "Approve this step", "description": "It happens once."},
			},
			"required": []string{approveField},
		},
	}
}

// verdict reads the person's response. Dismissing the form answers nothing.
func verdict(response *mcp.ElicitationResult) (approve, answered bool) {
	if response == nil {
		return false, false
	}
	if response.Action != mcp.ElicitationResponseActionAccept {
		return false, response.Action == mcp.ElicitationResponseActionDecline
	}
	fields, _ := response.Content.(map[string]any)
	approve, answered = fields[approveField].(bool)
	return approve, answered
}
