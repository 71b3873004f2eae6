package live_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/audience/live"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

func TestMain(m *testing.M) { producttest.Main(m) }

// Controls have fixed places, since a person clicks a picture. Each page has its own colour.
const shopStyle = `<meta name=viewport content="width=device-width"><style>
body { font: 18px system-ui; margin: 20px } input, select, button { position: fixed; left: 20px; width: 300px; height: 44px; font: inherit }
</style>`

// shop asks for a password, and then takes payments.
func shop(t *testing.T) (address string, paid *atomic.Value) {
	address, mux := producttest.Site(t, map[string]string{
		"/": shopStyle + `<title>Shop</title><body bgcolor=#e0f0ff><h1>Corner shop</h1><a href=/login>My basket</a>`,
		"/login": shopStyle + `<title>Sign in</title><body bgcolor=#ffe0f0><h1>Sign in</h1><form method=post action=/session>
			<input name=user placeholder=Email style="top:120px"><input name=password type=password placeholder=Password style="top:180px">
			<button style="top:240px">Sign in</button></form>`,
		"/basket": shopStyle + `<title>Basket</title><body bgcolor=#e0ffe0><h1>Your basket</h1><form method=post action=/charge>
			<input name=amount aria-label=Amount value=120 style="top:120px">
			<select name=delivery aria-label=Delivery style="top:180px"><option>Post<option>Courier</select>
			<button style="top:240px">Pay now</button></form>`,
	})
	mux.HandleFunc("POST /session", func(w http.ResponseWriter, r *http.Request) {
		next := "/login"
		if r.FormValue("user") == "tess" && r.FormValue("password") == "pâss w0rd" {
			next = "/basket"
		}
		http.Redirect(w, r, next, http.StatusSeeOther)
	})
	paid = new(atomic.Value)
	mux.HandleFunc("POST /charge", func(w http.ResponseWriter, r *http.Request) {
		if !paid.CompareAndSwap(nil, r.FormValue("amount")+" by "+r.FormValue("delivery")) {
			t.Error("paid twice")
		}
		fmt.Fprint(w, "<!doctype html><h1>Thank you</h1>")
	})
	return address, paid
}

func wantPause(t *testing.T, answer api.Answer, kind api.Pause) {
	t.Helper()
	if answer.Head.Pause != kind {
		t.Fatalf("want the pause %s, got:\n%s", kind, answer.Text())
	}
}

func TestWatchTakeOverSignInHandBackApprove(t *testing.T) {
	for device, screen := range map[string]chrome.Device{"desktop": live.Laptop, "phone": live.Phone} {
		t.Run(device, func(t *testing.T) {
			p := producttest.Shared(t)
			address, paid := shop(t)
			act := func(step api.Step, confirmed bool) api.Answer {
				return p.Link.Act(t.Context(), p.Caller(), api.ActArgs{Step: step, Confirmed: confirmed})
			}
			click := func(page api.Answer, name string) api.Step {
				return api.Step{Action: "click", Element: producttest.Control(t, page.Page, name)}
			}

			home := producttest.WantOK(t, p.Link.Open(t.Context(), p.Caller(), api.OpenArgs{URL: address, Device: device}))
			browser := live.PeoplesChrome(t)
			person := live.Visit(t, browser, screen, home.Head.Live)
			person.SeesColour(0xe0, 0xf0, 0xff)
			person.Reads("The agent is driving", "You are a guest")
			person.Look("watching")

			wantPause(t, act(click(home, "My basket"), false), api.SignIn)
			person.Reads("This page is private")
			person = live.Visit(t, browser, screen, p.OK("invite"))
			person.SeesColour(0xff, 0xe0, 0xf0)
			person.Look("sign-in")
			person.Press("Take over and sign in")
			person.Reads("You are driving")
			person.Fill(100, 140, "tess")
			person.Fill(100, 200, "pâss w0rd")
			person.Look("signing-in")
			person.Key("Enter")
			person.SeesColour(0xe0, 0xff, 0xe0)

			person.ClickFrame(100, 200)
			person.Press("Courier")
			person.Until("document.getElementById('chooser').hidden")
			producttest.WantError(t, act(api.Step{Action: "reload"}, false), api.PersonDriving)
			person.Press("Hand back")
			person.Reads("The agent is driving")

			pay := click(producttest.WantOK(t, p.Link.View(t.Context(), p.Caller(), api.ViewArgs{})), "Pay now")
			wantPause(t, act(pay, false), api.Irreversible)
			person.Reads("Approve this step?", "Pay now", "120", "Courier")
			person.Until("document.getElementById('mark').offsetWidth")
			person.Look("question")
			person.Press("Approve")
			person.Reads("tell it to go on")
			if answer := act(pay, true); !strings.Contains(answer.Page, "Thank you") || paid.Load() != "120 by Courier" {
				t.Errorf("paid %v, and the answer is:\n%s", paid.Load(), answer.Text())
			}

			producttest.WantOK(t, p.Link.Close(t.Context(), p.Caller(), api.CloseArgs{}))
			person.Reads("This run has ended")
			person.Look("story")
		})
	}
}

func TestTokenAndRevokeCommands(t *testing.T) {
	p := producttest.Shared(t)
	host, maya := p.OK("token", "--host", "Bot"), p.OK("token", "--member", "Maya")
	works := func(token string) bool {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, p.Status().URL+"/v1/runs", nil)
		request.Header.Set("Authorization", "Bearer "+token)
		request.Header.Set("Roombrowser-Member", "maya")
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		return response.StatusCode == http.StatusOK
	}
	if !works(host) || !works(maya) {
		t.Fatal("a new token does not work")
	}
	if said := p.OK("revoke", "--member", "maya"); works(maya) || !works(host) {
		t.Errorf("after %q, maya's token works: %v; the bot's: %v", said, works(maya), works(host))
	}
	if said := p.OK("revoke", "--host", "bot"); works(host) {
		t.Errorf("after %q the bot's token works", said)
	}
	if result := p.Run("token", "--host", "no good"); result.Code != 2 {
		t.Errorf("a bad name: %+v", result)
	}
}
