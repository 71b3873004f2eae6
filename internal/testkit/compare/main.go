// Command compare measures roombrowser beside other browser tools, and prints the table of docs/performance.md.
// `make compare` installs them and runs it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http/httptest"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"
)

func main() {
	log.SetFlags(0)
	runs := flag.Int("runs", 3, "how often each tool is started")
	rounds := flag.Int("rounds", 7, "how often a run takes each step")
	only := flag.String("only", "", "a pattern that narrows the tools by name")
	flag.Parse()
	if err := compare(*runs, *rounds, *only); err != nil {
		log.Fatal(err)
	}
}

func compare(runs, rounds int, only string) error {
	pattern, err := regexp.Compile("(?i)" + only)
	if err != nil {
		return err
	}
	chosen := slices.DeleteFunc(tools(), func(t tool) bool { return !pattern.MatchString(t.name) })
	if runs < 1 || rounds < 1 || len(chosen) == 0 {
		return errors.New("nothing to measure: -runs and -rounds must be at least 1, and -only must fit a tool")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	server := httptest.NewServer(site())
	defer server.Close()

	results := make([]samples, len(chosen))
	for run := range runs { // the tools take turns, so that a busy minute hits them alike
		for i, t := range chosen {
			log.Printf("Run %d of %d: %s", run+1, runs, t.name)
			got, err := measure(ctx, t, server.URL, rounds)
			if err != nil {
				return fmt.Errorf("%s: %w", t.name, err)
			}
			for f := range got {
				if len(got[f]) > 0 {
					results[i][f] = append(results[i][f], median(got[f]))
				}
			}
		}
	}
	_, err = fmt.Fprint(os.Stdout, table(chosen, results))
	return err
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func table(tools []tool, results []samples) string {
	var text strings.Builder
	text.WriteString("| |")
	for _, t := range tools {
		text.WriteString(" " + t.name + " |")
	}
	text.WriteString("\n|---|" + strings.Repeat("--:|", len(tools)))
	for f, title := range titles {
		text.WriteString("\n| " + title + " |")
		for _, result := range results {
			if len(result[f]) == 0 {
				text.WriteString(" failed |")
			} else {
				fmt.Fprintf(&text, " %.0f |", median(result[f]))
			}
		}
	}
	return text.String() + "\n"
}
