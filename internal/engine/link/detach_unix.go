//go:build unix

package link

import "syscall"

// detached gives the engine a session of its own, out of reach of signals to the front's group or terminal.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
