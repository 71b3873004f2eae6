package view

import (
	"regexp"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/find"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/judge/site"
)

// The zones of an item.
const (
	onScreen = iota
	below
	above
)

// Page is one reading of a page.
type Page struct {
	Title, URL string

	doc      string
	items    []item
	messages []string     // that have shown since the reading before
	rows     int          // how many have been numbered
	cut      bool         // something off screen was not read
	kept     map[int]bool // numbers shown earlier that were not read, but are still there
}

// listed is a control with what tells it from others of its name.
type listed struct {
	item
	heading string
	row     string // all that its row says
	after   string // the text just before it
}

// listed is the page's controls, a modal's first.
func (p *Page) listed() (all []listed) {
	var heading string
	var before item
	var text string
	rows := p.rowTexts()
	for _, it := range p.inOrder() {
		if isBadge := it.Heading == before.Heading && count.MatchString(" "+it.Text); it.Heading > 0 && !isBadge {
			heading = it.Text
		}
		before = it
		if it.number != 0 {
			all = append(all, listed{it, heading, rows[it.Row], text})
		}
		text = it.Text
	}
	return all
}

// ownName is a control's name without its column and row.
func (it item) ownName() string {
	return strings.TrimSuffix(strings.TrimSuffix(it.Name, "("+it.Place+")"), " ")
}

// rowName is the name of a control's row, or its start.
func (it item) rowName() string {
	return strings.TrimSuffix(strings.TrimSpace(it.Place[strings.LastIndex(it.Place, "; ")+1:]), "…")
}

// isNamedForRow reports whether a control is a tool with its row in its own name: Edit “Ferry times”.
func (it item) isNamedForRow() bool {
	return it.Place != "" && strings.Index(it.ownName(), it.rowName()) > len("“")
}

// longestRow bounds what each control of a row is searched by.
const longestRow = 400

// rowTexts is what each row says, less the names of its buttons, which every row has.
func (p *Page) rowTexts() map[int]string {
	rows := map[int]string{}
	for _, it := range p.items {
		if it.Row == 0 || len(rows[it.Row]) > longestRow {
			continue
		}
		if rows[it.Row] += " " + it.Text + it.Value; (it.Role == "link" || it.Made) && !it.isNamedForRow() {
			rows[it.Row] += it.ownName()
		}
	}
	return rows
}

// placedLine is a control's line, with where it stands if another of those listed has its name.
func (p *Page) placedLine(l listed, among []listed) string {
	line := p.controlLine(l.item)
	twins := only(among, func(other listed) bool { return other.Name == l.Name && other.number != l.number })
	differs := func(of func(listed) string) bool {
		return strings.TrimSpace(of(l)) != "" && slices.ContainsFunc(twins, func(twin listed) bool { return of(twin) != of(l) })
	}
	quoted := func(text string) string { return fence.Quote(fence.Clip(strings.Join(strings.Fields(text), " "), 80)) }
	switch {
	case differs(func(l listed) string { return l.heading }):
		line += " under " + quoted(l.heading)
	case differs(func(l listed) string { return l.row }):
		line += " in " + quoted(l.row)
	case differs(func(l listed) string { return l.after }):
		line += " after " + quoted(l.after)
	case differs(func(l listed) string { return l.Address }):
		line += " to " + quoted(site.Redact(l.Address))
	}
	return line
}

func (l listed) candidate() find.Candidate {
	return find.Candidate{Role: l.Role, Name: l.Name, Context: strings.TrimSpace(l.Shows + " " + l.Value + " " + l.heading + l.row)}
}

// Candidates lists the page's controls to be searched, a modal's first, and their numbers.
func (p *Page) Candidates() (candidates []find.Candidate, numbers []int) {
	for _, l := range p.listed() {
		candidates, numbers = append(candidates, l.candidate()), append(numbers, l.number)
	}
	return candidates, numbers
}

// Shows reports whether the page's text or a control holds the text, in any case and spacing.
func (p *Page) Shows(text string) bool {
	var all strings.Builder
	for _, it := range p.items {
		all.WriteString(it.Text + it.Name + " " + it.Value + " " + it.Shows + " ")
	}
	plain := func(s string) string { return strings.ToLower(strings.Join(strings.Fields(s), "")) }
	return strings.Contains(plain(all.String()), plain(text))
}

// Lines are the lines of the controls with these numbers.
func (p *Page) Lines(numbers ...int) []string {
	lines := make([]string, len(numbers))
	for _, it := range p.items {
		for i, number := range numbers {
			if it.number == number {
				lines[i] = p.controlLine(it)
			}
		}
	}
	return lines
}

// splash matches all that an application says while it starts.
var splash = regexp.MustCompile(`(?i)^(loading\b.{0,30}|.{1,40}(…|\.\.\.)|\(image: .*\))$`)

// isBlank reports whether the page shows nothing, or only that it is starting.
func (p *Page) isBlank() bool {
	return !slices.ContainsFunc(p.items, func(it item) bool { return !splash.MatchString(it.Text) && it.Text != unreadMark })
}
