package chrome

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// Session is the browser, a tab, or a frame in a process of its own. It is a cdp.Session.
type Session struct {
	conn *conn
	id   target.SessionID
	gone chan struct{}

	mu       sync.Mutex
	handlers map[string][]*handler
}

type handler struct{ handle func(jsonv2.Value) }

// Reply is the answer to a command that has been sent.
type Reply struct {
	session *Session
	method  string
	message chan *cdproto.Message
	err     error
}

// Start sends a command without waiting. Commands reach Chrome in the order started.
func Start[P, R any](s *Session, command cdp.Command[P, R], params P) *Reply {
	return s.start(command.Method, params)
}

// Send sends a command whose outcome does not matter, or shows by other means.
func Send[P, R any](s *Session, command cdp.Command[P, R], params P) {
	_ = s.conn.post(s.id, command.Method, params, nil)
}

// On calls handle with each such event until stop is called. It runs on the connection's
// reader: it may Send and Start, but it must never wait for Chrome.
func On[E any](s *Session, event cdp.Event[E], handle func(E)) (stop func()) {
	return s.listen(event.Method, func(params jsonv2.Value) {
		var e E
		if jsonv2.Unmarshal(params, &e, chromedp.DefaultUnmarshalOptions) == nil {
			handle(e)
		}
	})
}

// Call sends a command and waits for its result.
func (s *Session) Call(ctx context.Context, method string, params, result any) error {
	return s.start(method, params).Wait(ctx, result)
}

// Subscribe delivers the events of a method. A subscriber that falls far behind misses some.
func (s *Session) Subscribe(method string) (<-chan jsonv2.Value, func()) {
	events := make(chan jsonv2.Value, 256)
	return events, s.listen(method, func(params jsonv2.Value) {
		select {
		case events <- params:
		default:
		}
	})
}

func (s *Session) start(method string, params any) *Reply {
	reply := &Reply{session: s, method: method, message: make(chan *cdproto.Message, 1)}
	reply.err = s.conn.post(s.id, method, params, reply)
	return reply
}

func (s *Session) listen(method string, handle func(jsonv2.Value)) func() {
	h := &handler{handle}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handlers[method] = append(s.handlers[method], h)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		// A copy, since dispatch may be ranging over the old list.
		s.handlers[method] = slices.DeleteFunc(slices.Clone(s.handlers[method]), func(other *handler) bool { return other == h })
	}
}

func (s *Session) dispatch(method string, params jsonv2.Value) {
	s.mu.Lock()
	handlers := s.handlers[method]
	s.mu.Unlock()
	for _, h := range handlers {
		h.handle(params)
	}
}

// Wait decodes the command's result into result, which may be nil.
func (r *Reply) Wait(ctx context.Context, result any) error {
	_, err := r.waitUnless(ctx, result, nil)
	return err
}

// waitUnless is Wait that gives up, to be tried again, when wake closes.
func (r *Reply) waitUnless(ctx context.Context, result any, wake <-chan struct{}) (woken bool, err error) {
	if r.err != nil {
		return false, r.err
	}
	select {
	case message := <-r.message:
		if message.Error != nil {
			return false, fmt.Errorf("%s: %w", r.method, message.Error)
		}
		if result == nil {
			return false, nil
		}
		return false, jsonv2.Unmarshal(message.Result, result, chromedp.DefaultUnmarshalOptions)
	case <-wake:
		return true, nil
	case <-r.session.gone:
		return false, ErrGone
	case <-r.session.conn.done:
		return false, ErrGone
	case <-ctx.Done():
		return false, context.Cause(ctx)
	}
}

func (s *Session) isGone() bool {
	select {
	case <-s.gone:
		return true
	default:
		return false
	}
}
