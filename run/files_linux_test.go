package run

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// forbidHardLinks makes this goroutine's thread answer as an exFAT disk does. The thread ends with the test.
func forbidHardLinks(t *testing.T) {
	runtime.LockOSThread()
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS},
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.SYS_LINKAT, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
	}
	program := &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	_ = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
	if _, _, errno := unix.Syscall(unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, uintptr(unsafe.Pointer(program))); errno != 0 {
		t.Fatal(errno)
	}
}

func TestFilesAreSavedOnADiskWithNoHardLinks(t *testing.T) {
	f := &files{workspace: t.TempDir()}
	forbidHardLinks(t)
	for _, c := range []struct{ name, want string }{{"a.txt", "a.txt"}, {"a.txt", "a-2.txt"}, {"NUL.txt", "download-NUL.txt"}} {
		saved, err := f.saveFile(downloadFolder, c.name, strings.NewReader(c.want))
		if content, _ := os.ReadFile(filepath.Join(f.workspace, saved)); saved != "downloads/"+c.want || string(content) != c.want {
			t.Errorf("%s was saved as %q with %q: %v", c.want, saved, content, err)
		}
	}
	if err := os.Link(filepath.Join(f.workspace, "downloads/a.txt"), filepath.Join(f.workspace, "link")); err == nil {
		t.Error("the test's disk has hard links")
	}
}
