package main

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// ownImports lists what each package imports of this module, leaving out its tests. Packages go by their folder.
func ownImports(t *testing.T) map[string][]string {
	t.Helper()
	all := map[string][]string{}
	err := filepath.WalkDir(".", func(dir string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir():
			return err
		case dir != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		}
		if p, err := build.ImportDir(dir, 0); err == nil {
			var own []string
			for _, path := range p.Imports {
				if folder, ok := strings.CutPrefix(path, "github.com/roombrowser/roombrowser/"); ok {
					own = append(own, folder)
				}
			}
			all[filepath.ToSlash(dir)] = own
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestImportsPointOneWay(t *testing.T) {
	mayImport := map[string][]string{
		"internal/cli":       {".", "internal/producttest"},
		"internal/engine":    {"internal/cli"},
		"internal/procedure": {"internal/cli", "internal/play", "internal/record"},
		"run":                {"internal/engine"},
		"act":                {"run"},
		"view":               {"run", "act"},
	}
	for importer, imports := range ownImports(t) {
		for _, imported := range imports {
			if only, limited := mayImport[imported]; limited && !slices.Contains(only, importer) {
				t.Errorf("%s imports %s, which only %v may", importer, imported, only)
			}
		}
	}
}

func TestContractsJudgementsRecordsAndFrontsNeedNoChrome(t *testing.T) {
	imports := ownImports(t)
	var needsChrome func(string) bool
	needsChrome = func(p string) bool { return p == "internal/launch" || slices.ContainsFunc(imports[p], needsChrome) }
	for _, p := range []string{
		"internal/api", "internal/watch",
		"find", "signin", "internal/guard", "internal/site",
		"replay", "gifguide", "fonts", "internal/record",
		"internal/link", "internal/mcp", "internal/rest", "internal/play", "internal/task", "internal/live", "internal/bnbloc",
	} {
		if _, exists := imports[p]; !exists || needsChrome(p) {
			t.Errorf("%s is missing, or its imports lead to Chrome: %v", p, imports[p])
		}
	}
}
