// Package modeltest has scripted mocks of the makers' APIs, on loopback and with a dummy key.
// Each fails the test on a request that the maker would refuse.
package modeltest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Key is the only key that a mock takes.
const Key = "dummy-key-for-a-mock"

// What every reply of a mock costs.
const (
	TokensIn  = 100
	TokensOut = 10
)

// Seen is a request as the model reads it.
type Seen struct {
	N        int // from 1
	Model    string
	Tools    []string
	Texts    []string // all that the host said, oldest first
	News     string   // what it said since the model's last turn
	Pictures int
	Bytes    int // of the whole request
}

// Control is the number of the latest control whose line starts with label, such as: button "Send".
// It is "0" if there is none.
func (s Seen) Control(label string) string {
	all := regexp.MustCompile(`(?m)^\[(\d+)\] `+regexp.QuoteMeta(label)).FindAllStringSubmatch(strings.Join(s.Texts, "\n"), -1)
	if all == nil {
		return "0"
	}
	return all[len(all)-1][1]
}

// Turn is the model's reply. The zero value is an empty one.
type Turn struct {
	Text    string
	Calls   []Call
	CutOff  bool
	Refusal bool
	TooLong bool // the request does not fit the context
	Status  int  // an error in place of a reply
}

// Call is a tool call, with its arguments as JSON.
type Call struct {
	Name, Arguments string
}

// Do is a Turn of one call, such as Do("act", `{"action":"back"}`).
func Do(verb, format string, args ...any) Turn {
	return Turn{Calls: []Call{{"browser_" + verb, fmt.Sprintf(format, args...)}}}
}

// A Brain makes the model's replies. It is called for one request at a time.
type Brain func(Seen) Turn

// Script is a Brain that gives these turns in order, and then the last one again.
func Script(turns ...Turn) Brain {
	return func(s Seen) Turn { return turns[min(s.N, len(turns))-1] }
}

// Mock is a running mock.
type Mock struct {
	Env map[string]string // the variables that lead to it

	mu   sync.Mutex
	seen []Seen
}

// Makers starts any of the mocks, by name.
var Makers = map[string]func(testing.TB, Brain) *Mock{"anthropic": Anthropic, "openai": OpenAI, "openai responses": Responses}

// Getenv is an environment that holds only Env.
func (m *Mock) Getenv(name string) string { return m.Env[name] }

// Seen lists the requests so far.
func (m *Mock) Seen() []Seen {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.seen)
}

// A dialect is one maker's wire format.
type dialect struct {
	path       string
	lacks      string // a route that a client may try first
	authorized func(http.Header) bool
	read       func(body []byte) (Seen, error)
	reply      func(body []byte, n int, turn Turn) object
	failure    func(message string) object
	tooLong    object
}

type object = map[string]any

func (m *Mock) start(t testing.TB, d dialect, brain Brain) (url string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the client hung up
		}
		status, answer := m.answer(t, d, brain, r, body)
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(answer)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func (m *Mock) answer(t testing.TB, d dialect, brain Brain, r *http.Request, body []byte) (int, object) {
	if !d.authorized(r.Header) {
		return http.StatusUnauthorized, d.failure("incorrect key: " + r.Header.Get("Authorization"))
	}
	if r.URL.Path == d.lacks {
		return http.StatusNotFound, d.failure("no such route")
	}
	seen, err := d.read(body)
	if err != nil || r.Method != http.MethodPost || r.URL.Path != d.path {
		t.Errorf("the maker would refuse %s %s: %v", r.Method, r.URL.Path, err)
		return http.StatusBadRequest, d.failure("invalid request")
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	seen.N, seen.Bytes = len(m.seen)+1, len(body)
	m.seen = append(m.seen, seen)
	switch turn := brain(seen); {
	case turn.TooLong:
		return http.StatusBadRequest, d.tooLong
	case turn.Status != 0:
		return turn.Status, d.failure("as the test asked")
	default:
		return http.StatusOK, d.reply(body, seen.N, turn)
	}
}

// decodeKnown refuses a field that params lacks, as the makers do.
func decodeKnown(body []byte, params any) error {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	return decoder.Decode(params)
}

// A reader collects a request's messages, and holds it to the rule that every call gets its result at once.
type reader struct {
	Seen
	owed []string // the ids of calls
	err  error
}

func (r *reader) require(ok bool, format string, args ...any) {
	if !ok && r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

func (r *reader) tool(name string, schema object) {
	r.require(schema["type"] == "object" && schema["properties"] != nil, "the tool %s has no schema", name)
	r.Tools = append(r.Tools, name)
}

func (r *reader) modelSpoke(callIDs []string) {
	r.require(len(r.owed) == 0, "the calls %v have no results", r.owed)
	r.owed, r.News = callIDs, ""
}

func (r *reader) result(id, text string) {
	r.require(slices.Contains(r.owed, id), "a result for %q, which is no open call", id)
	r.owed = slices.DeleteFunc(r.owed, func(owed string) bool { return owed == id })
	r.Texts, r.News = append(r.Texts, text), r.News+text+"\n"
}

func (r *reader) text(text string) {
	r.require(len(r.owed) == 0 && text != "", "the text %.40q comes before the results of %v, or is empty", text, r.owed)
	r.Texts, r.News = append(r.Texts, text), r.News+text+"\n"
}

func (r *reader) finish() (Seen, error) {
	r.require(len(r.owed) == 0 && r.News != "" && r.Model != "", "the request is incomplete")
	return r.Seen, r.err
}
