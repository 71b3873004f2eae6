// Package chrome speaks the DevTools protocol to one Chrome: its tabs, their frames, requests and pictures.
//
// It runs on chromedp's transports but routes messages itself. A guard needs new tabs and frames to wait
// until they are set up, and fast input needs commands that are sent in order without waiting for each reply.
package chrome

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/roombrowser/roombrowser/internal/browser/desktop"
)

// ErrGone says that the tab, the frame or Chrome itself has ended.
var ErrGone = errors.New("the tab or its Chrome has gone")

// Refused reports whether Chrome itself answered a command with an error.
func Refused(err error) bool {
	_, is := errors.AsType[*cdproto.Error](err)
	return is
}

// parseError is JSON-RPC's code for it.
const parseError = -32700

// conn routes replies to their callers and events to their sessions.
type conn struct {
	transport chromedp.Transport
	done      chan struct{}
	queued    chan struct{}                 // wakes the writer
	focus     atomic.Pointer[desktop.Focus] // set if Chrome has windows on this desktop

	mu       sync.Mutex
	lastID   int64
	outbox   []*cdproto.Message // unbounded, so that an event handler can send without blocking the reader
	pending  map[int64]*Reply
	sessions map[target.SessionID]*Session
}

func newConn(transport chromedp.Transport) *conn {
	return &conn{
		transport: transport,
		done:      make(chan struct{}),
		queued:    make(chan struct{}, 1),
		pending:   map[int64]*Reply{},
		sessions:  map[target.SessionID]*Session{},
	}
}

func (c *conn) session(id target.SessionID) *Session {
	s := &Session{conn: c, id: id, gone: make(chan struct{}), handlers: map[string][]*handler{}}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sessions[id] = s
	return s
}

// forget ends a session. Chrome never answers the commands that it still owed it.
func (c *conn) forget(id target.SessionID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := c.sessions[id]
	if s == nil {
		return
	}
	delete(c.sessions, id)
	close(s.gone)
	for n, reply := range c.pending {
		if reply.session == s {
			delete(c.pending, n)
		}
	}
}

// post queues a command. A nil reply discards Chrome's.
func (c *conn) post(id target.SessionID, method string, params any, reply *Reply) error {
	encoded, err := jsonv2.Marshal(params, chromedp.DefaultMarshalOptions)
	if err != nil {
		return fmt.Errorf("encoding %s: %w", method, err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sessions[id] == nil {
		return ErrGone
	}
	c.lastID++
	if reply != nil {
		c.pending[c.lastID] = reply
	}
	c.outbox = append(c.outbox, &cdproto.Message{ID: c.lastID, SessionID: id, Method: cdproto.MethodType(method), Params: encoded})
	select {
	case c.queued <- struct{}{}:
	default:
	}
	return nil
}

func (c *conn) write() {
	for {
		select {
		case <-c.done:
			return
		case <-c.queued:
		}
		c.mu.Lock()
		batch := c.outbox
		c.outbox = nil
		c.mu.Unlock()
		if focus := c.focus.Load(); focus != nil && slices.ContainsFunc(batch, mayActivate) {
			focus.Keep()
		}
		for _, message := range batch {
			if c.transport.Write(context.Background(), message) != nil {
				_ = c.transport.Close() // ends the reader, which tells everyone
				return
			}
		}
	}
}

// read runs until the connection ends. Handlers run here, so a reply is seen after the events that came before it.
func (c *conn) read() {
	defer close(c.done)
	for {
		message := new(cdproto.Message)
		err := c.transport.Read(context.Background(), message)
		if _, garbled := errors.AsType[*jsonv2.SyntacticError](err); garbled {
			// Chrome passes on a page's values that the decoder refuses, such as two keys of half an emoji
			// each. The transport has read the whole message, and its id comes first, so only its command fails.
			message.Error = &cdproto.Error{Code: parseError, Message: "its result is not valid JSON"}
		} else if err != nil {
			_ = c.transport.Close()
			return
		}
		c.mu.Lock()
		reply, session := c.pending[message.ID], c.sessions[message.SessionID]
		delete(c.pending, message.ID)
		c.mu.Unlock()
		switch {
		case reply != nil:
			reply.message <- message
		case message.ID == 0 && session != nil && err == nil:
			session.dispatch(string(message.Method), message.Params)
		}
	}
}
