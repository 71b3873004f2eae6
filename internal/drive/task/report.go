package task

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/roombrowser/roombrowser/internal/drive/play"
)

// Text is the result for a person at a terminal.
func (r Result) Text() string {
	summary := fmt.Sprintf("%s: %d step%s, %d tokens in, %d out", r.Status, r.Steps, when(r.Steps != 1, "s"), r.Tokens.Input, r.Tokens.Output)
	var text strings.Builder
	for _, line := range []string{r.Answer, r.Reason, summary} {
		text.WriteString(when(line != "", line+"\n"))
	}
	return play.Printable(text.String()) + r.Records.Text()
}

// Text lists the records' paths, one on a line.
func (r Records) Text() string {
	var text strings.Builder
	for _, file := range [][2]string{{"Replay", r.Replay}, {"Guide", r.GIF}, {"Video", r.Video}, {"Procedure", r.Procedure}} {
		if file[1] != "" {
			fmt.Fprintf(&text, "%s: %s\n", file[0], filepath.Join(r.Workspace, file[1]))
		}
	}
	return text.String()
}
