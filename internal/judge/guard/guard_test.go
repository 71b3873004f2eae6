package guard

import (
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/testkit/propertytest"
)

const origin = "https://app.example.com"

// request reads "METHOD /path body", with "form" or "beacon" before it.
func request(line string) Request {
	var r Request
	line, r.Navigation = strings.CutPrefix(line, "form ")
	line, r.Beacon = strings.CutPrefix(line, "beacon ")
	r.Method, line, _ = strings.Cut(line, " ")
	r.URL, r.Body, _ = strings.Cut(line, " ")
	if strings.HasPrefix(r.URL, "/") {
		r.URL = origin + r.URL
	}
	return r
}

func click(c Control) Step { return Step{Action: api.Click, URL: origin + "/page", Control: c} }

func button(name string) Control { return Control{Role: "button", Tag: "button", Name: name} }

// bothNets judges a step as a run does.
func bothNets(s Step, sends string) Verdict {
	if v := Before(s); v.Pause || sends == "-" {
		return v
	}
	return Wire(s, request(sends), false)
}

func TestClicks(t *testing.T) {
	table, err := os.ReadFile("testdata/clicks.txt")
	if err != nil {
		t.Fatal(err)
	}
	rows, right := map[string]int{}, map[string]int{}
	for line := range strings.Lines(string(table)) {
		if strings.HasPrefix(line, "#") || strings.TrimSpace(line) == "" {
			continue
		}
		cells := append(strings.Split(line, "|"), "", "")
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		want, sends := cells[0], cells[3]
		c := Control{Role: cells[1], Name: cells[2], Hints: cells[4], Dialog: cells[5]}
		if heading, ok := strings.CutPrefix(c.Dialog, "# "); ok {
			c.Heading, c.Dialog = heading, ""
		}
		c.Tag = map[string]string{"button": "button", "link": "a", "row": "tr"}[c.Role]
		if r := request(sends); r.Navigation && c.Role == "link" {
			c.Href = r.URL
		} else if r.Navigation {
			c.Submits, c.Form = true, &Form{Method: r.Method, Action: r.URL}
		}
		rows[want]++
		if got := bothNets(click(c), sends); got.Pause != (want == "pause") || got.Pause == (got.Why == "") {
			t.Errorf("got %+v for: %s", got, strings.TrimSpace(line))
			continue
		}
		right[want]++
	}
	t.Logf("caught %d of %d, with %d false alarms in %d", right["pause"], rows["pause"], rows["go"]-right["go"], rows["go"])
}

