package extract

import (
	"bytes"
	"context"
	"encoding/json"
	"image/jpeg"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/google/go-cmp/cmp"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/testkit/launchtest"
	"github.com/roombrowser/roombrowser/view"
)

var browser *chrome.Browser

func TestMain(m *testing.M) {
	profile, err := os.MkdirTemp("", "extract")
	if err == nil {
		browser, err = chrome.Launch(context.Background(), launchtest.TestOptions(profile))
	}
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(profile)
	defer browser.Close()
	m.Run()
}

// open shows body in a new tab. Its links lead to https://a.test.
func open(t *testing.T, body string) *chrome.Tab {
	t.Helper()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><meta charset=utf-8><base href="https://a.test/docs/">`+body)
	}))
	t.Cleanup(site.Close)
	script, _ := view.Scripts()
	tab, err := browser.OpenTab(t.Context(), &chrome.Setup{Device: chrome.Desktop, Script: script})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(tab.Close)
	loaded, stop := tab.Session().Subscribe(page.LoadEventFired.Method)
	defer stop()
	if _, err := cdp.Call(t.Context(), tab.Session(), page.Navigate, page.NavigateParams{URL: site.URL}); err != nil {
		t.Fatal(err)
	}
	select {
	case <-loaded:
	case <-time.After(time.Minute):
		t.Fatal("the page never loaded")
	}
	if _, err := tab.Main().Evaluate(t.Context(), script); err != nil {
		t.Fatal(err)
	}
	if _, err := view.NewReader(1).Glance(t.Context(), tab); err != nil { // it introduces the frames
		t.Fatal(err)
	}
	return tab
}

// sections puts each case in a section of one page, which is quicker than a tab for each.
func sections(t *testing.T, show func(context.Context, *chrome.Tab, string) (string, error), cases map[string][2]string) {
	var body strings.Builder
	for name, c := range cases {
		body.WriteString("<section id=" + name + ">" + c[0] + "</section>")
	}
	tab := open(t, body.String())
	for name, c := range cases {
		got, err := show(t.Context(), tab, "#"+name)
		if diff := cmp.Diff(c[1], got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestMarkdown(t *testing.T) {
	sections(t, Markdown, map[string][2]string{
		"prose": {
			"<h2>Pri<i>ces</i></h2><p>See\n <a href='terms(1)'>the [terms] </a>or<b> ask</b>.<br>Run <code>go</code></p><blockquote><p>One<p>Two</blockquote><hr>",
			"## Pri*ces*\n\nSee [the \\[terms\\]](https://a.test/docs/terms%281%29) or **ask**.\nRun `go`\n\n> One\n> \n> Two\n\n---",
		},
		"links": {
			`<a href="javascript:go()">Go</a> <a href="//me:pw@b.test"><img alt=Logo></a> <img alt=Chart src=c.png> <img src=spacer.png> <a href=card><h3>Plan</h3><p>Team</p></a>`,
			"Go [Logo](https://b.test/) ![Chart](https://a.test/docs/c.png) [Plan Team](https://a.test/docs/card)",
		},
		"lists": {"<ol start=9><li>One<ul><li>Inner</ul><li hidden>No<li><input type=checkbox checked>Two</ol>", "9. One\n   - Inner\n10. [x] Two"},
		"code":  {"<pre><div>if a {</div><div>  ```</div></pre>", "````\nif a {\n  ```\n````"},
		"table": {"<table><tr><th>A<th>B<tr><td>x|y<td><a href=/z>z</a></table>", "| A | B |\n| --- | --- |\n| x\\|y | [z](https://a.test/z) |"},
		"split": {"<table><tr><th>A<th></table><table><tr><td>1</table>", "| A |\n| --- |\n| 1 |"},
		"hidden": {
			`<p hidden>a</p><p style="opacity:0">b</p><p style="font-size:0">c</p><p style="position:absolute;left:-9999px">d</p>
			<p style="position:absolute;width:1px;height:1px;overflow:hidden">e</p><style>p{}</style><details><summary>More</summary>f</details>
			<p style="visibility:hidden">g<span style="visibility:visible">Seen</span></p><div style="display:contents">Also</div>`,
			"More\n\nSeen\n\nAlso",
		},
		"shadow": {"<div><template shadowrootmode=open><h1><slot></slot></h1>Inside</template>Slotted<p slot=none>No</p></div>", "# Slotted\n\nInside"},
		"frames": {`Outer<iframe srcdoc="Inner <input type=password value=frame-secret> frame-secret"></iframe><iframe hidden srcdoc=No></iframe>`, "Outer\n\nInner •••"},
		"secret": {
			`<input value=Berlin> <input type=password value=hunter22> <input autocomplete=cc-number value=4242424242> <input type=hidden value=csrf> You typed hunter22`,
			"Berlin You typed •••",
		},
	})
}

func TestTables(t *testing.T) {
	rows := func(rows ...string) string { return `{"rows":[` + "\n" + strings.Join(rows, ",\n") + "]}" }
	sections(t, Tables, map[string][2]string{
		"none":  {"Text", "[]"},
		"plain": {`<table><caption>Plans</caption><tr><th>Plan<th>2026<th>Plan<th><tr><th>Team<td>"4"<td>x<td>y<tr hidden><td>No</table>`, `[{"title":"Plans","rows":[` + "\n" + `{"Plan":"Team","2026":"\"4\"","Plan (column 3)":"x","column 4":"y"}]}]`},
		"spans": {
			"<table><thead><tr><th rowspan=2>City<th colspan=2>Sales<tr><th>Q1<th>Q2</thead><tr><td rowspan=2>Oslo<td>1<td>2<tr><td colspan=2>3</table>",
			"[" + rows(`{"City":"Oslo","Sales / Q1":"1","Sales / Q2":"2"}`, `{"City":"Oslo","Sales / Q1":"3","Sales / Q2":"3"}`) + "]",
		},
		"split": {"<div><table><tr><th>Name<th>State<th></table></div><div><table><tr><td>db<td>up</table></div>", "[" + rows(`{"Name":"db","State":"up"}`) + "]"},
		"pinned": {
			`<div role=grid><div role=row aria-rowindex=1><i role=columnheader>Id</i><i role=columnheader>Name</i></div>
			<div role=row aria-rowindex=3><i role=gridcell aria-colindex=2>b</i></div><div role=row aria-rowindex=2><i role=gridcell aria-colindex=2>a</i></div>
			<div role=row aria-rowindex=2><i role=gridcell aria-colindex=1>1</i></div><div role=row aria-rowindex=3><i role=gridcell aria-colindex=1>2</i></div></div>`,
			"[" + rows(`{"Id":"1","Name":"a"}`, `{"Id":"2","Name":"b"}`) + "]",
		},
		"overlaid": {
			`<div style="display:grid"><table style="grid-area:1/1"><tr><th style="visibility:hidden">Name<th>State<tr><td style="visibility:hidden">db<td>up</table>
			<table style="grid-area:1/1"><tr><th>Name<th style="visibility:hidden">State<tr><td>db<td style="visibility:hidden">up</table></div>`,
			"[" + rows(`{"Name":"db","State":"up"}`) + "]",
		},
		"header-last": {"<div role=table><p role=row><i role=cell>db</i><p role=row><i role=columnheader>Name</i></div>", "[" + rows(`{"Name":"db"}`) + "]"},
		"layout":      {"<table><tr><td>Menu<td><table><tr><th>A<tr><td>1</table></table>", "[" + rows(`{"A":"1"}`) + "]"},
		"fields":      {"<table><tr><th>Qty<th>Key<tr><td><input value=3><td><input type=password value=abc></table>", "[" + rows(`{"Qty":"3","Key":""}`) + "]"},
	})
}

func TestBadSelectors(t *testing.T) {
	tab := open(t, "<p hidden>Text")
	for selector, want := range map[string]api.Code{`p"]);//`: api.BadInput, "p": api.NoSuchElement} {
		if _, err := Markdown(t.Context(), tab, selector); api.CodeOf(err) != want {
			t.Errorf("%s: got %v, want %s", selector, err, want)
		}
	}
}

func TestLongTableIsWhole(t *testing.T) {
	text, err := Tables(t.Context(), open(t, "<table><tr><th>N"+strings.Repeat("<tr><td>1", 3000)), "")
	var tables []struct{ Rows []map[string]string }
	if err != nil || json.Unmarshal([]byte(text), &tables) != nil || len(tables[0].Rows) != 3000 {
		t.Errorf("%v: %.200s", err, text)
	}
}

func TestWholePageCoversSecretsAndIsNotPrinted(t *testing.T) {
	tab := open(t, `<body style="margin:0;height:20000px"><input autocomplete=one-time-code value=██████
		style="position:absolute;top:3000px;font-size:60px;color:#f0f">`)
	data, cut, err := Picture(t.Context(), tab)
	if err != nil {
		t.Fatal(err)
	}
	picture, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil || !cut || picture.Bounds().Dy() != MaxPictureHeight {
		t.Fatalf("cut %v, %v", cut, err)
	}
	if r, g, _, _ := picture.At(60, 3035).RGBA(); r>>8 > 150 || g>>8 < 100 {
		t.Errorf("the secret field is not grey: %v", picture.At(60, 3035))
	}
	if left, err := tab.Main().Evaluate(t.Context(), "document.getAnimations().length"); err != nil || string(left.Value) != "0" {
		t.Errorf("the cover stayed: %+v, %v", left, err)
	}
	if _, err := PDF(t.Context(), tab); api.CodeOf(err) != api.Declined {
		t.Errorf("PDF: %v", err)
	}
	if pdf, err := PDF(t.Context(), open(t, "Hello")); err != nil || !bytes.HasPrefix(pdf, []byte("%PDF")) {
		t.Errorf("without a secret: %.20q, %v", pdf, err)
	}
}
