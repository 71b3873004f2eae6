package engine

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestStraySlashesKeepTheProxysPrefix(t *testing.T) {
	echo := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.URL.RequestURI()) })
	proxy := httptest.NewServer(http.StripPrefix("/team", forgivingSlashes(echo)))
	defer proxy.Close()
	for asked, want := range map[string]string{
		"/":                   "/",
		"/live/TOKEN/":        "/live/TOKEN",
		"/live/runs//":        "/live/runs",
		"/live":               "/live/runs",
		"/live/":              "/live/runs",
		"//live/TOKEN":        "/live/TOKEN",
		"/invite/CODE/?run=T": "/invite/CODE?run=T",
		"/v1":                 "/v1/",
		"/v1//files/a%2Fb/":   "/v1/files/a%2Fb/",
	} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, proxy.URL+"/team"+asked, nil)
		response, err := proxy.Client().Do(request)
		if err != nil {
			t.Fatal(err)
		}
		reached, _ := io.ReadAll(response.Body)
		_ = response.Body.Close()
		if string(reached) != want {
			t.Errorf("%s led to %q, want %s", asked, reached, want)
		}
	}
}
