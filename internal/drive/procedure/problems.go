package procedure

import (
	"fmt"
	"strings"
)

// Problem is one thing wrong with a procedure.
type Problem struct {
	At      Place
	Message string
}

// Problems is everything wrong with a procedure, in the order of its lines.
type Problems []Problem

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = fmt.Sprintf("%s: %s", p.At, p.Message)
	}
	return strings.Join(lines, "\n")
}

// didYouMean is a sentence that offers the known word nearest to word, or else the fallback.
func didYouMean(word string, known []string, fallback string) string {
	best, least := "", min(len(word)/3+1, 3)+1
	for _, candidate := range known {
		if max(len(word), len(candidate))-min(len(word), len(candidate)) >= least {
			continue
		}
		if d := edits([]rune(word), []rune(candidate)); d < least {
			best, least = candidate, d
		}
	}
	if best == "" {
		return fallback
	}
	return fmt.Sprintf("Did you mean %q?", best)
}

// edits is the Levenshtein distance.
func edits(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
