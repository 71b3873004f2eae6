//go:build unix

package launch

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
)

// passPipes gives Chrome its ends of the pipes, as descriptors 3 and 4.
func passPipes(cmd *exec.Cmd, commands, replies *os.File) {
	cmd.ExtraFiles = []*os.File{commands, replies}
}

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// interrupt asks Chrome to quit as its menu does.
func interrupt(p *os.Process) {
	_ = p.Signal(os.Interrupt) // fails only if p is gone
}

// killTree ends the group that p leads, which holds Chrome also when p is a script around it.
func killTree(p *os.Process) {
	_ = syscall.Kill(-p.Pid, syscall.SIGKILL) // fails only if the group is gone
}

func alive(pid int) bool {
	return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH)
}