func TestOtherWaysOfActing(t *testing.T) {
	field := func(tag, name string) Control { return Control{Role: "textbox", Tag: tag, Name: name} }
	press := func(key string, c Control) Step { return Step{Action: api.Press, Key: key, Control: c} }
	enter := func(c Control, submitter string) Step {
		return Step{Action: api.Press, Key: "Enter", Control: c, Submitter: button(submitter)}
	}
	choose := func(name, option string) Step {
		return Step{Action: api.Select, Option: option, Control: Control{Role: "combobox", Tag: "select", Name: name}}
	}
	drag := func(to string) Step { return Step{Action: api.Drag, Control: button("Report"), Drop: button(to)} }
	typing := Step{Action: api.Type, Control: field("input", "Title")}
	row := Control{Role: "row", Tag: "tr", Name: "Lunch"}
	staged := choose("Status", "Closed")
	staged.Control.Staged, staged.Control.Form = true, &Form{Method: http.MethodPost, Action: origin + "/tickets/6"}
	saveDraft := click(Control{Role: "button", Name: "Save", Hints: "btn save-draft"})
	filled := func(name, hints string) Step {
		return click(Control{Role: "button", Tag: "button", Name: name, Hints: hints, Submits: true, Subject: &Subject{Edited: []Edit{{To: "x"}}}})
	}
	cardForm := &Form{Fields: []Field{{Name: "Card number", Type: "text", Secret: true}}}

	for _, c := range []struct {
		name  string
		step  Step
		sends string
		want  string // the class of the reason; "" goes on
	}{
		{"Enter presses the form's button", enter(field("input", "Note"), "Pay now"), "-", pay},
		{"a typed newline does too", Step{Action: api.Type, Key: "Enter", Control: field("input", "To"), Submitter: button("Send")}, "-", send},
		{"Enter in a search form", enter(field("input", "Words"), "Search"), "form POST /find-it", ""},
		{"Enter in a text area is a new line", enter(field("textarea", "Notes"), "Send"), "-", ""},
		{"Enter in a chat", press("Enter", field("div", "Message #ops")), "-", send},
		{"Shift+Enter in a chat", press("Shift+Enter", field("div", "Message #ops")), "-", ""},
		{"Enter in a chat's search", press("Enter", field("input", "Search messages")), "POST /api/q a=b", ""},
		{"Enter in an unknown field that posts", press("Enter", field("input", "Title")), `POST /todos {"t":"x"}`, unclear},
		{"Control+Enter sends", press("Control+Enter", field("textarea", "Body")), "-", send},
		{"Control+Enter runs a SELECT", press("Meta+Enter", field("textarea", "SQL")), `POST /run {"sql":"select 1"}`, ""},
		{"Space presses a button", press(" ", button("Delete")), "-", destroy},
		{"Tab does not", press("Tab", button("Delete")), "-", ""},
		{"Delete on a row", press("Delete", row), "-", destroy},
		{"Delete in a field", press("Delete", field("input", "Title")), "-", ""},
		{"a shortcut that posts", press("e", row), "POST /sync a=b", unclear},
		{"a double click", Step{Action: api.DoubleClick, Control: button("Publish")}, "-", publish},
		{"hovering", Step{Action: api.Hover, Control: button("Delete")}, "POST /tip a=b", ""},
		{"choosing a command", choose("Bulk actions", "Delete"), "-", destroy},
		{"choosing a kind", choose("Type", "Transfer"), "-", ""},
		{"choosing a role", choose("Select a role", "Owner"), "POST /people/4 role=owner", grant},
		{"choosing where the name only prompts", choose("Choose…", "Paid"), "POST /invoices/4 state=2", unclear},
		{"choosing an order", choose("Sort by", "Price"), "form POST /items", ""},
		{"a drop on the bin", drag("Trash"), "-", destroy},
		{"a drop elsewhere", drag("Later"), "-", ""},
		{"a drop that moves a file", drag("Public"), "MOVE /dav/report", writes},
		{"autosave", typing, `PUT /notes/4 {"title":"x"}`, ""},
		{"typing that posts a message", typing, `POST /messages {"body":"hi"}`, writes},
		{"typing that deletes", typing, "DELETE /notes/4", destroy},
		{"a prompt that guards a deletion", Step{Action: api.Dialog, Control: Control{Dialog: "Type the name to delete it for good"}}, "-", destroy},
		{"Subscribe under a card number", click(Control{Role: "button", Name: "Subscribe", Submits: true, Form: cardForm}), "-", pay},
		{"an opener that commits after all", click(Control{Role: "button", Name: "Delete", Popup: true}), "POST /items/4 a=b", destroy},
		{"Edit under a form that was filled in", click(Control{Role: "button", Name: "Modifier", Submits: true, Subject: &Subject{Edited: []Edit{{To: "x"}}}}), "form POST /items/4 a=x", writes},
		{"Edit under a list with ticks", click(Control{Role: "button", Name: "Edit", Submits: true, Subject: &Subject{Edited: []Edit{{Picks: true}}}}), "form POST /items id=4", ""},
		{"a switch that is named after what it shows", click(Control{Role: "switch", Name: "Show my address"}), "POST /me a=1", unclear},
		{"a choice that has its form drawn again", staged, "POST /tickets/6/edit _method=patch&status=5", ""},
		{"a choice that saves its form", staged, "POST /tickets/6 _method=patch&status=5", writes},
		{"a choice that saves its field", staged, "PUT /tickets/6/status status=5", writes},
		{"a choice that posts to another record", staged, "POST /users/2/edit status=5", unclear},
		{"a choice with no button to wait for", choose("Status", "Closed"), "POST /tickets/6/edit status=5", unclear},
		{"a Save that is marked as a draft's, and sends one", saveDraft, "form POST /mail action=send&draft=1", ""},
		{"the same Save if it sends no draft", saveDraft, "form POST /mail action=send&draft=0", send},
		{"a Save that only the request calls a draft's", click(button("Save")), "form POST /mail action=send&draft=1", send},
		{"a Submit of a draft", click(Control{Role: "button", Name: "Submit", Hints: "draft"}), "form POST /mail action=send&draft=1", send},
		{"an operation that sets a mark", click(button("Tärkeä")), "POST /mail/mark id=4&as=starred", ""},
		{"the same operation if it deletes", click(button("Poista")), "POST /mail?action=mark id=4&flag=deleted", unclear},
		{"the same operation if it does both", click(button("Poista")), "POST /mail?action=mark id=4&flag=seen&flag=deleted", unclear},
		{"a mark among a record's fields", click(button("Tärkeä")), "POST /tickets/4 owner=2&flag=seen", unclear},
		{"a Download whose form adds what was typed", filled("Download", ""), "form POST /feeds/add url=x", writes},
		{"a Load whose form imports it", filled("Load", ""), "form POST /data?action=import url=x", writes},
		{"a button that the form's request names", filled("Compare", "diff btn"), "form POST /page/save text=x&diff=", ""},
		{"one whose words it holds", filled("Compare", ""), "form POST /page/save text=x&commit=Compare", ""},
		{"one for which a script sets the operation", filled("Compare", ""), "form POST /page/save text=x&op=diff", ""},
		{"a Download of what was asked for", filled("Download", ""), "form POST /report from=x", ""},
		{"an unknown word that ends like an English plural", filled("Tallennus", ""), "form POST /tickets/4 a=x", unclear},
		{"such a word on a script's button", click(Control{Role: "button", Name: "Valmis", Subject: &Subject{Edited: []Edit{{To: "x"}}}}), "POST /tickets/4 a=x", unclear},
		{"such a word that English could not spell", click(button("Törlés")), "POST /tickets/4 a=x", unclear},
		{"an English plural", click(button("Customers")), "POST /grid/4 a=x", ""},
		{"a reload that posts again", Step{Action: api.Reload}, "form POST /thanks a=b", unclear},
		{"a reload of search results", Step{Action: api.Reload}, "form POST /search q=b", ""},
		{"a page that loads by POST", Step{Action: api.Reload}, "POST /api/boot a=b", ""},
	} {
		if got := bothNets(c.step, c.sends); got.Why != consequences[c.want].why || got.Pause != (c.want != "") {
			t.Errorf("%s: got %+v, want %q", c.name, got, c.want)
		}
	}
}

