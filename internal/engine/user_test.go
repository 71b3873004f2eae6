package engine_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/engine/link"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

// shop is the site on which these tests work.
type shop struct {
	url      string
	payments atomic.Int32
}

func newShop(t testing.TB) *shop {
	t.Helper()
	url, mux := producttest.Site(t, map[string]string{
		"/":     `<h1 id=h>Count 0</h1><button onclick="h.textContent = 'Count ' + ++window.n">Step up</button><script>window.n = 0</script>`,
		"/cart": `<form method=post action=/pay><button>Pay now</button></form>`,
	})
	s := &shop{url: url}
	mux.HandleFunc("POST /pay", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "Payment", s.payments.Add(1)) })
	mux.HandleFunc("/set/{name}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Set-Cookie", "who="+r.PathValue("name")+"; Path=/; HttpOnly") // a session cookie
		http.Redirect(w, r, "/who", http.StatusFound)
	})
	mux.HandleFunc("/who", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, "<p>Cookie ("+r.Header.Get("Cookie")+")")
	})
	return s
}

// user makes one caller's calls.
type user struct {
	api.Caller
	t       testing.TB
	service api.Service
}

func userOf(t testing.TB, p *producttest.Product) user { return user{p.Caller(), t, p.Link} }

func (u user) in(room string) user {
	u.Room = room
	return u
}

func (u user) named(member string) user {
	u.Member = member
	return u
}

func (u user) tryOpen(url string) api.Answer {
	return u.service.Open(u.t.Context(), u.Caller, api.OpenArgs{URL: url})
}

func (u user) open(url string) api.Answer {
	u.t.Helper()
	return producttest.WantOK(u.t, u.tryOpen(url))
}

func (u user) view(run string) api.Answer {
	return u.service.View(u.t.Context(), u.Caller, api.ViewArgs{Run: run})
}

func (u user) click(element int, confirmed bool) api.Answer {
	return u.service.Act(u.t.Context(), u.Caller, api.ActArgs{Step: api.Step{Action: api.Click, Element: element}, Confirmed: confirmed})
}

// press clicks the control with that name in the answer on.
func (u user) press(on api.Answer, name string) api.Answer {
	u.t.Helper()
	return u.click(producttest.Control(u.t, on.Page, name), false)
}

func (u user) close() api.Closed {
	u.t.Helper()
	closed := producttest.WantOK(u.t, u.service.Close(u.t.Context(), u.Caller, api.CloseArgs{})).Head.Closed
	if len(closed) != 1 {
		u.t.Fatalf("closed %v, want one run", closed)
	}
	return closed[0]
}

func shows(t testing.TB, answer api.Answer, text string) {
	t.Helper()
	if !strings.Contains(answer.Text(), text) {
		t.Fatalf("want %q in:\n%s", text, answer.Text())
	}
}

func wantEmpty(t testing.TB, dir string) {
	t.Helper()
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("%s still holds %v", dir, left)
	}
}

// wake makes a call that needs an engine and no Chrome, and describes the engine that took it.
func wake(t testing.TB, p *producttest.Product) link.Status {
	t.Helper()
	status, err := link.Describe.Do(t.Context(), p.Link, p.Caller(), link.Nothing{})
	if err != nil {
		t.Fatal(err)
	}
	return status
}
