package view

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/roombrowser/roombrowser/internal/api"
)

// numbered makes a page of items, and numbers its controls from first.
func numbered(address string, first int, items ...item) *Page {
	for i := range items {
		if items[i].Role != "" {
			items[i].number = first
			first++
		}
	}
	return &Page{URL: address, doc: address, items: items}
}

func inRow(row int, role, name, place string) item {
	return item{Row: row, Role: role, Name: name + " (" + place + ")", Place: place}
}

func comments() *Page {
	return numbered("http://shop.test/", 1,
		item{Role: "textbox", Name: "Search"}, item{Role: "button", Name: "Search"},
		item{Row: 1, Text: "Finn | Rude remark"}, inRow(1, "button", "Approve", "Finn"),
		item{Row: 2, Text: "Dora | Lovely tour"}, inRow(2, "button", "Approve", "Dora"),
		item{Text: "Harbour dues"}, item{Role: "textbox", Name: "fee"},
		item{Text: strings.Repeat("Other words. ", 60) + "Refunds take nine days. " + strings.Repeat("Other words. ", 60)},
	)
}

func TestADescriptionMeansOneControlOrNone(t *testing.T) {
	for _, c := range []struct {
		q    Query
		want int
	}{
		{Query{What: "approve Dora"}, 4},
		{Query{What: "approve the rude remark"}, 3},
		{Query{What: "approve"}, 0},
		{Query{What: "approve Gita"}, 0},
		{Query{What: "Search", Action: api.Type}, 1},
		{Query{What: "Search", Action: api.Click}, 2},
	} {
		if got := comments().Pick(c.q); got.Number != c.want {
			t.Errorf("%+v picks %+v, want number %d", c.q, got, c.want)
		}
	}
}

func TestADescriptionInEverydayWords(t *testing.T) {
	page := numbered("http://shop.test/", 1,
		item{Role: "link", Name: "Comments 3 Comments in moderation", Area: surround}, item{Role: "link", Name: "2 Comments"}, item{Role: "link", Name: "Connections"},
		item{Role: "button", Name: "Apply"}, item{Role: "button", Name: "Apply"},
		inRow(1, "link", "“Old prices” (Edit)", "Title; Old prices"), inRow(1, "link", "Edit “Old prices”", "Title; Old prices"),
		inRow(1, "link", "Move “Old prices” to the Trash", "Title; Old prices"),
		inRow(2, "button", "Cheap pills", "Bot"), inRow(2, "button", "Mark this comment as spam", "Bot"), item{Row: 2, Text: "Cheap pills"},
		item{Role: "button", Name: "data"}, item{Role: "button", Name: "New"},
		item{Role: "button", Name: "Publish", State: "expanded=true"}, item{Role: "button", Name: "Publish"},
		item{Role: "button", Name: "Delete"}, item{Heading: 2, Text: "Project"}, item{Role: "button", Name: "Remove member"},
	)
	for what, want := range map[string]int{
		"Comments": 1, "Connections tab": 3, "Connections field": 0, "Apply": 0, "the second Apply button": 5, "last apply": 5, "third Apply": 0,
		"Old prices": 6, "edit Old prices": 7, "trash Old prices": 8, "spam cheap pills": 10, "spam Bot's comment": 10,
		"data folder": 11, "new folder": 0, "Publish": 14, "delete project": 0,
	} {
		if got := page.Pick(Query{What: what, Action: api.Click}); got.Number != want {
			t.Errorf("%q picks %+v, want number %d", what, got, want)
		}
	}
}

func TestTextIsFoundWithTheControlsBesideIt(t *testing.T) {
	if _, texts := comments().Search("harbor dues"); !cmp.Equal(texts, []string{"Harbour dues", `[5] textbox "fee"`}) {
		t.Errorf("a label is found as %q", texts)
	}
	if _, texts := comments().Search("lovely tour"); !cmp.Equal(texts, []string{"Dora | Lovely tour", `[4] button "Approve (Dora)"`}) {
		t.Errorf("a row is found as %q", texts)
	}
	if _, texts := comments().Search("refund"); len(texts) == 0 || !strings.Contains(texts[0], "Refunds take nine days") || len(texts[0]) > 300 {
		t.Errorf("a sentence of a long text is found as %q", texts)
	}
	if controls, texts := comments().Search("lighthouse"); len(controls)+len(texts) > 0 {
		t.Errorf("what is not there is found as %q and %q", controls, texts)
	}
}

