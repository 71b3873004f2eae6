package api

import (
	"context"
	"strings"
	"time"
)

// Scripter is what a procedure needs beyond the five calls. Only the local OS user can reach it:
// no tool or route may lead here.
type Scripter interface {
	Script(ctx context.Context, who Caller, args ScriptArgs) ScriptAnswer
}

// Stage is what a procedure settles before its run's first picture.
type Stage struct {
	Out      string   `json:"out"`  // the absolute folder for the run's files
	Name     string   `json:"name"` // their name, in place of the run's id
	Masks    []string `json:"masks,omitempty"`
	Blackout bool     `json:"blackout,omitempty"`
	Notes    []string `json:"notes,omitempty"`
	FFmpeg   string   `json:"ffmpeg,omitempty"` // as the player found it, whose PATH may not be the engine's
}

// ScriptArgs is one operation on a procedure's run. Which fields count depends on Op.
type ScriptArgs struct {
	Run     string        `json:"run"`
	Op      string        `json:"op"`
	Control string        `json:"control,omitempty"` // a description, or css=SELECTOR
	Under   string        `json:"under,omitempty"`   // the heading above it
	Href    string        `json:"href,omitempty"`    // the path that a link leads to
	Nth     int           `json:"nth,omitempty"`     // which of several controls that fit equally, from 1
	Action  string        `json:"action,omitempty"`  // what will be done to it
	Text    string        `json:"text,omitempty"`
	Caption string        `json:"caption,omitempty"`
	Timeout time.Duration `json:"timeout,omitempty"`

	URL      string  `json:"url,omitempty"`
	Absent   string  `json:"absent,omitempty"`
	User     string  `json:"user,omitempty"`
	Password string  `json:"password,omitempty"` // a secret: never stored or logged
	Mark     string  `json:"mark,omitempty"`     // a kind of picture.Mark
	On       bool    `json:"on,omitempty"`
	Scale    float64 `json:"scale,omitempty"`
}

// The operations of ScriptArgs.
const (
	OpLocate     = "locate"     // answer the number of Control
	OpAssert     = "assert"     // Text shows, the address holds URL, and Absent does not show
	OpSignIn     = "sign_in"    // on URL's origin, as User; without one, pause for the person
	OpMark       = "mark"       // put Mark, with Text, on Control until the next act
	OpMask       = "mask"       // hide Text, which may be css=SELECTOR, from now on
	OpBlackout   = "blackout"   // hide the whole page while On
	OpScreenshot = "screenshot" // answer a PNG at Scale, cropped to Control if there is one
	OpNote       = "note"       // add Text to the run's story
	OpHold       = "hold"       // the video shows the next Timeout in full
)

// ScriptAnswer is an Answer with no page. No model reads it, so its reason may quote the site.
type ScriptAnswer struct {
	Answer
	Element int  `json:"element,omitempty"`
	Skipped bool `json:"skipped,omitempty"` // there was no sign-in to do

	State string `json:"state,omitempty"` // of a located control, if it is one of those below
}

// The states in which a click leaves a control, and which a site may remember from one visit to the next.
const (
	Expanded  = "expanded"
	Checked   = "checked"
	Unchecked = "unchecked"
)

// Check is one of the checks that a video makes of itself.
type Check struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail,omitempty"`
}

// SelectorPrefix begins a control or a mask that is named by a CSS selector.
const SelectorPrefix = "css="

// Selector returns the selector of a css=SELECTOR value.
func Selector(value string) (selector string, ok bool) {
	return strings.CutPrefix(value, SelectorPrefix)
}
