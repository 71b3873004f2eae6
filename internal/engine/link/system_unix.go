//go:build unix

package link

import (
	"context"
	"errors"
	"io/fs"
	"net"
	"os"
	"syscall"

	"github.com/roombrowser/roombrowser/internal/engine/home"
)

// detached gives the engine a session of its own, out of reach of signals to the front's group or terminal.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func dial(ctx context.Context, h home.Home) (net.Conn, error) { return dialSocket(ctx, h) }

func listen(h home.Home) (net.Listener, error) {
	if err := os.Remove(socketPath(h)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	listener, err := atSocket(h, func(path string) (*net.UnixListener, error) {
		return net.ListenUnix("unix", &net.UnixAddr{Name: path})
	})
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(socketPath(h), 0o600); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}
