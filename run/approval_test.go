package run

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
)

const order = `<form method=post action=/orders><label>Quantity <input name=n value=1></label><button>Place order</button></form>`

func TestAnApprovalFitsOneStepOnce(t *testing.T) {
	s := newStage(t, map[string]string{"/": order, "/orders": "Thanks" + order})
	s.ok(s.open("/"))
	place := s.click("Place order")
	if question := s.paused(s.act(place), api.Irreversible).Question; !strings.Contains(question.Text, `"Quantity": 1`) {
		t.Errorf("the owner is not shown the values: %s", question.Text)
	}
	s.paused(s.confirm(place), api.Irreversible)
	s.owner(true)
	s.ok(s.act(s.typing("Quantity", "100")))
	s.paused(s.confirm(place), api.Irreversible)
	s.sent("POST", 0)

	s.owner(true)
	s.paused(s.act(place), api.Irreversible)
	s.ok(s.confirm(place), "Thanks")
	s.paused(s.confirm(s.click("Place order")), api.Irreversible)
	s.owner(false)
	s.failed(s.confirm(s.click("Place order")), api.Declined)
	s.sent("POST", 1)
}

func TestValuesThatThePageChangesSpoilAnApproval(t *testing.T) {
	s := onPage(t, `<form method=post action=/orders><input type=hidden name=amount value=5 id=a><button>Place order</button></form>`)
	place := s.click("Place order")
	s.paused(s.act(place), api.Irreversible)
	s.owner(true)
	s.evaluate(`document.getElementById('a').value = 5000`)
	s.paused(s.confirm(place), api.Irreversible)
	s.sent("POST", 0)
}

// Nothing in these controls' wording gives them away, so only the wire can.
var caughtLate = map[string]string{
	"fetch":       `<button onclick="hit('input'); fetch('/items/7', {method: 'DELETE'})">·</button>`,
	"later":       `<button onclick="hit('input'); setTimeout(() => fetch('/items/7', {method: 'DELETE'}), 200)">·</button>`,
	"synchronous": `<button onclick="hit('input'); const x = new XMLHttpRequest; x.open('DELETE', '/items/7', false); x.send()">·</button>`,
	"form":        `<form id=f method=post action=/items/7><input type=hidden name=_method value=delete></form><button onclick="hit('input'); f.submit()">·</button>`,
	"new tab":     `<form id=f method=post target=_blank action=/items/7><input type=hidden name=_method value=delete></form><button onclick="hit('input'); f.submit()">·</button>`,
	"confirm":     `<button onclick="hit('input'); confirm('Really?') && fetch('/items/7', {method: 'DELETE'})">·</button>`,
	"worker":      `<button onclick="hit('input'); new Worker(window.URL.createObjectURL(new Blob([work])))">·</button><script>const work = "fetch('" + origin + "/items/7', {method: 'DELETE'})"</script>`,
}

func (s *stage) deletions() int { return s.count("DELETE") + s.count("POST") }

func TestWhatIsCaughtAfterTheInputIsReleasedWithoutNewInput(t *testing.T) {
	for name, page := range caughtLate {
		t.Run(name, func(t *testing.T) {
			s := onPage(t, page)
			step := s.click("·")
			if answer := s.act(step); name != "worker" { // a worker may start after the step has been answered
				s.paused(answer, api.Irreversible)
			}
			s.eventually("the question", func() bool { return s.run.Info().Pause != "" })
			s.paused(s.confirm(step), api.Irreversible)
			if s.deletions() != 0 {
				t.Fatal("it left before the approval")
			}
			s.owner(true)
			s.ok(s.confirm(step))
			s.eventually("the deletion", func() bool { return s.deletions() == 1 })
			s.hit("input")
		})
	}
}

func TestAnotherStepUndoesWhatIsHeld(t *testing.T) {
	for _, name := range []string{"fetch", "synchronous", "form", "new tab", "confirm"} {
		t.Run(name, func(t *testing.T) {
			s := onPage(t, caughtLate[name]+`<button onclick="this.textContent = 'Shown'">Details</button>`)
			s.paused(s.act(s.click("·")), api.Irreversible)
			s.owner(true)
			s.ok(s.act(s.click("Details")), "Shown")
			if s.deletions() != 0 {
				t.Error("the held request left")
			}
		})
	}
}

