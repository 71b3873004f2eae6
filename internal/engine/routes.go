package engine

import (
	"fmt"
	"net/http"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/audience/live"
	"github.com/roombrowser/roombrowser/internal/front/mcp"
	"github.com/roombrowser/roombrowser/internal/front/rest"
)

// routes is everything behind the door.
func (e *Engine) routes() http.Handler {
	e.live = live.New(live.Config{
		Members: e.members,
		Run:     func(token string) (watch.Run, bool) { return e.runs.watched(token) },
		Runs:    func(member string) []api.RunInfo { return e.runs.list(member) },
		Records: e.recordsOf,

		Permissions: permissions{e},
	})
	e.mcp = mcp.Handler(remoteService{e}, e.remoteCaller)

	mux := http.NewServeMux()
	mux.Handle("GET /{$}", http.RedirectHandler(e.url+"/live/runs", http.StatusFound)) // where `status` sends people
	mux.Handle("/live/", e.live)
	mux.Handle("/invite/", e.live)
	mux.Handle("/mcp", e.asCall(e.mcp))
	v1 := rest.Handler(rest.Config{
		Service:  remoteService{e},
		Who:      e.remoteCaller,
		IsHost:   e.isHost,
		IsMember: e.isMember,
		Owners:   owners{e},
		Accounts: e.members,
		Invite:   e.inviteTo,
		Events:   e.events.listen,
	})
	mux.Handle("/v1/", e.asCall(v1))
	mux.Handle("GET /v1/events", e.asCallUnlessLent(v1))
	mux.Handle("GET /records/{secret}/{file}", shares(e.home.Shares()))
	mux.Handle("GET /healthz", http.HandlerFunc(e.health))
	return forgivingSlashes(mux)
}

func (e *Engine) health(w http.ResponseWriter, _ *http.Request) {
	if e.activity.stopped() {
		refuseStopping(w)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	fmt.Fprintf(w, "{\"status\":\"ok\",\"version\":%q}\n", api.Version)
}

// asCall counts each request as a use of the engine, which a stop waits for.
func (e *Engine) asCall(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		done, ok := e.activity.begin()
		if !ok {
			refuseStopping(w)
			return
		}
		defer done()
		next.ServeHTTP(w, r)
	})
}

// asCallUnlessLent lets `roombrowser chat` listen without keeping an idle engine alive, or in the way of `serve`.
func (e *Engine) asCallUnlessLent(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if e.members.IsLent(bearerToken(r)) && !e.activity.stopped() {
			next.ServeHTTP(w, r)
		} else {
			e.asCall(next).ServeHTTP(w, r)
		}
	})
}

func refuseStopping(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Retry-After", "5")
	w.WriteHeader(http.StatusServiceUnavailable)
	fmt.Fprintln(w, api.Failure(api.Errorf(api.BrowserGone, "The engine is stopping, so nothing was done. Try again when it is back.")).Text())
}