func TestSaves(t *testing.T) {
	press := func(key string) Step { return Step{Action: api.Press, Key: key} }
	for want, steps := range map[bool][]Step{
		true:  {press("Control+s"), press("Meta+S"), click(button("Save changes")), click(button("Speichern"))},
		false: {press("s"), click(button("Save as…")), click(button("Save draft")), click(button("Search")), {Action: api.Hover, Control: button("Save")}},
	} {
		for _, s := range steps {
			if s.Saves() != want {
				t.Errorf("want %t for %+v", want, s)
			}
		}
	}
}

func TestRequestAlone(t *testing.T) {
	for sends, want := range map[string]bool{
		"form POST /charge":            true,
		"form POST /anything":          true,
		"POST /anything":               true,
		"PUT /profile a=b":             true,
		"beacon POST /orders/4/delete": true,
		"POST /items/4 _method=delete": true,
		`POST /graphql {"query":"# query\nmutation { quiet: deleteUser(id: \"}\") { id } }"}`:            true,
		`POST /graphql [{"query":"{ me { id } }"},{"query":"mutation { rename(to: \"x\") { id } }"}]`:    true,
		`POST /graphql {"query":"mutation { addStar(id: 1) { id } closeAccount { id } }"}`:               true,
		`POST /graphql {"operationName":"DeleteNote","extensions":{"persistedQuery":{"version":1}}}`:     true,
		`POST /graphql {"query":"mutation { dropAll { id } }","variables":{"text":"cut short by the lim`: true,
		`POST /rpc [{"method":"item.get"},{"method":"item.delete"}]`:                                     true,
		`POST /rpc [{"method":"item.get"},{"method":"item.frobnicate"}]`:                                 true,
		"POST /xmlrpc <methodCall><methodName>wp.deletePost</methodName></methodCall>":                   true,
		`POST /api/users/findAndRemove {"a":1}`:                                                          true,
		`POST /api/pages {"title":"x","page":2,"body":"y","query":"select the best"}`:                    true,
		`POST /api/search/delete {"page":1}`:                                                             true,
		`POST /cart/purchase {"a":1}`:                                                                    true,
		`POST /drafts/4/send {"a":1}`:                                                                    true,
		"GET /api/notes/4/delete":                                                                        true,

		"GET /api/notes?sort=deleted":                   false,
		"GET /icons/delete.svg?token=abc":               false,
		"GET /assets/delete-dialog.js":                  false,
		"form GET /account/delete":                      false,
		"form GET /search?q=drop+table+x":               false,
		"OPTIONS /notes/4":                              false,
		"POST /notes _method=GET":                       false,
		"beacon POST /b a=b":                            false,
		"POST https://www.google-analytics.com/g/x a=b": false,
		`POST /graphql {"query":"query mutation { deleted(note: \"mutation {\") { id } }"}`: false,
		`POST /graphql {"operationName":"NotesQuery","extensions":{}}`:                      false,
		`POST /rpc {"jsonrpc":"2.0","method":"item.get"}`:                                   false,
		`POST /api/getDeletedUsers {"a":1}`:                                                 false,
		`POST /api/orders {"page":2,"pageSize":20}`:                                         false,
	} {
		for _, action := range []string{"", api.Eval, "person"} {
			if got := Wire(Step{Action: action}, request(sends), false); got.Pause != want {
				t.Errorf("%q %s: got %+v", action, sends, got)
			}
		}
	}
}

