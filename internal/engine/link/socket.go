package link

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"

	"github.com/roombrowser/roombrowser/internal/engine/home"
)

const (
	socketName = "engine.sock"

	// maxSocketPath is the longest path that fits a socket address everywhere; macOS sets the limit.
	maxSocketPath = 103
)

func socketPath(h home.Home) string { return filepath.Join(h.Engine(), socketName) }

func dialSocket(ctx context.Context, h home.Home) (net.Conn, error) {
	return atSocket(h, func(path string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", path)
	})
}

// atSocket calls use with a path to the engine's socket that is short enough. A long home is reached
// through a symbolic link that lasts only as long as use, so the socket itself stays in the home.
func atSocket[T any](h home.Home, use func(path string) (T, error)) (T, error) {
	if path := socketPath(h); len(path) <= maxSocketPath {
		return use(path)
	}
	var none T
	temp := os.TempDir()
	if len(filepath.Join(temp, "rb4294967295", "e", socketName)) > maxSocketPath {
		temp = "/tmp"
	}
	dir, err := os.MkdirTemp(temp, "rb")
	if err == nil {
		defer os.RemoveAll(dir)
		err = os.Symlink(h.Engine(), filepath.Join(dir, "e"))
	}
	if err != nil {
		return none, fmt.Errorf("the home's path is too long for a socket, so choose a shorter --home: %w", err)
	}
	return use(filepath.Join(dir, "e", socketName))
}
