package run

import (
	"slices"
	"strings"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
)

func TestACardNamesTheRightItemOrNone(t *testing.T) {
	const (
		people  = `<table><tr><td><input type=checkbox aria-label=Pick><td>Sam Doe<tr><td><input type=checkbox aria-label=Other><td>Kim Roe</table>`
		files   = `<table><tr><td><input type=checkbox checked aria-label=Keep><td>notes.txt</table>`
		asks    = `<dialog id=ask>Are you sure? <button>Delete now</button></dialog>`
		selects = `onclick="this.classList.toggle('selected')"`
		menu    = `<ul id=menu class=context-menu hidden style="position:fixed;top:200px"><li><a href=#>Delete it</a></ul>
			<script>oncontextmenu = (event) => { event.preventDefault(); menu.hidden = false }</script>`
	)
	for name, c := range map[string]struct {
		page, steps string // the steps click, or with ">" right-click, and the last pauses
		want        []string
	}{
		"a pane is no row": {`<div class=pane>Folders <button>Fold</button></div><div class=pane role=main>From To <button>Send</button></div>`, "Send", nil},
		"nor is a tab's page": {
			`<div class=page>Members <button onclick=ask.showModal()>Tidy</button></div><div class=page hidden>Versions <button>Tidy</button></div>` + asks, "Tidy|Delete now", nil,
		},
		"nor is a status bar":       {people + `<div id=pageFooter><table><tr><td>Free: 7 GB<td><button>Purge</button></table></div>`, "Pick|Purge", nil},
		"a card among others is":    {`<div class=card>Fern <button>Delete</button></div><div class=card>Moss <button>Restore</button></div>`, "Delete", []string{"Fern"}},
		"so is a table's only row":  {`<table><tr><td>Fern<td><button>Delete</button></table>`, "Delete", []string{"Fern"}},
		"and a row with a form":     {`<table><tr><td>Fern<td><form method=post><input type=submit value=Delete></form></table>`, "Delete", []string{"Fern"}},
		"and a row in a dialog":     {`<dialog open><table><tr><td>Fern<td><button>Delete</button></table></dialog>`, "Delete", []string{"Fern"}},
		"ticks that came with it":   {`<button>Delete</button>` + files + people, "Pick|Delete", []string{"Sam Doe"}},
		"another list's ticks":      {`<section>` + people + `</section><section><button>Delete</button>` + strings.Replace(files, "checked", "", 1) + `</section>`, "Pick|Delete", nil},
		"ticks beside another form": {people + `<form method=post><input aria-label=Note><button>Send</button></form>`, "Pick|Send", nil},
		"ticks beside a panel":      {people + `<div><input aria-label=Host><input aria-label=Port><button>Send</button></div>`, "Pick|Send", nil},
		"ticks and the settings":    {people + `<button onclick=ask.showModal()>Settings</button>` + asks, "Pick|Settings|Delete now", nil},
		"ticks and a whole list":    {people + `<button>Delete all</button>`, "Pick|Delete all", nil},
		"ticks and a new record":    {people + `<button onclick=ask.showModal()>New team</button>` + asks, "Pick|New team|Delete now", nil},
		"ticks and their dialog":    {people + `<button onclick=ask.showModal()>Tidy</button>` + asks, "Pick|Tidy|Delete now", []string{"Sam Doe"}},
		"a row selected by class":   {`<button>Delete</button><table><tr ` + selects + `><td>Fern<tr><td>Moss</table>`, "Fern|Delete", []string{"Fern"}},
		"a sidebar's own selection": {
			`<nav><button>Purge</button><ul role=tree><li role=treeitem aria-selected=true>Drafts<li role=treeitem>Sent</ul></nav>` + people, "Pick|Purge", []string{"Drafts"},
		},
		"is not the page's":           {`<nav><ul role=tree><li role=treeitem aria-selected=true>Drafts</ul></nav><div role=toolbar><button>Purge</button></div>`, "Purge", nil},
		"a context menu's entry":      {`<ul><li><a href=#>music</a><li><a href=#>films</a></ul>` + people + menu, "Pick|>music|Delete it", []string{"music"}},
		"a context menu's selection":  {people + menu, "Pick|Other|>Other|Delete it", []string{"Sam Doe", "Kim Roe"}},
		"a frame that a row opened":   {`<table><tr><td>Fern<td><button onclick="pane.src='/frame'">Open</button></table><iframe id=pane></iframe>`, "Open|Delete now", []string{"Fern"}},
		"the frame's next document":   {`<table><tr><td>Fern<td><button onclick="pane.src='/frame'">Open</button></table><iframe id=pane></iframe>`, "Open|Next|Delete that", nil},
		"a frame that was there then": {`<table><tr><td>Fern<td><button>Open</button></table><iframe src=/frame></iframe>`, "Open|Delete now", nil},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t, map[string]string{"/": c.page, "/frame": `<button>Delete now</button><a href=/next>Next</a>`, "/next": `<button>Delete that</button>`})
			s.ok(s.open("/"))
			var answer api.Answer
			for name := range strings.SplitSeq(c.steps, "|") {
				name, isRight := strings.CutPrefix(name, ">")
				s.view()
				step := s.click(name)
				if isRight {
					step.Action = api.RightClick
				}
				answer = s.act(step)
			}
			s.paused(answer, api.Irreversible)
			if items := s.asked("").Items; !slices.Equal(items, c.want) {
				t.Errorf("the card names %q, want %q", items, c.want)
			}
		})
	}
}

