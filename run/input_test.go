package run

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
)

func TestTypedTextIsFollowedToWhereThePageTakesIt(t *testing.T) {
	t.Parallel()
	s := onPage(t, `<div contenteditable aria-label=Letter onkeydown="event.key == 'Enter' && hit('sent')"
			onblur="hit([...this.children].map((p) => p.localName + p.textContent).join())"><p>Old<p>words</div>
		<section><div><div><p><textarea aria-label=Keys oninput="keys += this.value; this.value = ''; hit(keys + '.')"></textarea><canvas></canvas></div></div></section>
		<p oninput="event.target.nextSibling?.focus(); seat3.value && hit(seat1.value + seat2.value + seat3.value)"
			><input id=seat1 aria-label=Seat maxlength=1><input id=seat2 maxlength=1><input id=seat3 maxlength=1></p>
		<script>let keys = ''</script>`)
	s.ok(s.act(s.typing("Letter", "one\ntwo"), api.Step{Action: api.Type, Text: new("!")}))
	s.ok(s.act(s.typing("Keys", "ls")), "the page took the text")
	s.ok(s.act(s.typing("Seat", "b12")))
	for _, what := range []string{"pone,ptwo!", "ls.", "b12"} {
		s.hit(what)
	}
	s.sent("GET shop /hit/sent", 0)
}

func TestPointerAndKeysDoAllThatWasAsked(t *testing.T) {
	t.Parallel()
	s := onPage(t, `<style>li a { position: relative; left: -9999em } li:hover a { position: static }</style>
		<ul><li>Ferry times <a href=#e onclick="hit('edit')">Edit</a></ul>
		<button onclick="hit([event.shiftKey, event.altKey, event.ctrlKey])">Photo</button>
		<div role=slider tabindex=0 aria-label=Volume aria-valuenow=20 style="height:20px"
			onkeydown="this.ariaValueNow -= {ArrowLeft: 5, ArrowRight: -5}[event.key] ?? 0"></div>
		<canvas style="position:fixed;left:0;top:300px" onmousedown="hit('down' + event.x)"
			onmousemove="if (event.buttons && event.y == 440) hit('corner')" onmouseup="hit('up' + event.x)"></canvas>`)
	s.ok(s.act(s.click("Edit"), api.Step{Action: api.Click, What: "Photo", Key: "Shift+Alt"}))
	s.ok(s.act(api.Step{Action: api.Press, What: "Volume", Key: "ArrowRight"}), `= "25"`)
	s.ok(s.act(typeIn("Volume", "5")), `= "5"`)
	s.failed(s.act(api.Step{Action: api.Drag, Path: []float64{10, 310, 5000, 310, 20, 310}}), api.BadInput)
	s.sent("GET shop /hit/down", 0)
	s.ok(s.act(api.Step{Action: api.Drag, Path: []float64{10, 310, 100, 440, 200, 320}}))
	for _, what := range []string{"edit", "true,true,false", "down10", "corner", "up200"} {
		s.hit(what)
	}
}

func TestAPressIsAimedAgainOnceThePageHasMovedUnderIt(t *testing.T) {
	t.Parallel()
	s := onPage(t, `<p id=notice hidden style="height:99px;margin:0" onclick="hit('notice')">News</p><button onmouseover="notice.hidden = false" onclick="hit('add')">Add</button>`)
	s.ok(s.act(s.click("Add")))
	s.hit("add")
	s.sent("GET shop /hit", 1)
}

func TestCellsAndFramedEditorsTakeTextAtTheFocus(t *testing.T) {
	t.Parallel()
	s := onPage(t, `<div role=grid><div onclick=""><div role=row><div role=gridcell tabindex=-1 onkeydown="hit('cell' + event.key)">Abe</div></div>
			<div role=row><div role=gridcell tabindex=-1>Mia</div></div><div role=row><div role=gridcell tabindex=-1>Zed</div></div></div></div>
		<p>Message</p><div role=toolbar><button>Bold</button></div><div contenteditable></div>
		<iframe srcdoc="<body contenteditable aria-label=Story></body>"></iframe>`)
	s.ok(s.act(clickOn("Abe"), api.Step{Action: api.Type, Text: new("7")}))
	s.hit("cell7")
	s.ok(s.act(typeIn("Message", "Hello")), `"Message" = "Hello"`)
	s.ok(s.act(typeIn("Story", "Once"), api.Step{Action: api.Type, Text: new(" more")}), `= "Once more"`)
}

// zoomSite leaves a profile as a person does who has set the site "zoomed" to 120%.
func zoomSite(profile string) error {
	const zoom = `{"partition": {"per_host_zoom_levels": {"x": {"zoomed.localhost": {"zoom_level": 1}}}}}`
	folder := filepath.Join(profile, "Default")
	return errors.Join(os.Mkdir(folder, 0o700), os.WriteFile(filepath.Join(folder, "Preferences"), []byte(zoom), 0o600))
}

