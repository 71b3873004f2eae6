package mcp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/front/tools"
)

const (
	// stdioWorkers is the most that mcp-go allows. With its default, five waiting calls block the rest.
	stdioWorkers = 100

	// maxLine leaves room for arguments that are too large to be refused as such, under their request's id.
	maxLine = 4 * tools.MaxArguments
)

// lastCalls is how long the calls in flight may go on once the input has ended: a script pipes its
// requests in, and reads the answers afterwards. A host that wants them ended sooner sends a signal.
var lastCalls = time.Minute

// ServeStdio serves one client until ctx ends, or until in ends and its last calls are answered.
// It asks who is calling on every call.
// A process can serve only one at a time: mcp-go keeps the session in a global.
func ServeStdio(ctx context.Context, service Service, who func(context.Context) (api.Caller, error), in io.Reader, out io.Writer) error {
	serving, stop := context.WithCancel(ctx)
	defer stop()
	listening, hangUp := context.WithCancelCause(serving)
	defer hangUp(nil)
	input := &lines{in: bufio.NewReader(in), ended: func() { hangUp(inputEnded{serving}) }}

	stdio := server.NewStdioServer((&front{service: service, who: who, listening: listening}).server())
	server.WithWorkerPoolSize(stdioWorkers)(stdio)
	if err := stdio.Listen(listening, input, out); listening.Err() == nil {
		return err
	}
	return nil
}

// inputEnded is the cause with which the end of the input cancels requests, which tells them from
// those that the client cancelled.
type inputEnded struct{ serving context.Context }

func (inputEnded) Error() string { return "the client's input has ended" }

// outlastInput is the context for a request's work. It ends with the request's, but lastCalls later
// if only the input has ended.
func outlastInput(request context.Context) (context.Context, context.CancelFunc) {
	work, cancel := context.WithCancel(context.WithoutCancel(request))
	end := func() {
		ended, ok := errors.AsType[inputEnded](context.Cause(request))
		if !ok {
			cancel()
			return
		}
		grace, release := context.WithTimeout(ended.serving, lastCalls)
		context.AfterFunc(grace, cancel)
		context.AfterFunc(work, release)
	}
	if request.Err() != nil {
		end() // now, so that a call that was cancelled in the queue never begins
		return work, cancel
	}
	stop := context.AfterFunc(request, end)
	return work, func() { stop(); cancel() }
}

// lines is the input as mcp-go should get it. That holds a line of any length in memory, so a line
// is cut at maxLine, and then fails to parse. It also takes a blank line for an error.
type lines struct {
	in    *bufio.Reader
	ended func() // called at the end, which is read only once every line has been taken up
	rest  []byte
}

func (l *lines) Read(p []byte) (int, error) {
	for len(l.rest) == 0 {
		line, err := l.next()
		switch {
		case len(bytes.TrimSpace(line)) > 0:
			l.rest = append(line, '\n') //nolint:gocritic // line is not used again
		case errors.Is(err, io.EOF):
			l.ended()
			return 0, err
		case err != nil:
			return 0, err
		}
	}
	n := copy(p, l.rest)
	l.rest = l.rest[n:]
	return n, nil
}

func (l *lines) next() (line []byte, err error) {
	for more := true; more; {
		var part []byte
		part, more, err = l.in.ReadLine()
		line = append(line, part[:min(len(part), maxLine-len(line))]...)
	}
	return line, err
}
