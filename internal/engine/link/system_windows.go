package link

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"syscall"
	"unsafe"

	"github.com/Microsoft/go-winio"
	"golang.org/x/sys/windows"

	"github.com/roombrowser/roombrowser/internal/engine/home"
)

// detached takes the engine off the front's console, out of reach of its Ctrl+C, and out of its host's job where it may.
func detached() *syscall.SysProcAttr {
	var job windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	_ = windows.QueryInformationJobObject(0, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&job)), uint32(unsafe.Sizeof(job)), nil) // outside a job it has no limits
	return &syscall.SysProcAttr{CreationFlags: creationFlags(job.BasicLimitInformation.LimitFlags)}
}

// listen opens a named pipe that only this user can reach. A Unix socket can fail under %AppData%, where the home is.
func listen(home.Home) (net.Listener, error) {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return nil, err
	}
	name := pipeName(os.Getpid())
	listener, err := winio.ListenPipe(name, &winio.PipeConfig{SecurityDescriptor: "D:P(A;;GA;;;" + user.User.Sid.String() + ")"})
	if err != nil {
		return nil, err
	}
	// The listener holds the name with an instance that nobody serves. Windows lets no client have it; Wine gives it to the first.
	if unserved, err := os.OpenFile(name, os.O_RDWR, 0); err == nil {
		_ = unserved.Close()
	}
	return listener, nil
}

func pipeName(pid int) string { return fmt.Sprintf(`\\.\pipe\roombrowser-engine-%d`, pid) }

func dial(ctx context.Context, h home.Home) (net.Conn, error) {
	pid, running := holder(h)
	if !running {
		return nil, os.ErrNotExist
	}
	conn, err := winio.DialPipeContext(ctx, pipeName(pid))
	if errors.Is(err, os.ErrNotExist) { // the first release's engine has a socket
		return dialSocket(ctx, h)
	} else if err != nil {
		return nil, err
	}
	// Any user may name a pipe, so its other end must be the process that holds the home.
	var server uint32
	if pipe, ok := conn.(interface{ Fd() uintptr }); !ok || windows.GetNamedPipeServerProcessId(windows.Handle(pipe.Fd()), &server) != nil || int(server) != pid {
		return nil, errors.Join(errors.New("another program has the engine's pipe"), conn.Close())
	}
	return conn, nil
}
