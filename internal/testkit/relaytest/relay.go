// Package relaytest is a mock of a bnbloc host's relay and of the room behind it. It shares no
// types with the code under test, and fails the test on a request that a real relay would call malformed.
package relaytest

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"
)

// The ids of the mock's room and of the person who owns its machine.
const (
	Room  = "room:General"
	Owner = "user:Owner"
)

// patience is generous because tests share their machine.
const patience = 30 * time.Second

// Relay is the mock. A test plays the host with Begin, EndTurn and Release, and the people with
// Watch, Look, Take, Send, HandBack, Leave and Continue.
type Relay struct {
	URL string
	t   testing.TB

	mu       sync.Mutex
	changed  chan struct{}
	sessions map[string]*session // by token
	current  *session
	seq      int64
	faults   map[string][]int // by path: the statuses of the next requests
	requests map[string]int   // by path
	model    Model
	named    string
	room
}

// A session is one launch of the component, with its token.
type session struct {
	token    string
	turn     *turn           // nil between turns
	held     map[string]bool // jobs that posted waiting, and so outlive their turn
	jobs     map[string]bool
	released bool
}

type turn struct {
	JobID       string `json:"jobId"`
	RoomID      string `json:"roomId"`
	Requester   string `json:"requester"`
	Owner       string `json:"owner"`
	MessageSeq  int64  `json:"messageSeq"`
	ByRequester bool   `json:"byRequester"`
}

// New starts a relay on loopback, with no turn bound and no model.
func New(t testing.TB) *Relay {
	r := &Relay{t: t, changed: make(chan struct{}), sessions: map[string]*session{}, faults: map[string][]int{}, requests: map[string]int{}}
	r.seqs, r.open = map[string]int64{}, map[string]bool{}
	r.newSession()
	server := httptest.NewServer(http.HandlerFunc(r.serve))
	t.Cleanup(server.Close)
	r.URL = server.URL
	return r
}

func (r *Relay) newSession() {
	r.current = &session{token: rand.Text(), held: map[string]bool{}, jobs: map[string]bool{}}
	r.sessions[r.current.token] = r.current
}

// update changes the relay under its lock and wakes whoever waits on it.
func (r *Relay) update(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
	r.notify()
}

func (r *Relay) notify() {
	close(r.changed)
	r.changed = make(chan struct{})
}

// Token is the current session's token.
func (r *Relay) Token() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.current.token
}

// Env is what the host adds to a component's environment.
func (r *Relay) Env() []string {
	return []string{"BNBLOC_ROOM_RELAY_URL=" + r.URL, "BNBLOC_ROOM_RELAY_TOKEN=" + r.Token()}
}

// Alive reports whether the relay still takes token.
func (r *Relay) Alive(token string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.sessions[token] != nil
}

// Begin binds the turn that answers a new message from requester, and returns its job.
func (r *Relay) Begin(requester string) string { return r.begin(requester, true) }

// Schedule binds a turn that runs in requester's name without a message of theirs.
func (r *Relay) Schedule(requester string) string { return r.begin(requester, false) }

func (r *Relay) begin(requester string, byRequester bool) (job string) {
	r.update(func() {
		r.seq++
		job = fmt.Sprintf("job/%d&more", r.seq) // needs escaping in a query
		r.current.turn = &turn{JobID: job, RoomID: Room, Requester: requester, Owner: Owner, MessageSeq: r.seq, ByRequester: byRequester}
		r.current.jobs[job] = true
	})
	return job
}

// EndTurn unbinds the turn.
func (r *Relay) EndTurn() { r.update(func() { r.current.turn = nil }) }

// Release ends the turn and the session. Its token lasts until its first 403, 404 or 409,
// and the next turn has another.
func (r *Relay) Release() {
	r.update(func() {
		r.current.turn, r.current.released = nil, true
		r.newSession()
	})
}

// Fail makes the next requests to path fail with these statuses, in order.
func (r *Relay) Fail(path string, statuses ...int) {
	r.update(func() { r.faults[path] = append(r.faults[path], statuses...) })
}

// Requests counts the requests to path, refused ones included.
func (r *Relay) Requests(path string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.requests[path]
}

// Until waits for done, which is tried after every request, or fails the test.
func (r *Relay) Until(what string, done func() bool) {
	r.t.Helper()
	deadline := time.After(patience)
	for {
		r.mu.Lock()
		changed := r.changed
		r.mu.Unlock()
		if done() {
			return
		}
		select {
		case <-changed:
		case <-deadline:
			view := r.View()
			view.Data = nil
			r.t.Fatalf("the room never saw %s; its view is %+v", what, view)
		}
	}
}

// A refusal is an error status with its message.
type refusal struct {
	status  int
	message string
}

// malformed refuses a request that no component should make.
func (r *Relay) malformed(status int, format string, args ...any) *refusal {
	r.t.Errorf("the relay refuses a request: "+format, args...)
	return &refusal{status, fmt.Sprintf(format, args...)}
}

func (r *Relay) serve(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	defer r.notify()
	r.requests[request.URL.Path]++
	s := r.sessions[strings.TrimPrefix(request.Header.Get("Authorization"), "Bearer ")]
	answer, refused := r.route(s, request)
	if refused == nil {
		_ = json.NewEncoder(w).Encode(answer)
		return
	}
	switch refused.status {
	case http.StatusForbidden, http.StatusNotFound, http.StatusConflict:
		if s != nil && s.released {
			delete(r.sessions, s.token)
		}
		fallthrough
	case http.StatusUnauthorized, http.StatusRequestEntityTooLarge, http.StatusBadGateway:
		http.Error(w, refused.message, refused.status)
	default: // the gateway's
		w.WriteHeader(refused.status)
		_ = json.NewEncoder(w).Encode(map[string]string{"error": refused.message})
	}
}

func (r *Relay) route(s *session, request *http.Request) (any, *refusal) {
	if host, _, _ := net.SplitHostPort(request.Host); !net.ParseIP(host).IsLoopback() {
		return nil, &refusal{http.StatusForbidden, "foreign host"}
	}
	if s == nil {
		return nil, &refusal{http.StatusUnauthorized, "bad token"}
	}
	if faults := r.faults[request.URL.Path]; len(faults) > 0 {
		r.faults[request.URL.Path] = faults[1:]
		return nil, &refusal{faults[0], "as the test asked"}
	}
	switch request.Method + " " + request.URL.Path {
	case "POST /v1/live":
		return r.live(s, request)
	case "GET /session":
		if s.turn == nil {
			return nil, errNoTurn
		}
		return s.turn, nil
	case "POST /v1/systemone":
		if s.turn == nil {
			return nil, errNoTurn
		}
		return r.systemOne(request)
	}
	return nil, r.malformed(http.StatusNotFound, "no route %s %s", request.Method, request.URL.Path)
}

var errNoTurn = &refusal{http.StatusConflict, "no turn bound"}

// decode reads a body that has no field but those of into.
func decode(request *http.Request, into any) error {
	decoder := json.NewDecoder(request.Body)
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}
