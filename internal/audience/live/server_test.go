package live

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
)

func (th *theatre) fetch(method, url, key string) (status int, body string) {
	th.t.Helper()
	request := must(http.NewRequestWithContext(th.t.Context(), method, url, nil))
	request.Header.Set("Roombrowser-Key", key)
	response, err := th.web.Client().Do(request)
	if err != nil {
		th.t.Fatal(err)
	}
	defer response.Body.Close()
	if policy := response.Header.Get("Content-Security-Policy"); !strings.Contains(policy, "frame-ancestors 'none'") || response.Header.Get("Set-Cookie") != "" {
		th.t.Errorf("%s has the headers %v", url, response.Header)
	}
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

func TestRoutes(t *testing.T) {
	th := newTheatre(t)
	for path, want := range map[string]int{
		"/live/TOKEN":           http.StatusOK,
		"/live/TOKEN/ws":        http.StatusBadRequest,
		"/live/runs":            http.StatusOK,
		"/live/assets/run.js":   http.StatusOK,
		"/live/runs.json":       http.StatusUnauthorized,
		"/live/":                http.StatusNotFound,
		"/live/WRONG":           http.StatusNotFound,
		"/live/WRONG/ws":        http.StatusNotFound,
		"/live/assets/run.html": http.StatusNotFound,
		"/invite/WRONG":         http.StatusNotFound,
	} {
		if status, _ := th.fetch(http.MethodGet, th.base+path, ""); status != want {
			t.Errorf("GET %s: %d, want %d", path, status, want)
		}
	}
}

func TestInvitationSurvivesAPreviewAndLeadsToOwnRuns(t *testing.T) {
	th := newTheatre(t)
	link := InviteURL(th.base+"/", must(th.members.Invite("olga")), "TOKEN")
	if status, _ := th.fetch(http.MethodGet, link, ""); status != http.StatusOK {
		t.Errorf("the preview: %d", status)
	}
	var joined struct{ Key string }
	if _, body := th.fetch(http.MethodPost, link, ""); json.Unmarshal([]byte(body), &joined) != nil {
		t.Fatal(body)
	}
	if status, _ := th.fetch(http.MethodPost, link, ""); status != http.StatusNotFound {
		t.Errorf("its second use: %d", status)
	}
	for key, want := range map[string]bool{joined.Key: true, th.key("maya"): false} {
		if status, body := th.fetch(http.MethodGet, th.base+"/live/runs.json", key); status != http.StatusOK || strings.Contains(body, th.link) != want {
			t.Errorf("runs: %d %s", status, body)
		}
	}
}
