package engine

import (
	"context"

	"github.com/roombrowser/roombrowser/internal/api"
)

// script answers a procedure's own calls. It is not exported, so only localCalls can lead here.
func (e *Engine) script(ctx context.Context, who api.Caller, args api.ScriptArgs) (answer api.ScriptAnswer) {
	answer.Answer = e.onRun(ctx, args.Op, who, args.Run, func(h *held, who api.Caller) api.Answer {
		answer = h.Script(ctx, who, args)
		return answer.Answer
	})
	return answer
}
