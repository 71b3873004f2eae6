package engine

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/engine/home"
	"github.com/roombrowser/roombrowser/internal/front/rest"
)

func bearerToken(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

func (e *Engine) isHost(r *http.Request) bool {
	identity, ok := e.members.Bearer(bearerToken(r))
	return ok && identity.Host
}

func (e *Engine) isMember(r *http.Request) bool {
	identity, ok := e.members.Bearer(bearerToken(r))
	return ok && !identity.Host
}

// remoteCaller says who makes a request over HTTP. Its token and two headers choose the member
// and the room; everything else is the engine's.
func (e *Engine) remoteCaller(r *http.Request) (who api.Caller, err error) {
	token := bearerToken(r)
	identity, ok := e.members.Bearer(token)
	if !ok {
		return who, api.Errorf(api.NotYours, "This needs a valid token, as the header Authorization: Bearer TOKEN. On the server, run: roombrowser token --member NAME")
	}
	who = e.config.Remote
	who.Remote = true
	switch named := r.Header.Values(rest.MemberHeader); {
	case len(named) > 1 || identity.Host && len(named) == 0:
		return who, api.Errorf(api.BadInput, "Name the one member that this request is for in the header %s.", rest.MemberHeader)
	case identity.Host:
		if who.Member, err = api.Name("member", named[0]); err != nil {
			return who, err
		}
	case len(named) == 1 && !strings.EqualFold(named[0], identity.Name):
		return who, api.Errorf(api.NotYours, "This token speaks only for %s. Drop the header %s, or use a token from: roombrowser token --host NAME", identity.Name, rest.MemberHeader)
	default:
		who.Member = identity.Name
	}
	sum := sha256.Sum256([]byte("room " + token))
	who.Room = cmp.Or(r.Header.Get(rest.RoomHeader), who.Room, fmt.Sprintf("token-%x", sum[:6]))
	who.Workspace = home.MemberWorkspace(who.Workspace, who.Member)
	return who, api.CheckRoom(who.Room)
}
