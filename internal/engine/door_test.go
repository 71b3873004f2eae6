package engine

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestDoor(t *testing.T) {
	const public = "https://Rooms.test:443/browser/"
	for _, tt := range []struct {
		public, host, origin string
		want                 int
	}{
		{"", "127.0.0.1:7420", "", 200},
		{"", "localhost:9000", "http://localhost:9000", 200}, // through a tunnel
		{"", "[::1]:7420", "http://[::1]:7420", 200},
		{"", "192.0.2.5:7420", "", 200}, // the address that was reached
		{"", "192.0.2.6:7420", "", 421},
		{"", "rebound.test:7420", "http://rebound.test:7420", 421},
		{"", "shop.localhost:7420", "", 421},
		{"", "", "", 421},
		{"", "127.0.0.1:7420", "http://127.0.0.1:3000", 403},
		{"", "127.0.0.1:7420", "null", 403},
		{public, "rooms.test", "https://rooms.test", 200},
		{public, "127.0.0.1:7420", "https://rooms.test", 200}, // the proxy rewrote Host
		{public, "rooms.test", "http://rooms.test", 403},
		{public, "rooms.test", "https://rooms.test:8443", 403},
		{public, "rooms.test.evil.test", "", 421},
	} {
		d := door{next: http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})}
		d.public, _ = Config{PublicURL: tt.public}.public()
		reached := context.WithValue(t.Context(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.ParseIP("192.0.2.5"), Port: 7420})
		request := httptest.NewRequestWithContext(reached, http.MethodGet, "/healthz", nil)
		request.Host = tt.host
		if tt.origin != "" {
			request.Header.Set("Origin", tt.origin)
		}
		response := httptest.NewRecorder()
		d.ServeHTTP(response, request)
		if response.Code != tt.want || response.Header().Get("X-Frame-Options") != "DENY" {
			t.Errorf("%+v: got %d with %v", tt, response.Code, response.Header())
		}
	}
}

func TestDoorTakesPathsWithAndWithoutThePublicPrefix(t *testing.T) {
	d := door{
		public: mustParse(t, "https://rooms.test/browser"),
		next:   http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.URL.Path) }),
	}
	for _, address := range []string{"https://rooms.test/browser/mcp", "https://rooms.test/mcp"} {
		response := httptest.NewRecorder()
		d.ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), http.MethodGet, address, nil))
		if got := response.Body.String(); got != "/mcp" {
			t.Errorf("%s led to %s", address, got)
		}
	}
}
