package chat

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Platform is a chat service. Chats and messages go by the service's own ids.
//
// An error is ErrSettings, ErrRefused or a Busy, or else it may pass and the call is tried again.
type Platform interface {
	// Name starts the name of every account, as in telegram:7.
	Name() string

	// Connect checks the settings, and returns the bot's own id and its name for people.
	Connect(ctx context.Context) (id, name string, err error)

	// Listen calls hear, one call at a time, with what people do in their private chats with the bot, and with nothing
	// from a group. It starts after cursor, and reconnects by itself. It returns when ctx ends, or with ErrSettings.
	Listen(ctx context.Context, cursor string, hear func(Heard)) error

	Send(ctx context.Context, chat string, m Message) (id string, err error)

	// Settle replaces a message with one that has no choices.
	Settle(ctx context.Context, chat, id string, m Message) error

	Upload(ctx context.Context, chat string, f File) error
}

var (
	// ErrSettings ends the bot: a token is wrong, or the like. What wraps it says what to do.
	ErrSettings = errors.New("the bot cannot go on")

	// ErrRefused says that another try would fare no better, as when a person has blocked the bot.
	ErrRefused = errors.New("refused")
)

// Busy is a platform's word that nothing may go to that chat for so long.
type Busy time.Duration

func (b Busy) Error() string { return fmt.Sprint("rate limited for ", time.Duration(b)) }

// Heard is a message or a choice. With no Account, it only moves the cursor.
type Heard struct {
	Account, Chat string
	About         string // the message on which the choice was made, or to which the text replies
	Choice        Choice

	Text      string
	Forwarded bool      // somebody else may have written it
	At        time.Time // when it was written

	Cursor string // from which Listen goes on after this; "" keeps the last
}

// Message is plain text in three parts, which follow each other. No platform may read markup in it, or preview a link.
type Message struct {
	Head  string `json:"head"`            // our own words, short enough for a notification
	Quote string `json:"quote,omitempty"` // others' words, in a block where nothing is a link, a mention or a command
	Foot  string `json:"foot,omitempty"`  // our own words again
	Link  string `json:"-"`               // ours, to be opened

	Choices []Choice `json:"choices,omitempty"`
}

// maxQuote is in bytes. With our own words it fits the least of the platforms' limits: Slack's 3,000 characters in a block.
const maxQuote = 2800

// File is a picture, a guide or a document. Its name and caption are our own words.
type File struct {
	Name, Type, Caption string
	Content             []byte
}

// The types of File that a platform may show in place.
const (
	JPEG = "image/jpeg"
	GIF  = "image/gif"
)

// Choice is a button.
type Choice string

// The choices. The first three are the scopes of an approval.
const (
	Once    Choice = "once"
	ForRun  Choice = "run"
	Always  Choice = "always"
	Done    Choice = "done"
	GoOn    Choice = "go_on"
	Decline Choice = "decline"
)

// Label is what the button says.
func (c Choice) Label() string {
	return map[Choice]string{
		Once: "Approve", ForRun: "Allow for this run", Always: "Allow always", Done: "Done", GoOn: "Let it go on", Decline: "Decline",
	}[c]
}
