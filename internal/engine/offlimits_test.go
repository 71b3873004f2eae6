package engine

import (
	"net/netip"
	"net/url"
	"testing"
)

func mustParse(t *testing.T, address string) *url.URL {
	t.Helper()
	u, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

// Nothing here is sent anywhere: names resolve from this table.
func TestOffLimits(t *testing.T) {
	names := map[string]string{
		"alias.test":    "127.0.0.1",
		"mapped.test":   "::ffff:127.0.0.1",
		"link.test":     "169.254.7.7",
		"shop.test":     "203.0.113.9",
		"browsers.test": "203.0.113.9",
	}
	for _, tt := range []struct {
		name, public, endpoint         string
		allowLocal, forbidden, allowed []string
	}{{
		name: "local engine",
		forbidden: []string{
			"http://127.0.0.1:7420/live/x", "https://LOCALHOST.:7420", "ws://shop.localhost:07420/", "http://[::1]:7420", "http://[::ffff:7f00:1]:7420",
			"http://0.0.0.0:7420", "http://2130706433:7420", "http://0x7f.1:7420", "http://user@127.9.9.9:7420", "http://192.0.2.5:7420",
			"http://Laptop:7420", "http://alias.test:7420", "http://mapped.test:7420",
		},
		allowed: []string{"http://127.0.0.1:7421", "http://localhost", "http://192.0.2.6:7420", "http://shop.test:7420", "http://alias.test", "about:blank"},
	}, {
		name:   "public engine",
		public: "https://rooms.test/browser",
		forbidden: []string{
			"https://rooms.test/", "wss://ROOMS.test.:443/x", "http://127.0.0.1:1", "http://shop.localhost", "http://169.254.7.7/", "http://[fe80::1]:8080",
			"http://alias.test", "https://link.test", "http://192.0.2.5:7420",
		},
		allowed: []string{"https://shop.test", "https://rooms.test:8443", "https://unknown.test", "http://192.0.2.5:8080", "data:text/plain,x"},
	}, {
		name:       "public engine with named applications",
		public:     "https://rooms.test",
		endpoint:   "http://127.0.0.1:9222",
		allowLocal: []string{"127.0.0.1:3000", " HTTP://Alias.test/ ", "localhost:7420", "127.0.0.1:9222"},
		forbidden:  []string{"http://127.0.0.1:3001", "http://shop.localhost:3000", "http://alias.test:81", "http://localhost:7420", "http://127.0.0.1:9222"},
		allowed:    []string{"http://127.0.0.1:3000/wiki", "ws://127.0.0.1:3000", "http://alias.test"},
	}, {
		name:      "endpoint on this machine",
		endpoint:  "http://localhost:9222",
		forbidden: []string{"http://127.0.0.1:9222/json/list", "ws://[::1]:9222/devtools/browser", "http://alias.test:9222"},
		allowed:   []string{"http://127.0.0.1:9223", "http://shop.test:9222"},
	}, {
		name:      "a host for each member",
		endpoint:  "ws://chrome-{member}:9222",
		forbidden: []string{"http://chrome-maya:9222", "http://Chrome-Linh:9222", "http://chrome-linh.team.svc:9222", "http://10.1.2.3:9222"},
		allowed:   []string{"http://chrome-linh:8080", "http://mychrome-linh:9222", "http://10.1.2.3", "http://shop.test:9222"},
	}, {
		name:      "a port for each member",
		endpoint:  "http://127.0.0.1:{member}",
		forbidden: []string{"http://localhost:9301"},
		allowed:   []string{"http://localhost:3000"},
	}, {
		name:      "a browser service that shares its address",
		endpoint:  "wss://browsers.test/{member}?token=x",
		forbidden: []string{"https://browsers.test/linh"},
		allowed:   []string{"https://shop.test"},
	}, {
		name:      "an endpoint named by its address",
		endpoint:  "http://browsers.test:9222",
		forbidden: []string{"http://203.0.113.9:9222"},
		allowed:   []string{"http://203.0.113.8:9222"},
	}} {
		t.Run(tt.name, func(t *testing.T) {
			var d door
			if tt.public != "" {
				d.public = mustParse(t, tt.public)
			}
			o := newOffLimits(7420, d)
			var err error
			if o.allowed, err = (Config{PublicURL: tt.public, AllowLocal: tt.allowLocal}).allowedLocal(); err != nil {
				t.Fatal(err)
			}
			o.machine = []string{"laptop", "192.0.2.5"}
			o.resolve = func(name string) []netip.Addr {
				if ip, err := netip.ParseAddr(names[name]); err == nil {
					return []netip.Addr{ip}
				}
				return nil
			}
			o.addEndpoint(tt.endpoint, "9301")
			for _, address := range tt.forbidden {
				if !o.forbids(mustParse(t, address)) {
					t.Errorf("%s is allowed", address)
				}
			}
			for _, address := range tt.allowed {
				if o.forbids(mustParse(t, address)) {
					t.Errorf("%s is forbidden", address)
				}
			}
		})
	}
}

func TestLocalEngineLooksUpNoOrdinaryName(t *testing.T) {
	o := newOffLimits(7420, door{})
	o.resolve = func(name string) []netip.Addr {
		t.Errorf("%s was looked up", name)
		return nil
	}
	if o.forbids(mustParse(t, "https://shop.test/")) {
		t.Error("an ordinary address is forbidden")
	}
}

func TestAllowLocalNamesOneApplication(t *testing.T) {
	for _, named := range []string{"", "localhost", "3000", "*:3000", "127.0.0.1:3000/wiki", "file:///etc", "me@localhost:3000"} {
		if _, err := (Config{PublicURL: "https://rooms.test", AllowLocal: []string{named}}).allowedLocal(); err == nil {
			t.Errorf("%q is taken", named)
		}
	}
	if _, err := (Config{AllowLocal: []string{"localhost:3000"}}).allowedLocal(); err == nil {
		t.Error("it is taken with no public address, where it does nothing")
	}
}