func TestOnAZoomedSiteAPointOfThePictureIsHit(t *testing.T) {
	t.Parallel()
	s := newStage(t, map[string]string{"/": `<button style="position:fixed;left:590px;top:390px;width:20px;height:20px" onclick="hit('there')">+</button>`})
	s.ok(s.heard(s.run.Open(t.Context(), s.who, api.OpenArgs{URL: s.origin("zoomed")})))
	s.ok(s.act(api.Step{Action: api.Click, X: new(720.0), Y: new(480.0)}))
	s.sent("GET zoomed /hit/there", 1)

	var seen atomic.Bool
	defer s.run.Frames(func(watch.Frame) { seen.Store(true) })()
	s.eventually("the owner sees the page", seen.Load)
	s.run.SetController("maya")
	for _, action := range []string{"down", "up"} {
		s.run.Input(watch.Input{Type: "mouse", Action: action, X: 720.0 / 1280, Y: 480.0 / 800})
	}
	s.sent("GET zoomed /hit/there", 2)
}

func TestADropdownIsFoundByALabelOnlyBesideIt(t *testing.T) {
	t.Parallel()
	s := onPage(t, `<p>Office</p><div onclick="list.hidden = false">Please choose</div><ul id=list hidden><li onclick="hit('Bangor')">Bangor</ul>
		<div role=combobox><label for=typed>Floor</label><select hidden></select>Second<input id=typed role=combobox></div>`)
	s.ok(s.view(), `combobox "Floor"`)
	s.ok(s.act(api.Step{Action: api.Select, What: "Office", Option: "Bangor"}))
	s.hit("Bangor")
}

// Each list is marked up as some family of libraries does it.
func TestEqualOptionsAreToldApartByTheirGroup(t *testing.T) {
	t.Parallel()
	groups := func(group string) string {
		return strings.ReplaceAll(group, "@", "Oregon") + strings.ReplaceAll(group, "@", "Maine")
	}
	dropdown := func(name, group string) string {
		return `<div role=combobox aria-label=` + name + ` aria-expanded=false onclick="this.ariaExpanded = true; this.nextSibling.hidden = false">None</div><ul hidden ` +
			`onclick="hit('` + name + `' + event.target.id); this.hidden = true; this.previousSibling.ariaExpanded = false">` + groups(group) + `</ul>`
	}
	s := onPage(t, `<select aria-label=Native onchange="hit('Native' + this.value)"><option>None`+groups(`<optgroup label=@><option value=@>Portland</optgroup>`)+`</select>`+
		dropdown("Nested", `<li role=group aria-label=@><div role=option id=@>Portland</div>`)+
		dropdown("Flat", `<li role=option class=list-subheader>@<li role=option id=@>Portland`)+
		strings.Replace(dropdown("Covered", `<li class=menu-optgroup>@<li><div role=option id=@>Portland</div>`), "<ul ", `<ul style="position:fixed;inset:0;margin:0" `, 1)+
		`<button onclick="this.nextSibling.hidden ^= true">Mute</button><ul hidden onclick="hit('Mute' + event.target.id); this.hidden = true">`+
		groups(`<li class=item-group>@<li id=@>Portland`)+`</ul>`)
	s.ok(s.act(s.click("Mute"))) // it does not say that it is open
	for _, name := range []string{"Mute", "Native", "Nested", "Flat", "Covered"} {
		if tie := s.failed(s.act(s.choice(name, "Portland")), api.NoSuchElement); !strings.Contains(tie.Page, "Oregon Portland | Maine Portland") {
			t.Errorf("%s: the answer does not list the two", name)
		}
		s.ok(s.act(s.choice(name, "Maine Portland")))
		s.hit(name + "Maine")
		s.sent("GET shop /hit/"+name, 1)
	}
}

func TestFilesPassThroughDropZonesAndTheNewerPickers(t *testing.T) {
	t.Parallel()
	s := onPage(t, `<button onclick="showOpenFilePicker({multiple: true}).then((all) => hit('picked' + all.map((one) => one.name)))">Choose</button>
		<button ondragover="return false" ondrop="hit('dropped' + event.dataTransfer.files.length); return false">Zone</button>
		<input type=file aria-label=Portrait onchange="hit('portrait')">
		<button onclick="showSaveFilePicker({suggestedName: 'kept.txt'}).then((file) => file.createWritable()).then(async (to) => { await to.write('words'); to.close() })">Keep</button>`)
	files := []string{"a.txt", "b.txt"}
	for _, name := range files {
		if err := os.WriteFile(filepath.Join(s.who.Workspace, name), []byte(name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for name, arrived := range map[string]string{"Choose": "pickeda.txt,b.txt", "Zone": "dropped2"} {
		upload := api.Step{Action: api.Upload, Element: s.control(name), Files: files}
		s.paused(s.act(upload), api.Uploading)
		s.owner(true)
		s.ok(s.confirm(upload))
		s.hit(arrived)
	}
	s.failed(s.act(api.Step{Action: api.Upload, Element: s.control("Portrait"), Files: files}), api.BadInput)
	s.sent("GET shop /hit/portrait", 0)
	s.ok(s.act(s.click("Keep")))
	s.eventually("the saved file", func() bool {
		content, _ := os.ReadFile(filepath.Join(s.who.Workspace, "downloads", "kept.txt"))
		return string(content) == "words"
	})
}
