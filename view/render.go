package view

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/judge/site"
)

// Lines that we add to a page's own.
const (
	modalMark  = "(dialog)"
	behindMark = "(behind the dialog)"
	unreadMark = "(a frame that is not ready)"
	aboveMark  = "(scrolled; what is above comes in a later part)"
)

// mostGone is how many controls may go before the whole page is the shorter answer.
const mostGone = 80

// mostEqualIcons is the longest run of equal icons that gets a line each. A row of rating stars is shorter.
const mostEqualIcons = 12

// Text is a page, or its changes, as lines for an answer.
type Text struct {
	Lines []string
	More  bool  // a further part follows
	Diff  bool  // only new and changed lines
	Gone  []int // with Diff, the numbers that went
}

// shown is what the agent was last told of a document.
type shown struct {
	doc     string
	url     string
	menus   map[string]bool // the keys of the lines that the next page may have too
	lines   map[string]int
	numbers map[int]bool
}

type line struct {
	text   string
	item   *item // nil for a line of our own
	number int
	others int // how many further numbers it stands for
	place  int // in the order that the page is told in
	rank   int // which lines go in the first parts
}

// inOrder is the items in page order, with the modals first, the topmost before the others.
func (p *Page) inOrder() []item {
	return slices.SortedStableFunc(slices.Values(p.items), func(a, b item) int { return cmp.Compare(b.Modal, a.Modal) })
}

func (p *Page) lines() []line {
	var lines []line
	modal := 0
	for items := p.inOrder(); len(items) > 0; {
		it, alike := items[0], leadingIcons(items)
		source := &items[0]
		if items = items[alike:]; alike > 1 {
			source = nil
		}
		var texts []string
		switch {
		case it.Modal == modal:
		case it.Modal > 0:
			texts = append(texts, modalMark)
		default:
			lines = append(lines, line{text: behindMark, place: len(lines), rank: onScreen})
		}
		modal = it.Modal
		if it.number != 0 {
			texts = append(texts, p.controlLine(it))
			if alike > 1 {
				texts = append(texts, fmt.Sprintf("(the same again, as controls %d to %d)", it.number+1, it.number+alike-1))
			}
		} else {
			texts = append(texts, fence.Lines(it.marked())...)
		}
		for _, text := range texts {
			l := line{text: text, item: source, number: it.number, place: len(lines), rank: it.Zone}
			if modal > 0 && it.Zone == onScreen {
				l.rank = -1
			}
			lines = append(lines, l)
		}
	}
	return lines
}

// marked is a text with its heading's marks, if it is one.
func (it item) marked() string {
	if it.Heading == 0 {
		return it.Text
	}
	return strings.Repeat("#", min(it.Heading, 6)) + " " + it.Text
}

// leadingIcons is how many items the first stands for: all of a long run of equal icons, such as a heat map's cells, else itself.
func leadingIcons(items []item) int {
	first, n := items[0], 1
	if first.number == 0 || first.Name != "" && !strings.HasSuffix(first.Name, "(icon)") {
		return 1
	}
	for ; n < len(items); n++ {
		it := items[n]
		if it.number != first.number+n || it.Role != first.Role || it.Name != first.Name || it.State != first.State ||
			it.Value != first.Value || it.Shows != first.Shows || it.Modal != first.Modal {
			break
		}
	}
	if n <= mostEqualIcons {
		return 1
	}
	return n
}

func (p *Page) controlLine(it item) string {
	text := fmt.Sprintf("[%d] %s %s", it.number, it.Role, fence.Quote(it.Name))
	if it.Value != "" {
		text += " = " + fence.Quote(it.Value)
	}
	if it.Shows != "" {
		text += " shows " + fence.Quote(it.Shows)
	}
	if it.State != "" {
		text += " " + it.State
	}
	if it.Refusal != "" {
		text += " because " + fence.Quote(it.Refusal)
	}
	if len(it.Options) > 0 {
		quoted := make([]string, len(it.Options))
		for i, option := range it.Options {
			quoted[i] = fence.Quote(option)
		}
		text += " options: " + strings.Join(quoted, " ")
		if rest := it.OptionCount - len(it.Options); rest > 0 {
			text += fmt.Sprintf(" and %d more", rest)
		}
	}
	if to, err := url.Parse(it.Href); err == nil && to.Host != "" {
		if here, err := url.Parse(p.URL); err != nil || site.Of(here) != site.Of(to) {
			text += " → " + fence.Clip(site.Of(to), 80)
		}
	}
	return text
}

// Heading is the lines that say which page this is.
func (p *Page) Heading() []string {
	return []string{"Title: " + fence.Line(fence.Clip(p.Title, 150)), "URL: " + fence.Line(fence.Clip(site.Redact(p.URL), 400))}
}