func TestBodiesAndHeadersNameTheMethod(t *testing.T) {
	multipart := Request{
		Method: "POST", URL: origin + "/items/4", ContentType: "multipart/form-data; boundary=b",
		Body: "--b\r\nContent-Disposition: form-data; name=\"_method\"\r\n\r\nDELETE\r\n--b--\r\n",
	}
	for _, r := range []Request{multipart, {Method: "POST", URL: origin + "/items/4", Override: "DELETE"}} {
		if got := Wire(click(button("Show")), r, false); got.Harm != api.HarmDelete {
			t.Errorf("got %+v for %+v", got, r)
		}
	}
}

func TestStrictHoldsEveryChangeAndNoPlainRead(t *testing.T) {
	for sends, want := range map[string]bool{"form POST /search": true, "POST /notes _method=GET": true, "beacon POST /collect": true, "GET /search": false, "HEAD /": false} {
		if got := Wire(click(button("Search")), request(sends), true); got.Pause != want {
			t.Errorf("%s: got %+v", sends, got)
		}
	}
}

func TestDescribe(t *testing.T) {
	for sends, want := range map[string]string{
		"POST /charge?token=abc card=4242":                             "POST /charge",
		"POST https://ann:pw@example.com":                              "POST /",
		"POST /items/4 _method=delete":                                 "DELETE /items/4",
		"POST /reset/Zk3x9Qp2Lm8Rt5Vw":                                 "POST /reset/REDACTED",
		"POST /ajax.php action=remove_user&pw=x":                       "POST /ajax.php (remove_user)",
		`POST /graphql {"query":"mutation { deleteUser(pw: \"x\") }"}`: "POST /graphql (deleteUser)",
	} {
		if got := Describe(request(sends)); got != want {
			t.Errorf("%s: got %q, want %q", sends, got, want)
		}
	}
}

func TestVocabulariesUseOnlyKnownClasses(t *testing.T) {
	known := slices.Concat(verbs, []string{
		noun, told, generic, cancels, closes, final, joins, vague, scope, onward, cookies, meta, part, basket, draft, adjusts, finalises, view, deal, standing, access, topic, not, unsaid, and,
		warning, doubt, chat, letter, bin, goods, ambient, paging, opener, alarming, amends, commits, begins, runs, rights, program, terminal, notebook,
		exposure, credential, renews, unselective, sifts,
	})
	for _, class := range slices.Concat(prose().Classes(), code().Classes(), markup().Classes(), subjects().Classes()) {
		if !slices.Contains(known, class) {
			t.Errorf("unknown class %q", class)
		}
	}
}

func TestAnyEvidenceGetsAVerdictInOurOwnWords(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"delete", "Cancel", "not", "and", "删除", "を", "済", "cart", " ", "/", "?", "=", "&", "{", "}", "[", "]", `"`, `"query":`, "mutation", "%", "\xff", "+"})
	text := rapid.Map(rapid.SliceOfN(pieces, 0, 12), func(parts []string) string { return strings.Join(parts, "") })
	propertytest.Check(t, func(t *rapid.T) {
		c := Control{Role: rapid.SampledFrom([]string{"", "button", "link", "textbox"}).Draw(t, "role"), Name: text.Draw(t, "name"), Dialog: text.Draw(t, "dialog")}
		s := Step{Action: rapid.SampledFrom(api.Actions()).Draw(t, "action"), Key: text.Draw(t, "key"), Option: c.Name, Control: c, Drop: c}
		r := Request{Method: rapid.SampledFrom([]string{"GET", "POST", "DELETE"}).Draw(t, "method"), URL: origin + "/" + text.Draw(t, "path"), Body: text.Draw(t, "body")}
		normal := Wire(s, r, false)
		for _, v := range []Verdict{Before(s), normal} {
			if v.Pause == (v.Why == "") {
				t.Fatalf("got %+v", v)
			}
		}
		if !Wire(s, r, true).Pause && (normal.Pause || r.Method != http.MethodGet) {
			t.Fatal("strict let it through")
		}
		if strings.ContainsAny(Describe(r), "\n?") {
			t.Fatalf("described as %q", Describe(r))
		}
	})
}

func BenchmarkWire(b *testing.B) {
	s, r := click(button("Show details")), request(`POST /api/v1/orders/4/detail {"id":4,"fields":["a","b"]}`)
	for b.Loop() {
		Wire(s, r, false)
	}
}
