package view

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/signin"
)

// Sighting is what a frame's own reading of itself says. The page script makes one as a person begins to act,
// since by the time that we could ask, the page may have gone.
type Sighting struct {
	Title  string
	SignIn bool
	Framed bool // it holds frames, which it has not read

	// The control that was asked for, if the reading lists it.
	Identity   string
	Role, Name string
	Apart      Query
	Disabled   bool
	Becomes    string // how a click would leave it, as Reader.Toggle says
}

// Sight makes a Sighting of what readPage returned at that address, and of the control with that id.
func (r *Reader) Sight(frame *chrome.Frame, read json.RawMessage, address string, id int) (Sighting, error) {
	top := reading{frame: frame}
	if err := json.Unmarshal(read, &top); err != nil {
		return Sighting{}, fmt.Errorf("a page's reading of itself: %w", err)
	}
	r.hideSecrets(&top)
	page := &Page{Title: top.Title, URL: address, kept: map[int]bool{}}
	aside := NewReader(1) // its document may have gone, and must not take the numbers of the next
	aside.add(page, &top, item{})
	aside.latest = page
	s := Sighting{Title: top.Title, SignIn: page.SignIn() != signin.No, Framed: slices.ContainsFunc(top.Items, func(it item) bool { return it.Frame != nil })}
	if i := slices.IndexFunc(page.items, func(it item) bool { return id != 0 && it.ID == id }); i >= 0 {
		it := page.items[i]
		s.Identity, s.Role, s.Name, s.Apart, s.Disabled = fmt.Sprint(top.Doc, " ", id), it.Role, it.Name, aside.Apart(it.number), it.isDisabled()
		_, s.Becomes = it.toggle()
	}
	return s, nil
}
