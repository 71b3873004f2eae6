package run

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/roombrowser/roombrowser/internal/api"
)

func (s *stage) find(what string) api.Answer {
	return s.heard(s.run.Find(s.Context(), s.who, api.FindArgs{What: what}))
}

func TestWhatApplicationsDrawIsListedOnceAndToldApart(t *testing.T) {
	t.Parallel()
	s := newStage(t, nil)
	want := []string{
		`Author | Comment`,
		`checkbox "Select comment (Finn)" checked=false`, `Select comment | Finn`, `button "Approve (Comment; Finn)"`,
		`checkbox "Select comment (Dora)" checked=false`, `Select comment | Dora`, `button "Approve (Comment; Dora)"`,
		`button "a.txt"`, `button "b.txt"`, `menuitem "Theme"`, `menuitem "Autosave"`,
		`button "Rope"`, `button "pencil (icon) (Rope)"`, `button "Tar"`, `button "pencil (icon) (Tar)"`,
		`button "− (decrease Guests)"`, `textbox "Guests" = "2"`, `button "+ (increase Guests)"`, `button "First stop"`, `button "Second stop"`,
		`button "ed bold (icon)"`, `button "ed italic (icon)"`, `Owner Maya`, `textbox "berth"`, `Saving failed.`, `button "Why"`,
	}
	if diff := cmp.Diff(want, body(s.ok(s.open("/application")))); diff != "" {
		t.Fatal(diff)
	}
	s.ok(s.act(s.click("pencil (icon) (Tar)"), s.click("+ (increase Guests)")))
	s.hit("edit tar")
	s.hit("more")

	stale := s.click("b.txt")
	s.evaluate(`document.getElementById('reused').textContent = 'c.txt'`)
	s.failed(s.act(stale), api.NoSuchElement)
	s.failed(s.act(stale), api.NoSuchElement) // also once the new name has been read
}

func TestWhatComponentLibrariesDrawIsToldApart(t *testing.T) {
	t.Parallel()
	want := []string{
		`checkbox "Toggle row (Finn)" checked=false`, `checkbox "Toggle row (Dora)" checked=false`, `Finn | Oslo`, `Dora | Lima`,
		`button "Heron"`, `button "delete (icon) (Heron)"`, `button "Tern"`, `button "delete (icon) (Tern)"`,
		`button "Rope"`, `button "cancel (icon)"`, `button "North"`, `button "South"`, `button "West"`,
		`textbox "Guests" = "2"`, `button "chevron up (icon) (increase Guests)"`,
		`textbox "Rooms" = "1"`, `button "chevron up (icon) (increase Rooms)"`, `textbox ""`,
		`textbox "" = "a.txt"`, `4s ago`, `1 2`, `textbox "(Code cell)"`,
	}
	s := newStage(t, nil)
	if diff := cmp.Diff(want, body(s.ok(s.open("/libraries")))); diff != "" {
		t.Error(diff)
	}
}

func TestWhatOutwaitsAnApplicationThatIsSlowToStart(t *testing.T) {
	t.Parallel()
	s := onPage(t, `Loading…`)
	s.evaluate(fmt.Sprintf(`void setTimeout(() => { document.body.innerHTML = '<button onclick="hit(1)">Files</button>' }, %d)`, (whatWait + 2*recheck).Milliseconds()))
	s.ok(s.act(api.Step{Action: api.Click, What: "Files"}))
	s.hit("1")
}

func TestADialogsTitleIsNoButton(t *testing.T) {
	t.Parallel()
	s := onPage(t, `<dialog id=d><div onmousedown="0" style="cursor:move">Move to Trash</div><p>Really?</p><button>Move to Trash</button></dialog><script>d.showModal()</script>`)
	if diff := cmp.Diff([]string{"(dialog)", "Move to Trash", "Really?", `button "Move to Trash"`}, body(s.view())); diff != "" {
		t.Error(diff)
	}
}

func TestAMessageThatCameAndWentIsToldOnce(t *testing.T) {
	t.Parallel()
	s := newStage(t, map[string]string{
		"/": `<div role=status><p id=o></p><input hidden></div><button onclick="o.textContent = 'Draft kept'; location = '/next'">Leave</button>
			<script>addEventListener('flash', ({ detail }) => { o.textContent = detail; setTimeout(() => { o.textContent = ''; hit(detail) }, 300) })</script>`,
		"/next": `Elsewhere`,
	})
	s.ok(s.open("/"))
	for text, next := range map[string]func() api.Answer{"Row 7 was skipped": s.view, "Import ended": func() api.Answer { return s.find("Leave") }} {
		s.evaluate(`dispatchEvent(new CustomEvent('flash', {detail: '` + text + `'}))`)
		s.hit(text)
		s.ok(next(), "(came and went) "+text)
		if again := s.view(); strings.Contains(again.Page, text) {
			t.Errorf("%q is told twice", text)
		}
	}
	s.ok(s.act(s.click("Leave")), "Elsewhere", "(came and went) Draft kept")
}

func TestChromesReasonForRefusingAFieldIsGiven(t *testing.T) {
	t.Parallel()
	s := onPage(t, `<form><input aria-label=Guests type=number max=8><button>Preview</button></form>`)
	s.ok(s.act(s.typing("Guests", "12"), s.click("Preview")), `= "12" invalid because "Value must be less than or equal to 8."`)
}

func TestAMenuIsNotRepeatedButStaysWithinReach(t *testing.T) {
	t.Parallel()
	const menu = `<nav><a href=/>Home</a> <a href=/boats>Boats</a> <a href=/crew>Crew</a> <a href=/tides>Tides</a> <a href=/bills>Bills</a></nav>`
	s := newStage(t, map[string]string{"/": menu + `Welcome`, "/boats": menu + `<p>Heron is moored at berth 4. <button>Move</button>`, "/tides": `High water`})
	s.ok(s.open("/"))
	if boats := s.ok(s.act(s.click("Boats")), "the same menu", "Heron"); strings.Contains(boats.Page, "Tides") {
		t.Error("the menu is repeated")
	}
	s.ok(s.find("where is heron moored"), "berth 4", `button "Move"`)
	s.ok(s.find("tides"))
	s.ok(s.act(s.click("Tides")), "High water")
}

func TestControlsThatLeftALongLivedPageAreForgotten(t *testing.T) {
	t.Parallel()
	const rounds, each = 12, 250
	s := onPage(t, `<button onclick="hit('kept')">Stays</button><div id=feed></div>`)
	stays := s.click("Stays")
	for range rounds {
		s.evaluate(`feed.innerHTML = '<a href=#>x</a> '.repeat(250)`)
		s.ok(s.view())
	}
	kept := 0
	for number := range s.run.reader.Next() {
		if _, ok := s.run.reader.Control(number); ok {
			kept++
		}
	}
	if numbered := s.run.reader.Next(); numbered < rounds*each || kept > numbered/2 {
		t.Errorf("%d of %d controls are kept, with %d on the page", kept, numbered, each+1)
	}
	s.ok(s.act(stays))
	s.hit("kept")
}
