package client

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"time"
)

// silence is three of the engine's keep-alives. A connection that has been quiet for so long is dead.
const silence = time.Minute

// Event is something that happened to a run. It holds no page text.
type Event struct {
	ID string `json:"id"`

	// Type is run.opened, run.step, run.paused, run.resumed or run.closed.
	// Or it is gap: events have been lost, and Runs and Pauses say how things stand.
	Type string `json:"type"`

	Run      string `json:"run"`
	Member   string `json:"member"`
	Room     string `json:"room"`
	Step     int    `json:"step"`
	Kind     string `json:"kind"` // of the step or the pause
	Origin   string `json:"origin"`
	Question string `json:"question"` // the id of the one that was asked, or has ended
	Outcome  string `json:"outcome"`  // approved, declined or withdrawn
}

// Stream is a connection on which events arrive.
type Stream struct {
	body  io.Closer
	lines *bufio.Scanner
}

// Events follows the member's runs or, with a host token that names none, everyone's. It starts after the event
// with that id or, with "", at the moment when it returns. The stream lasts until ctx ends or it is closed.
func (c Client) Events(ctx context.Context, after string) (*Stream, error) {
	response, err := c.send(ctx, http.MethodGet, "events", nil, after)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		_, err := read(response)
		return nil, err
	}
	return &Stream{body: response.Body, lines: bufio.NewScanner(response.Body)}, nil
}

// Next waits for an event. After an error, close the stream, and call Events with the last event's ID.
func (s *Stream) Next() (event Event, err error) {
	watchdog := time.AfterFunc(silence, func() { _ = s.Close() }) // the scanner then fails
	defer watchdog.Stop()
	for s.lines.Scan() {
		watchdog.Reset(silence)
		if data, ok := bytes.CutPrefix(s.lines.Bytes(), []byte("data:")); ok {
			err = json.Unmarshal(data, &event)
			return event, err
		}
	}
	return event, cmp.Or(s.lines.Err(), io.EOF)
}

// Close ends the stream.
func (s *Stream) Close() error { return s.body.Close() }
