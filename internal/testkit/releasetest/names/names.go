// Command names lists, a line for each, the Go names that other modules can use in the source tree that it runs in.
// A release's list is kept with its fixtures, and every line of it must be in every later list.
package main

import (
	"context"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"log"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
)

const module = "github.com/roombrowser/roombrowser/"

func main() {
	lines, err := list(context.Background(), ".")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Fprintln(os.Stdout, strings.Join(lines, "\n"))
}

// list reads what the compiler exports of the module in dir.
func list(ctx context.Context, dir string) (lines []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	args := []string{"list", "-export", "-f", `{{if ne .Name "main"}}{{.ImportPath}} {{.Export}}{{end}}`}
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() && !strings.HasPrefix(name, ".") && !slices.Contains([]string{"internal", "examples", "docs", "testdata"}, name) {
			args = append(args, "./"+name+"/...")
		}
	}
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for line := range strings.Lines(string(out)) {
		if path, file, ok := strings.Cut(strings.TrimSpace(line), " "); ok && !strings.Contains(path, "/internal/") {
			files[path] = file
		}
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(files[path]) })
	for _, path := range slices.Sorted(maps.Keys(files)) {
		pkg, err := compiled.Import(path)
		if err != nil {
			return nil, err
		}
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				lines = append(lines, describe(strings.TrimPrefix(path, module)+"."+name, object)...)
			}
		}
	}
	return lines, nil
}

func describe(name string, object types.Object) []string {
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("const %s %s = %s", name, spell(object.Type()), object.Val().ExactString())}
	case *types.TypeName:
		return describeType(name, object.Type())
	case *types.Func:
		return []string{"func " + name + strings.TrimPrefix(spell(object.Type()), "func")}
	}
	return []string{"var " + name + " " + spell(object.Type())}
}

// describeType gives a struct a line for each field, since it may gain more. An interface may not.
func describeType(name string, t types.Type) (lines []string) {
	if fields, ok := t.Underlying().(*types.Struct); ok {
		lines = append(lines, "type "+name+" struct")
		for field := range fields.Fields() {
			if field.Exported() {
				lines = append(lines, fmt.Sprintf("field %s.%s %s", name, field.Name(), spell(field.Type())))
			}
		}
	} else {
		lines = append(lines, "type "+name+" "+spell(t.Underlying()))
	}
	if types.Comparable(t) {
		lines = append(lines, "comparable "+name)
	}
	for receiver, prefix := range map[types.Type]string{t: "", types.NewPointer(t): "*"} {
		for method := range types.NewMethodSet(receiver).Methods() {
			if method.Obj().Exported() {
				lines = append(lines, fmt.Sprintf("method (%s%s).%s%s", prefix, name, method.Obj().Name(), strings.TrimPrefix(spell(method.Type()), "func")))
			}
		}
	}
	slices.Sort(lines[1:])
	return lines
}

// spell leaves out what no caller depends on: the names of parameters, and the folders of internal packages.
func spell(t types.Type) string {
	qualifier := (*types.Package).Name
	signature, ok := t.(*types.Signature)
	if !ok {
		return types.TypeString(t, qualifier)
	}
	unnamed := func(tuple *types.Tuple) *types.Tuple {
		var all []*types.Var
		for v := range tuple.Variables() {
			all = append(all, types.NewParam(token.NoPos, nil, "", v.Type()))
		}
		return types.NewTuple(all...)
	}
	bare := types.NewSignatureType(nil, nil, nil, unnamed(signature.Params()), unnamed(signature.Results()), signature.Variadic())
	return types.TypeString(bare, qualifier)
}
