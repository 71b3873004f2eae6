package chat

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/roombrowser/roombrowser/client"
	"github.com/roombrowser/roombrowser/internal/atomicfile"
)

const stateVersion = 1

// state is what a bot must know after a restart, so that it neither loses nor repeats anything.
type state struct {
	Version   int    `json:"version"`
	Bot       string `json:"bot"`                  // its id on the platform. Another bot starts afresh.
	Cursor    string `json:"cursor,omitempty"`     // in what people have sent
	LastEvent string `json:"last_event,omitempty"` // in what the engine has

	Questions []*question       `json:"questions,omitempty"`
	Outbox    []*parcel         `json:"outbox,omitempty"`
	Open      map[string]string `json:"open"`             // each run's owner
	Closing   map[string]string `json:"closing"`          // the same, of runs whose records are not yet in the outbox
	Closed    []string          `json:"closed,omitempty"` // the latest whose records are, or have been

	path  string
	saved []byte
}

// A question is one that is put to one account, until its message has been settled.
type question struct {
	To  client.Pairing `json:"to"`
	Run string         `json:"run"`
	ID  string         `json:"id"`

	Files      int       `json:"files,omitempty"`       // how many have gone ahead of its message
	LacksWhole bool      `json:"lacks_whole,omitempty"` // the file with its whole text was given up
	MessageID  string    `json:"message_id,omitempty"`
	Message    Message   `json:"message,omitzero"`
	Sent       time.Time `json:"sent,omitzero"`
	TakesText  bool      `json:"takes_text,omitempty"`
	NeedsView  bool      `json:"needs_view,omitempty"`
	Outcome    string    `json:"outcome,omitempty"` // "" while it is open

	refused bool      // the platform would not take it. A restart, or a word from that account, is worth another try.
	tries   int       // of its next file
	missing time.Time // since when the engine has not listed it
}

// unknown is the outcome of a question whose end the bot did not hear of.
const unknown = "unknown"

// A parcel is anything else that is to be sent.
type parcel struct {
	To    client.Pairing `json:"to"` // without a member for a stranger
	Kind  string         `json:"kind"`
	Run   string         `json:"run,omitempty"`
	Text  string         `json:"text,omitempty"`
	Tries int            `json:"tries,omitempty"`
}

// The kinds of parcel. All but a note are fetched at the moment when they are sent.
const (
	noteParcel       = "note"
	invitationParcel = "invitation"
	guideParcel      = "guide"
	replayParcel     = "replay"
)

func loadState(path, bot string) (*state, error) {
	var stored state
	data, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, err
	default:
		err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &stored)
		if stored.Version > stateVersion {
			return nil, fmt.Errorf("%s was written by a newer roombrowser (format %d): upgrade this one", path, stored.Version)
		}
		if err != nil || stored.Version < 1 || stored.Open == nil || stored.Closing == nil {
			return nil, fmt.Errorf("%s is damaged: delete it, and the open questions are sent again", path)
		}
	}
	if stored.Bot != bot {
		stored = state{Version: stateVersion, Bot: bot, Open: map[string]string{}, Closing: map[string]string{}}
	}
	stored.path = path
	return &stored, nil
}

func (s *state) save() error {
	data, err := json.Marshal(s)
	if err != nil || bytes.Equal(data, s.saved) {
		return err
	}
	if err = atomicfile.Write(s.path, data, 0o600); err == nil {
		s.saved = data
	}
	return err
}
