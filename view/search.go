package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/find"
	"github.com/roombrowser/roombrowser/internal/api/fence"
)

const (
	mostFound     = 5 // controls
	mostTexts     = 3
	longestFound  = 240
	longestBeside = 80
)

// Search answers a description with the lines of the controls that fit it, best first, and with those of the page's text
// that has its words, each followed by the controls beside it.
func (p *Page) Search(what string) (controls, texts []string) {
	all := p.listed()
	candidates := make([]find.Candidate, len(all))
	for i, l := range all {
		candidates[i] = l.candidate()
	}
	var best []listed
	for _, match := range find.Rank(what, candidates) {
		best = append(best, all[match.Index])
	}
	items := p.inOrder()
	said := make([]string, len(items))
	for i, it := range items {
		said[i] = it.Text
	}
	passages := find.Passages(what, said, mostTexts)
	// A control that has only some of the words gives way to text that has them all.
	if len(passages) > 0 {
		best = only(best, func(l listed) bool { return find.Fits(what, l.candidate()) })
	}
	listed := map[int]bool{}
	for _, l := range best {
		controls, listed[l.number] = append(controls, p.placedLine(l, best)), true
	}
	for n, passage := range passages {
		texts = append(texts, fence.Line(passageLine(items, passage)))
		room := (mostFound - len(listed) + len(passages) - n - 1) / (len(passages) - n)
		for _, it := range beside(items, passage.Index) {
			if room > 0 && !listed[it.number] {
				texts, listed[it.number], room = append(texts, p.controlLine(it)), true, room-1
			}
		}
	}
	return controls, texts
}

// passageLine is the part of a text round what was found. A short one comes with the rest of its row, or with the next line, which may be its value.
func passageLine(items []item, at find.Passage) string {
	it := items[at.Index]
	if runes := []rune(it.Text); len(runes) > longestFound {
		from := max(0, min(len([]rune(it.Text[:at.Offset]))-longestFound/3, len(runes)-longestFound))
		return strings.Repeat("…", min(from, 1)) + fence.Clip(string(runes[from:]), longestFound)
	}
	if it.Row != 0 {
		var cells []string
		for _, other := range rowOf(items, at.Index) {
			if other.Text != "" {
				cells = append(cells, other.Text)
			}
		}
		if row := strings.Join(cells, " | "); len(row) <= longestFound {
			return row
		}
	} else if next := at.Index + 1; next < len(items) && len(it.Text) < longestBeside && items[next].Text != "" && items[next].Heading == 0 && len(items[next].Text) < longestBeside {
		return it.marked() + " | " + items[next].Text
	}
	return it.marked()
}

func rowOf(items []item, at int) []item {
	from, to := at, at
	for from > 0 && items[from-1].Row == items[at].Row {
		from--
	}
	for to < len(items) && items[to].Row == items[at].Row {
		to++
	}
	return items[from:to]
}

// beside lists the controls of a text's row, or else the first few after it and the one just before it.
func beside(items []item, at int) (controls []item) {
	if items[at].Row != 0 {
		return slices.DeleteFunc(slices.Clone(rowOf(items, at)), func(it item) bool { return it.number == 0 })
	}
	const reach, most = 5, 3
	for _, it := range items[at+1 : min(at+1+reach, len(items))] {
		if it.Heading > 0 || it.Modal != items[at].Modal || it.Area != items[at].Area || len(controls) == most || it.number == 0 && len(controls) > 0 {
			break
		}
		if it.number != 0 {
			controls = append(controls, it)
		}
	}
	if before := items[max(at-1, 0)]; before.number != 0 && cmp.Or(items[at].Heading, len(controls)) == 0 && before.Area == items[at].Area {
		controls = append(controls, before)
	}
	return controls
}
