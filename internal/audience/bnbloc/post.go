package bnbloc

import (
	"cmp"
	"encoding/json"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/judge/site"
)

// Limits on a post's text. The room sets the first; the others keep a page from filling a post.
const (
	maxWaiting = 300
	maxTitle   = 200
	maxText    = 1000
)

const (
	roomCanSee       = "Everyone in the room can see the page."
	clickShows       = "A click on the picture shows the page to everyone in the room."
	credentialsHowTo = "This site asks for a user name and a password. Type them as name:password."
	credentials      = "credentials"
)

// post is the body of POST /v1/live. Without Data it is a poll.
type post struct {
	Run      string `json:"run"`
	Seq      int64  `json:"seq"`
	MimeType string `json:"mimeType,omitempty"`
	Data     []byte `json:"data,omitempty"`
	Width    int    `json:"width,omitempty"`
	Height   int    `json:"height,omitempty"`
	Title    string `json:"title,omitempty"`
	URL      string `json:"url,omitempty"`

	Waiting string        `json:"waiting,omitempty"`
	Ready   bool          `json:"ready,omitempty"`
	Dialog  *watch.Dialog `json:"dialog,omitempty"`
	Crashed bool          `json:"crashed,omitempty"`

	WaitInput bool `json:"waitInput,omitempty"`
	End       bool `json:"end,omitempty"`
}

// reply is the answer to a post.
type reply struct {
	Watching   bool              `json:"watching"`
	Controller string            `json:"controller"` // only ever the owner
	Input      []json.RawMessage `json:"input"`      // read one by one, so that a strange one loses no others
}

// status is the part of a post that every post repeats. asked is the pause that the room was told
// of. It stays in the post once it is over, as ready: after its turn, a view that waits for nothing is refused.
// Nothing else waits, since a view that does has no Hand back.
func status(state watch.State, asked *watch.Pause, withheld bool) post {
	p := post{Crashed: state.Crashed, Title: "Private page"}
	if asked != nil {
		p.Ready = state.Pause == nil && !state.Private && !state.Crashed
		p.Waiting = waiting(state, *asked, withheld)
	}
	if !withheld {
		p.Title, p.URL, p.Dialog = clip(state.Title, maxTitle), clip(state.URL, maxText), dialogFor(state.Dialog)
	}
	if address := site.Parse(state.URL); !withheld && state.Private && address != nil { // the rest of a sign-in's address is the owner's alone
		p.URL = address.Scheme + "://" + address.Host
	}
	return p
}

func waiting(state watch.State, asked watch.Pause, withheld bool) string {
	words, warning := request(asked), ""
	switch {
	case withheld && state.Private:
		warning = " " + clickShows
	case state.Pause == nil && !state.Private:
		words = "Nothing waits for you here any more. Press Continue, or write in the chat, and the agent goes on."
	case state.Private, asked.Kind == api.SignIn:
		warning = " " + roomCanSee
	}
	return clip(words, maxWaiting-len(warning)) + warning
}

// request says what a pause needs of the owner, in a room's terms: its one button, Continue, sends a chat message.
func request(pause watch.Pause) string {
	step := cmp.Or(pause.Control, pause.Request, pause.Reason)
	if pause.Site != "" {
		step += " (" + pause.Site + ")"
	}
	switch {
	case pause.Window:
		return "Answer in the Chrome window on your machine, then press Continue."
	case pause.Kind == api.SignIn:
		return "Sign in here, or unseen in the Chrome window on your machine. Then press Continue."
	case pause.Kind == api.Asked:
		return "Press Continue, or reply in the chat, when you are done: " + pause.Reason
	case pause.Kind == api.Stopped:
		return "The agent is stopped until you write in the chat."
	case pause.For != "":
		return "Answer " + pause.For + "'s step in roombrowser's own live view: " + step
	}
	return "Reply in the chat to approve or refuse: " + step
}

// dialogFor fits a dialog to a room, whose dialogs have one field at most.
func dialogFor(dialog *watch.Dialog) *watch.Dialog {
	switch {
	case dialog == nil:
		return nil
	case dialog.Kind == credentials:
		return &watch.Dialog{Kind: "prompt", Message: credentialsHowTo}
	}
	return &watch.Dialog{Kind: dialog.Kind, Message: clip(dialog.Message, maxText), Default: clip(dialog.Default, maxText)}
}
