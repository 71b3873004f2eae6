package view

import (
	"net/url"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/judge/site"
)

const (
	messageMark    = "(came and went) "
	longestMessage = 300
	mostMessages   = 8
	messageRoom    = 400 // what the head and the fence leave of an answer that the page has filled
)

// message is an alert or status message that a page has shown since the last answer.
type message struct{ site, text string }

// Hear takes a signal from the script of the page at that address, which may be a message that showed just before the page was left.
// The caller has made sure that the agent may see that page.
func (r *Reader) Hear(address, signal string) {
	if text, is := strings.CutPrefix(signal, "message "); is {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.noteMessages(address, text)
	}
}

// noteMessages keeps the latest few for the next answer. The caller holds the lock.
func (r *Reader) noteMessages(address string, texts ...string) {
	for _, text := range texts {
		m := message{siteOf(address), fence.Clip(text, longestMessage)}
		r.messages = append(slices.DeleteFunc(r.messages, func(old message) bool { return old == m }), m)
	}
	r.messages = r.messages[max(0, len(r.messages)-mostMessages):]
}

func siteOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	return site.Of(u)
}

// Messages takes the lines of the messages that have come and gone, for an answer that does not render the page.
func (r *Reader) Messages(p *Page) []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.passedMessages(p, fence.Room/2)
}

// passedMessages takes the lines of the messages that the page no longer shows.
// Another site's are dropped, since that may be one that the agent was not to see. The caller holds the lock.
func (r *Reader) passedMessages(p *Page, room int) (lines []string) {
	for _, m := range slices.Backward(r.messages) {
		if m.site != siteOf(p.URL) || p.showsInOrder(m.text) {
			continue
		}
		line := messageMark + fence.Line(m.text)
		if room -= fence.Size(line); room < 0 {
			lines = append(lines, messageMark+"… and earlier messages")
			break
		}
		lines = append(lines, line)
	}
	r.messages = nil
	slices.Reverse(lines)
	return lines
}

// showsInOrder reports whether the page has a message's words, from which its buttons may have been left out.
func (p *Page) showsInOrder(text string) bool {
	text = strings.TrimSuffix(text, "…")
	rest := text
	for _, it := range p.items {
		said := strings.TrimSpace(it.Text + it.ownName())
		after, goesOn := strings.CutPrefix(rest, said)
		switch {
		case said == "":
		case strings.Contains(said, text), strings.HasPrefix(said, rest), goesOn && strings.TrimSpace(after) == "":
			return true
		case goesOn:
			rest = strings.TrimSpace(after)
		case it.number == 0:
			rest = strings.TrimSpace(strings.TrimPrefix(text, said))
		}
	}
	return false
}