func TestAnEditOutlastsTheRedrawingOfItsForm(t *testing.T) {
	s := onPage(t, `<form method=post action=/issues/6><div id=part></div><button>Save</button></form><script>
		const draw = (done) => part.innerHTML = '<select name=status aria-label=Status onchange=draw(true)><option>New<option' + (done ? ' selected' : '') + '>Done</select>'
		draw()</script>`)
	s.ok(s.act(s.choice("Status", "Done")))
	s.paused(s.act(s.click("Save")), api.Irreversible)
	if edits := s.asked("").Edits; !slices.Equal(edits, []watch.Edit{{Name: "Status", From: "New", To: "Done"}}) {
		t.Errorf("the card shows %+v", edits)
	}
}

func TestAListsFilterIsNoEdit(t *testing.T) {
	s := onPage(t, `<input placeholder="Filter the list"><button>Delete</button>`)
	s.ok(s.act(s.typing("Filter", "txt")))
	s.paused(s.act(s.click("Delete")), api.Irreversible)
	if edits := s.asked("").Edits; len(edits) > 0 {
		t.Errorf("the card shows %+v", edits)
	}
}

func TestAMenuItemAndItsOnlyButtonAreOneControl(t *testing.T) {
	s := onPage(t, `<ul><li role=menuitem><a role=button href=# onclick="hit('reply')">Reply</a><li role=menuitem><a role=button href=#>Print</a></ul>`)
	s.ok(s.act(api.Step{Action: api.Click, What: "Reply"}))
	s.hit("reply")
}

func TestAChangeOfAccessIsAGrant(t *testing.T) {
	const saves = `onclick="fetch('/settings', {method: 'PUT'})"`
	form := func(field string) string { return `<form method=post>` + field + `<button>Save</button></form>` }
	for name, c := range map[string]struct {
		page, steps string
		want        api.Harm
	}{
		"a tick":                   {form(`<label><input type=checkbox>Public</label>`), "Public|Save", api.HarmGrant},
		"in German":                {form(`<label><input type=checkbox>Öffentlich</label>`), "Öffentlich|Save", api.HarmGrant},
		"a list":                   {form(`<select aria-label=Self-registration><option>off<option>automatic</select>`), "Self-registration=automatic|Save", api.HarmGrant},
		"a list's choice":          {form(`<select aria-label=Readers><option>Team<option>Everyone</select>`), "Readers=Everyone|Save", api.HarmGrant},
		"a tick that saves itself": {`<label><input type=checkbox ` + saves + `>Public</label>`, "Public", api.HarmGrant},
		"a key in its name":        {`<button ` + saves + `>Reset API key</button>`, "Reset", api.HarmGrant},
		"a key in its heading":     {`<h4>Feed access key</h4><button ` + saves + `>Reset</button>`, "Reset", api.HarmGrant},
		"another tick":             {form(`<label><input type=checkbox>Weekly digest</label>`), "Weekly|Save", api.HarmSave},
		"another reset":            {`<h4>Counters</h4><button ` + saves + `>Reset</button>`, "Reset", api.HarmSave},
	} {
		t.Run(name, func(t *testing.T) {
			s := onPage(t, c.page)
			for step := range strings.SplitSeq(c.steps, "|") {
				if name, option, isChoice := strings.Cut(step, "="); isChoice {
					s.act(s.choice(name, option))
				} else {
					s.act(s.click(name))
				}
			}
			if harm := s.asked("").Harm; harm != c.want {
				t.Errorf("the harm is %s, want %s", harm, c.want)
			}
		})
	}
}
