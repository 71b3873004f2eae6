package play

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
)

// The statuses of a play and of its steps. Only a step can be skipped.
const (
	Passed  = "passed"
	Failed  = "failed"
	Skipped = "skipped"
)

// The codes that a play adds to the tools' own.
const (
	Interrupted api.Code = "interrupted"
	NeedsHuman  api.Code = "needs_human"
)

// Evidence is what a play leaves for a person or a program to check.
type Evidence struct {
	Version int          `json:"version"`
	Status  string       `json:"status"`
	Steps   []StepResult `json:"steps"`
	Files   []File       `json:"files"`
	Checks  []api.Check  `json:"checks"`
	Error   *Failure     `json:"error,omitempty"`
}

// StepResult is a step that ran.
type StepResult struct {
	Action string `json:"action"`
	Status string `json:"status"`
	MS     int64  `json:"ms"`
	At     string `json:"at"` // FILE:LINE
}

// File is a file that the play wrote or downloaded.
type File struct {
	Path   string `json:"path"` // relative to the evidence file
	SHA256 string `json:"sha256"`
}

// Failure is the first thing that went wrong.
type Failure struct {
	Step   int       `json:"step,omitempty"` // from 1; absent if it was no step's fault
	Code   api.Code  `json:"code"`
	Pause  api.Pause `json:"pause,omitempty"`
	Reason string    `json:"reason"`
}

func newEvidence() Evidence {
	return Evidence{Version: 1, Status: Passed, Steps: []StepResult{}, Files: []File{}, Checks: []api.Check{}}
}

// Unplayed is the evidence of a procedure that was only checked, or was refused with err.
func Unplayed(err error) Evidence {
	e := newEvidence()
	if err != nil {
		e.fail(0, api.Failure(err))
	}
	return e
}

// Summary says how the play went and lists its files, which are in the folder out.
func (e *Evidence) Summary(out string) string {
	lines := []string{e.Status}
	for _, file := range e.Files {
		lines = append(lines, "  "+filepath.Join(out, filepath.FromSlash(file.Path)))
	}
	return Printable(strings.Join(lines, "\n")) + "\n"
}

// Complaint says what failed, and on which line.
func (e *Evidence) Complaint() string {
	if e.Error.Step == 0 {
		return e.Error.Reason
	}
	step := e.Steps[e.Error.Step-1]
	return fmt.Sprintf("%s: step %d (%s): %s", step.At, e.Error.Step, step.Action, e.Error.Reason)
}

func (e *Evidence) fail(step int, answer api.Answer) {
	if e.Error != nil {
		return
	}
	head := answer.Head
	e.Status, e.Error = Failed, &Failure{Step: step, Code: head.Error, Reason: Printable(head.Reason)}
	if head.Status == api.NeedsHuman {
		e.Error.Code, e.Error.Pause, e.Error.Reason = NeedsHuman, head.Pause, "Nobody answered the pause. "+unattended(head.Pause)
	}
}

func unattended(pause api.Pause) string {
	advice := "Play it at a terminal, or give the owner time with --wait 5m."
	switch pause {
	case api.Irreversible, api.Uploading:
		return advice + " On a server of your own, --trust-site HOST needs no approval."
	case api.SignIn:
		return advice + " To sign in unattended, use --auth, or sign_in with user and password_env."
	default:
		return advice
	}
}

// list adds the files with their hashes, for evidence that goes in the folder out.
func (e *Evidence) list(out string, files []string) {
	for i, file := range files {
		if slices.Index(files, file) < i {
			continue
		}
		sum, err := hash(file)
		if err != nil {
			e.fail(0, api.Failure(err))
			continue
		}
		if relative, err := filepath.Rel(out, file); err == nil { // it fails across drives
			file = relative
		}
		e.Files = append(e.Files, File{filepath.ToSlash(file), sum})
	}
}

func hash(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, f)
	return hex.EncodeToString(sum.Sum(nil)), err
}
