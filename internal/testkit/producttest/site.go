package producttest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
)

// Site serves pages of HTML, by path, on loopback until the test ends. It returns its address and
// its mux, for routes that need more than a page.
func Site(t testing.TB, pages map[string]string) (string, *http.ServeMux) {
	t.Helper()
	mux := http.NewServeMux()
	for path, page := range pages {
		if path == "/" {
			path = "/{$}"
		}
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			_, _ = io.WriteString(w, "<!doctype html>"+page)
		})
	}
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL, mux
}

// Control is the number of the first control in page whose name starts with name.
func Control(t testing.TB, page, name string) int {
	t.Helper()
	match := regexp.MustCompile(`(?m)^\[(\d+)\] \S+ "` + regexp.QuoteMeta(name)).FindStringSubmatch(page)
	if match == nil {
		t.Fatalf("no control is named %q in:\n%s", name, page)
	}
	number, _ := strconv.Atoi(match[1])
	return number
}

// WantOK insists that answer's status is ok, and returns it.
func WantOK(t testing.TB, answer api.Answer) api.Answer {
	t.Helper()
	if answer.Head.Status != api.OK {
		t.Fatalf("want ok, got:\n%s", answer.Text())
	}
	return answer
}

// WantError insists that answer is an error with that code.
func WantError(t testing.TB, answer api.Answer, code api.Code) {
	t.Helper()
	if answer.Head.Error != code {
		t.Fatalf("want the error %s, got:\n%s", code, answer.Text())
	}
}

// Eventually waits until happened says so, and fails the test, naming what, if it never does.
func Eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	poll := time.NewTicker(20 * time.Millisecond)
	defer poll.Stop()
	for end := time.Now().Add(patience / 3); !happened(); <-poll.C {
		if time.Now().After(end) {
			t.Fatal("never happened:", what)
		}
	}
}
