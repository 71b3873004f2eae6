package engine

import (
	"context"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
)

// remoteService is the engine as callers over HTTP get it.
type remoteService struct{ *Engine }

// Open keeps members apart where they would all land in one attached Chrome, and so share its cookies.
func (s remoteService) Open(ctx context.Context, who api.Caller, args api.OpenArgs) api.Answer {
	if endpoint := who.Browser.Endpoint; endpoint != "" && !strings.Contains(endpoint, api.MemberPlaceholder) {
		if s.endpointUser.CompareAndSwap(nil, who.Member); s.endpointUser.Load() != who.Member {
			return api.Failure(api.Errorf(api.NotYours, "This server has one Chrome, and it is another member's. To give each member their own, its operator puts {member} in --endpoint."))
		}
	}
	return s.Engine.Open(ctx, who, args)
}

// Close adds links, since the caller cannot open the server's files.
func (s remoteService) Close(ctx context.Context, who api.Caller, args api.CloseArgs) api.Answer {
	answer := s.Engine.Close(ctx, who, args)
	for i := range answer.Head.Closed {
		if err := shares(s.home.Shares()).add(s.url, answer.Head.Workspace, &answer.Head.Closed[i]); err != nil {
			s.log.Error("could not share a replay", "run", answer.Head.Closed[i].Run, "error", err)
			answer.Head.Note = strings.TrimSpace(answer.Head.Note + " The files were written, but no link to them could be made. Fetch them from /v1/files.")
		}
	}
	return answer
}
