// Package rest serves the five calls as plain JSON over HTTP, under /v1, with the caller's runs,
// files and events, what chat bots need to put questions to their owners, and an OpenAPI description of it all.
package rest

import (
	"context"
	"io"
	"net/http"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/front/tools"
)

// The request headers that say for whom a host token speaks, and in which room.
const (
	MemberHeader = "Roombrowser-Member"
	RoomHeader   = "Roombrowser-Room"
)

// Config is what the routes need from the engine, which also checks Host and Origin.
type Config struct {
	Service api.Service

	// Who says who makes a request. RefuseCaller answers its errors.
	Who func(*http.Request) (api.Caller, error)

	// IsHost reports whether the request bears a valid host token.
	IsHost func(*http.Request) bool

	// IsMember reports whether it bears a valid token of a member's, whomever it names.
	IsMember func(*http.Request) bool

	Owners   Owners
	Accounts Accounts

	// Invite makes a member's link to the live view. It lands on that run or, with "", on the list of theirs.
	Invite func(member, run string) (url string, err error)

	// Events delivers every member's events that follow the one with that id, until ctx ends. Closing the channel ends the stream.
	Events func(ctx context.Context, after string) <-chan Event
}

// Handler serves the routes under /v1/.
func Handler(config Config) http.Handler {
	mux := http.NewServeMux()
	for _, tool := range tools.All() {
		mux.Handle("POST /v1/"+tool.Verb, config.asCaller(config.call(tool)))
	}
	mux.Handle("GET /v1/runs", config.asCaller(config.runs))
	mux.Handle("POST /v1/invite", config.asCaller(config.invite))
	mux.Handle("GET /v1/files/{path...}", config.asCaller(getFile))
	mux.Handle("PUT /v1/files/{path...}", config.asCaller(putFile))
	mux.Handle("GET /v1/pauses", config.asHost(config.waiting))
	mux.Handle("GET /v1/runs/{run}/pause", config.forOwner(config.card))
	mux.Handle("POST /v1/runs/{run}/answer", config.forOwner(config.answer))
	mux.Handle("GET /v1/runs/{run}/replay", config.forOwner(config.record("replay.html", false)))
	mux.Handle("GET /v1/runs/{run}/guide", config.forOwner(config.record("guide.gif", true)))
	mux.Handle("GET /v1/pairings", config.asHost(config.pairings))
	mux.Handle("POST /v1/pairings", config.asHost(config.pair))
	mux.HandleFunc("GET /v1/events", config.events)
	mux.HandleFunc("GET /v1/openapi.json", config.openAPI)
	return mux
}

// route answers a known caller's request, or returns the error to answer with.
type route func(w http.ResponseWriter, r *http.Request, who api.Caller) error

func (c Config) asCaller(serve route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		who, err := c.Who(r)
		if err != nil {
			RefuseCaller(w, err)
			return
		}
		if err := serve(w, r, who); err != nil {
			writeError(w, err)
		}
	}
}

func (c Config) call(tool tools.Tool) route {
	return func(w http.ResponseWriter, r *http.Request, who api.Caller) error {
		arguments, err := io.ReadAll(http.MaxBytesReader(w, r.Body, tools.MaxArguments))
		if err != nil {
			return err
		}
		writeAnswer(w, tool.Do(r.Context(), c.Service, who, arguments))
		return nil
	}
}

func (c Config) runs(w http.ResponseWriter, r *http.Request, who api.Caller) error {
	runs, err := c.Service.Runs(r.Context(), who)
	if err != nil {
		return err
	}
	writeJSON(w, http.StatusOK, tools.RunListOf(runs))
	return nil
}

type invitation struct {
	URL string `json:"url"`
}

func (c Config) invite(w http.ResponseWriter, r *http.Request, who api.Caller) error {
	if !c.IsHost(r) {
		return api.Errorf(api.NotYours, "Only a host token may ask for an invitation, since whoever holds the link can approve. On the server, run: roombrowser invite --member %s", who.Member)
	}
	url, err := c.Invite(who.Member, r.URL.Query().Get("run"))
	if err != nil {
		return err
	}
	writeJSON(w, http.StatusOK, invitation{url})
	return nil
}
