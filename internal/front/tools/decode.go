package tools

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
)

// MaxArguments is the most bytes of JSON that one call takes.
const MaxArguments = 1 << 20

// Decode reads the tool's arguments from a JSON object. It takes a value for what it spells:
// "7" for 7, "true" for true, a JSON string for a list, null for absent, a choice in any case.
// Anything else that does not fit is an *api.Error that says what would.
func (t Tool) Decode(arguments []byte) (Call, error) {
	if len(arguments) > MaxArguments {
		return Call{}, api.Errorf(api.Limit, "The arguments are larger than 1 MB. Send less, or upload a file.")
	}
	var given any
	if len(bytes.TrimSpace(arguments)) > 0 {
		var err error
		if given, err = parse(arguments); err != nil {
			return Call{}, api.Errorf(api.BadInput, "The arguments are not JSON (%v). Send one JSON object.", err)
		}
	}
	if object, ok := given.(map[string]any); ok && t.Verb == Open.Verb {
		delete(object, run.Name) // every other call takes it, and the room already says which run is meant
	}
	values, err := readObject(t.Params, given)
	if err != nil {
		return Call{}, err
	}
	clean, err := json.Marshal(values)
	if err != nil {
		return Call{}, err
	}
	call := Call{Args: t.newArgs()}
	if err := json.Unmarshal(clean, call.Args); err != nil {
		return Call{}, err
	}
	if values["part"] == 0 {
		return Call{}, api.Errorf(api.BadInput, "part counts from 1.")
	}
	return call, nil
}

// parse keeps numbers as they were written, so that text such as 1.50 stays 1.50.
func parse(data []byte) (any, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	err := decoder.Decode(&value)
	return value, err
}

func readObject(params []Param, given any) (map[string]any, error) {
	object, ok := given.(map[string]any)
	if !ok && given != nil {
		return nil, api.Errorf(api.BadInput, "Send a JSON object with: %s.", names(params))
	}
	values := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if object[name] == nil {
			continue
		}
		i := slices.IndexFunc(params, func(p Param) bool { return p.Name == name })
		if i < 0 {
			return nil, api.Errorf(api.BadInput, "Unknown argument %.40q. Use: %s.", name, names(params))
		}
		value, err := params[i].read(object[name])
		if err != nil {
			return nil, err
		}
		if value != nil {
			values[name] = value
		}
	}
	for _, p := range params {
		if text, _ := values[p.Name].(string); p.Required && strings.TrimSpace(text) == "" {
			return nil, api.Errorf(api.BadInput, "%s is missing. %s.", p.Name, p.hint())
		}
	}
	return values, nil
}

// read returns the value that given spells, or nil if it spells none.
// An error never quotes a free value, which may be a secret.
func (p Param) read(given any) (any, error) {
	if p.Of != "" {
		return p.readValues(given)
	}
	if p.Type == Array {
		return p.readList(given)
	}
	var text string
	switch given.(type) {
	case string, json.Number, bool:
		text = fmt.Sprint(given)
	default:
		return nil, p.wrongType()
	}
	if p.Type == String && p.Enum == nil {
		return text, nil
	}
	word := strings.ToLower(strings.TrimSpace(text))
	if word == "" {
		return nil, nil
	}
	return p.readWord(word)
}

var separators = strings.NewReplacer("-", "_", " ", "_")

func (p Param) readWord(word string) (any, error) {
	switch p.Type {
	case Boolean:
		if word == "true" || word == "false" {
			return word == "true", nil
		}
	case Integer:
		if n, err := strconv.ParseFloat(word, 64); err == nil && n == math.Trunc(n) && n >= 0 && n <= math.MaxInt32 {
			return int(n), nil
		}
	case Number:
		if n, err := strconv.ParseFloat(word, 64); err == nil && !math.IsNaN(n) && !math.IsInf(n, 0) {
			return n, nil
		}
	default:
		if choice := separators.Replace(word); slices.Contains(p.Enum, choice) {
			return choice, nil
		}
		return nil, api.Errorf(api.BadInput, "Unknown %s %.40q. %s.", p.Name, word, p.hint())
	}
	return nil, p.wrongType()
}

// readValues reads a list of plain values. Text may hold the list as JSON, numbers with commas between them, or one value.
func (p Param) readValues(given any) (any, error) {
	if text, ok := given.(string); ok {
		parsed, _ := parse([]byte(text))
		switch _, isList := parsed.([]any); {
		case isList:
			given = parsed
		case strings.TrimSpace(text) == "":
			return nil, nil
		case p.Of == Number:
			var numbers []any
			for number := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
				numbers = append(numbers, number)
			}
			given = numbers
		default:
			given = []any{text}
		}
	}
	items, ok := given.([]any)
	if !ok {
		return nil, p.wrongType()
	}
	var values []any
	for _, item := range items {
		parts := []any{item}
		if pair, ok := item.([]any); ok && len(pair) == 2 && p.Of == Number { // [[x, y], [x, y]]
			parts = pair
		}
		for _, part := range parts {
			value, err := Param{Type: p.Of}.read(part)
			if err != nil || value == nil {
				return nil, p.wrongType()
			}
			values = append(values, value)
		}
	}
	return values, nil
}

func (p Param) readList(given any) (any, error) {
	if text, ok := given.(string); ok {
		if strings.TrimSpace(text) == "" {
			return nil, nil
		}
		var err error
		if given, err = parse([]byte(text)); err != nil {
			return nil, p.wrongType()
		}
	}
	var items []any
	switch given := given.(type) {
	case nil:
	case []any:
		items = given
	case map[string]any:
		items = []any{given}
	default:
		return nil, p.wrongType()
	}
	if len(items) > api.MaxBatch {
		return nil, api.Errorf(api.Limit, "%s takes at most %d steps. Send the rest in another call.", p.Name, api.MaxBatch)
	}
	var list []map[string]any
	for i, item := range items {
		values, err := readObject(p.Items, item)
		if err != nil {
			return nil, api.Errorf(api.BadInput, "Step %d of %s: %v Nothing was done.", i+1, p.Name, err)
		}
		list = append(list, values)
	}
	return list, nil
}

var typeWords = map[Type]string{
	String:  "text",
	Integer: "a whole number from 1",
	Number:  "a number",
	Boolean: "true or false",
	Array:   `a list of steps, such as [{"action":"click","element":7}]`,
}

var listWords = map[Type]string{
	String: `a list of texts, such as ["a.pdf","b.pdf"]`,
	Number: "a list of numbers, such as [10,20,300,20]",
}

func (p Param) wrongType() error {
	if p.Of != "" {
		return api.Errorf(api.BadInput, "%s must be %s.", p.Name, listWords[p.Of])
	}
	return api.Errorf(api.BadInput, "%s must be %s. %s.", p.Name, typeWords[p.Type], p.hint())
}

func (p Param) hint() string {
	if p.Enum != nil {
		return "Use one of: " + strings.Join(p.Enum, ", ")
	}
	return p.Description
}

func names(params []Param) string {
	list := make([]string, len(params))
	for i, p := range params {
		list[i] = p.Name
	}
	return strings.Join(list, ", ")
}
