package task

import (
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/roombrowser/roombrowser/internal/api"
)

// Limits on goals.
const (
	maxGoal = 10_000  // bytes
	maxList = 1 << 20 // bytes of a list
)

// CheckGoal says what is wrong with a goal, if anything.
func CheckGoal(goal string) error {
	switch {
	case strings.TrimSpace(goal) == "":
		return api.Errorf(api.BadInput, `Give a goal, such as: roombrowser task "Export November's invoices" --url https://billing.example.com`)
	case len(goal) > maxGoal:
		return api.Errorf(api.BadInput, "A goal is at most %d bytes. Split it.", maxGoal)
	case !utf8.ValidString(goal) || strings.ContainsRune(goal, 0):
		return api.Errorf(api.BadInput, "The goal is not UTF-8 text. Save it as UTF-8.")
	}
	return nil
}

// ReadGoals reads the list called name: a goal on each line, less empty lines and those that start with #.
// It takes UTF-8, or UTF-16 with a byte order mark, and any line ending.
func ReadGoals(name string, r io.Reader) ([]string, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(encoding.Nop.NewDecoder())), maxList+1))
	if err != nil {
		return nil, api.Errorf(api.BadInput, "Cannot read %s: %v", name, err)
	}
	if len(data) > maxList {
		return nil, api.Errorf(api.BadInput, "%s is larger than 1 MB. Split it.", name)
	}
	var goals []string
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if err := CheckGoal(line); err != nil {
			return nil, api.Errorf(api.BadInput, "%s:%d: %v", name, i+1, err)
		}
		goals = append(goals, line)
	}
	if len(goals) == 0 {
		return nil, api.Errorf(api.BadInput, "%s has no goals. Write one on each line.", name)
	}
	return goals, nil
}
