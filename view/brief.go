package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api/fence"
)

// The areas of an item.
const (
	surround = "surround"
	popup    = "popup"
)

// Below these sizes, a line that says what was left out saves too little.
const (
	fewestInMenu = 5
	fewestTools  = 4
	fewestRows   = 3
)

// inMenu reports whether a line may be part of what every page of a site has. On another page, any run of links may.
func (l line) inMenu(moved bool) bool {
	it := l.item
	return it != nil && it.Modal == 0 && (it.Area == surround || moved && it.Area == "" && it.Role == "link" && it.Row == 0)
}

// menuKey is what a line says, less its number. An entry that has only stopped being the current one has the key that it had.
func (l line) menuKey(withState bool) string {
	it := l.item
	if !withState {
		return it.Text + it.Role + it.Name + it.Shows + it.Href
	}
	return l.menuKey(false) + it.State
}

// withoutOldMenus puts one line in the place of each menu's lines that the last page had too. Fields always stay.
func withoutOldMenus(lines []line, old map[string]bool, moved bool) []line {
	isOld := func(l line) bool { return l.item.Field == nil && old[l.menuKey(true)] }
	var kept []line
	hint := "; what, browser_find and browser_view reach them"
	for len(lines) > 0 {
		n := slices.IndexFunc(lines, func(l line) bool { return !l.inMenu(moved) })
		if n < 0 {
			n = len(lines)
		}
		menu := lines[:max(n, 1)]
		lines = lines[len(menu):]
		same := slices.DeleteFunc(slices.Clone(menu[:n]), func(l line) bool { return l.number == 0 || !isOld(l) })
		if len(same) < fewestInMenu {
			kept = append(kept, menu...)
			continue
		}
		name := func(l line) string { return fence.Quote(fence.Clip(l.item.Name, 30)) }
		kept = append(kept, line{text: fmt.Sprintf("%s the same menu as on the last page, %d controls from %s to %s%s)",
			fence.LeftOut, len(same), name(same[0]), name(same[len(same)-1]), hint)})
		kept, hint = append(kept, slices.DeleteFunc(slices.Clone(menu), isOld)...), ""
	}
	return kept
}

// tool parts a row's button or link into what each row may have, and its column.
func (l line) tool() (kind, column string, ok bool) {
	it := l.item
	if it == nil || it.Row == 0 || it.Role != "button" && it.Role != "link" || it.Made && !strings.Contains(it.Name, "(icon)") || it.Place == "" {
		return "", "", false
	}
	column, _, _ = strings.Cut(it.Place, "; ")
	if !strings.Contains(it.Place, "; ") {
		column = ""
	}
	// A tool may be named for its row: Edit “Ferry times”.
	return it.Role + strings.Replace(it.ownName(), it.rowName(), "", 1) + it.Shows + it.State, column, true
}

// leadingTools is how many lines at the start are tools of one cell with numbers in a row, and what they are.
func leadingTools(lines []line) (n int, kinds string) {
	_, first, _ := lines[0].tool()
	for ; n < len(lines); n++ {
		kind, column, ok := lines[n].tool()
		if !ok || column != first || lines[n].item.Row != lines[0].item.Row || lines[n].number != lines[0].number+n {
			break
		}
		kinds += kind + "\n"
	}
	return n, kinds
}

// withoutRepeatedTools lists a long set of tools that many rows have only for the first of them.
func withoutRepeatedTools(lines []line) []line {
	type set struct {
		lines []line
		kinds string
	}
	var sets []set
	rows := map[string]int{}
	for len(lines) > 0 {
		n, kinds := leadingTools(lines)
		if n < fewestTools {
			n, kinds = 1, ""
		}
		sets, lines = append(sets, set{lines[:n], kinds}), lines[n:]
		rows[kinds]++
	}
	var kept []line
	firsts := map[string]int{}
	for _, s := range sets {
		from, n := s.lines[0].number, len(s.lines)
		if first := firsts[s.kinds]; first != 0 {
			text := fmt.Sprintf("%s the same as %d to %d for %s, as controls %d to %d)", fence.LeftOut, first, first+n-1, fence.Quote(s.lines[0].item.rowName()), from, from+n-1)
			kept = append(kept, line{number: from, others: n - 1, text: text})
			continue
		}
		if kept = append(kept, s.lines...); s.kinds != "" && rows[s.kinds] >= fewestRows {
			firsts[s.kinds] = from
		}
	}
	return kept
}
