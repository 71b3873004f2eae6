//go:build unix

package journal

import (
	"path/filepath"
	"syscall"
	"testing"
)

// A limit on the size of files refuses a write part-way through, as a full disk does.
func TestAFullDiskLosesNoStep(t *testing.T) {
	j := fresh(t)
	must(j.Append(Step{Line: "before"}))

	var usual syscall.Rlimit
	check(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: uint64(j.log.size) + 20, Max: usual.Max}))
	step, appendErr := j.Append(Step{Line: "while full"})
	attachErr := j.Attach(step.N, make([]byte, 4096), nil)
	check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))

	if appendErr == nil || attachErr == nil {
		t.Fatalf("the errors: %v, %v", appendErr, attachErr)
	}
	same(t, []string{"before", "while full"}, lines(j))
	same(t, []string{"before"}, lines(must(Load(j.Dir()))))
	same(t, 0, len(must(filepath.Glob(filepath.Join(j.Dir(), "*.jpg")))))

	must(j.Append(Step{Line: "after"}))
	again := must(Load(j.Dir()))
	same(t, []string{"before", "while full", "after"}, lines(again))
	same(t, MissingFailed, must(again.Read())[1].Picture.Missing)
}
