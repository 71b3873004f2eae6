package demo_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/front/demo"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

func TestMain(m *testing.M) { producttest.Main(m) }

func wantRecords(t *testing.T, printed string) {
	t.Helper()
	paths := regexp.MustCompile(`Replay: (.+)\nGuide: +(.+)\n`).FindStringSubmatch(printed)
	if paths == nil {
		t.Fatalf("the demo does not end with its files:\n%s", printed)
	}
	for _, path := range paths[1:] {
		if _, err := os.Stat(path); err != nil {
			t.Error(err)
		}
	}
}

const demosGuide = `
  1  Click "Marigold Bakery (Customer; 1042)"
  2  Choose "Friendly" in "Tone"
  3  Type "Hello! This was due on 5 November." into "Message"
  4  Click "Send reminder"
  5  Click "Invoices"
  6  Click "Northfield Cycles (Customer; 1044)"
  7  Click "Send reminder"
  8  Done. The page now looks like this.
`

func TestDemoFinishesAloneWithoutADisplay(t *testing.T) {
	p := producttest.Shared(t)
	printed := p.OK("demo")
	for _, want := range []string{`then click what="send reminder"`, `the harm "send"`, `"Send reminder"`, "Marigold Bakery went out, once", "Northfield Cycles went out with no pause"} {
		if !strings.Contains(printed, want) {
			t.Errorf("no %s in:\n%s", want, printed)
		}
	}
	wantRecords(t, printed)
	replay := regexp.MustCompile(` guide "?(.+?)"? --edit$`).FindStringSubmatch(printed)[1]
	if got := p.OK("guide", replay, "--list"); got != strings.TrimSpace(demosGuide) {
		t.Errorf("the guide is:\n%s", got)
	}
	p.OK("guide", replay, "--out", "guide.pdf")
	if pdf := p.File("guide.pdf"); !bytes.HasPrefix(pdf, []byte("%PDF-")) || bytes.Count(pdf, []byte("/DCTDecode")) != 8 {
		t.Errorf("the PDF has %d bytes and %d of the 8 pictures", len(pdf), bytes.Count(pdf, []byte("/DCTDecode")))
	}
}

func TestADialogThatAnApprovalAnsweredIsInTheGuide(t *testing.T) {
	handler := demo.Handler()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.AddCookie(&http.Cookie{Name: "paperkite_account", Value: "1"})
		handler.ServeHTTP(w, r)
	}))
	defer site.Close()
	p := producttest.Shared(t)
	ctx, who := t.Context(), p.Caller()
	who.CanAsk = true
	run := p.Link.Open(ctx, who, api.OpenArgs{URL: site.URL + "/account"}).Head.Run
	pay := api.ActArgs{Run: run, Step: api.Step{Action: api.Type, What: "Seats", Text: new("3")}, Then: []api.Step{{Action: api.Click, What: "Pay now"}}}
	paused := p.Link.Act(ctx, who, pay)
	if paused.Question == nil || p.Link.Reply(ctx, who, api.Reply{Run: run, ID: paused.Question.ID, Approve: true}) != nil {
		t.Fatalf("%+v", paused.Head)
	}
	api.Resume(ctx, p.Link, who, &pay, paused)
	closed := p.Link.Close(ctx, who, api.CloseArgs{Run: run}).Head.Closed[0]
	if got := p.OK("guide", closed.Replay, "--list"); !strings.Contains(got, "Click \"Pay now\"\n  3  Click OK in the browser's dialog\n  4  Done") {
		t.Errorf("the guide is:\n%s", got)
	}
}

// decliner is a terminal whose person says no when asked.
type decliner struct {
	bytes.Buffer
	lines chan string
}

func (d *decliner) Write(p []byte) (int, error) {
	if bytes.Contains(p, []byte("Approve?")) {
		d.lines <- "n"
	}
	return d.Buffer.Write(p)
}

func TestWatchedDemoTakesNoForAnAnswer(t *testing.T) {
	p := producttest.Shared(t)
	terminal := &decliner{lines: make(chan string, 1)}
	if err := demo.Run(t.Context(), demo.Config{Service: p.Link, Who: p.Caller(), Out: terminal, Lines: terminal.lines}); err != nil {
		t.Fatal(err)
	}
	if printed := terminal.String(); !strings.Contains(printed, "nothing was sent") || strings.Contains(printed, "confirmed") {
		t.Errorf("after a no:\n%s", printed)
	}
	wantRecords(t, terminal.String())
}

func TestPagesThatTheDemoDoesNotVisit(t *testing.T) {
	site := httptest.NewServer(demo.Handler())
	defer site.Close()
	client := site.Client()
	client.Jar, _ = cookiejar.New(nil)
	for _, visit := range []struct{ path, password, want string }{
		{"/?search=" + url.QueryEscape(`"><b>`), "", `value="&#34;&gt;&lt;b&gt;"`},
		{"/export?month=2026-11", "", "Your export is ready: 4 due in 2026-11"},
		{"/export?month=May", "", "Give the month as"},
		{"/invoices.csv?month=2026-10", "", `1041,Tidewater Ferries,2026-10-22,"$1,900.00",Paid`},
		{"/account", "", "<h1>Sign in"},
		{"/sign-in", "guess", "not the password"},
		{"/sign-in", "demo", "You are signed in"},
		{"/account/plan?plan=Agency&seats=12", "any", "the Agency plan, with 12 seats"},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, site.URL+visit.path, strings.NewReader("password="+visit.password))
		if visit.password != "" {
			request.Method = http.MethodPost
			request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		}
		response, err := client.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		_ = response.Body.Close()
		if !strings.Contains(string(body), visit.want) {
			t.Errorf("%s lacks %s", visit.path, visit.want)
		}
	}
}
