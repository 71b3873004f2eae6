package fence

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/roombrowser/roombrowser/internal/testkit/propertytest"
)

var tricky = rapid.Map(rapid.SliceOf(rapid.SampledFrom([]string{"[", "7", "]", "<<<", " ", "\n", "\r", "\u2028", "\u200b", "\u200d", "\U000e0041", "a", "🙂", "\"", "\xff"})),
	func(parts []string) string { return strings.Join(parts, "") })

func TestNoTextPosesAsAControlOrAFence(t *testing.T) {
	poses := regexp.MustCompile(`^[\s\pC]*(\[\d+\]|<<<)|[\n\r\x{2028}\x{e0041}]`)
	propertytest.Check(t, func(t *rapid.T) {
		text := tricky.Draw(t, "text")
		for _, line := range Lines(text) {
			if poses.MatchString(line) || !utf8.ValidString(line) {
				t.Fatalf("%q", line)
			}
		}
		if quoted := Quote(text); !json.Valid([]byte(quoted)) || strings.ContainsAny(quoted, "\n\r\u2028") {
			t.Fatalf("%q", quoted)
		}
	})
}

func TestPartsFitAndCoverEveryLineOnce(t *testing.T) {
	propertytest.Check(t, func(t *rapid.T) {
		lines, room := rapid.SliceOf(tricky).Draw(t, "lines"), rapid.IntRange(1, 80).Draw(t, "room")
		for n, next := 1, 0; ; n++ {
			from, to := Part(lines, room, n)
			if from != next || to-from > 1 && Size(strings.Join(lines[from:to], "\n")) > room || from == to && to < len(lines) {
				t.Fatalf("part %d is lines %d to %d", n, from, to)
			}
			if next = to; from == to {
				return
			}
		}
	})
}
