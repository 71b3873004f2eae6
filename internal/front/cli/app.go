package cli

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/engine/home"
	"github.com/roombrowser/roombrowser/internal/engine/link"
)

// app is what a command works with.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	flags globals
	home  home.Home

	// settings is the member, profile, browser and policy of the flags, checked. It suits a call that needs no workspace.
	settings api.Caller

	// link is the api.Service and api.Scripter, and carries every link.Call. Its first call starts the engine.
	link *link.Client
}

func newApp(flags globals, stdin io.Reader, stdout, stderr io.Writer) (a *app, err error) {
	a = &app{stdin: stdin, stdout: stdout, stderr: stderr, flags: flags}
	if a.settings, err = flags.settings(); err != nil {
		return nil, err
	}
	dir := flags.Home
	if dir != "" {
		if dir, err = absolute(dir); err != nil {
			return nil, err
		}
	}
	if a.home, err = home.Find(dir); err != nil {
		return nil, err
	}
	a.link = link.New(a.home, a.settings.Browser)
	return a, nil
}

// caller is who calls from a shell: without --room, one workspace is one room.
func (a *app) caller() (who api.Caller, err error) {
	who = a.settings
	if who.Workspace, err = a.workspace(home.MemberWorkspace(a.home.Workspace(), who.Member)); err != nil {
		return who, err
	}
	place, err := filepath.EvalSymlinks(who.Workspace)
	sum := sha256.Sum256([]byte(place))
	who.Room = cmp.Or(who.Room, fmt.Sprintf("shell-%x", sum[:6]))
	return who, err
}

// callerInNewRoom is who calls from a front that, without --room, has a room to itself. Its name starts with front.
func (a *app) callerInNewRoom(front string) (api.Caller, error) {
	who, err := a.caller()
	who.Room = cmp.Or(a.settings.Room, front+"-"+strings.ToLower(rand.Text()[:12]))
	return who, err
}

// workspace is --workspace or the working directory, or fallback where that does not suit. It exists.
func (a *app) workspace(fallback string) (string, error) {
	dir, err := absolute(a.flags.Workspace)
	if err == nil && os.MkdirAll(dir, 0o750) == nil && home.Suits(dir) {
		return dir, nil
	}
	if a.flags.Workspace != "" {
		fmt.Fprintf(a.stderr, "roombrowser: %s is the root, your home folder or not a writable folder, so the workspace is %s\n", a.flags.Workspace, fallback)
	}
	if err := os.MkdirAll(fallback, 0o700); err != nil {
		return "", api.Errorf(api.Internal, "There is nowhere to write files (%v). Name a writable folder with --workspace.", err)
	}
	return fallback, nil
}

// printJSON prints value on one line of stdout.
func (a *app) printJSON(value any) error {
	encoder := json.NewEncoder(a.stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
