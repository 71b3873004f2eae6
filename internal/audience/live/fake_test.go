package live

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/engine/member"
)

// patience bounds every wait. It is long because only a failing test uses it up.
const patience = 30 * time.Second

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for end := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatal("never happened:", what)
		}
	}
}

// A fakeRun is olga's run. Like a real one, it shows frames under its own lock.
type fakeRun struct {
	mu       sync.Mutex
	state    watch.State
	changed  chan struct{}
	frame    watch.Frame
	watchers map[*func(watch.Frame)]bool
	inputs   []watch.Input
	answers  []string
}

func newFakeRun() *fakeRun {
	return &fakeRun{
		state:   watch.State{URL: "https://shop.example/cart", Title: "Cart", Width: 1280, Height: 800},
		changed: make(chan struct{}), frame: watch.Frame{JPEG: []byte("first")}, watchers: map[*func(watch.Frame)]bool{},
	}
}

func (r *fakeRun) change(edit func(*watch.State)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	edit(&r.state)
	close(r.changed)
	r.changed = make(chan struct{})
}

func (r *fakeRun) show(frame watch.Frame) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.frame = frame
	for show := range r.watchers {
		(*show)(frame)
	}
}

func (r *fakeRun) Owner() string { return "olga" }

func (r *fakeRun) State() (watch.State, <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.state, r.changed
}

func (r *fakeRun) Frames(show func(watch.Frame)) func() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.watchers[&show] = true
	show(r.frame)
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.watchers, &show)
	}
}

func (r *fakeRun) SetController(name string) { r.change(func(s *watch.State) { s.Controller = name }) }

func (r *fakeRun) LoseController() { r.SetController("") }

func (r *fakeRun) Stop() {
	r.change(func(s *watch.State) {
		s.Pause = &watch.Pause{ID: "stop", Kind: api.Stopped, Reason: "You have stopped the agent."}
	})
}

func (r *fakeRun) Record(on bool) { r.change(func(s *watch.State) { s.Recording = on }) }

func (r *fakeRun) Answer(reply api.Reply) error {
	id, approve, text := reply.ID, reply.Approve, reply.Text
	r.change(func(s *watch.State) {
		s.Pause = nil
		r.answers = append(r.answers, fmt.Sprintf("%s %v %s", id, approve, text))
	})
	return nil
}

func (r *fakeRun) Input(input watch.Input) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.inputs = append(r.inputs, input)
}

func (r *fakeRun) heard() (inputs []watch.Input, answers []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.inputs), slices.Clone(r.answers)
}

func (r *fakeRun) watched() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.watchers)
}

// A theatre serves a fakeRun under a path prefix, as a reverse proxy would.
type theatre struct {
	t       *testing.T
	run     *fakeRun
	members *member.Store
	server  atomic.Pointer[Server] // nil while the engine is down
	web     *httptest.Server
	base    string
	link    string
}

func newTheatre(t *testing.T) *theatre {
	th := &theatre{t: t, run: newFakeRun(), members: must(member.Open(t.TempDir()))}
	th.web = httptest.NewServer(http.StripPrefix("/team", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if server := th.server.Load(); server != nil {
			server.ServeHTTP(w, r)
		} else {
			w.WriteHeader(http.StatusBadGateway)
		}
	})))
	t.Cleanup(th.web.Close)
	th.base = th.web.URL + "/team"
	th.link = URL(th.base, "TOKEN")
	th.comeUp()
	return th
}

func (th *theatre) comeUp() {
	server := New(Config{
		Members: th.members,
		Run: func(token string) (watch.Run, bool) {
			state, _ := th.run.State()
			return th.run, token == "TOKEN" && !state.Ended
		},
		Records: func(string) (string, string) {
			state, _ := th.run.State()
			return state.Replay, state.Guide
		},
		Runs: func(name string) []api.RunInfo {
			if name != th.run.Owner() {
				return nil
			}
			return []api.RunInfo{{Run: "run_1", Origin: "https://shop.example", Live: URL(th.base, "TOKEN")}}
		},
	})
	th.t.Cleanup(server.Close)
	th.server.Store(server)
}

