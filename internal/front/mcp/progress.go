package mcp

import (
	"context"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// progressEvery is well under the minute after which clients and proxies give up on a silent call.
// A form, a long batch or the encoding of a video takes longer than that.
var progressEvery = 15 * time.Second

// reportProgress tells a client that asked for it that its call is alive, until stop is called.
func reportProgress(request context.Context, meta *mcp.Meta) (stop func()) {
	if meta == nil || meta.ProgressToken == nil {
		return func() {}
	}
	ctx, cancel := context.WithCancel(request)
	var reporter sync.WaitGroup
	reporter.Go(func() {
		ticker := time.NewTicker(progressEvery)
		defer ticker.Stop()
		for n := 1; ; n++ {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
				report := map[string]any{"progressToken": meta.ProgressToken, "progress": n}
				_ = server.ServerFromContext(ctx).SendNotificationToClient(ctx, string(mcp.MethodNotificationProgress), report) // the call does not depend on it
			}
		}
	})
	return func() { cancel(); reporter.Wait() }
}
