package live

import (
	"bytes"
	"encoding/json"
	"time"

	"github.com/gorilla/websocket"

	"github.com/roombrowser/roombrowser/internal/api/watch"
)

const (
	// pingEvery also keeps a proxy from closing a quiet connection.
	pingEvery = 20 * time.Second

	// writeTimeout drops a viewer that has stopped reading.
	writeTimeout = 30 * time.Second

	// goodbyeTimeout is how long a viewer gets to take a close frame, and to answer it.
	goodbyeTimeout = time.Second

	// maxUnshown is how far frames may run ahead of a paced viewer. Without it they queue up
	// in the network's buffers, and a slow link shows the page as it was seconds ago.
	maxUnshown = 4

	// maxSteps is how many of the latest steps a viewer is sent at once.
	maxSteps = 1000

	closeRevoked = 4001
)

// A sender writes to one viewer whatever that viewer lacks.
type sender struct {
	conn     *websocket.Conn
	audience *audience
	viewer   *viewer
	paced    bool

	// What has been sent.
	version int
	state   []byte
	steps   int
	copied  int
	frame   *watch.Frame
}

// run ends with the reader, which closes done. When it has to end first, it ends the reader too.
func (s *sender) run(done, engineClosing <-chan struct{}) {
	defer func() { _ = s.conn.Close() }()
	code, reason := s.serve(done, engineClosing)
	if code == 0 {
		return
	}
	sayGoodbye(s.conn, code, reason)
	// Closing a socket with unread input resets it, and the viewer may lose our last words.
	select {
	case <-done:
	case <-time.After(goodbyeTimeout):
	}
}

// serve returns the close code to send, or 0 if the connection has gone.
func (s *sender) serve(done, engineClosing <-chan struct{}) (code int, reason string) {
	ping := time.NewTicker(pingEvery)
	defer ping.Stop()
	for {
		var err error
		revoked := s.audience.revocationOf(s.viewer)
		if isClosed(revoked) {
			return closeRevoked, "your key was revoked"
		}
		select {
		case <-s.viewer.wake:
			news := s.audience.newsFor(s.viewer, s.version)
			if err = s.sendNews(news); err == nil && news.state != nil && news.state.Ended {
				return websocket.CloseNormalClosure, "the run has ended"
			}
		case refusal := <-s.viewer.refusals:
			err = s.sendJSON(errorOf(refusal))
		case <-ping.C:
			err = s.send(websocket.PingMessage, nil)
		case <-revoked:
		case <-engineClosing:
			return websocket.CloseGoingAway, "the engine is stopping"
		case <-done:
			return 0, ""
		}
		if err != nil {
			return 0, ""
		}
	}
}

func (s *sender) sendNews(n news) error {
	s.version = n.version
	if n.state != nil {
		if err := s.sendState(n.state); err != nil {
			return err
		}
	}
	if n.copied.N > s.copied {
		if s.copied = n.copied.N; n.copied.Text != "" {
			if err := s.sendJSON(clipboardOf(n.copied)); err != nil {
				return err
			}
		}
	}
	if n.frame != nil && n.frame != s.frame && (!s.paced || s.viewer.unshown.Load() < maxUnshown) {
		s.frame = n.frame
		s.viewer.unshown.Add(1)
		// A server's websocket writes a large payload in place, so all viewers share these bytes.
		if err := s.send(websocket.BinaryMessage, n.frame.JPEG); err != nil {
			return err
		}
	}
	if len(n.steps) <= s.steps {
		return nil
	}
	fresh := stepsAfter(s.steps, n.steps)
	s.steps = len(n.steps)
	return s.sendJSON(fresh)
}

func (s *sender) sendState(state *stateMessage) error {
	if state.Hidden {
		s.frame = nil // the page wipes its picture, and will need one again
	}
	data, err := json.Marshal(state)
	if err != nil || bytes.Equal(data, s.state) {
		return err
	}
	s.state = data
	return s.send(websocket.TextMessage, data)
}

func (s *sender) sendJSON(message any) error {
	data, err := json.Marshal(message)
	if err != nil {
		return err
	}
	return s.send(websocket.TextMessage, data)
}

func (s *sender) send(kind int, data []byte) error {
	if err := s.conn.SetWriteDeadline(time.Now().Add(writeTimeout)); err != nil {
		return err
	}
	return s.conn.WriteMessage(kind, data)
}

// sayGoodbye may be called beside a sender's writes. The connection ends whether or not it is heard.
func sayGoodbye(conn *websocket.Conn, code int, reason string) {
	_ = conn.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(code, reason), time.Now().Add(goodbyeTimeout))
}
