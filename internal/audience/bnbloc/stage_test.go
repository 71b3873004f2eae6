package bnbloc

import (
	"bytes"
	"image"
	"image/color"
	"slices"
	"sync"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/testkit/relaytest"
)

const live = "/v1/live"

// A stage is a room in its owner's turn, and a run whose state and frames the test sets.
type stage struct {
	*relaytest.Relay
	t     *testing.T
	rooms *Rooms
	run   *scriptedRun
	job   string
}

func newStage(t *testing.T) *stage {
	s := &stage{Relay: relaytest.New(t), t: t, rooms: &Rooms{}}
	s.run = &scriptedRun{changed: make(chan struct{}), frame: page(1, false)}
	s.run.state = watch.State{URL: "https://shop.example/", Title: "Shop", Width: 64, Height: 40}
	t.Cleanup(s.rooms.Close)
	s.job = s.Begin(relaytest.Owner)
	return s
}

func (s *stage) caller() (api.Caller, error) {
	return (&Relay{url: s.URL, token: s.Token()}).Caller(s.t.Context(), api.Caller{Workspace: "/work"})
}

func (s *stage) who() api.Caller {
	s.t.Helper()
	who, err := s.caller()
	if err != nil {
		s.t.Fatal(err)
	}
	return s.rooms.Prepare(who)
}

// call is what the engine does around one of the agent's calls.
func (s *stage) call() {
	s.t.Helper()
	who := s.who()
	s.rooms.Calling(who, "run_1")
	s.rooms.Called(who, "run_1", s.run)
}

func (s *stage) awaitFrame(frame watch.Frame) relaytest.Post {
	s.t.Helper()
	return s.Await("the frame", func(v relaytest.Post) bool { return bytes.Equal(v.Data, frame.JPEG) })
}

// awaitPosts waits for n more requests to the live view.
func (s *stage) awaitPosts(n int) {
	s.t.Helper()
	want := s.Requests(live) + n
	s.Until("more posts", func() bool { return s.Requests(live) >= want })
}

func (s *stage) awaitController(member string) {
	s.t.Helper()
	s.Until("the controller change", func() bool {
		state, _ := s.run.State()
		return state.Controller == member
	})
}

// signIn pauses the run on a sign-in page, and returns that page's frame.
func (s *stage) signIn() watch.Frame {
	frame := page(2, true)
	s.run.paint(frame)
	s.run.set(func(state *watch.State) {
		state.Private, state.Title, state.URL = true, "Sign in", "https://idp.example/login"
		state.Pause = &watch.Pause{ID: "p1", Kind: api.SignIn}
	})
	return frame
}

// page is a frame that differs for every n.
func page(n uint8, private bool) watch.Frame {
	picture := image.NewGray(image.Rect(0, 0, 64, 40))
	picture.SetGray(int(n)*8, 8, color.Gray{Y: 255})
	frame := *encode(picture)
	frame.Private = private
	return frame
}

type scriptedRun struct {
	mu       sync.Mutex
	state    watch.State
	changed  chan struct{}
	frame    watch.Frame
	show     func(watch.Frame)
	input    []watch.Input
	answered []string
}

func (r *scriptedRun) set(change func(*watch.State)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.state)
	close(r.changed)
	r.changed = make(chan struct{})
}

func (r *scriptedRun) paint(frame watch.Frame) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.frame = frame; r.show != nil {
		r.show(frame)
	}
}

func (r *scriptedRun) received() (input []watch.Input, answered []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.input), slices.Clone(r.answered)
}

func (r *scriptedRun) watched() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.show != nil
}

func (r *scriptedRun) Owner() string { return nameFor(relaytest.Owner) }

func (r *scriptedRun) State() (watch.State, <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.state, r.changed
}

func (r *scriptedRun) Frames(show func(watch.Frame)) func() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.show = show
	show(r.frame)
	return func() { r.set(func(*watch.State) { r.show = nil }) }
}

func (r *scriptedRun) SetController(member string) {
	r.set(func(state *watch.State) { state.Controller = member })
}

func (r *scriptedRun) LoseController() { r.SetController("") }
func (r *scriptedRun) Stop()           {}

func (r *scriptedRun) Answer(reply api.Reply) error {
	id := reply.ID
	r.set(func(*watch.State) { r.answered = append(r.answered, id) })
	return nil
}

func (r *scriptedRun) Input(in watch.Input) {
	r.set(func(*watch.State) { r.input = append(r.input, in) })
}

// awaitUnwatched waits until the feed has let go of the run's frames, as it does when its view ends.
func (s *stage) awaitUnwatched() {
	for {
		_, changed := s.run.State()
		if !s.run.watched() {
			return
		}
		<-changed
	}
}
