package view

import (
	"strings"
	"testing"
)

// pageOf makes a page of headings ("# Title") and links ("Name /path"), which it numbers by their place.
func pageOf(lines ...string) *Page {
	p := &Page{}
	for i, line := range lines {
		if heading, ok := strings.CutPrefix(line, "# "); ok {
			p.items = append(p.items, item{Text: heading, Heading: 2})
			continue
		}
		name, path, _ := strings.Cut(line, " /")
		p.items = append(p.items, item{Role: "link", Name: name, Path: "/" + path, number: i + 1})
	}
	return p
}

func TestARecordedLinkIsFoundAgainOnAnotherDay(t *testing.T) {
	for name, c := range map[string]struct {
		then, now     *Page
		clicked, want int
	}{
		"its twin is hidden on a phone": {then: pageOf("Issues /issues", "Issues /r/issues"), clicked: 2, now: pageOf("Issues /r/issues"), want: 1},
		"only its twin is left":         {then: pageOf("Issues /issues", "Issues /r/issues"), clicked: 2, now: pageOf("Issues /issues")},
		"it gained a count":             {then: pageOf("Code /r", "Issues /r/issues"), clicked: 2, now: pageOf("Code /r", "Issues 3 /r/issues"), want: 2},
		"its count changed":             {then: pageOf("Inbox (4) /inbox"), clicked: 1, now: pageOf("Sent /sent", "Inbox (12) /inbox"), want: 2},
		"its count went":                {then: pageOf("Issues 1 /r/issues"), clicked: 1, now: pageOf("Issues /issues", "Issues /r/issues"), want: 2},
		"its number is a record's":      {then: pageOf("Order 7 /orders/7"), clicked: 1, now: pageOf("Order 8 /orders/8")},
		"its heading's count changed": {
			then: pageOf("# News", "shop /shop", "# Projects", "# 1", "shop /shop"), clicked: 5,
			now: pageOf("# Projects", "# 2", "blog /blog", "shop /shop", "# News", "shop /shop"), want: 4,
		},
	} {
		q := (&Reader{latest: c.then}).Apart(c.clicked)
		q.What = `link "` + c.then.items[c.clicked-1].Name + `"`
		if got := c.now.Pick(q); got.Number != c.want {
			t.Errorf("%s: %+v picks %+v, want number %d", name, q, got, c.want)
		}
	}
}
