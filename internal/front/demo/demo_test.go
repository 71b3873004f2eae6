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

	"github.com/roombrowser/roombrowser/internal/front/demo"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

func TestMain(m *testing.M) { producttest.Main(m) }

func wantRecords(t *testing.T, printed string) {
	t.Helper()
	paths := regexp.MustCompile(`Replay: (.+)\nGIF: +(.+)\s*$`).FindStringSubmatch(printed)
	if paths == nil {
		t.Fatalf("the demo does not end with its files:\n%s", printed)
	}
	for _, path := range paths[1:] {
		if _, err := os.Stat(path); err != nil {
			t.Error(err)
		}
	}
}

func TestDemoFinishesAloneWithoutADisplay(t *testing.T) {
	printed := producttest.Shared(t).OK("demo")
	if !strings.Contains(printed, `Click "Send reminder"`) || !strings.Contains(printed, "went out, once") {
		t.Errorf("no pause and approval in:\n%s", printed)
	}
	wantRecords(t, printed)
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
