package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// Answer is what every call returns.
type Answer struct {
	Head       Head      `json:"head"`
	Page       string    `json:"page,omitempty"`       // what the site wrote, fence included
	Screenshot []byte    `json:"screenshot,omitempty"` // a JPEG
	Question   *Question `json:"question,omitempty"`   // for the owner; never shown to the model
}

// Head is the first line of an answer. It never quotes the page.
type Head struct {
	Run        string   `json:"run,omitempty"`
	Status     Status   `json:"status"`
	Pause      Pause    `json:"pause,omitempty"`
	Harm       Harm     `json:"harm,omitempty"` // of an irreversible pause
	Error      Code     `json:"error,omitempty"`
	Reason     string   `json:"reason,omitempty"`
	Live       string   `json:"live,omitempty"`
	Done       *int     `json:"done,omitempty"` // in a batch: the steps that succeeded
	Diff       bool     `json:"diff,omitempty"`
	Gone       []int    `json:"gone,omitempty"`
	More       bool     `json:"more,omitempty"`
	Note       string   `json:"note,omitempty"`
	Loading    bool     `json:"loading,omitempty"`
	HTTPStatus int      `json:"http_status,omitempty"`
	Dialog     string   `json:"dialog,omitempty"`
	Tabs       int      `json:"tabs,omitempty"`
	Files      []string `json:"files,omitempty"`
	Closed     []Closed `json:"closed,omitzero"`
	Workspace  string   `json:"workspace,omitempty"`
}

// Closed names what a closed run left, as workspace paths.
type Closed struct {
	Run       string `json:"run"`
	Replay    string `json:"replay"`
	GIF       string `json:"gif,omitempty"`
	Video     string `json:"video,omitempty"`
	Procedure string `json:"procedure,omitempty"`
	ReplayURL string `json:"replay_url,omitempty"`
	GIFURL    string `json:"gif_url,omitempty"`

	Checks []Check `json:"checks,omitempty"` // the video's
}

// Question is an approval that a pause waits for. A front that can reach the owner shows Text,
// sends Service.Reply, and after a yes calls Resume.
type Question struct {
	ID   string `json:"id"`
	Text string `json:"text"`

	Scopes []Scope `json:"scopes,omitempty"` // how far an approval may reach
	Step   int     `json:"step,omitempty"`   // in a batch, the index of the step to carry on from

	// Withheld says that the step has happened, and that an approval only lets its page be seen.
	Withheld bool `json:"withheld,omitempty"`

	// Caught says that the step's input has been given, and only what it set off is held.
	Caught bool `json:"caught,omitempty"`
}

// OwnerDeclined is in the note of a wait that ended because the owner said no.
const OwnerDeclined = "The owner declined."

// Status says how a call ended.
type Status string

// The statuses.
const (
	OK         Status = "ok"
	NeedsHuman Status = "needs_human"
	Failed     Status = "error"
)

// Pause is the kind of a pause.
type Pause string

// The kinds of pause.
const (
	SignIn       Pause = "sign_in"
	Irreversible Pause = "irreversible"
	LeavingSite  Pause = "leaving_site"
	Uploading    Pause = "upload"
	Asked        Pause = "asked"
	Stopped      Pause = "stopped"
)

// Code names the kind of an error.
type Code string

// The error codes.
const (
	BadInput      Code = "bad_input"
	UnknownRun    Code = "unknown_run"
	NotYours      Code = "not_yours"
	NoSuchElement Code = "no_such_element"
	Covered       Code = "covered"
	NoEffect      Code = "no_effect"
	Declined      Code = "declined"
	PersonDriving Code = "person_driving"
	BlockedSite   Code = "blocked_site"
	DialogOpen    Code = "dialog_open"
	Limit         Code = "limit"
	LoadFailed    Code = "load_failed"
	Timeout       Code = "timeout"
	BrowserGone   Code = "browser_gone"
	NotFound      Code = "not_found" // a named file, profile or bundle
	Internal      Code = "failed"    // anything else, such as a full disk
)

// Error is a failure with its code and the next step.
type Error struct {
	Code   Code   `json:"code"`
	Reason string `json:"reason"`
	Page   string `json:"page,omitempty"` // details in the site's words, which belong inside the fence
}

func (e *Error) Error() string { return e.Reason }

// Errorf makes an Error. The reason must not quote the page.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Reason: fmt.Sprintf(format, args...)}
}

// CodeOf is the code of the Error in err's chain, or Internal.
func CodeOf(err error) Code {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return Internal
}

// Failure is the answer for err.
func Failure(err error) Answer {
	return Answer{Head: Head{Status: Failed, Error: CodeOf(err), Reason: err.Error()}}
}

// Text is the answer as a model reads it: the head, then the fenced page.
func (a Answer) Text() string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(a.Head) // plain data always encodes
	return strings.TrimSuffix(text.String()+a.Page, "\n")
}
