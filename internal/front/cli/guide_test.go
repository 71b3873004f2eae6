package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

func TestGuideWritesNothingAfterBadInput(t *testing.T) {
	p := producttest.Shared(t)
	replay, err := os.ReadFile("../../testkit/releasetest/testdata/0.1.0/workspace/members/maya/browser-runs/run_d08af27b6d3e1c84.html")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string][]byte{"run.html": replay, "cut.html": replay[:len(replay)/2], "page.html": []byte("<h1>Invoices</h1>")}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(p.Workspace, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for args, want := range map[string]string{
		"page.html --out new/a.md":           "page.html is not a roombrowser replay",
		"cut.html --out new/a.md":            "cut.html is cut off",
		"none.html --out new/a.md":           "cannot be opened",
		"run.html --skip 2-9 --out new/a.md": "no step 9",
		"run.html --skip 1-4 --out new/a.md": "leaves no step",
		"run.html --out new/a.docx":          ".gif, .md, .pdf, .html",
		"run.html --out ./run.html":          "the replay itself",
		"run.html":                           "--out guide.pdf",
	} {
		if got := p.Run(strings.Fields("guide " + args)...); got.Code != 2 || !strings.Contains(got.Stderr, want) {
			t.Errorf("%s: %+v, want %q", args, got, want)
		}
	}
	if left, _ := os.ReadDir(p.Workspace); len(left) != len(files) {
		t.Errorf("the folder holds %v", left)
	}
}
