package find

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/roombrowser/roombrowser/internal/testkit/propertytest"
)

// page reads lines of "role name | context".
func page(lines string) []Candidate {
	var candidates []Candidate
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		role, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		name, context, _ := strings.Cut(rest, " | ")
		candidates = append(candidates, Candidate{role, name, context})
	}
	return candidates
}

var shop = page(`
	link Home
	searchbox Search the catalogue
	button Search
	link Bag (3)
	button Add to bag (Blue kite)
	button Add to bag (Red kite)
	link Log in
	link Sign up
	button Paramètres avancés
	button 导出月度报表
	button 搜索
	textbox 搜索商品
	link アカウント設定
	button Đăng ký nhận tin
	checkbox Keep me posted
	textbox E-mail | you@example.com
	textbox Postal code
	combobox Country | Shipping address
	textbox Street | Shipping address
	textbox Street | Billing address
	button Unsubscribe
	button refresh (icon)
	button ×
	button ¶
	link Datenschutzeinstellungen
	switch WiFi
	link Invoices
	link Gift card
	button Menu
	link Top
	tab Reviews
	link Reviews
	link 2
	link 12
	button Save
	button Save as draft
	link Edit (orders)
	link Select (orders)`)

func TestRankPutsTheMeantControlFirst(t *testing.T) {
	for what, want := range map[string]string{
		"the search field": "searchbox Search the catalogue", "search button": "button Search", "SEARCH": "button Search",
		"my shopping cart": "link Bag (3)", "add red kite to cart": "button Add to bag (Red kite)",
		"sign in": "link Log in", "register": "link Sign up", "parametres": "button Paramètres avancés",
		"报表": "button 导出月度报表", "导出报表": "button 导出月度报表", "导出按钮": "button 导出月度报表", "搜索框": "textbox 搜索商品", "アカウント": "link アカウント設定",
		"nhan tin": "button Đăng ký nhận tin", "kepp me postd": "checkbox Keep me posted", "serach button": "button Search", "catague": "searchbox Search the catalogue", "contry": "combobox Country",
		"where I type my email address": "textbox E-mail", "zip": "textbox Postal code", "country dropdown": "combobox Country",
		"billing street": "textbox Street | Billing address", "the big blue reload icon at the top right": "button refresh (icon)",
		"close": "button ×", "¶": "button ¶", "datenschutz": "link Datenschutzeinstellungen", "wi-fi": "switch WiFi", "invoice": "link Invoices",
		"the checkbox": "checkbox Keep me posted", "menu": "button Menu", "hamburger menu": "button Menu", "top": "link Top",
		"reviews link": "link Reviews", "reviews tab": "tab Reviews", "page 2": "link 2", "save": "button Save", "select from orders": "link Select (orders)", "main menu": "button Menu", "draft": "button Save as draft",
	} {
		matches := Rank(what, shop)
		if len(matches) == 0 {
			t.Errorf("%q: nothing", what)
			continue
		}
		if got, want := shop[matches[0].Index], page(want)[0]; got.Role != want.Role || got.Name != want.Name || want.Context != "" && got != want {
			t.Errorf("%q: got %v, want %v", what, got, want)
		}
	}
}

func TestRankFindsNothingWhenNothingFits(t *testing.T) {
	for _, what := range []string{"", " ", "the", "giraffe", "giraffe button", "sign out", "page 7", "删除", "weather in the mountains near home", "slider", "§"} {
		for _, m := range Rank(what, shop) {
			t.Errorf("%q: got %v", what, shop[m.Index])
		}
	}
	for what, name := range map[string]string{"subscribe": "Unsubscribe", "cart": "Card", "import": "Export", "enable": "Disable"} {
		if got := Rank(what, []Candidate{{Role: "button", Name: name}}); got != nil {
			t.Errorf("%q found %q", what, name)
		}
	}
}

