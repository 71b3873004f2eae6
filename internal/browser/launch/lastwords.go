package launch

import (
	"regexp"
	"strings"
	"sync"
)

// tailSize is room for a few of Chrome's long log lines.
const tailSize = 8 << 10

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-tailSize):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.text)
}

var (
	// logPrefix is Chrome's [pid:thread:time:LEVEL:source].
	logPrefix = regexp.MustCompile(`^\[[^\]]*:[^\]]*\]\s*`)
	// noise is what a healthy Chrome says too, stack frames, and what pages log.
	noise = regexp.MustCompile(`dbus/|crashpad/|:(INFO|VERBOSE\d):|^#\d+ 0x|^\s+r?\w{2}: [0-9a-f]{16}|^\[end of stack trace`)
)

// lastWords picks the lines of a log that are most likely to say why Chrome ended.
func lastWords(log string) string {
	const mostLines, mostRunes = 3, 300
	var lines []string
	for line := range strings.Lines(strings.ToValidUTF8(log, "")) {
		text := []rune(strings.TrimSpace(logPrefix.ReplaceAllString(line, "")))
		if len(text) > 0 && !noise.MatchString(line) {
			lines = append(lines, strings.TrimSuffix(string(text[:min(len(text), mostRunes)]), "."))
		}
	}
	return strings.Join(lines[max(0, len(lines)-mostLines):], "; ")
}
