package procedure

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/roombrowser/roombrowser/internal/api"
)

// maxExpanded bounds all of a procedure's text once its variables and aliases are filled in.
const maxExpanded = 8 * MaxBytes

var (
	variableName = regexp.MustCompile(`^[\pL_][\pL\pM\pN_.-]*$`) // a counted repeat would take milliseconds to compile, in every command
	reference    = regexp.MustCompile(`\$\$\{|\$\{[^{}]{0,200}\}?`)
)

// fold makes the spellings of a key or a name equal.
func fold(word string) string { return strings.ToLower(norm.NFC.String(strings.TrimSpace(word))) }

// expand fills in a value's variables, once. It reports false after a problem.
func (l *loader) expand(at Place, value string) (string, bool) {
	ok, size := true, len(value)
	value = reference.ReplaceAllStringFunc(value, func(ref string) string {
		if ref == "$${" {
			return "${"
		}
		if !ok || size > api.MaxText {
			return ""
		}
		var filling string
		filling, ok = l.lookUp(at, ref)
		size += len(filling)
		return filling
	})
	if size > api.MaxText {
		l.fail(at, "this value is longer than %d bytes.", api.MaxText)
		ok = false
	}
	if l.expanded += size; l.expanded > maxExpanded {
		l.giveUp(at, "variables and aliases make the procedure larger than %d MB.", maxExpanded>>20)
	}
	return value, ok
}

func (l *loader) lookUp(at Place, ref string) (string, bool) {
	name, closed := strings.CutSuffix(ref[len("${"):], "}")
	if !closed {
		l.fail(at, `"${" is never closed. Write ${name} for a variable, or $${ for the characters themselves.`)
		return "", false
	}
	name = fold(name)
	l.named[name] = true
	value, ok := l.vars[name]
	if !ok {
		l.fail(at, "there is no variable %.70q. %s", name, didYouMean(name, slices.Sorted(maps.Keys(l.vars)),
			"Add it under vars, pass --set NAME=VALUE, or write $${ for the characters themselves."))
	}
	return value, ok
}

// maxVariables keeps the search for a near name quick.
const maxVariables = 500

// variables calls each with the entries of a vars or set mapping.
func (l *loader) variables(file string, p pair, each func(at Place, name, value string)) {
	if p.value.kind != mapping && p.value.kind != nothing {
		l.fail(Place{file, p.line}, "%s takes lines of name: value, indented below it.", p.key)
	}
	for _, v := range l.entries(file, p.value, fold) {
		at := Place{file, v.line}
		if !variableName.MatchString(v.key) || len([]rune(v.key)) > 63 {
			l.fail(at, "%.70q is not a variable's name. Use letters, digits, '_', '-' and '.', starting with a letter.", v.key)
			continue
		}
		if l.named[v.key] = true; len(l.named) > maxVariables {
			l.giveUp(at, "a procedure has at most %d variables.", maxVariables)
			return
		}
		l.isText(at, v)
		each(at, v.key, v.value.text)
	}
}

// declare reads a file's vars. They are defaults: --set and an including file come first.
func (l *loader) declare(file string, p pair) {
	l.variables(file, p, func(_ Place, name, value string) {
		if _, ok := l.vars[name]; !ok {
			l.vars[name] = strings.ReplaceAll(value, "$${", "${")
		}
	})
}

func (l *loader) assign(file string, p pair) {
	l.variables(file, p, func(at Place, name, value string) { l.vars[name], _ = l.expand(at, value) })
}
