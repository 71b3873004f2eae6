package mcp

import (
	"context"
	"log/slog"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/roombrowser/roombrowser/internal/api"
)

// formLife is how long a form can still be answered, well after its call has.
const formLife = 30 * time.Minute

// askWithinCall serves protocols before 2026-07-28, where the server sends a request of its own.
// mcp-go can bridge askByRetry to them, but then a client that fails to ask fails the whole call,
// and the model never learns of the pause.
func (j job) askWithinCall(ctx context.Context) api.Answer {
	answer, resumed := j.start(ctx), true
	for asked := 0; resumed && answer.Head.Status == api.NeedsHuman && asked <= api.MaxBatch; asked++ { // a page may change its question for ever
		if j.can.forms && awaitsApproval(answer) {
			answer, resumed = j.askByForm(ctx, answer)
		} else {
			answer, resumed = j.askByLink(ctx, answer, "")
		}
	}
	return answer
}

// An openForm is a form that the client has been sent. It outlives a call that could not wait for it.
type openForm struct {
	done chan struct{}

	// These are set once done is closed. Without an outcome or an error, the question is still open.
	unseen  bool
	outcome api.Outcome
	err     error
}

func (j job) askByForm(ctx context.Context, paused api.Answer) (answer api.Answer, resumed bool) {
	f := j.formFor(ctx, paused)
	select {
	case <-f.done:
	case <-time.After(max(time.Until(j.due), reflex)):
		return noted(paused, noteStillOpen), false
	case <-ctx.Done():
		return paused, false
	}
	switch {
	case f.unseen:
		return j.askByLink(ctx, paused, noteUnseen)
	case f.outcome == "" && f.err == nil:
		return j.unasked(ctx, paused, ""), false
	}
	return j.carryOn(ctx, paused, f.outcome, f.err)
}

// formFor sends the question's form, unless that is still before the person from an earlier call.
func (j job) formFor(ctx context.Context, paused api.Answer) *openForm {
	f, question := &openForm{done: make(chan struct{})}, api.PauseOf{Run: paused.Head.Run, ID: paused.Question.ID}
	if earlier, open := j.forms.LoadOrStore(question, f); open {
		return earlier.(*openForm)
	}
	ctx, cancel := j.beyondCall(ctx)
	form, dismiss := context.WithCancel(ctx)
	elsewhere := make(chan api.Outcome, 1)
	go func() {
		if outcome, err := j.outcome(form, paused); err == nil {
			elsewhere <- outcome
			dismiss()
		}
	}()
	go func() {
		defer close(f.done)
		defer j.forms.Delete(question)
		defer cancel()
		sent := time.Now()
		v := verdictOf(elicit(form, formOf(paused.Question)), time.Since(sent))
		switch {
		case v.answered:
			f.outcome, f.err = j.reply(ctx, paused, v)
		case len(elsewhere) > 0:
			f.outcome = <-elsewhere
		default:
			f.unseen = v.unseen
		}
	}()
	return f
}

// askByLink sends the owner to the live view, if the client can. Otherwise it answers the pause with that note.
func (j job) askByLink(ctx context.Context, paused api.Answer, note string) (answer api.Answer, resumed bool) {
	invitation, ok := j.invitation(ctx, paused)
	if !ok {
		return j.unasked(ctx, paused, note), false
	}
	opened := make(chan bool, 1)
	go func() {
		ctx, cancel := j.beyondCall(ctx)
		defer cancel()
		response := elicit(ctx, invitation)
		opened <- response != nil && response.Action == mcp.ElicitationResponseActionAccept
	}()
	select {
	case yes := <-opened:
		if !yes { // turning down a link declines no step
			return j.unasked(ctx, paused, note), false
		}
		return j.follow(ctx, paused)
	case <-time.After(max(time.Until(j.due), reflex)):
	case <-ctx.Done():
	}
	return noted(paused, noteInvited), false
}

// beyondCall is a context that lasts for as long as the client can answer a request of ours.
func (j job) beyondCall(call context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(call), formLife)
	if j.listening.Err() != nil {
		cancel()
	}
	stop := context.AfterFunc(j.listening, cancel)
	return ctx, func() { stop(); cancel() }
}

// elicit returns nil if no response came.
func elicit(ctx context.Context, params mcp.ElicitationParams) *mcp.ElicitationResult {
	if ctx.Err() != nil {
		return nil // mcp-go would send it all the same
	}
	response, err := server.ServerFromContext(ctx).RequestElicitation(ctx, mcp.ElicitationRequest{Params: params})
	if err != nil {
		slog.Debug("the client did not put the question", "err", err)
	}
	return response
}