// part is part n of the page. What is on screen goes first, then what is below, then what is above.
func (p *Page) part(n int) (lines []line, more bool) {
	heading, all := p.Heading(), p.lines()
	slices.SortStableFunc(all, func(a, b line) int { return cmp.Compare(a.rank, b.rank) })
	texts := make([]string, len(all))
	for i, l := range all {
		texts[i] = l.text
	}
	from, to := fence.Part(texts, fence.Room-fence.Size(heading[0]+heading[1]+aboveMark), n)
	if from == to && n > 1 {
		return nil, false
	}
	lines = []line{{text: heading[0]}, {text: heading[1]}}
	if n == 1 && to < len(all) && all[len(all)-1].rank == above {
		lines = append(lines, line{text: aboveMark})
	}
	slices.SortFunc(all[from:to], func(a, b line) int { return cmp.Compare(a.place, b.place) })
	return append(lines, all[from:to]...), to < len(all) || p.cut
}

// Whole renders part n of the page, from 1. Past the last part it has no lines.
func (r *Reader) Whole(p *Page, n int) Text {
	lines, more := p.part(n)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.remember(p, lines, n == 1)
	return r.tell(p, lines, Text{More: more})
}

// Arrival renders the first part of a page that has been opened, less what the agent has just been told of the page before.
func (r *Reader) Arrival(p *Page) Text {
	lines, more := p.part(1)
	r.mu.Lock()
	defer r.mu.Unlock()
	before := r.remember(p, lines, true)
	if before.url == p.URL { // whoever opens it again wants to see it
		return r.tell(p, lines, Text{More: more})
	}
	return r.tell(p, before.brief(p, lines), Text{More: more})
}

// Changes renders what is new since the page was last rendered, or the page as on arrival if that is no longer.
func (r *Reader) Changes(p *Page) Text {
	lines, more := p.part(1)
	r.mu.Lock()
	defer r.mu.Unlock()
	before := r.remember(p, lines, true)
	if before.doc != p.doc {
		return r.tell(p, before.brief(p, lines), Text{More: more})
	}
	changed := slices.DeleteFunc(slices.Clone(lines), func(l line) bool {
		before.lines[l.text]--
		return before.lines[l.text] >= 0
	})
	present := map[int]bool{}
	for _, it := range p.items {
		present[it.number] = true
	}
	var gone []int
	for number := range before.numbers {
		if present[number] || p.kept[number] {
			r.last.numbers[number] = true
		} else {
			gone = append(gone, number)
		}
	}
	slices.Sort(gone)
	if len(gone) > mostGone || len(changed) > len(lines)-3 && len(changed) > 0 {
		return r.tell(p, before.brief(p, lines), Text{More: more})
	}
	if before.url != p.URL { // a script may draw the menu anew with each page
		return r.tell(p, before.brief(p, changed), Text{More: more, Diff: true, Gone: gone})
	}
	return r.tell(p, withoutRepeatedTools(changed), Text{More: more, Diff: true, Gone: gone})
}

// brief is a page's lines, less those that say again what s or an earlier row has said.
func (s shown) brief(p *Page, lines []line) []line {
	if siteOf(s.url) == siteOf(p.URL) {
		lines = withoutOldMenus(lines, s.menus, s.url != p.URL)
	}
	return withoutRepeatedTools(lines)
}

// remember notes lines as known to the agent, in place of all others or beside them, and returns what was known. The caller holds the lock.
func (r *Reader) remember(p *Page, lines []line, anew bool) (before shown) {
	if before = r.last; anew || before.doc != p.doc {
		r.last = shown{doc: p.doc, url: p.URL, menus: map[string]bool{}, lines: map[string]int{}, numbers: map[int]bool{}}
	}
	for _, l := range lines {
		r.last.lines[l.text]++
		if l.inMenu(true) {
			r.last.menus[l.menuKey(true)], r.last.menus[l.menuKey(false)] = true, true
		}
	}
	return before
}

// tell puts lines into a text, after the heading and the messages that have come and gone. The caller holds the lock.
func (r *Reader) tell(p *Page, lines []line, text Text) Text {
	if len(lines) == 0 && !text.Diff {
		return text
	}
	heading, headed := p.Heading(), 0
	for _, l := range lines {
		if text.Lines = append(text.Lines, l.text); l.item == nil && slices.Contains(heading, l.text) {
			headed++
		}
		for number := l.number; number != 0 && number <= l.number+l.others; number++ {
			r.last.numbers[number] = true
		}
	}
	if len(r.messages) > 0 {
		room := fence.Room + messageRoom - fence.Size(strings.Join(text.Lines, "\n"))
		text.Lines = slices.Insert(text.Lines, headed, r.passedMessages(p, room)...)
	}
	return text
}
