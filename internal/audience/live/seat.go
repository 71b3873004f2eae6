package live

import (
	"encoding/json"
	"io/fs"
	"sync"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
)

// Page has the files of the live view's page, for a transport that must carry them itself.
func Page() fs.FS {
	page, _ := fs.Sub(pageFiles, "page") // the name is a valid one
	return page
}

// A Seat is the owner's place in a run's audience, for a transport that asks for news
// where a websocket is sent them. Whoever takes one vouches for the owner.
type Seat struct {
	server   *Server
	token    string
	audience *audience
	viewer   *viewer
	left     chan struct{}

	mu      sync.Mutex
	changed chan struct{}
	frame   *watch.Frame
	frames  int // counts the changes of frame
}

// Seen is how much of a Seat's news one reader has had. Several may share a Seat.
type Seen struct{ State, Frame, Steps, Copied int }

// Seat takes a seat at the run with that token, until Leave.
func (s *Server) Seat(token string, run watch.Run) (*Seat, error) {
	v := newViewer()
	v.name = run.Owner()
	a, err := s.join(token, run, v)
	if err != nil {
		return nil, err
	}
	seat := &Seat{server: s, token: token, audience: a, viewer: v, left: make(chan struct{}), changed: make(chan struct{})}
	go seat.follow()
	return seat, nil
}

// follow passes the viewer's one wake-up on to all the readers.
func (s *Seat) follow() {
	for {
		select {
		case <-s.viewer.wake:
			s.mu.Lock()
			close(s.changed)
			s.changed = make(chan struct{})
			s.mu.Unlock()
		case <-s.left:
			return
		}
	}
}

// Leave is as the loss of a connection. Call it once.
func (s *Seat) Leave() {
	close(s.left)
	s.server.leave(s.token, s.audience, s.viewer)
}

// Driving reports whether this seat has control.
func (s *Seat) Driving() bool {
	s.audience.mu.Lock()
	defer s.audience.mu.Unlock()
	return s.audience.driver == s.viewer
}

// Send carries out the websocket's messages in order, and returns the error messages of those that were refused.
func (s *Seat) Send(messages []json.RawMessage) (refusals []json.RawMessage) {
	for _, data := range messages {
		m, err := parseMessage(data)
		switch {
		case len(data) > maxMessageBytes:
			err = api.Errorf(api.Limit, "A message is at most %d KB.", maxMessageBytes>>10)
		case err == nil && m.Type != "hello" && m.Type != "shown": // those two are about a websocket
			err = s.audience.obey(s.viewer, m)
		}
		if err != nil {
			refusals = append(refusals, encoded(errorOf(err)))
		}
	}
	return refusals
}

// News is what has happened since seen, which it moves on. The channel closes when there may be more.
func (s *Seat) News(seen *Seen) (news api.Polled, ended bool, changed <-chan struct{}) {
	var masked func() []byte
	defer func() { // once the lock is free, since it waits for Chrome
		if masked != nil {
			news.Frame = masked()
		}
	}()
	s.mu.Lock()
	defer s.mu.Unlock()
	n := s.audience.newsFor(s.viewer, -1)
	if n.version != seen.State {
		news.State, seen.State = encoded(n.state), n.version
	}
	if n.frame != s.frame {
		s.frame = n.frame
		s.frames++
	}
	if s.frame != nil && s.frames != seen.Frame {
		// A seat's frames pass through a host, so they show a secret only to an owner who is typing it.
		if news.Frame, seen.Frame = s.frame.JPEG, s.frames; !n.state.Driving {
			masked = s.frame.Masked
		}
	}
	if n.copied.N > seen.Copied && n.copied.Text != "" && seen.Steps > 0 { // a new reader copied nothing
		news.Messages = append(news.Messages, encoded(clipboardOf(n.copied)))
	}
	seen.Copied = n.copied.N
	if len(n.steps) > seen.Steps {
		news.Messages = append(news.Messages, encoded(stepsAfter(seen.Steps, n.steps)))
		seen.Steps = len(n.steps)
	}
	return news, n.state.Ended, s.changed
}

func encoded(message any) json.RawMessage {
	data, _ := json.Marshal(message) // plain data always encodes
	return data
}