func table(rows int) []Candidate {
	var candidates []Candidate
	for i := range rows {
		for _, verb := range []string{"Edit", "Delete"} {
			candidates = append(candidates, Candidate{"button", fmt.Sprintf("%s (Action; db-%d)", verb, i), "Databases"})
		}
	}
	return candidates
}

func TestNumbersAreExact(t *testing.T) {
	rows := table(5000)
	for what, want := range map[string]int{"edit db-4321": 8642, "remove DB432": 865, "the edit button in row db 4": 8} {
		if got := Rank(what, rows); len(got) == 0 || got[0].Index != want {
			t.Errorf("%q: got %v, want %d", what, got, want)
		}
	}
	if got := Rank("edit db-5000", rows); got != nil {
		t.Errorf("got %v", got)
	}
}

func TestPick(t *testing.T) {
	candidates := page(`
		button Edit (Action; db-7)
		button Edit (Action; db-70)
		button Edit (Action; web-replica)
		button Search
		searchbox Search
		button Details
		button Details
		link Export all invoices
		button Remove (Marian)
		button Delete account
		textbox Month | Payroll
		link Restart (10.0.1.2)
		button Unlock`)
	for what, want := range map[string]int{
		"Edit (Action; db-7)": 0, `button "Edit (db-7)"`: 0, "edit  db-70": 1, "Search button": 3, `searchbox "Search"`: 4, "search box": 4, `textbox "Search"`: 4,
		"export invoices": 7, "exprot invoices": 7, `button "Export all invoices"`: 7, "month": 10, "payroll month field": 10, "restart 10.0.1.2": 11,

		"Search": -1, "Details": -1, `button "Details"`: -1, "Edit": -1, "Edit (Action; db-8)": -1, "Edit (Action; web)": -1, "remove Maria": -1,
		`button "Delete"`: -1, "export customers": -1, "payroll": -1, "month checkbox": -1, "restart 10.0.2.1": -1, "lock": -1, "": -1, "button": -1,
	} {
		if got, _ := Pick(what, candidates); got != want {
			t.Errorf("%q: got %d, want %d", what, got, want)
		}
	}
	for what, want := range map[string][]int{"Details": {5, 6}, "Edit (Action; db-8)": {0, 1, 2}, "giraffe": nil} {
		if _, got := Pick(what, candidates); !slices.Equal(got, want) {
			t.Errorf("%q: the nearest are %v, want %v", what, got, want)
		}
	}
}

func TestRankAndPickKeepTheirPromises(t *testing.T) {
	name := rapid.OneOf(rapid.String(), rapid.StringMatching(`((edit|the|cart|button|导出|7|x) ){0,3}(\(a; [0-9]\))?`))
	propertytest.Check(t, func(t *rapid.T) {
		var candidates []Candidate
		for _, n := range rapid.SliceOfN(name, 1, 12).Draw(t, "names") {
			candidates = append(candidates, Candidate{Role: "button", Name: n})
		}
		matches := Rank(name.Draw(t, "what"), candidates)
		for i, m := range matches {
			if i >= maxMatches || !(m.Score > 0 && m.Score <= 1) || i > 0 && m.Score > matches[i-1].Score {
				t.Fatalf("got %v", matches)
			}
		}
		own := candidates[0].Name
		if got, _ := Pick(own, append(candidates, candidates[0])); got == 0 || got == len(candidates) {
			t.Fatalf("picked %d of two that are alike", got)
		}
		twin := slices.ContainsFunc(candidates[1:], func(c Candidate) bool { return squeeze(c.Name) == squeeze(own) })
		if got, _ := Pick(own, candidates); !twin && squeeze(own) != "" && got != 0 {
			t.Fatalf("picked %d for the exact name of 0", got)
		}
	})
}

func BenchmarkRankTenThousand(b *testing.B) {
	rows := table(5000)
	for b.Loop() {
		Rank("edit db-4321", rows)
	}
}
