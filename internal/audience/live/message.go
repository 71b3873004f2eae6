package live

import (
	"encoding/json"
	"slices"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
)

const (
	maxAnswerBytes = api.MaxReply
	maxKeyBytes    = 64 // the name or code of a keyboard key
	maxClicks      = 3
	maxWheel       = 100_000 // CSS pixels in one message
	allModifiers   = 1 | 2 | 4 | 8
)

var mouseButtons = []string{"", "none", "left", "middle", "right", "back", "forward"}

// A message is anything that a viewer sends. Key is a member's key in a hello, and Text the owner's line in an answer.
type message struct {
	watch.Input
	Member  string    `json:"member"`
	ID      string    `json:"id"`
	Approve *bool     `json:"approve"`
	Scope   api.Scope `json:"scope"`
	Record  *bool     `json:"record"`
}

// parseMessage refuses whatever is malformed, whoever sent it. Its errors never quote the
// message, which may hold a password.
func parseMessage(data []byte) (message, error) {
	var m message
	if json.Unmarshal(data, &m) != nil {
		return message{}, api.Errorf(api.BadInput, "A message is one JSON object, and each field has its own type.")
	}
	if problem := m.problem(); problem != "" {
		return message{}, api.Errorf(api.BadInput, "%s", problem)
	}
	m.Clicks = min(m.Clicks, maxClicks) // fast clicking counts on, and means no more than a triple click
	return m, nil
}

func (m message) problem() string {
	if m.X < 0 || m.X > 1 || m.Y < 0 || m.Y > 1 {
		return "x and y are fractions of the frame, from 0 to 1."
	}
	if m.Modifiers&^allModifiers != 0 {
		return "modifiers is a sum of 1 (Alt), 2 (Ctrl), 4 (Meta) and 8 (Shift)."
	}
	switch m.Type {
	case "mouse":
		if !slices.Contains([]string{"down", "up", "move"}, m.Action) || !slices.Contains(mouseButtons, m.Button) || m.Clicks < 0 {
			return "A mouse message has the action down, up or move, and may have the button left, middle or right and a count of clicks."
		}
	case "wheel":
		if max(m.DeltaX, -m.DeltaX, m.DeltaY, -m.DeltaY) > maxWheel {
			return "A wheel message scrolls at most 100,000 pixels."
		}
	case "key":
		if m.Action != "down" && m.Action != "up" || m.Key+m.Code+m.Text == "" || max(len(m.Key), len(m.Code), len(m.Text)) > maxKeyBytes {
			return "A key message has the action down or up, and one key by its DOM key or code. Longer text goes in a text message."
		}
	case "choose":
		if m.Index < 0 {
			return "index counts the options from 0."
		}
	case "answer":
		if len(m.Text) > maxAnswerBytes {
			return "An answer's text is at most 4,096 bytes."
		}
	case "hello", "take", "release", "grant", "deny", "shown", "text", "dialog", "back", "forward", "reload", "focus", "stop", "pick":
	default:
		return "The message's type is not known."
	}
	return ""
}
