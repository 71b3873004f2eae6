package procedure

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
)

// Load reads and checks the procedure at path. The values in set replace its vars.
// The error is Problems, unless the file itself cannot be read.
func Load(path string, set map[string]string) (*Procedure, error) {
	l := loader{vars: map[string]string{}, named: map[string]bool{}}
	for name, value := range set {
		l.vars[fold(name)] = value
	}
	data, info, err := l.readFile(path)
	if err != nil {
		return nil, err
	}
	p := l.file(path, data, info)
	if len(l.problems) == 0 {
		l.checkSet(path, set)
	}
	if len(l.problems) > 0 {
		return nil, l.sorted()
	}
	p.Steps = l.steps
	return &p, nil
}

// loader walks a procedure and its includes in the order of play.
type loader struct {
	steps    []Step
	vars     map[string]string
	named    map[string]bool // the variables that the files speak of
	opened   bool            // a step has opened a page
	within   []fs.FileInfo   // the files being read, outermost first
	problems Problems
	stopped  bool // a limit was passed

	bytes, expanded, read, includes int // spent so far
}

func (l *loader) fail(at Place, format string, args ...any) {
	if !l.stopped {
		l.problems = append(l.problems, Problem{at, strings.TrimSpace(fmt.Sprintf(format, args...))})
	}
}

func (l *loader) giveUp(at Place, format string, args ...any) {
	l.fail(at, format, args...)
	l.stopped = true
}

// sorted lists each problem once, by file and line.
func (l *loader) sorted() Problems {
	slices.SortStableFunc(l.problems, func(a, b Problem) int {
		return cmp.Or(strings.Compare(a.At.File, b.At.File), a.At.Line-b.At.Line)
	})
	listed := map[Problem]bool{}
	return slices.DeleteFunc(l.problems, func(p Problem) bool {
		again := listed[p]
		listed[p] = true
		return again
	})
}

func (l *loader) checkSet(path string, set map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(set)) {
		if !l.named[fold(name)] {
			l.fail(Place{File: path}, "--set names %.70q, which the procedure never uses. %s", name,
				didYouMean(fold(name), slices.Sorted(maps.Keys(l.named)), ""))
		}
	}
}

// readFile reads at most one byte more than the procedure may still hold.
func (l *loader) readFile(path string) ([]byte, fs.FileInfo, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, nil, err
	}
	data, err := io.ReadAll(io.LimitReader(f, int64(MaxBytes-l.bytes+1)))
	l.bytes += len(data)
	return data, info, err
}

func (l *loader) include(s Step) {
	if l.includes++; l.includes > MaxSteps {
		l.giveUp(s.At, "a procedure has at most %d steps, includes counted.", MaxSteps)
		return
	}
	path := filepath.FromSlash(strings.ReplaceAll(strings.TrimSpace(s.Value), `\`, "/"))
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(s.At.File), path)
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		l.opened = true
		l.fail(s.At, "cannot include %s: it is not a file.", path)
		return
	}
	data, info, err := l.readFile(path)
	switch {
	case err != nil:
		l.opened = true
		l.fail(s.At, "cannot include %s: %v. The path is relative to this file.", path, errors.Unwrap(err))
	case slices.ContainsFunc(l.within, func(outer fs.FileInfo) bool { return os.SameFile(outer, info) }):
		l.fail(s.At, "including %s makes a cycle: it leads back to this line.", path)
	default:
		l.file(path, data, info)
	}
}

var topKeys = []string{"name", "steps", "version", "purpose", "device", "viewport", "vars"}

// file reads one file's steps into the loader and returns the rest of what it says.
func (l *loader) file(path string, data []byte, info fs.FileInfo) (p Procedure) {
	if l.bytes > MaxBytes {
		l.giveUp(Place{path, 1}, "a procedure is at most 1 MB, includes counted. Split it.")
		return p
	}
	root, problems := parse(path, data)
	if problems != nil {
		l.problems, l.opened = append(l.problems, problems...), true
		return p
	}
	if root.kind != mapping {
		l.fail(Place{path, root.line}, `a procedure starts with "name:" and "steps:", and this file has neither.`)
		return p
	}
	l.within = append(l.within, info)
	defer func() { l.within = l.within[:len(l.within)-1] }()

	top := map[string]pair{}
	for _, entry := range l.entries(path, root, foldKey) {
		top[entry.key] = entry
		if !slices.Contains(topKeys, entry.key) {
			l.fail(Place{path, entry.line}, "unknown key %.40q. %s", entry.key,
				didYouMean(entry.key, topKeys, "At the top there are: "+strings.Join(topKeys, ", ")+"."))
		}
	}
	if !l.knownVersion(path, top["version"]) {
		return p
	}
	if vars, ok := top["vars"]; ok {
		l.declare(path, vars)
	}
	if len(l.within) == 1 {
		p = l.heading(path, top)
	}
	l.stepsOf(path, top["steps"])
	if len(l.within) == 1 && !l.opened && len(l.problems) == 0 {
		l.fail(Place{path, top["steps"].line}, "no step opens a page. Add open: ADDRESS.")
	}
	return p
}

func (l *loader) knownVersion(path string, version pair) bool {
	if version.value == nil {
		return true
	}
	n, err := strconv.ParseFloat(version.value.text, 64)
	if err == nil && n > Version {
		l.giveUp(Place{path, version.line}, "this procedure has version %v, and this roombrowser reads version %d. Upgrade roombrowser.", n, Version)
	} else if n != Version {
		l.fail(Place{path, version.line}, "version needs to be %d.", Version)
	}
	return !l.stopped
}

var viewport = regexp.MustCompile(`^(\d{3,4}) ?[x×] ?(\d{3,4})$`)

func (l *loader) heading(path string, top map[string]pair) Procedure {
	value := func(key string) (string, Place) {
		p, ok := top[key]
		at := Place{path, max(p.line, 1)}
		if !ok || !l.isText(at, p) {
			return "", at
		}
		return strings.TrimSpace(p.value.text), at
	}
	var p Procedure
	var at Place
	p.Purpose, _ = value("purpose")
	if p.Name, at = value("name"); p.Name == "" {
		l.fail(at, "the procedure needs a name, such as name: export-invoices.")
	} else if !isFileName(p.Name) {
		l.fail(at, `the name %.40q cannot name its files. Keep it short, with no dot first and none of / \ : * ? " < > |.`, p.Name)
	}
	device, at := value("device")
	if p.Device = fold(device); p.Device != "" && !slices.Contains(api.Devices(), p.Device) {
		l.fail(at, "unknown device %.40q. %s", device, didYouMean(p.Device, api.Devices(), "Use desktop, phone or tablet."))
	}
	size, at := value("viewport")
	if p.Viewport = viewport.ReplaceAllString(fold(size), "${1}x${2}"); size != "" && !viewport.MatchString(p.Viewport) {
		l.fail(at, "viewport needs a width and a height, such as 1440x900, not %.40q.", size)
	}
	return p
}

func (l *loader) stepsOf(path string, steps pair) {
	if steps.value == nil || len(steps.value.items) == 0 {
		l.fail(Place{path, max(steps.line, 1)}, `the procedure needs steps: a list whose entries start with "- ".`)
		return
	}
	for _, n := range steps.value.items {
		if l.step(path, n); len(l.steps) > MaxSteps {
			l.giveUp(Place{path, n.line}, "a procedure has at most %d steps, includes counted.", MaxSteps)
		}
		if l.stopped {
			return
		}
	}
}
