package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/google/go-cmp/cmp"

	"github.com/roombrowser/roombrowser/internal/api"
)

// appFor is the app that a command gets from these arguments.
func appFor(t *testing.T, args ...string) (*app, error) {
	t.Helper()
	commands := new(root)
	parser, err := newParser(commands)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := parser.Parse(args); err != nil {
		t.Fatal(err)
	}
	return newApp(commands.globals, nil, io.Discard, io.Discard)
}

func TestFlagsAndVariablesSayTheSame(t *testing.T) {
	want := api.Caller{
		Member: "maya", Room: "Ops #1", Profile: "work",
		Browser: api.Browser{Path: "chromium", Headless: true, Args: []string{"--user-agent=A (b, c)", "--disable-features=X,Y"}},
		Policy:  api.Policy{ChatApproval: true, Strict: true, BlockSites: []string{"a.test", "b.test"}},
	}
	check := func(args ...string) {
		t.Helper()
		a, err := appFor(t, args...)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, a.settings); diff != "" {
			t.Error(diff)
		}
	}
	check("--member", "Maya", "--room", "Ops #1", "--profile=WORK", "--chrome", "chromium", "--chrome-arg", "--user-agent=A (b, c)",
		"status", "--headless", "--chrome-arg=--disable-features=X,Y", "--approval", "chat", "--guard", "strict", "--block-site", "b.test", "--block-site", "a.test")

	for name, value := range map[string]string{
		"MEMBER": "Maya", "ROOM": "Ops #1", "PROFILE": "overridden", "CHROME": "chromium", "HEADLESS": "1", "APPROVAL": "chat", "GUARD": "strict",
		"CHROME_ARG": "--user-agent=A (b, c) --disable-features=X,Y\r\n", "BLOCK_SITE": "b.test,a.test", "EPHEMERAL": "",
	} {
		t.Setenv("ROOMBROWSER_"+name, value)
	}
	dropEmptyVariables()
	check("status", "--profile", "work")
}

func TestBadFlagsAreBadInput(t *testing.T) {
	for _, args := range [][]string{
		{"stauts"}, {"status", "--nope"}, {"status", "--guard", "lax"}, {"status", "--member", "../x"}, {"status", "--profile", "a b"},
		{"status", "--room", "a\nb"}, {"status", "--chrome-arg"}, {"serve", "--listen", "7420"}, {"serve", "--max-runs", "0"},
		{"serve", "--public-url", "ftp://rooms.test"}, {"serve", "--endpoint", "9222"}, {"serve", "--ephemeral", "--profile", "work"},
	} {
		err := execute(t.Context(), append([]string{"--home", t.TempDir()}, args...), nil, io.Discard, io.Discard)
		if api.CodeOf(err) != api.BadInput {
			t.Errorf("%q: got %v", args, err)
		}
	}
}

func TestNoCommandWithoutATerminalIsMCP(t *testing.T) {
	var out strings.Builder
	in := strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"ping"}` + "\n")
	if err := execute(t.Context(), []string{"--home", t.TempDir(), "--workspace", t.TempDir()}, in, &out, io.Discard); err != nil || !strings.Contains(out.String(), `"result"`) {
		t.Errorf("got %q, %v", &out, err)
	}
}

func TestWorkspaceAndRoom(t *testing.T) {
	userHome, project, private := t.TempDir(), t.TempDir(), t.TempDir()
	t.Setenv("HOME", userHome)
	t.Setenv("USERPROFILE", userHome)
	file := filepath.Join(project, "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	fallback := filepath.Join(private, "workspace", "members", "maya")
	rooms := map[string]string{}
	for _, tt := range []struct{ dir, flag, want string }{
		{project, "", project},
		{userHome, project, project},
		{project, "new/out", filepath.Join(project, "new", "out")},
		{string(filepath.Separator), "", fallback},
		{userHome, "", fallback},
		{project, file, fallback},
	} {
		t.Chdir(tt.dir)
		a, err := appFor(t, "status", "--home", private, "--member", "maya", "--workspace", tt.flag)
		if err != nil {
			t.Fatal(err)
		}
		who, err := a.caller()
		if err != nil || who.Workspace != tt.want {
			t.Errorf("%+v: got %s, %v", tt, who.Workspace, err)
		}
		rooms[who.Room] = who.Workspace
		if own, _ := a.callerInNewRoom("mcp"); rooms[own.Room] != "" {
			t.Errorf("a connection's room %s is a shell's", own.Room)
		}
	}
	if len(rooms) != 3 {
		t.Errorf("want a room for each of three workspaces, got %v", rooms)
	}
}

func TestManualMatchesTheCommand(t *testing.T) {
	text, err := os.ReadFile("../../../docs/command.md")
	if err != nil {
		t.Fatal(err)
	}
	parser, err := newParser(new(root))
	if err != nil {
		t.Fatal(err)
	}
	commandTable, _, _ := strings.Cut(string(text), "\n## ")
	flags := parser.Model.Flags
	for _, command := range parser.Model.Children {
		if !command.Hidden && !strings.Contains(commandTable, "`"+command.Name+"`") {
			t.Errorf("the manual lacks the command %s", command.Name)
		}
		if command.Name == "serve" {
			flags = slices.Concat(flags, command.Flags)
		}
	}
	var actual []string
	for _, flag := range slices.DeleteFunc(flags, func(f *kong.Flag) bool { return len(f.Envs) == 0 }) {
		actual = append(actual, strings.ReplaceAll(fmt.Sprintf("| `--%s` | `%s` | `%s` |", flag.Name, flag.Envs[0], flag.Default), " `` ", " "))
	}
	documented := regexp.MustCompile("(?m)^\\| `--[^|]*\\|[^|]*\\|[^|]*\\|").FindAllString(string(text), -1)
	if diff := cmp.Diff(actual, documented); diff != "" {
		t.Errorf("flags (-real +manual):\n%s", diff)
	}
	for _, row := range regexp.MustCompile(`(?m)^\| ([1-5]) \|.*`).FindAllStringSubmatch(string(text), -1) {
		for _, code := range regexp.MustCompile("`(\\w+)`").FindAllStringSubmatch(row[0], -1) {
			if got := exitCodeOf(api.Code(code[1])); strconv.Itoa(int(got)) != row[1] {
				t.Errorf("%s exits with %d, and the manual says %s", code[1], got, row[1])
			}
		}
	}
}
