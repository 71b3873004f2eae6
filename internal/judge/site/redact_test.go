package site

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/roombrowser/roombrowser/internal/testkit/propertytest"
)

const host = "https://example.com"

func TestRedactDropsTokens(t *testing.T) {
	for address, want := range map[string]string{
		"/a?b=1&access_token=x&c=2":                            "/a?b=1&c=2",
		"/a?API-Key=x&pass%77ord=y":                            "/a",
		"/callback?code=abc&state=xyz":                         "/callback",
		"/verify?code=123456&lang=en":                          "/verify?lang=en",
		"/a?code=4%2F0AbCd9xY7z":                               "/a",
		"/f.pdf?X-Amz-Signature=ab&X-Amz-Expires=60":           "/f.pdf?X-Amz-Expires=60",
		"/a?t=9f86d081884c7d659a2feaa0c55ad015":                "/a",
		"/a#id_token=x&tab=2":                                  "/a#tab=2",
		"/#/users?token=x&page=2":                              "/#/users?page=2",
		"/#/reset/Zk3x9Qp2Lm8Rt5Vw":                            "/#/reset/REDACTED",
		"/password-reset/MQ/c3k2xa-9f86d081884c7d65/":          "/password-reset/MQ/REDACTED/",
		"/invite/3f2b8c1e-7a4d-4e9b-b1c2-5d6e7f8a9b0c":         "/invite/REDACTED",
		"/x/eyJhbGciOiJIUzI1NiJ9.eyJhIjoxfQ.c2ln":              "/x/REDACTED",
		"/shop;jsessionid=A1B2?item=4":                         "/shop?item=4",
		"/go?next=https%3A%2F%2Fb.example%2F%3Ftoken%3Dx&ok=1": "/go?next=https%3A%2F%2Fb.example%2F&ok=1",
		"/review?n=4111+1111+1111+1111&card_cvc=737&qty=2":     "/review?qty=2",
		"/100%?token=x":                                        "/100%",
	} {
		if got := Redact(host + address); got != host+want {
			t.Errorf("%s: got %s, want %s", address, got, host+want)
		}
	}
	if got := Redact("https://ann:p@ss@example.com/@ann"); got != host+"/@ann" {
		t.Errorf("got %s", got)
	}
}

func TestRedactKeepsOrdinaryAddresses(t *testing.T) {
	for _, address := range []string{
		"", "/?", "/#", "/search?q=reset+token&z=1&a=%E4%BD%A0", "/issues?state=open&key=PROJ-1234&code=US", "/docs#section-2", "/#/orders/77?tab=items",
		"/commit/9f86d081884c7d659a2feaa0c55ad015a3bf4f1b", "/document/d/1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms/edit",
		"/orders?id=3f2b8c1e-7a4d-4e9b-b1c2-5d6e7f8a9b0c", "/watch?v=dQw4w9WgXcQ&t=42s", "/settings/tokens/new", "/blog/reset-your-router-in-10-steps",
		"/auth/users/2026-11-30", "/orders?id=4111111111111111", "/login?next=%2Faccount", "/wiki/Đà_Nẵng", "/models?max_tokens=100&author=ann", "/keynote/3f2b8c1e7a4d4e9b", "/notebook/3f2b8c1e7a4d4e9b",
	} {
		if got := Redact(host + address); got != host+address {
			t.Errorf("%s: got %s", address, got)
		}
	}
}

func TestATokenIsDroppedWhateverSurroundsIt(t *testing.T) {
	propertytest.Check(t, func(t *rapid.T) {
		address := host + rapid.StringMatching(`(/[a-z%.]{0,6}){0,3}(\?|#|#/r\?)([a-z]{1,4}=[a-z%/]{0,5}&){0,3}`).Draw(t, "before") +
			"token=MARKER" + rapid.StringMatching(`(&[a-z=%]{0,5}){0,2}`).Draw(t, "after")
		if got := Redact(address); strings.Contains(got, "MARKER") || !strings.HasPrefix(got, host) {
			t.Fatalf("got %s", got)
		}
	})
}
