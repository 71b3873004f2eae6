package engine

import (
	"os"
	"regexp"
	"strconv"
	"syscall"
)

// pristine matches, in /proc/self/smaps, a read-only mapping of a file in which no page was ever written.
var pristine = regexp.MustCompile(`(?m)^([0-9a-f]+)-([0-9a-f]+) r-[x-]p .* /.*\n(?:[A-Z].*\n)*?Anonymous: +(\d+) kB`)

// shedProgram unmaps the pages of the program that its work so far has touched: two thirds of what an engine holds.
// A page that is needed again comes back from the kernel's cache.
func shedProgram() {
	smaps, _ := os.ReadFile("/proc/self/smaps") // without it, the pages stay
	for _, m := range pristine.FindAllStringSubmatch(string(smaps), -1) {
		start, _ := strconv.ParseUint(m[1], 16, 64)
		end, _ := strconv.ParseUint(m[2], 16, 64)
		if m[3] == "0" {
			_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, uintptr(start), uintptr(end-start), syscall.MADV_DONTNEED)
		}
	}
}
