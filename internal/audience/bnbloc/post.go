package bnbloc

import (
	"cmp"
	"encoding/json"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
)

// Limits on a post's text. The room sets the first; the others keep a page from filling a post.
const (
	maxWaiting = 300
	maxTitle   = 200
	maxText    = 1000
)

const (
	roomCanSee       = "Everyone in the room can see the page while you have control."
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
func status(state watch.State, asked *watch.Pause, holding, withheld bool) post {
	p := post{Crashed: state.Crashed, Title: "Private page"}
	switch {
	case asked != nil:
		p.Waiting = request(*asked)
		p.Ready = state.Pause == nil && !state.Private && !state.Crashed
	case holding:
		p.Waiting = "Give control back and tell the agent when you are done."
	}
	if holding || asked != nil && asked.Kind == api.SignIn {
		p.Waiting = clip(p.Waiting, maxWaiting-len(roomCanSee)-1) + " " + roomCanSee
	}
	p.Waiting = clip(p.Waiting, maxWaiting)
	if !withheld {
		p.Title, p.URL, p.Dialog = clip(state.Title, maxTitle), clip(state.URL, maxText), dialogFor(state.Dialog)
	}
	return p
}

// request says what a pause needs of the owner, in a room's terms: it has no buttons, only chat.
func request(pause watch.Pause) string {
	switch pause.Kind {
	case api.SignIn:
		return "Take control and sign in, or use the Chrome window on your machine. Then tell the agent to go on."
	case api.Asked:
		return "Reply in the chat when you are done: " + pause.Reason
	}
	step := cmp.Or(pause.Control, pause.Request, pause.Reason)
	if pause.Site != "" {
		step += " (" + pause.Site + ")"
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
