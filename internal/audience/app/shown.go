package app

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/audience/live"
)

const (
	// newsWait is short because a host that makes one call at a time holds the person's input behind a poll.
	newsWait = 2 * time.Second

	// maxGuide is the most that a guide weighs. The file is its member's, who may have replaced it.
	maxGuide = 8 << 20
)

// An App that is out of sight stops polling, and its seat is given up after these.
var (
	watcherStays = 5 * time.Second
	driverStays  = 2 * time.Minute // time to fetch a code from one's mail
)

// shown is one run in a chat. Each browser_open brings an App, and they share the owner's seat.
type shown struct {
	key, member string
	closed      chan struct{}

	// These are set once closed is.
	end              api.Polled
	workspace, guide string

	mu      sync.Mutex
	sit     func() (*live.Seat, error) // nil once closed
	seat    *live.Seat
	sitting int // counts the seats taken, since a reader's place in one's news means nothing in the next
	polls   int // in flight
	idle    *time.Timer
}

func (s *shown) poll(ctx context.Context, poll api.Poll) (api.Polled, error) {
	seat, sitting, err := s.enter()
	switch {
	case err != nil:
		return api.Polled{}, err
	case seat == nil && len(poll.Send) > 0:
		return api.Polled{}, api.Errorf(api.UnknownRun, "This run has ended, so nothing was done.")
	case seat == nil:
		return s.ending(), nil
	}
	defer s.leave()
	refusals := seat.Send(poll.Send)
	if poll.Seen != "" && len(poll.Send) > 0 {
		return api.Polled{Messages: refusals}, nil
	}
	seen := parseSeen(poll.Seen, sitting)
	for due := time.After(newsWait); ; {
		now := seen
		news, ended, changed := seat.News(&now)
		news.Messages, news.Seen = append(refusals, news.Messages...), formatSeen(sitting, now)
		switch {
		case ended: // its guide is known a moment later
			news, changed = api.Polled{Seen: poll.Seen}, nil
		case now != seen && (poll.Seen != "" || news.Frame != nil): // a first answer waits for its picture
			return news, nil
		}
		select {
		case <-changed:
		case <-s.closed:
			return s.ending(), nil
		case <-due:
			return news, nil
		case <-ctx.Done():
			return api.Polled{}, ctx.Err()
		}
	}
}

func formatSeen(sitting int, seen live.Seen) string {
	return fmt.Sprint(sitting, seen.State, seen.Frame, seen.Steps, seen.Copied)
}

// parseSeen takes anything but a place in this sitting's news for the start of them.
func parseSeen(text string, sitting int) (seen live.Seen) {
	var of int
	if _, err := fmt.Sscan(text, &of, &seen.State, &seen.Frame, &seen.Steps, &seen.Copied); err != nil || of != sitting {
		return live.Seen{}
	}
	return seen
}

// enter returns the seat, or nil once the run has closed. A poll that gets one must leave.
func (s *shown) enter() (seat *live.Seat, sitting int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sit == nil {
		return nil, 0, nil
	}
	if s.seat == nil {
		if s.seat, err = s.sit(); err != nil {
			return nil, 0, err
		}
		s.sitting++
	}
	if s.idle != nil {
		s.idle.Stop()
		s.idle = nil
	}
	s.polls++
	return s.seat, s.sitting, nil
}

func (s *shown) leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.polls--; s.polls > 0 || s.seat == nil {
		return
	}
	stay := watcherStays
	if s.seat.Driving() {
		stay = driverStays
	}
	var idle *time.Timer
	idle = time.AfterFunc(stay, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.idle == idle {
			s.stand()
		}
	})
	s.idle = idle
}

// stand needs s.mu.
func (s *shown) stand() {
	if s.seat != nil {
		s.seat.Leave()
	}
	s.seat, s.idle = nil, nil
}

// close keeps the run's last state and its steps, and no frame: that may be of a sign-in.
func (s *shown) close(workspace, guide string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if last, err := s.sit(); err == nil {
		s.end, _, _ = last.News(&live.Seen{})
		last.Leave()
	}
	s.stand()
	s.end.Frame, s.workspace, s.guide, s.sit = nil, workspace, guide, nil
	close(s.closed)
}

// ending reads the guide anew each time, so that closed runs cost little memory.
func (s *shown) ending() api.Polled {
	end := s.end
	if file, err := os.OpenInRoot(s.workspace, filepath.FromSlash(s.guide)); err == nil {
		defer func() { _ = file.Close() }()
		if guide, err := io.ReadAll(io.LimitReader(file, maxGuide+1)); err == nil && len(guide) <= maxGuide {
			end.Guide = guide
		}
	}
	return end
}
