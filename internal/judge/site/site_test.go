package site

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/testkit/propertytest"
)

func parse(t *testing.T, address string) *url.URL {
	t.Helper()
	u, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func TestParseTakesOnlyWebAddresses(t *testing.T) {
	for address, want := range map[string]string{
		"http://example.com": "80", " HTTPS://example.com/a\n": "443", "https://[::1]:8443": "8443",
		"example.com": "", "http://:80": "", "http://a b": "", "ws://example.com": "", "file:///etc/hosts": "", "": "",
	} {
		var port string
		if u := Parse(address); u != nil {
			port = Port(u)
		}
		if port != want {
			t.Errorf("%q has the port %q, want %q", address, port, want)
		}
	}
}

func TestOf(t *testing.T) {
	for address, want := range map[string]string{
		"https://a.b.Example.co.uk.:8443/x": "example.co.uk",
		"https://ann.github.io":             "ann.github.io",
		"http://shop.localhost:3000":        "shop.localhost",
		"http://www.idp.localhost":          "idp.localhost",
		"http://localhost":                  "localhost",
		"http://intranet":                   "intranet",
		"http://192.0.2.7:80":               "192.0.2.7",
		"http://0x7f.1":                     "127.0.0.1",
		"http://[0:0::1]:80":                "::1",
		"https://www.BÜCHER.example":        "xn--bcher-kva.example",
		"https://my_app.example.com":        "example.com",
		"blob:https://a.example.com/4":      "example.com",
		"about:blank":                       "",
	} {
		if got := Of(parse(t, address)); got != want {
			t.Errorf("%s: got %q, want %q", address, got, want)
		}
	}
}

func TestLocalHostsInEverySpelling(t *testing.T) {
	for _, group := range []struct {
		hosts           string
		loopback, local bool
	}{
		{"localhost LOCALHOST. a.b.localhost localhost:80 ｌｏｃａｌｈｏｓｔ 127.0.0.1 127.9.9.9:1 127.1 2130706433 0x7F000001 0177.0.0.1 127。0。0。1 " +
			"%31%32%37.0.0.1 127.0.0.1. 0.0.0.0 0 ::1 [::1] [::1]:80 :: [::ffff:127.0.0.1] ::ffff:7f00:1", true, true},
		{"169.254.1.2 0xa9fe0102 169.254.258 [::ffff:169.254.1.2] fe80::1 [FE80::1%eth0]:80", false, true},
		{"example.com localhost.example.com notlocalhost 127.0.0.1.example.com 192.0.2.1 10.0.0.1 127.0.0.256 4294967297 2001:db8::1", false, false},
	} {
		for host := range strings.FieldsSeq(group.hosts) {
			if IsLoopback(host) != group.loopback || IsLocal(host) != group.local {
				t.Errorf("%s: loopback %v, local %v", host, IsLoopback(host), IsLocal(host))
			}
		}
	}
}

func TestEverySpellingOfAnAddressIsOneHost(t *testing.T) {
	propertytest.Check(t, func(t *rapid.T) {
		n := rapid.Uint32().Draw(t, "address")
		a, b, c, d := n>>24, n>>16&255, n>>8&255, n&255
		want := fmt.Sprintf("%d.%d.%d.%d", a, b, c, d)
		for _, host := range []string{fmt.Sprint(n), fmt.Sprintf("%#x", n), fmt.Sprintf("%#o.%d", a, n&0xffffff), "[::ffff:" + want + "]:80"} {
			if got := Canonical(host); got != want {
				t.Fatalf("%s: got %s, want %s", host, got, want)
			}
		}
	})
}

func TestPolicy(t *testing.T) {
	p := api.Policy{
		AllowSites: []string{" HTTPS://www.Example.com./a?b ", "*.bücher.example", "docs.example.org", "localhost:3000", "", "example.com"},
		BlockSites: []string{"ads.example.com"},
		TrustSites: []string{"http://Dev.localhost:03000/", "::1", "staging.example.com:443"},
	}
	if err := CheckPolicy(&p); err != nil {
		t.Fatal(err)
	}
	want := api.Policy{
		AllowSites: []string{"docs.example.org", "example.com", "localhost", "xn--bcher-kva.example"},
		BlockSites: []string{"ads.example.com"},
		TrustSites: []string{"::1", "dev.localhost:3000", "staging.example.com:443"},
	}
	if diff := cmp.Diff(want, p); diff != "" {
		t.Error(diff)
	}
	for address, want := range map[string]bool{
		"https://shop.example.com:8443": true, "https://Bücher.example": true, "http://localhost:9": true, "https://v2.docs.example.org": true, "about:blank": true,
		"https://x.ADS.example.com.": false, "https://notexample.com": false, "https://example.org": false, "http://shop.localhost": false, "blob:https://example.net/1": false,
	} {
		if Allowed(p, parse(t, address)) != want {
			t.Errorf("%s: allowed is not %v", address, want)
		}
	}
	for address, want := range map[string]bool{
		"http://dev.localhost:3000/a": true, "http://[::1]:9": true, "https://staging.example.com": true,
		"http://dev.localhost:3001": false, "http://a.dev.localhost:3000": false, "http://staging.example.com": false, "about:blank": false,
	} {
		if Trusted(p, parse(t, address)) != want {
			t.Errorf("%s: trusted is not %v", address, want)
		}
	}
}

func TestBadFlagValuesAreNamed(t *testing.T) {
	for _, value := range []string{"*", "*.example.com", "a b", "a.com;b.com", "file:///tmp", "example.com:0", "example.com:70000", "https://", "a..com"} {
		err := CheckPolicy(&api.Policy{TrustSites: []string{value}})
		if api.CodeOf(err) != api.BadInput || !strings.Contains(err.Error(), "--trust-site") {
			t.Errorf("%q: got %v", value, err)
		}
	}
}
