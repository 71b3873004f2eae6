package main

import (
	"go/build"
	"io/fs"
	"maps"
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
		case dir != "." && strings.HasPrefix(entry.Name(), "."), entry.Name() == "testdata":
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

// layers says what the packages in each folder may import, besides each other, the contracts in internal/api and internal/atomicfile.
// A package belongs to the longest folder that holds it.
var layers = map[string][]string{
	".":        {"internal/front/cli"},
	"examples": {"client"},

	"internal/front/cli":    {"internal/front", "internal/engine", "internal/audience", "internal/drive", "internal/record", "internal/browser/launch", "internal/browser/printer", "internal/judge", "client"},
	"internal/front/demo":   {"internal/front", "internal/drive"},
	"internal/front/doctor": {"internal/engine", "internal/browser", "internal/record", "fonts"},
	"internal/front/mcp":    {"internal/front", "internal/audience/app"},
	"internal/front":        {},
	"internal/engine":       {"run", "internal/front/mcp", "internal/front/rest", "internal/audience", "internal/browser", "internal/record", "internal/judge"},
	"internal/audience":     {"internal/engine/member", "internal/drive/systemone", "internal/record/picture", "internal/judge", "client"},
	"internal/drive":        {"internal/front/tools", "internal/record", "internal/judge"},

	"run":              {"act", "view", "find", "signin", "internal/consent", "internal/judge", "internal/browser", "internal/record"},
	"act":              {"view", "internal/browser/chrome", "internal/judge", "internal/record/picture"},
	"view":             {"find", "signin", "internal/browser/chrome", "internal/judge", "internal/record/picture"},
	"internal/browser": {"internal/judge"},
	"internal/record":  {"replay", "gifguide", "fonts", "internal/drive/procedure"},

	"find":     {"internal/judge/words"},
	"signin":   {"internal/judge/words"},
	"replay":   {"internal/record/picture"},
	"gifguide": {"internal/record/picture", "fonts"},
	"fonts":    {},
	"client":   {},

	"internal/consent": {},
	"internal/judge":   {},
	"internal/api":     {},

	"internal/atomicfile": {},
}

func within(folder, p string) bool { return p == folder || strings.HasPrefix(p, folder+"/") }

func TestFoldersAreLayers(t *testing.T) {
	for importer, imports := range ownImports(t) {
		if within("internal/testkit", importer) {
			continue
		}
		holders := slices.DeleteFunc(slices.Sorted(maps.Keys(layers)), func(folder string) bool { return !within(folder, importer) })
		if len(holders) == 0 {
			t.Errorf("%s is in no layer", importer)
			continue
		}
		layer := holders[len(holders)-1]
		allowed := append([]string{layer, "internal/api", "internal/atomicfile"}, layers[layer]...)
		for _, imported := range imports {
			if !slices.ContainsFunc(allowed, func(folder string) bool { return within(folder, imported) }) {
				t.Errorf("%s imports %s, and may import only %v", importer, imported, allowed)
			}
		}
	}
}

func TestContractsJudgementsRecordsAndFrontsNeedNoChrome(t *testing.T) {
	imports := ownImports(t)
	var needsChrome func(string) bool
	needsChrome = func(p string) bool {
		return p == "internal/browser/launch" || slices.ContainsFunc(imports[p], needsChrome)
	}
	for _, p := range []string{
		"internal/api", "internal/api/watch",
		"find", "signin", "internal/judge/guard", "internal/judge/site",
		"replay", "gifguide", "fonts", "internal/record",
		"internal/engine/link", "internal/front/mcp", "internal/front/rest", "internal/drive/play", "internal/drive/task",
		"internal/audience/live", "internal/audience/bnbloc",
	} {
		if _, exists := imports[p]; !exists || needsChrome(p) {
			t.Errorf("%s is missing, or its imports lead to Chrome: %v", p, imports[p])
		}
	}
}
