package site

import "testing"

func TestRedactText(t *testing.T) {
	for text, want := range map[string]string{
		"Basic plan: see https://a.test/docs?page=2":        "Basic plan: see https://a.test/docs?page=2",
		"failed (wss://me:pw@a.test/feed?access_token=abc)": "failed (wss://a.test/feed)",
		"sent Bearer 0123456789abcdef0123":                  "sent Bearer REDACTED",
		"{id: eyJhbGciOi.eyJzdWIi.c2ln}":                    "{id: REDACTED}",
	} {
		if got := RedactText(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
