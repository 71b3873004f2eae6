package tools

import (
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/roombrowser/roombrowser/internal/api"
)

func readFile(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func captures(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func choices(tool Tool, name string) []string {
	return tool.Params[slices.IndexFunc(tool.Params, func(p Param) bool { return p.Name == name })].Enum
}

func TestManualListsWhatTheCodeHas(t *testing.T) {
	manual, answers := readFile(t, "../../../docs/tools.md"), readFile(t, "../../api/answer.go")
	var keys []string
	for field := range reflect.TypeFor[api.Head]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		keys = append(keys, key)
	}
	for header, want := range map[string][]string{
		"Action":   api.Actions(),
		"Device":   choices(Open, "device"),
		"Show":     choices(View, "show"),
		"Key":      keys,
		"Error":    captures(`\sCode = "(\w+)"`, answers),
		"Pause":    captures(`\sPause = "(\w+)"`, answers),
		"Resource": captures(`"(browser://.+?)"`, readFile(t, "../mcp/resources.go")),
	} {
		_, table, _ := strings.Cut(manual, "\n| "+header+" |")
		table, _, _ = strings.Cut(table, "\n\n")
		firstColumn := strings.Join(captures(`(?m)^\|(.*?)\|`, table), "")
		if diff := cmp.Diff(want, captures("`(.+?)`", firstColumn), cmpopts.SortSlices(strings.Compare)); diff != "" {
			t.Errorf("the table of each %s (-code +manual):\n%s", header, diff)
		}
	}
	for _, tool := range All() {
		var listed []string
		for _, p := range tool.Params {
			listed = append(listed, map[bool]string{true: "**" + p.Name + "**", false: p.Name}[p.Required])
		}
		if row := "| `" + tool.Name() + "` | " + strings.Join(listed, ", ") + " |"; !strings.Contains(manual, row) {
			t.Errorf("the manual lacks the row %s", row)
		}
	}
	for _, example := range captures("(?s)```json\n(.+?)```", manual) {
		if _, err := Act.Decode([]byte(example)); err != nil {
			t.Errorf("%s: %v", example, err)
		}
	}
}
