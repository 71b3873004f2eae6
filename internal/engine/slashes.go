package engine

import (
	"net/http"
	"path"
	"strings"
)

// forgivingSlashes sends a link with a doubled or a final slash on to the route that it means.
// The mux would do some of that, but to a path from the root, which loses a proxy's prefix.
func forgivingSlashes(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked := r.URL.EscapedPath()
		meant := path.Clean(asked)
		switch {
		case meant == "/live" || meant == "/invite":
			meant = "/live/runs"
		case meant == "/v1" || strings.HasPrefix(meant, "/v1/") && strings.HasSuffix(asked, "/"): // its routes say what is wrong
			meant += "/"
		}
		if meant == asked || !strings.HasPrefix(asked, "/") {
			next.ServeHTTP(w, r)
			return
		}
		location := "./" + strings.Repeat("../", strings.Count(asked, "/")-1) + meant[1:]
		if r.URL.RawQuery != "" {
			location += "?" + r.URL.RawQuery
		}
		w.Header().Set("Location", location)
		w.WriteHeader(http.StatusTemporaryRedirect)
	})
}
