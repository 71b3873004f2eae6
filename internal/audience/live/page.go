package live

import (
	"embed"
	"io/fs"
	"net/http"
	"path"
)

//go:embed page/*.html page/*.css page/*.js page/*.svg
var pageFiles embed.FS

// responseHeaders keep a member's key safe in the page's storage: only our own scripts run,
// none of them can turn text into markup, and links leak to no cache, index or other site.
var responseHeaders = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Cache-Control":                "no-store",
	"Referrer-Policy":              "same-origin",
	"X-Content-Type-Options":       "nosniff",
	"X-Robots-Tag":                 "noindex",
}

// contentTypes is ours because the system's table, on Windows, may call a script plain text.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
}

// mountAssets gives each file a route of its own, since a wildcard would overlap /live/{token}/ws.
func mountAssets(mux *http.ServeMux) {
	files, _ := fs.ReadDir(pageFiles, "page") // embedded, so it is there
	for _, file := range files {
		if name := file.Name(); path.Ext(name) != ".html" {
			mux.HandleFunc("GET /live/assets/"+name, func(w http.ResponseWriter, _ *http.Request) { servePage(w, http.StatusOK, name) })
		}
	}
}

func servePage(w http.ResponseWriter, status int, name string) {
	content, _ := pageFiles.ReadFile("page/" + name) // names come from this package alone
	w.Header().Set("Content-Type", contentTypes[path.Ext(name)])
	w.WriteHeader(status)
	_, _ = w.Write(content) // fails only when the client has gone
}
