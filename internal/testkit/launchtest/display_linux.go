package launchtest

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// Display starts an X server with no screen, and returns what ends it. DISPLAY goes on naming it.
func Display(t *testing.T) (end func()) {
	t.Helper()
	xvfb := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp")
	stdout, err := xvfb.StdoutPipe()
	if err == nil {
		err = xvfb.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	end = sync.OnceFunc(func() {
		_ = xvfb.Process.Signal(syscall.SIGTERM)
		_ = xvfb.Wait()
	})
	t.Cleanup(end)
	number, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(number))
	t.Setenv("WAYLAND_DISPLAY", "")
	t.Setenv("XDG_SESSION_TYPE", "x11")
	return end
}

// ForgetDisplay takes DISPLAY away as an MCP host does. Only a stand-in for the user's service manager still knows it.
func ForgetDisplay(t *testing.T) {
	t.Helper()
	bin := t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, "systemctl"), []byte("#!/bin/sh\necho LANG=C\necho DISPLAY="+os.Getenv("DISPLAY")), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	t.Setenv("DISPLAY", "")
	t.Setenv("SSH_CONNECTION", "")
}