func (th *theatre) goDown() { th.server.Swap(nil).Close() }

func (th *theatre) key(name string) string {
	_, key, err := th.members.Redeem(must(th.members.Invite(name)), "")
	if err != nil {
		th.t.Fatal(err)
	}
	return key
}

// A client is a viewer that reads only when it is told to wait for something.
type client struct {
	t      *testing.T
	conn   *websocket.Conn
	state  stateMessage
	frames []string
	steps  [][]watch.Step
	errors []api.Code
}

func (th *theatre) dial(protocols ...string) *client {
	th.t.Helper()
	dialer := websocket.Dialer{Subprotocols: protocols}
	conn, response, err := dialer.Dial("ws"+strings.TrimPrefix(th.link, "http")+"/ws", nil)
	if err != nil {
		th.t.Fatal(err)
	}
	_ = response.Body.Close()
	th.t.Cleanup(func() { _ = conn.Close() })
	c := &client{t: th.t, conn: conn}
	c.until("the first state", func() bool { return c.state.You != "" })
	return c
}

func (th *theatre) join(name string) *client {
	th.t.Helper()
	c := th.dial()
	c.send(`{"type":"hello","key":%q}`, th.key(name))
	c.until("the hello is taken", func() bool { return c.state.Name == name })
	return c
}

func (c *client) send(format string, args ...any) {
	c.t.Helper()
	if err := c.conn.WriteMessage(websocket.TextMessage, fmt.Appendf(nil, format, args...)); err != nil {
		c.t.Fatal(err)
	}
}

func (c *client) read() error {
	_ = c.conn.SetReadDeadline(time.Now().Add(patience))
	kind, data, err := c.conn.ReadMessage()
	if err != nil {
		return err
	}
	if kind == websocket.BinaryMessage {
		c.frames = append(c.frames, string(data[:min(len(data), 20)]))
		return nil
	}
	var m struct {
		stateMessage
		Steps []watch.Step
		Error api.Code
	}
	if err := json.Unmarshal(data, &m); err != nil {
		return err
	}
	switch m.Type {
	case "state":
		c.state = m.stateMessage
	case "steps":
		c.steps = append(c.steps, m.Steps)
	default:
		c.errors = append(c.errors, m.Error)
	}
	return nil
}

func (c *client) until(what string, holds func() bool) {
	c.t.Helper()
	for !holds() {
		if err := c.read(); err != nil {
			c.t.Fatalf("never happened: %s: %v", what, err)
		}
	}
}

func (c *client) sees(frame string) {
	c.t.Helper()
	c.until("the frame "+frame, func() bool { return slices.Contains(c.frames, frame) })
}

func (c *client) take() {
	c.t.Helper()
	c.send(`{"type":"take"}`)
	c.until("control is taken", func() bool { return c.state.Driving })
}

// refused sends a message, and wants it refused with that code.
func (c *client) refused(want api.Code, message string) {
	c.t.Helper()
	c.errors = nil
	c.send("%s", message)
	c.until("a refusal of "+message, func() bool { return len(c.errors) > 0 })
	if c.errors[0] != want {
		c.t.Errorf("%s was refused with %s, want %s", message, c.errors[0], want)
	}
}

// settle returns once everything that c has sent has been dealt with.
func (c *client) settle() {
	c.t.Helper()
	c.refused(api.BadInput, `{}`)
}

// closedWith reads to the end of the connection.
func (c *client) closedWith(code int) {
	c.t.Helper()
	var err error
	for err == nil {
		err = c.read()
	}
	if !websocket.IsCloseError(err, code) {
		c.t.Errorf("the connection ended with %v, want code %d", err, code)
	}
}
