// Package live is the live view: a web page and a websocket on which people watch a run,
// answer its questions and take over. It decides who may see and do what.
//
// Every address in its pages is relative, so it works under any path prefix.
package live

import (
	"cmp"
	"encoding/json"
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

	// Records gives the links to what the run with that token left when it closed, or "".
	Records func(liveToken string) (replay, guide string)

	// Permissions, if set, lets members list and revoke theirs.
	Permissions Permissions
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
	s.mux.HandleFunc("POST /live/{token}/files", s.receiveFiles)
	s.mux.HandleFunc("GET /live/{token}/records.json", s.listRecords)
	s.mux.HandleFunc("GET /live/runs", func(w http.ResponseWriter, _ *http.Request) { servePage(w, http.StatusOK, "lobby.html") })
	s.mux.HandleFunc("GET /live/runs.json", s.listRuns)
	s.mux.HandleFunc("GET /invite/{code}", s.invitationPage)
	s.mux.HandleFunc("POST /invite/{code}", s.redeem)
	s.mountPermissions()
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

// keyHeader carries the key of our own pages, which leave Authorization to a proxy in front.
const keyHeader = "Roombrowser-Key"

// heldKey is the key that comes with a request.
func heldKey(r *http.Request) string {
	return cmp.Or(r.Header.Get(keyHeader), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
}

func refuse(w http.ResponseWriter, status int, err error) {
	writeJSON(w, status, api.Failure(err).Head)
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only when the client has gone
}
