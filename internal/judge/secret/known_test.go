package secret

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/roombrowser/roombrowser/internal/testkit/propertytest"
)

func knowing(values ...Seen) *Known {
	var k Known
	for _, v := range values {
		k.Learn(v)
	}
	return &k
}

func TestHide(t *testing.T) {
	k := knowing(Seen{Value: "4111111111111111"}, Seen{Value: "737", Names: []string{"card[code]"}}, Seen{Value: "202612"}, Seen{Value: "swordfish"},
		Seen{Value: "p@ss w0rd!"}, Seen{Value: "k9Xw-2mQ7-pL4v-T8zR"}, Seen{Value: "password"}, Seen{Value: "12/2028", Common: true, Names: []string{"exp"}})
	for text, want := range map[string]string{
		"Card 4111 1111 1111 1111, thanks":         "Card •••, thanks",
		"/r?n=4111+1111%201111-1111&a=1":           "/r?n=•••&a=1",
		"４１１１・１１１１・１１１１・１１１１":                      "•••",
		"?n=%D9%A4" + strings.Repeat("%D9%A1", 15): "?n=•••",
		"CVC: 737 and card%5Bcode%5D=737":          "CVC: ••• and card%5Bcode%5D=•••",
		"Your code is 202 612.":                    "Your code is •••.",
		"swordfish swordfish":                      "••• •••",
		"?next=%2F%3Fp%3Dp%2540ss%2Bw0rd%2521":     "?next=%2F%3Fp%3D•••",
		"K9XW 2MQ7 PL4V T8ZR":                      "•••",
		"?exp=12%2F2028":                           "?exp=•••",
		"$737.00 for 737 seats on a 737":           "",
		"CVC 737.50, on 2026-12-26, $2,026.12":     "",
		"Order 4111 1111 1111 1112, 12026127":      "",
		"Swordfish, swordfishes, your password":    "",
		"Due 31/12/2028":                           "",
	} {
		if want == "" {
			want = text
		}
		if got := k.Hide(text); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
	got := k.HideLines([]string{"Visa 4111", "1111", "", "1111", "1111 ok", "CVV", "737", "737"})
	if want := []string{"Visa •••", "•••", "", "•••", "••• ok", "CVV", "•••", "737"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestWhatWasOnlyTypedOnTheWayIsForgotten(t *testing.T) {
	k := knowing(Seen{Value: "Summer", Field: "1"}, Seen{Value: "Summer24!", Field: "1"}, Seen{Value: "Winter25?", Field: "1"})
	if got := k.Hide("Summer sale: Summer24! Winter25?"); got != "Summer sale: ••• •••" {
		t.Errorf("got %s", got)
	}
}

func TestASiteIsToldOnlyOfWhatItHasShown(t *testing.T) {
	k := knowing(Seen{Value: "tangerine-42", Site: "bank.example"})
	k.HideAt("ads.example", []*string{new("tangerine")})
	before := k.Version()
	k.HideAt("shop.example", []*string{new("tangerine-42")})
	if len(k.Patterns("bank.example")) != 1 || len(k.Patterns("shop.example")) != 1 || len(k.Patterns("ads.example")) != 0 || k.Version() == before {
		t.Errorf("the sites are %v", k.secrets[0].sites)
	}
}

func TestWithoutChangesOnlyItsCopy(t *testing.T) {
	type kind string
	type record struct {
		ID    string
		Kind  kind
		Text  *string
		Lines []struct{ Line string }
	}
	const value = "tangerine-42"
	original := record{value, value, new(value), []struct{ Line string }{{value}}}
	got := Without(knowing(Seen{Value: value}), original, "ID")
	if got.ID != value || got.Kind != value || *got.Text != Hidden || got.Lines[0].Line != Hidden || *original.Text != value || original.Lines[0].Line != value {
		t.Errorf("got %+v of %+v", got, original)
	}
}

func TestAnyValueIsHiddenHoweverItTravels(t *testing.T) {
	propertytest.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`[A-Z1-9é密][A-Za-z0-9 !"#$%'()*+,./:;=?@\[\\\]^_{|}~é密-]{5,90}[0-9]`).Draw(t, "value")
		written := rapid.SampledFrom([]func(string) string{
			strings.Clone, url.QueryEscape, url.PathEscape,
			func(s string) string { return url.QueryEscape(url.QueryEscape(s)) },
			func(s string) string { text, _ := json.Marshal(s); return strings.Trim(string(text), `"`) },
		}).Draw(t, "spelling")(value)
		k := knowing(Seen{Value: value})
		if digits := fold(value); len(digits) < unambiguous && strings.Trim(digits, "0123456789") == "" {
			return // a short code needs its name
		}
		if got := k.Hide("before=" + written + "&after"); got != "before="+Hidden+"&after" {
			t.Fatalf("%s: got %s", written, got)
		}
	})
}