func TestOnlyWhatTheLastPageOfTheSiteHadIsLeftOut(t *testing.T) {
	page := func(address string, first int, more ...item) *Page {
		var items []item
		for i := range 6 {
			items = append(items, item{Area: surround, Role: "link", Name: fmt.Sprint("Section ", i)})
		}
		return numbered(address, first, append(items, more...)...)
	}
	r := NewReader(1)
	r.Arrival(page("http://shop.test/a", 1, item{Area: surround, Role: "link", Name: "Cart 0"}))
	next := page("http://shop.test/b", 11, item{Area: surround, Role: "link", Name: "Cart 1"}, item{Role: "button", Name: "Pay"})
	got := r.Changes(next).Lines[2:]
	if len(got) != 3 || !strings.Contains(got[0], `6 controls from "Section 0" to "Section 5"`) || got[1] != `[17] link "Cart 1"` || got[2] != `[18] button "Pay"` {
		t.Errorf("the next page is %q", got)
	}
	if whole := r.Whole(next, 1).Lines[2:]; len(whole) != 8 {
		t.Errorf("a view of it is %q", whole)
	}
	if other := r.Arrival(page("http://other.test/", 21)).Lines[2:]; len(other) != 6 {
		t.Errorf("another site's page is %q", other)
	}
}

func TestRowsWithTheSameToolsListThemOnce(t *testing.T) {
	var items []item
	for row, name := range []string{"Heron", "Tern", "Skua"} {
		items = append(items, item{Row: row + 1, Text: name})
		for _, tool := range []string{"Edit", "Copy", "Move", "Trash"} {
			items = append(items, inRow(row+1, "button", tool, name))
		}
	}
	got := NewReader(1).Arrival(numbered("http://shop.test/", 1, items...)).Lines[7:]
	want := []string{"Tern", `(left out: the same as 1 to 4 for "Tern", as controls 5 to 8)`, "Skua", `(left out: the same as 1 to 4 for "Skua", as controls 9 to 12)`}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnIconRecordedWithoutItsPlaceIsStillFound(t *testing.T) {
	page := numbered("http://shop.test/", 1, inRow(0, "button", "+", "increase Guests"), inRow(1, "button", "Delete", "Heron"),
		inRow(1, "button", "pencil (icon)", "Heron"), inRow(2, "button", "pencil (icon)", "Tern"))
	for q, want := range map[Query]int{
		{What: `button "+"`}: 1, {What: "increase guests"}: 1, {What: `button "Delete"`}: 0,
		{What: `button "pencil (icon)"`}: 0, {What: `button "pencil (icon)"`, Nth: 2}: 4,
	} {
		if got := page.Pick(q); got.Number != want {
			t.Errorf("%+v picks %+v, want number %d", q, got, want)
		}
	}
}

func TestADialogsButtonGoesBeforeAFieldWithItsWord(t *testing.T) {
	page := numbered("http://shop.test/", 1, item{Modal: 1, Role: "checkbox", Name: "Do not ask for rename on first save."},
		item{Modal: 1, Role: "button", Name: "Rename and Save"}, item{Modal: 1, Role: "button", Name: "Close tab"}, item{Modal: 1, Role: "button", Name: "Close all"})
	for what, want := range map[string]int{"Rename": 2, "Close": 0} {
		if got := page.Pick(Query{What: what, Action: api.Click}); got.Number != want {
			t.Errorf("%q picks %+v, want number %d", what, got, want)
		}
	}
}

func TestACountOfWhatWasDoneIsNotTheAction(t *testing.T) {
	page := numbered("http://shop.test/", 1, inRow(1, "button", "Approve this comment", "Comment; Finn"), inRow(1, "link", "1 approved comment", "Post; Finn"),
		inRow(2, "button", "Reply", "Comment; Dora"), inRow(2, "link", "1 approved comment", "Post; Dora"))
	for what, want := range map[string]int{"Approve this comment Finn": 1, "Approve this comment Dora": 0, "approved comment Dora": 4} {
		if got := page.Pick(Query{What: what, Action: api.Click}); got.Number != want {
			t.Errorf("%q picks %+v, want number %d", what, got, want)
		}
	}
}
