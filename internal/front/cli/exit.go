package cli

import (
	"fmt"

	"github.com/roombrowser/roombrowser/internal/api"
)

// exitCode, returned as an error, ends a command that has already said what it had to.
type exitCode int

const (
	exitFailed exitCode = iota + 1
	exitBadInput
	exitNotAllowed
	exitNotFound
	exitTimedOut
	exitNeedsPerson
)

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

func exitCodeOf(code api.Code) exitCode {
	switch code {
	case api.BadInput:
		return exitBadInput
	case api.NotYours, api.Declined, api.PersonDriving, api.BlockedSite, api.DialogOpen, api.Limit:
		return exitNotAllowed
	case api.UnknownRun, api.NoSuchElement, api.NotFound:
		return exitNotFound
	case api.Timeout:
		return exitTimedOut
	default:
		return exitFailed
	}
}

// exitFor is what a command returns after it has printed an answer with this head.
func exitFor(head api.Head) error {
	switch head.Status {
	case api.OK:
		return nil
	case api.NeedsHuman:
		return exitNeedsPerson
	default:
		return exitCodeOf(head.Error)
	}
}
