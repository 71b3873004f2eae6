package link

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached takes the engine off the front's console, out of reach of its Ctrl+C.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.DETACHED_PROCESS}
}
