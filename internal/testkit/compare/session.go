package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/roombrowser/roombrowser/internal/browser/launch"
	"github.com/roombrowser/roombrowser/internal/testkit/launchtest"
)

// stepWait is how long a tool may take to show a step's effect.
const stepWait = 2 * time.Minute

// A session is one tool's server, with a browser and a folder of its own.
type session struct {
	tool
	scratch string
	client  *client.Client
	runID   string
	said    string // its answers about the current page, the latest first
}

// wrapChrome writes a program that starts Chrome as the tests do, so that every tool gets the same one, off the network.
func wrapChrome(scratch string) error {
	options := launchtest.TestOptions("")
	path, err := launch.Find(options.Path)
	if err != nil {
		return err
	}
	if os.Geteuid() == 0 {
		options.Args = append(options.Args, "--no-sandbox")
	}
	script := []string{"#!/bin/sh\nexec"}
	for _, word := range append([]string{path}, options.Args...) {
		script = append(script, "'"+strings.ReplaceAll(word, "'", `'\''`)+"'")
	}
	return os.WriteFile(filepath.Join(scratch, "chrome"), []byte(strings.Join(script, " ")+` "$@"`+"\n"), 0o700) //nolint:gosec // it is a program
}

// program is one of the tool's commands, ready to run in its folder.
func (s *session) program(command []string) *exec.Cmd {
	expand := strings.NewReplacer("$CHROME", filepath.Join(s.scratch, "chrome"), "$SCRATCH", s.scratch).Replace
	cmd := exec.Command(command[0]) //nolint:noctx // closing its input ends it, and lets it end its browser
	for _, word := range command[1:] {
		cmd.Args = append(cmd.Args, expand(word))
	}
	cmd.Dir, cmd.Env = s.scratch, os.Environ()
	for _, variable := range s.env {
		cmd.Env = append(cmd.Env, expand(variable))
	}
	return cmd
}

func (s *session) start(ctx context.Context) (err error) {
	s.client, err = client.NewStdioMCPClientWithOptions(s.command[0], nil, nil,
		transport.WithCommandFunc(func(context.Context, string, []string, []string) (*exec.Cmd, error) { return s.program(s.command), nil }))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, stepWait)
	defer cancel()
	var hello mcp.InitializeRequest
	hello.Params.ProtocolVersion, hello.Params.ClientInfo = "2025-06-18", mcp.Implementation{Name: "compare", Version: "1"}
	_, err = s.client.Initialize(ctx, hello)
	return err
}

// end stops the server and its browser, also after an interrupt.
func (s *session) end() (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), stepWait)
	defer cancel()
	if s.client != nil {
		if s.close.name != "" {
			_, err = s.call(ctx, s.close)
		}
		_ = s.client.Close() // some exit with an error when their input ends
	}
	if s.cleanup != nil {
		err = errors.Join(err, s.program(s.cleanup).Run())
	}
	return err
}

// call returns the text of a tool's answer.
func (s *session) call(ctx context.Context, r request) (string, error) {
	given := maps.Clone(r.arguments)
	if s.runID != "" {
		given["run"] = s.runID
	}
	result, err := s.client.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: r.name, Arguments: given}})
	if err != nil {
		return "", fmt.Errorf("%s: %w", r.name, err)
	}
	var all strings.Builder
	for _, content := range result.Content {
		if text, ok := mcp.AsTextContent(content); ok {
			all.WriteString(text.Text)
		}
	}
	text := all.String()
	if result.IsError {
		return "", fmt.Errorf("%s: %.500s", r.name, text)
	}
	if s.run != nil && s.runID == "" {
		if found := s.run.FindStringSubmatch(text); found != nil {
			s.runID = found[1]
		}
	}
	s.said = text + "\n" + s.said[:min(len(s.said), 100_000)]
	return text, nil
}

// step makes a request, and reads the page until an answer shows its effect. It returns the time in ms and the bytes answered.
func (s *session) step(ctx context.Context, r request, effect string) (ms, bytes float64, err error) {
	ctx, cancel := context.WithTimeout(ctx, stepWait)
	defer cancel()
	for began := time.Now(); ; r = s.read {
		text, err := s.call(ctx, r)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return 0, 0, fmt.Errorf("waiting for %q: %w", effect, err)
		}
		if bytes += float64(len(text)); strings.Contains(text, effect) {
			return since(began), bytes, nil
		}
	}
}

func since(began time.Time) float64 { return float64(time.Since(began)) / float64(time.Millisecond) }

// referenceOf is what the latest answers call the control of that role and name.
func (s *session) referenceOf(role, name string) string {
	for line := range strings.Lines(s.said) {
		if found := s.reference.FindStringSubmatch(line); found != nil && strings.Contains(line, role+` "`+name) {
			return found[1]
		}
	}
	return "" // the tool's own error will say so
}
