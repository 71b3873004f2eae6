// Package journal keeps a run's steps and their pictures on disk as they happen.
package journal

import (
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/record/picture"
)

// Header says whose run a journal records. It is what a new engine needs to carry the run on.
type Header struct {
	Run       string     `json:"run"`
	Started   time.Time  `json:"started"`
	Caller    api.Caller `json:"caller"` // without its Turn
	LiveToken string     `json:"live_token"`
}

// Setting is the part of a run that may change and must outlast a crash. The latest one holds.
type Setting struct {
	Device   string   `json:"device,omitempty"`
	Viewport string   `json:"viewport,omitempty"`
	Sites    []string `json:"sites,omitempty"`
	NextRef  int      `json:"next_ref,omitempty"` // every control number given so far is below it
	Stopped  bool     `json:"stopped,omitempty"`  // the owner has stopped the agent
	Unheard  []string `json:"unheard,omitempty"`  // notes that no answer has held yet, such as the owner's replies

	Downloading []string `json:"downloading,omitempty"` // the names of those under way
	Downloaded  []string `json:"downloaded,omitempty"`  // the paths that no answer has held yet
}

// The kinds of Step.
const (
	Open     = "open"
	Act      = "act"
	Pause    = "pause"
	Answer   = "answer" // how a pause ended
	Takeover = "takeover"
	Note     = "note" // a procedure's note or mark
)

// Step is one entry of a run's story. Nothing in it is secret, and addresses have lost their tokens.
type Step struct {
	N          int       `json:"n"` // from 1
	Time       time.Time `json:"time"`
	Kind       string    `json:"kind"`
	Line       string    `json:"line"`                  // the caption, else the made line, such as: Clicked "Send"
	Did        string    `json:"did,omitempty"`         // the made line, if Line is a caption
	By         string    `json:"by,omitempty"`          // the member who took over, acted or answered; "" for the agent
	ApprovedBy string    `json:"approved_by,omitempty"` // on the act that an approval allowed
	URL        string    `json:"url,omitempty"`         // the page after the step
	Title      string    `json:"title,omitempty"`

	Address string    `json:"address,omitempty"` // what an Open asked for
	Input   *api.Step `json:"input,omitempty"`   // an Act's arguments, and an ask's
	Secret  bool      `json:"secret,omitempty"`  // Input.Text went into a secret field and is left out; or a Pause is for one
	Control *Control  `json:"control,omitempty"` // what Input.Element was
	To      *Control  `json:"to,omitempty"`      // what Input.To was
	Pause   api.Pause `json:"pause,omitempty"`   // a Pause's kind, and an Answer's
	Dialog  *Dialog   `json:"dialog,omitempty"`  // the native one that an Act answered, or raised and had accepted with its approval

	Question   string      `json:"question,omitempty"`   // the id that a Pause shares with its Answer
	Harm       api.Harm    `json:"harm,omitempty"`       // of an irreversible Pause and its Answer
	Outcome    api.Outcome `json:"outcome,omitempty"`    // of an Answer
	For        string      `json:"for,omitempty"`        // the member whose step a Pause held; "" for the agent
	Reply      string      `json:"reply,omitempty"`      // what the owner wrote with an Answer
	Permission string      `json:"permission,omitempty"` // the id of the one that an Answer gave, or that covered a step
	Undoes     int         `json:"undoes,omitempty"`     // the earlier Act whose request an Answer dropped, so that the site never got it; or the idle Takeover that a recorded step replaces

	// Before is the page on which an Act was taken, with its control marked.
	Before      Picture `json:"before,omitzero"`
	BeforeURL   string  `json:"before_url,omitempty"`
	BeforeTitle string  `json:"before_title,omitempty"`

	Picture Picture `json:"picture,omitzero"`
}

// Made is the field that holds the made line.
func (s *Step) Made() *string {
	if s.Did != "" {
		return &s.Did
	}
	return &s.Line
}

// Dialog is an alert, a confirm, a prompt or a beforeunload.
type Dialog struct {
	Kind    string `json:"kind"`
	Message string `json:"message,omitempty"`
	Typed   string `json:"typed,omitempty"` // into a prompt
}

// Control names a control by what it is.
type Control struct {
	Role string `json:"role"`
	Name string `json:"name"`

	// One of these tells it from others with that role and name, if there were any.
	Under string `json:"under,omitempty"` // the heading above it
	Href  string `json:"href,omitempty"`  // the path that a link leads to
	Nth   int    `json:"nth,omitempty"`

	Becomes string `json:"becomes,omitempty"` // api.Expanded, Checked or Unchecked, if a click would have made it so
}

// Listed names the control as the page's listing does, so no name can pass for a selector. It is "" for nil.
func (c *Control) Listed() string {
	if c == nil {
		return ""
	}
	return c.Role + ` "` + c.Name + `"`
}

// Picture is the page after a step. It arrives after the step itself.
type Picture struct {
	File    string         `json:"file,omitempty"` // a JPEG in the journal's folder, masks already drawn
	Marks   []picture.Mark `json:"marks,omitempty"`
	Missing string         `json:"missing,omitempty"` // why there is no File
}

// Reasons for a missing picture. A step with neither File nor Missing lost its picture in a crash.
const (
	MissingSignIn   = "sign_in"
	MissingWithheld = "withheld" // the page was off the run's sites
	MissingDialog   = "dialog"   // a native dialog was open
	MissingSecret   = "secret"   // a secret on the page could not be masked for certain
	MissingFailed   = "failed"   // Chrome gave none
)
