package chat

import (
	"maps"
	"time"
)

// Telegram and Slack both ask for a message a second in one chat, and allow short bursts.
var interval = time.Second // tests shorten it

const (
	burst = 5

	longestBackoff = 30 * time.Second
)

// pace says when each chat may next be written to. It never waits, so that one chat holds up no other.
type pace map[string]turn

type turn struct {
	next    time.Time
	backoff time.Duration // since the last success
}

func (p pace) wait(chat string, now time.Time) time.Duration {
	return max(0, p[chat].next.Sub(now))
}

// sent notes a call that the platform has answered.
func (p pace) sent(chat string, now time.Time) {
	rested := now.Add(-(burst - 1) * interval)
	maps.DeleteFunc(p, func(_ string, t turn) bool { return t.next.Before(rested) })
	if _, recent := p[chat]; !recent {
		p[chat] = turn{next: rested}
	}
	p[chat] = turn{next: p[chat].next.Add(interval)}
}

// failed leaves a chat alone for ever longer, and at least as long as the platform has asked.
func (p pace) failed(chat string, now time.Time, asked time.Duration) {
	backoff := min(max(interval, 2*p[chat].backoff), longestBackoff)
	p[chat] = turn{next: now.Add(max(backoff, asked)), backoff: backoff}
}
