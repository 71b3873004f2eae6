package procedure

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The parser's time grows with the square of a file's depth and of a mapping's length, and it
// copies a key for everything below it. No valid procedure comes near these limits.
const (
	maxDepth     = 16
	maxEntries   = 12 * MaxSteps
	maxKeyLength = 200
)

// node is YAML as a procedure sees it: every scalar is text as typed.
// An alias shares its anchor's node, so no file can grow by being read.
type node struct {
	line  int
	kind  kind
	text  string
	items []*node
	pairs []pair
}

type kind int

const (
	nothing kind = iota
	text
	list
	mapping
)

type pair struct {
	line  int
	key   string
	value *node
}

type document struct {
	file     string
	anchors  map[string]*node
	problems Problems
}

func (d *document) fail(line int, format string, args ...any) {
	d.problems = append(d.problems, Problem{Place{d.file, line}, fmt.Sprintf(format, args...)})
}

// parse reads one file's YAML. The node is nil if there are problems.
func parse(file string, data []byte) (*node, Problems) {
	d := document{file: file, anchors: map[string]*node{}}
	source := d.decode(data)
	if d.problems != nil {
		return nil, d.problems
	}
	tokens := lexer.Tokenize(source)
	if d.measure(tokens); d.problems != nil {
		return nil, d.problems
	}
	parsed, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey()) // duplicates are listed with the other problems
	if err != nil {
		d.syntax(err)
		return nil, d.problems
	}
	root := &node{line: 1}
	for _, doc := range parsed.Docs {
		if doc.Body == nil || doc.Body.Type() == ast.DirectiveType {
			continue
		}
		if root.kind != nothing {
			d.fail(doc.Body.GetToken().Position.Line, "a second YAML document starts here. A file holds one procedure.")
			break
		}
		root = d.convert(doc.Body)
	}
	if d.problems != nil {
		return nil, d.problems
	}
	return root, nil
}

func (d *document) syntax(err error) {
	line, message := 1, err.Error()
	if e, ok := errors.AsType[yaml.Error](err); ok && e.GetToken() != nil {
		line, message = e.GetToken().Position.Line, e.GetMessage()
	}
	d.fail(line, `this is not YAML: %.200s. Check the indentation, and put text that holds ": " or starts with a symbol in quotes.`, message)
}

var (
	lineEnds   = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	opensBlock = regexp.MustCompile(`:\s+[|>][-+0-9]*\s*(#.*)?$`)
	tabIndent  = regexp.MustCompile(`^[ -]*\t`)

	// YAML reads "type: #month" as a type with no control, which would go to the focus.
	hashedControl = regexp.MustCompile(`(?i)^[ -]*(type|drag):\s+#\S`)

	// What a copy from a chat or a web page brings: a code fence, and no-break spaces before the value.
	codeFence   = regexp.MustCompile("^```\\w*\\s*$")
	beforeValue = regexp.MustCompile(`^[- \x{a0}]*([\pL\pN_.-]+:[ \x{a0}]*)?`)
)

// decode turns a file as an editor saved it into clean lines.
func (d *document) decode(data []byte) string {
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // its decoders replace what they cannot read
	lines := strings.Split(lineEnds.Replace(string(data)), "\n")
	block := -1 // inside a block of text: the indentation of the line that opened it
	for i, line := range lines {
		indent := len(line) - len(strings.TrimLeft(line, " "))
		if block < 0 || indent <= block {
			line = beforeValue.ReplaceAllStringFunc(line, func(lead string) string { return strings.ReplaceAll(lead, "\u00a0", " ") })
			lines[i] = line
		}
		switch {
		case !utf8.ValidString(line) || strings.ContainsRune(line, 0):
			d.fail(i+1, "this is not UTF-8 text. Save the file as UTF-8.")
			return ""
		case strings.TrimSpace(line) == "" || codeFence.MatchString(line):
			lines[i] = ""
		case block >= 0 && indent > block:
		case tabIndent.MatchString(line):
			d.fail(i+1, "this line is indented with a tab. YAML takes only spaces, never tabs.")
		case hashedControl.MatchString(line):
			d.fail(i+1, `"#" starts a comment. Put the control in quotes, and "css=" before a selector.`)
		case opensBlock.MatchString(line):
			block = indent
		default:
			block = -1
		}
	}
	return strings.Join(lines, "\n")
}

// measure refuses a file that would take the parser long.
func (d *document) measure(tokens token.Tokens) {
	var columns []int // of the block entries that are open
	var brackets, entries int
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(brackets-1, 0)
		case token.CollectEntryType, token.TagType, token.AnchorType, token.DocumentHeaderType, token.DocumentEndType:
			entries++
		case token.SequenceEntryType, token.MappingKeyType, token.MappingValueType:
			entries++
			start := t
			if t.Type == token.MappingValueType && t.Prev != nil {
				start = t.Prev
			}
			if len(start.Value) > maxKeyLength {
				d.fail(t.Position.Line, `the key before ":" is longer than %d bytes. If it is text, put it in quotes.`, maxKeyLength)
				return
			}
			if brackets == 0 {
				for len(columns) > 0 && columns[len(columns)-1] >= start.Position.Column {
					columns = columns[:len(columns)-1]
				}
				columns = append(columns, start.Position.Column)
			}
		default:
		}
		if len(columns)+brackets > maxDepth {
			d.fail(t.Position.Line, "this is nested more than %d deep. A procedure is a flat list of steps.", maxDepth)
			return
		}
		if entries > maxEntries {
			d.fail(t.Position.Line, "the file is too long: a procedure has at most %d steps and %d entries. Split it.", MaxSteps, maxEntries)
			return
		}
	}
}

func (d *document) convert(from ast.Node) *node {
	t := from.GetToken()
	n := &node{line: t.Position.Line}
	switch from := from.(type) {
	case *ast.MappingNode:
		n.kind = mapping
		for _, entry := range from.Values {
			key := d.convert(entry.Key)
			n.pairs = append(n.pairs, pair{entry.Key.GetToken().Position.Line, key.text, d.convert(entry.Value)})
		}
	case *ast.MappingValueNode:
		return d.convert(ast.Mapping(t, false, from))
	case *ast.SequenceNode:
		n.kind = list
		for _, item := range from.Values {
			n.items = append(n.items, d.convert(item))
		}
	case *ast.AnchorNode:
		n = d.convert(from.Value)
		d.anchors[from.Name.GetToken().Value] = n
	case *ast.AliasNode:
		if anchored, ok := d.anchors[from.Value.GetToken().Value]; ok {
			return anchored
		}
		d.fail(n.line, `"*" starts an alias, and there is no such anchor. If it is text, put it in quotes.`)
	case *ast.TagNode:
		if t.Value == "!!str" && from.Value != nil {
			return d.convert(from.Value)
		}
		d.fail(n.line, `"!" starts a YAML tag, and a procedure has none. If it is text, put it in quotes.`)
	case *ast.LiteralNode:
		n.kind, n.text = text, from.Value.Value
	default:
		if t.Type != token.ImplicitNullType {
			n.kind, n.text = text, asTyped(t)
		}
	}
	return n
}

// asTyped is a scalar's text. The lexer drops the tabs inside an unquoted one.
func asTyped(t *token.Token) string {
	typed := strings.Trim(t.Origin, " \t\n")
	if t.Indicator != token.QuotedScalarIndicator && strings.ReplaceAll(typed, "\t", "") == t.Value {
		return typed
	}
	return t.Value
}
