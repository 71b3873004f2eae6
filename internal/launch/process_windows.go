package launch

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// passPipes gives Chrome its ends of the pipes, as inherited handles that a flag names. It also
// gets a process group of its own: Ctrl-C then reaches only us, and we close Chrome in good order.
func passPipes(cmd *exec.Cmd, commands, replies *os.File) {
	cmd.SysProcAttr = &syscall.SysProcAttr{
		CreationFlags:              syscall.CREATE_NEW_PROCESS_GROUP,
		AdditionalInheritedHandles: []syscall.Handle{syscall.Handle(commands.Fd()), syscall.Handle(replies.Fd())},
	}
	cmd.Args = append(cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", commands.Fd(), replies.Fd()))
}

// killTree ends p. Chrome's helpers are in a job that ends with it.
func killTree(p *os.Process) {
	_ = p.Kill() // fails only if p is gone
}

// alive is false because a lock that names a process was not made on Windows, where the system
// itself frees Chrome's lock.
func alive(int) bool { return false }
