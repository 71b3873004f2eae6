package view

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/find"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/judge/words"
)

// Locate finds the target that q means on a page that was read whole: a control, as Pick does, or else plain text.
func (r *Reader) Locate(ctx context.Context, tab *chrome.Tab, page *Page, q Query) (Choice, error) {
	equals, nearest := page.fitting(q)
	if field := page.fieldAfter(q); len(field) > 0 && (len(equals) == 0 || !equals[0].takes(q.Action)) {
		return page.choose(q, field, nil), nil
	}
	if button := page.buttonAfter(q); len(equals) == 0 && len(button) > 0 {
		return page.choose(q, button, nil), nil
	}
	text := page.textMeant(q, equals, nearest)
	if text == "" {
		return page.choose(q, equals, nearest), nil
	}
	texts, err := r.gather(ctx, tab, "selectText", text)
	if err != nil {
		return Choice{}, err
	}
	found := texts.listed()
	if len(found) == 0 {
		return page.choose(q, nil, append(equals, nearest...)), nil
	}
	return page.choose(q, only(found, func(l listed) bool { return l.Modal == found[0].Modal }), nil), nil
}

// fieldAfter lists the fields that follow a text which says just what q does: a label that the page tied to nothing.
func (p *Page) fieldAfter(q Query) []listed {
	if takers[q.Action] == nil || q.What == "" || q.Under+q.Href != "" {
		return nil
	}
	return only(p.listed(), func(l listed) bool { return l.takes(q.Action) && l.after != "" && spelt(l.after) == spelt(q.What) })
}

// buttonAfter is fieldAfter for a dropdown that has no role, and so is listed as a button.
func (p *Page) buttonAfter(q Query) []listed {
	return only(p.listed(), func(l listed) bool {
		return q.Action == api.Select && l.Made && l.after != "" && q.Under+q.Href == "" && spelt(l.after) == spelt(q.What)
	})
}

// spelt is a text's words, less case, accents and punctuation, each between spaces.
func spelt(text string) string { return " " + words.Join(words.Split(text)) + " " }

// asText matches plain text as it is listed.
var asText = regexp.MustCompile(`^text "(?s:(.+))"$`)

// textMeant is the text of the page that q means rather than any of these controls, or "".
func (p *Page) textMeant(q Query, equals, nearest []listed) string {
	if listed := asText.FindStringSubmatch(q.What); listed != nil {
		own, _, _ := strings.Cut(listed[1], " (")
		return strings.TrimSuffix(own, "…")
	}
	what := spelt(q.What)
	startsSo := func(l listed) bool { return strings.HasPrefix(spelt(l.Name), what) }
	if strings.TrimSpace(what) == "" || q.Href != "" || slices.ContainsFunc(equals, startsSo) || slices.ContainsFunc(nearest, startsSo) {
		return ""
	}
	// A control that fits only by its row, as Delete (sales.csv) fits "sales.csv", is not what was asked for.
	byName := slices.ContainsFunc(append(equals, nearest...), func(l listed) bool {
		return find.Fits(q.What, find.Candidate{Role: l.Role, Name: l.ownName()})
	})
	var cells []find.Candidate
	var holder string
	for _, it := range p.inOrder() {
		for cell := range strings.SplitSeq(it.Text, " | ") {
			switch said := spelt(cell); {
			case cell == "":
			case said == what && (!byName || it.Heading == 0 && len(equals) > 0 && !equals[0].takes(q.Action) && strings.Contains(spelt(equals[0].Name), what)):
				return cell // "sales.csv" is the file, not Download sales.csv
			case strings.Contains(said, what) && (it.Row != 0 || 3*len(what) > len(said) || strings.Count(what, " ") > 3):
				holder = cmp.Or(holder, strings.TrimSpace(q.What))
			case len(cell) < 2*len(what) && !slices.Contains(cells, find.Candidate{Name: cell}) && len(cells) < mostCells:
				cells = append(cells, find.Candidate{Name: cell})
			}
		}
	}
	if byName || holder == "" && len(equals) > 0 {
		return ""
	}
	if holder != "" {
		return holder
	}
	// "the sales.csv row": the text is all there, word for word, and the rest is filler.
	if index, _ := find.Pick(q.What, cells); index >= 0 && strings.Contains(what, spelt(cells[index].Name)) {
		return cells[index].Name
	}
	return ""
}

// mostCells bounds the short texts that a description is compared with.
const mostCells = 2000

// Select reads the elements that match a CSS selector, in every frame, as a page of controls.
func (r *Reader) Select(ctx context.Context, tab *chrome.Tab, selector string) (*Page, error) {
	return r.gather(ctx, tab, "selectAll", selector)
}

// gather makes a page of what a function of the page script lists in each frame.
func (r *Reader) gather(ctx context.Context, tab *chrome.Tab, function, argument string) (*Page, error) {
	frames := tab.Frames()
	slices.SortFunc(frames, func(a, b *chrome.Frame) int { return strings.Compare(a.ID(), b.ID()) })
	page := &Page{kept: map[int]bool{}}
	for _, frame := range frames {
		read := &reading{frame: frame}
		bounded, cancel := context.WithTimeout(ctx, frameWait)
		if frame == tab.Main() {
			bounded = ctx
		}
		err := frame.Call(bounded, read, function, argument)
		cancel()
		if err != nil && frame == tab.Main() {
			return nil, err
		}
		if err == nil {
			r.mu.Lock()
			r.add(page, read, item{})
			r.mu.Unlock()
		}
	}
	return page, nil
}
