package run

import (
	"strings"
	"testing"
)

func TestOnlyClocksMayMoveUnderAnApproval(t *testing.T) {
	for _, c := range []struct {
		name, seen, now, later, sums string
		same                         bool
	}{
		{"nothing changed", "staging|Delete", "staging|Delete", "staging|Delete", "", true},
		{"another name", "staging|Delete", "production|Delete", "production|Delete", "", false},
		{"another piece", "staging", "staging|and its backups", "staging|and its backups", "", false},
		{"a number that changed once", "3 seats", "30 seats", "30 seats", "", false},
		{"a clock", "Held for 9:58", "Held for 9:41", "Held for 9:40", "", true},
		{"a clock whose words changed", "Held for 9:58", "Sold in 9:41", "Sold in 9:40", "", false},
		{"a price that keeps moving", "$10", "$11", "$12", "$11", false},
		{"how long ago", "Edited just now", "Edited 2 minutes ago", "Edited 2 minutes ago", "", true},
		{"how long ago, in German", "vor 1 Minute", "vor 3 Minuten", "vor 3 Minuten", "", true},
	} {
		pieces := func(text string) []string { return strings.Split(text, "|") }
		if same := sameText(pieces(c.seen), pieces(c.now), pieces(c.later), pieces(c.sums)); same != c.same {
			t.Errorf("%s: same is %v", c.name, same)
		}
	}
}
