package launch

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// passPipes gives Chrome its ends of the pipes, as inherited handles that a flag names.
func passPipes(cmd *exec.Cmd, commands, replies *os.File) {
	cmd.SysProcAttr.AdditionalInheritedHandles = []syscall.Handle{syscall.Handle(commands.Fd()), syscall.Handle(replies.Fd())}
	cmd.Args = append(cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", commands.Fd(), replies.Fd()))
}

func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// interrupt asks Chrome to quit by closing its windows, which is what taskkill does without /F.
func interrupt(p *os.Process) {
	_ = exec.Command("taskkill", "/PID", strconv.Itoa(p.Pid)).Run() // if it fails, Chrome is killed later
}

// killTree ends p. Chrome's helpers are in a job that ends with it.
func killTree(p *os.Process) {
	_ = p.Kill() // fails only if p is gone
}

// alive is false because a lock that names a process was not made on Windows, where the system
// itself frees Chrome's lock.
func alive(int) bool { return false }

// FindDisplay reports whether a window could be shown here.
func FindDisplay() bool { return true }
