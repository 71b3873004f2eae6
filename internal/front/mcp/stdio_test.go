package mcp

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/testkit/toolstest"
)

func closing(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"browser_close"}}`, id)
}

// pipeIn serves the lines as a shell's pipe gives them: all at once, and the last without its newline.
func pipeIn(ctx context.Context, t *testing.T, service Service, lines ...string) string {
	var out strings.Builder
	if err := ServeStdio(ctx, service, maya, strings.NewReader(strings.Join(lines, "\n")), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// taking is a service whose calls take so long, unless they are cancelled.
func taking(d time.Duration) *toolstest.Service {
	return &toolstest.Service{Answer: func(ctx context.Context, _ any) api.Answer {
		select {
		case <-ctx.Done():
			return api.Failure(ctx.Err())
		case <-time.After(d):
			return api.Answer{Head: api.Head{Status: api.OK, Note: "finished"}}
		}
	}}
}

func TestPipedRequestsAreAnsweredAfterTheInputEnds(t *testing.T) {
	const read = `{"jsonrpc":"2.0","id":2,"method":"resources/read","params":{"uri":"browser://tabs"}}`
	out := pipeIn(t.Context(), t, taking(50*time.Millisecond), closing(1), "", "\r", read, closing(3))
	if strings.Count(out, "finished") != 3 || strings.Count(out, "\n") != 3 {
		t.Error(out)
	}
}

func TestTheInputsEndSparesNoCancelledCall(t *testing.T) {
	const cancellation = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`
	if out := pipeIn(t.Context(), t, taking(5*time.Second), closing(1), cancellation); strings.Contains(out, "finished") {
		t.Errorf("cancelled by the client: %s", out)
	}
	signalled, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if out := pipeIn(signalled, t, taking(5*time.Second), closing(1)); strings.Contains(out, "finished") {
		t.Errorf("ended by a signal: %s", out)
	}
}

func TestTheInputsEndWithdrawsAForm(t *testing.T) {
	in, send := io.Pipe()
	replies, out := io.Pipe()
	go func() {
		_ = out.CloseWithError(ServeStdio(t.Context(), toolstest.InTurn(paused("q", nil)), maya, in, out))
	}()
	for _, line := range []string{
		`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{"elicitation":{}}}}`,
		closing(1),
	} {
		fmt.Fprintln(send, line)
		if _, err := replies.Read(make([]byte, 64<<10)); err != nil { // the greeting, then the form
			t.Fatal(err)
		}
	}
	_ = send.Close()
	defer time.AfterFunc(5*time.Second, func() { _ = replies.Close() }).Stop()
	if rest, err := io.ReadAll(replies); err != nil || !strings.Contains(string(rest), "needs_human") {
		t.Errorf("%s, %v", rest, err)
	}
}

func TestAnEndlessLineIsRefusedAndTheNextIsServed(t *testing.T) {
	out := pipeIn(t.Context(), t, taking(0), strings.Repeat(" ", maxLine-1)+closing(1), closing(2))
	if !strings.Contains(out, "Parse error") || strings.Contains(out, `"id":1`) || !strings.Contains(out, "finished") {
		t.Error(out)
	}
}