func TestARequestThatThePageGaveUpOnHasNoEffect(t *testing.T) {
	s := onPage(t, `<button onclick="fetch('/items/7', {method: 'DELETE', signal: AbortSignal.timeout(1500)}).catch(() => hit('gave up'))">·</button>`)
	step := s.click("·")
	s.paused(s.act(step), api.Irreversible)
	s.hit("gave up")
	s.owner(true)
	s.failed(s.confirm(step), api.NoEffect)
	s.sent("DELETE", 0)
}

func TestEveryWayOfActingIsJudged(t *testing.T) {
	s := onPage(t, order+`<select aria-label=Role onchange="fetch('/members/3', {method: 'DELETE'})"><option>Guest<option>None</select>
		<div role=button draggable=true>Report</div><div role=button ondragover="event.preventDefault()" ondrop="fetch('/files/1', {method: 'DELETE'})">Shelf</div>
		<button onclick="prompt('Name?') && fetch('/files/2', {method: 'DELETE'})">Label</button>
		<button style="position:fixed;left:600px;top:400px;width:99px;height:40px">Pay now</button>`)
	for _, step := range []api.Step{
		s.typing("Quantity", "2\n"),
		{Action: api.Press, Key: "Enter", Element: s.control("Quantity")},
		{Action: api.Click, X: new(650.0), Y: new(420.0)},
		{Action: api.Drag, Element: s.control("Report"), To: s.control("Shelf")},
		s.choice("Role", "none"),
	} {
		s.paused(s.act(step), api.Irreversible)
	}
	s.ok(s.act(s.click("Label")), "Name?")
	s.paused(s.act(api.Step{Action: api.Dialog, Accept: new(true), Text: new("x")}), api.Irreversible)
	if s.deletions() != 0 {
		t.Error("a request left")
	}
}

func TestAReloadThatPostsAgainPauses(t *testing.T) {
	s := onPage(t, order)
	place := s.click("Place order")
	s.paused(s.act(place), api.Irreversible)
	s.owner(true)
	s.ok(s.confirm(place))
	s.paused(s.act(api.Step{Action: api.Reload}), api.Irreversible)
	s.sent("POST", 1)
}

func TestPolicyFlags(t *testing.T) {
	t.Run("chat approval needs a pause first", func(t *testing.T) {
		s := onPage(t, order, api.Policy{ChatApproval: true})
		place := s.click("Place order")
		s.paused(s.confirm(place), api.Irreversible)
		s.ok(s.confirm(place))
		s.sent("POST", 1)
	})
	t.Run("a trusted host does not pause", func(t *testing.T) {
		s := onPage(t, order, api.Policy{TrustSites: []string{"shop.localhost"}})
		s.ok(s.act(s.click("Place order")))
		s.sent("POST", 1)
	})
	t.Run("strict pauses on any change and any further site", func(t *testing.T) {
		s := onPage(t, `<form method=post action=/search><button>Search</button></form>`, api.Policy{Strict: true})
		s.paused(s.act(s.click("Search")), api.Irreversible)
		other := api.OpenArgs{URL: s.origin("other")}
		s.paused(s.run.Open(t.Context(), s.who, other), api.LeavingSite)
		s.sent("POST", 0)
		s.sent("GET other", 0)
		s.owner(true)
		s.ok(s.run.Open(t.Context(), s.who, other))
	})
	t.Run("blocked sites get no request", func(t *testing.T) {
		s := onPage(t, `<img src="@other/pixel"><a href="@other/">Link</a> <a href=/out>Redirect</a>`, api.Policy{BlockSites: []string{"other.localhost"}})
		s.mux.Handle("/out", http.RedirectHandler(s.origin("other"), http.StatusFound))
		s.failed(s.act(s.click("Link")), api.BlockedSite)
		s.failed(s.act(s.click("Redirect")), api.BlockedSite)
		s.failed(s.run.Open(t.Context(), s.who, api.OpenArgs{URL: s.origin("engine")}), api.BlockedSite)
		s.ok(s.view(), "Redirect")
		s.sent("GET other", 0)
	})
}

