// Package live is the live view: a web page and a websocket on which people watch a run,
// answer its questions and take over. It decides who may see and do what.
//
// Every address in its pages is relative, so it works under any path prefix.
package live

import (
	"encoding/json"
	"log/slog"
	"net/http"
	"strings"
	"sync"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/engine/member"
)

// Config is what the live view needs from the engine.
type Config struct {
	Members *member.Store

	// Run finds the open run that a link's token stands for.
	Run func(liveToken string) (watch.Run, bool)

	// Runs lists a member's open runs, to which an invitation leads.
	Runs func(member string) []api.RunInfo
}

// Server serves /live/… and /invite/…. Whoever mounts it checks Host and Origin.
type Server struct {
	config Config
	mux    *http.ServeMux

	closing   chan struct{}
	closeOnce sync.Once

	mu        sync.Mutex           // taken before an audience's
	audiences map[string]*audience // by live token, while they have viewers
}

// New makes the live view's handler.
func New(config Config) *Server {
	s := &Server{config: config, mux: http.NewServeMux(), closing: make(chan struct{}), audiences: map[string]*audience{}}
	s.mux.HandleFunc("GET /live/{token}", s.runPage)
	s.mux.HandleFunc("GET /live/{token}/ws", s.socket)
	s.mux.HandleFunc("GET /live/runs", func(w http.ResponseWriter, _ *http.Request) { servePage(w, http.StatusOK, "lobby.html") })
	s.mux.HandleFunc("GET /live/runs.json", s.listRuns)
	s.mux.HandleFunc("GET /invite/{code}", s.invitationPage)
	s.mux.HandleFunc("POST /invite/{code}", s.redeem)
	mountAssets(s.mux)
	return s
}

// URL is a run's watch-only link on the engine at base.
func URL(base, liveToken string) string {
	return strings.TrimSuffix(base, "/") + "/live/" + liveToken
}

// InviteURL is an invitation's link. It lands on the run with that live token or, with "", on the member's open runs.
func InviteURL(base, code, liveToken string) string {
	link := strings.TrimSuffix(base, "/") + "/invite/" + code
	if liveToken != "" {
		link += "?run=" + liveToken
	}
	return link
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range responseHeaders {
		w.Header().Set(name, value)
	}
	s.mux.ServeHTTP(w, r)
}

// Close ends every websocket, which http.Server.Shutdown leaves open. Pages then try to reconnect.
func (s *Server) Close() {
	s.closeOnce.Do(func() { close(s.closing) })
}

// OwnerWatching says whether the run's owner has its live view open, so that it need not be opened for them.
func (s *Server) OwnerWatching(liveToken string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	a := s.audiences[liveToken]
	return a != nil && a.hasOwner()
}

func (s *Server) runPage(w http.ResponseWriter, r *http.Request) {
	if _, ok := s.config.Run(r.PathValue("token")); !ok {
		servePage(w, http.StatusNotFound, "gone.html")
		return
	}
	servePage(w, http.StatusOK, "run.html")
}

// invitationPage spends nothing, since chats fetch links for previews.
// A spent invitation gets the page too: its browser may already hold the key.
func (s *Server) invitationPage(w http.ResponseWriter, r *http.Request) {
	status := http.StatusOK
	if !s.config.Members.Invited(r.PathValue("code")) {
		status = http.StatusNotFound
	}
	servePage(w, status, "lobby.html")
}

func (s *Server) redeem(w http.ResponseWriter, r *http.Request) {
	name, key, err := s.config.Members.Redeem(r.PathValue("code"), heldKey(r))
	switch {
	case err == nil:
		slog.Info("invitation used", "member", name)
		writeJSON(w, http.StatusOK, map[string]string{"key": key, "member": name})
	case api.CodeOf(err) == api.NotFound:
		refuse(w, http.StatusNotFound, err)
	default:
		slog.Error("an invitation could not be used", "error", err)
		refuse(w, http.StatusInternalServerError, api.Errorf(api.Internal, "The engine could not save your key; its log says why. The invitation is still good."))
	}
}

func (s *Server) listRuns(w http.ResponseWriter, r *http.Request) {
	name, _, ok := s.config.Members.Key(heldKey(r))
	if !ok {
		refuse(w, http.StatusUnauthorized, errUnknownKey)
		return
	}
	writeJSON(w, http.StatusOK, struct {
		Member string        `json:"member"`
		Runs   []api.RunInfo `json:"runs,omitempty"`
	}{name, s.config.Runs(name)})
}

// heldKey is the key that a page sends with a request. It leaves Authorization to a proxy in front.
func heldKey(r *http.Request) string { return r.Header.Get("Roombrowser-Key") }

func refuse(w http.ResponseWriter, status int, err error) {
	writeJSON(w, status, api.Failure(err).Head)
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only when the client has gone
}
