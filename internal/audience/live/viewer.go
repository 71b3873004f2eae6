package live

import (
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"github.com/roombrowser/roombrowser/internal/api"
)

const (
	maxMessageBytes = 256 << 10
	maxMessages     = 5000 // in each rateWindow; a hand on a mouse sends a few hundred
	rateWindow      = 5 * time.Second

	// silenceLimit ends a connection that died without a word, and with it its control.
	silenceLimit = 2*pingEvery + 5*time.Second

	// Our own page offers two subprotocols: one that promises to say when it has shown each frame,
	// and one that carries its key, since a browser can set no other header on a websocket.
	pacedProtocol = "roombrowser.paced"
	keyProtocol   = "roombrowser.key."
)

var upgrader = websocket.Upgrader{
	Subprotocols: []string{pacedProtocol},
	// The engine has checked Origin. The default check, against Host, fails behind a proxy.
	CheckOrigin: func(*http.Request) bool { return true },
}

// A viewer is one websocket. Its handler's goroutine reads, and a sender's writes.
type viewer struct {
	wake     chan struct{}
	refusals chan error
	unshown  atomic.Int32 // frames sent that a paced viewer has yet to show

	// The audience's mu guards these.
	name    string // "" for a guest
	revoked <-chan struct{}
	lapsed  bool // it came with a key that is no longer good
}

func newViewer() *viewer {
	return &viewer{wake: make(chan struct{}, 1), refusals: make(chan error, 8)}
}

func (v *viewer) refuse(err error) {
	select {
	case v.refusals <- err:
	default: // it is not reading its refusals
	}
}

func (s *Server) socket(w http.ResponseWriter, r *http.Request) {
	token := r.PathValue("token")
	if isClosed(s.closing) {
		refuse(w, http.StatusServiceUnavailable, api.Errorf(api.BrowserGone, "The engine is stopping. Try again when it is back."))
		return
	}
	run, ok := s.config.Run(token)
	if !ok {
		refuse(w, http.StatusNotFound, errNoRun)
		return
	}
	v := newViewer()
	for _, protocol := range websocket.Subprotocols(r) {
		if key, ok := strings.CutPrefix(protocol, keyProtocol); ok {
			v.name, v.revoked, _ = s.config.Members.Key(key) // with a bad key, a guest
			v.lapsed = v.name == ""
		}
	}
	a, err := s.join(token, run, v)
	if err != nil {
		refuse(w, http.StatusTooManyRequests, err)
		return
	}
	defer s.leave(token, a, v)
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return // Upgrade has answered
	}
	defer func() { _ = conn.Close() }()

	done := make(chan struct{})
	defer close(done)
	out := &sender{conn: conn, audience: a, viewer: v, paced: conn.Subprotocol() == pacedProtocol}
	go out.run(done, s.closing)
	s.listen(conn, a, v)
}

// listen carries out v's messages in order until its connection ends.
func (s *Server) listen(conn *websocket.Conn, a *audience, v *viewer) {
	heard := func(string) error { return conn.SetReadDeadline(time.Now().Add(silenceLimit)) }
	conn.SetPongHandler(heard)
	conn.SetReadLimit(maxMessageBytes)
	var window time.Time
	for count := 1; heard("") == nil; count++ {
		_, data, err := conn.ReadMessage()
		if err != nil {
			return
		}
		if time.Since(window) > rateWindow {
			window, count = time.Now(), 1
		}
		if count > maxMessages {
			sayGoodbye(conn, websocket.ClosePolicyViolation, "limit: too many messages")
			return
		}
		if isClosed(a.revocationOf(v)) {
			continue // the sender is about to hang up
		}
		if err := s.handle(a, v, data); err != nil {
			v.refuse(err)
		}
	}
}

func (s *Server) handle(a *audience, v *viewer, data []byte) error {
	m, err := parseMessage(data)
	if err != nil {
		return err
	}
	switch m.Type {
	case "hello":
		name, revoked, ok := s.config.Members.Key(m.Key)
		if !ok {
			return errUnknownKey
		}
		a.identify(v, name, revoked)
		return nil
	case "shown":
		v.unshown.Add(-1)
		signal(v.wake)
		return nil
	default:
		return a.obey(v, m)
	}
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