func TestLeavingTheSite(t *testing.T) {
	pages := map[string]string{
		"/":     `<a href="@other/away" target=_blank>Partner</a> <button onclick="location = '@other/away'">Offer</button> <button onclick="a.click()">Proxy</button><a id=a href="@other/away"></a>`,
		"/away": `<title>Far title</title>Far text`,
	}
	for _, name := range []string{"Partner", "Proxy"} {
		t.Run("a link pauses before any request: "+name, func(t *testing.T) {
			s := newStage(t, pages)
			s.ok(s.open("/"))
			link := s.click(name)
			s.paused(s.act(link), api.LeavingSite)
			s.sent("GET other", 0)
			s.owner(true)
			s.ok(s.confirm(link), "Far text")
		})
	}
	t.Run("a page that took itself there is withheld", func(t *testing.T) {
		s := newStage(t, pages)
		s.ok(s.open("/"))
		s.paused(s.act(s.click("Offer")), api.LeavingSite)
		s.paused(s.act(api.Step{Action: api.Press, Key: "Enter"}), api.LeavingSite)
		s.ok(s.act(api.Step{Action: api.Back}), "Offer")
		offer := s.click("Offer")
		s.paused(s.act(offer), api.LeavingSite)
		s.neverSaid("Far t")
		s.owner(true)
		s.ok(s.confirm(offer), "Far text")
	})
}

func TestUploads(t *testing.T) {
	s := onPage(t, `<input type=file aria-label=Photo onchange="this.files[0].text().then(hit)">`)
	for name, content := range map[string]string{"me.txt": "portrait", ".env": "secret"} {
		if err := os.WriteFile(filepath.Join(s.who.Workspace, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(".env", filepath.Join(s.who.Workspace, "plain")); err != nil {
		t.Fatal(err)
	}
	upload := api.Step{Action: api.Upload, Element: s.control("Photo")}
	for _, upload.File = range []string{".env", "plain", "..", ".", "missing", os.Args[0]} {
		s.failed(s.act(upload), api.BadInput)
	}
	upload.File = "me.txt"
	s.paused(s.act(upload), api.Uploading)
	s.owner(true)
	s.ok(s.confirm(upload), "me.txt")
	s.hit("portrait")
}

func TestAskWaitsForTheOwnersWords(t *testing.T) {
	s := onPage(t, `<button>Next</button>`)
	asked := s.paused(s.act(api.Step{Action: api.Ask, Text: new("Which plan?")}), api.Asked)
	s.paused(s.act(s.click("Next")), api.Asked)
	go func() { _ = s.run.Reply(api.Reply{ID: asked.Question.ID, Approve: true, Text: "the blue one"}) }()
	s.ok(s.act(api.Step{Action: api.Wait}), "the blue one")
}

func TestAGuestsRequestsWaitForTheOwnerAndTheOwnersDoNot(t *testing.T) {
	s := onPage(t, `<button style="position:fixed;inset:0;width:100%" onclick="fetch('/items/7', {method: 'DELETE'})">·</button>`)
	click := func() {
		s.run.Input(watch.Input{Type: "mouse", Action: "down", X: 0.5, Y: 0.5})
		s.run.Input(watch.Input{Type: "mouse", Action: "up", X: 0.5, Y: 0.5})
	}
	s.run.SetController("maya")
	s.failed(s.act(s.click("·")), api.PersonDriving)
	click()
	s.sent("DELETE", 1)

	s.run.SetController("linh")
	click()
	s.eventually("the question", func() bool { return s.run.Info().Pause == api.Irreversible })
	s.sent("DELETE", 1)
	s.owner(true)
	s.sent("DELETE", 2)
}

func TestTheQuestionLeadsWithWhatChangedAndQuotesTheDialog(t *testing.T) {
	s := onPage(t, `<title>Corner shop</title><dialog open>Move the shop?<form method=post action=/shop><label>Name <input value=Acme></label><label>Town <input value=Oslo></label>
		<div role=combobox aria-label=Owner><input type=hidden value=7>Sales</div><button>Save</button></form></dialog>`)
	s.ok(s.act(s.typing("Town", "Bergen")))
	got := s.paused(s.act(s.click("Save")), api.Irreversible).Text()
	for _, want := range []string{"Page: Corner shop\n", `Click "Save" in the dialog "Move the shop?`, "Field \"Town\": Bergen\nField \"Name\": Acme\nField \"Owner\": Sales\n"} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in %s", want, got)
		}
	}
	if strings.Contains(got, "download") {
		t.Errorf("a held form is taken for a download: %s", got)
	}
}
