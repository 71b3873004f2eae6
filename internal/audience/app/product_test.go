package app_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

const password = "pâss w0rd"

// shop asks for a password, and then takes payments and messages. Controls have fixed places, since a person
// clicks a picture, and each page has its own colour.
func shop(t *testing.T) (address string, paid, sent *atomic.Int32) {
	const style = `<style>body { font: 22px system-ui; margin: 20px } input, button { position: fixed; left: 20px; width: 400px; height: 44px; font: inherit }</style>`
	address, mux := producttest.Site(t, map[string]string{
		"/": style + `<title>Shop</title><body bgcolor=#e0f0ff><h1>Corner shop</h1><a href=/login>My basket</a>`,
		"/login": style + `<title>Sign in</title><body bgcolor=#ffe0f0><h1>Sign in</h1><form method=post action=/session>
			<input name=user placeholder=Email style="top:120px"><input name=password type=password placeholder=Password style="top:180px">
			<button style="top:240px">Sign in</button></form>`,
		"/basket": style + `<title>Basket</title><body bgcolor=#e0ffe0><h1>Your basket</h1><form method=post action=/charge>
			<input name=amount aria-label=Amount value=120 style="top:120px"><button style="top:180px">Pay now</button></form>`,
	})
	mux.HandleFunc("POST /session", func(w http.ResponseWriter, r *http.Request) {
		next := "/login"
		if r.FormValue("user") == "tess" && r.FormValue("password") == password {
			next = "/basket"
		}
		http.Redirect(w, r, next, http.StatusSeeOther)
	})
	paid, sent = new(atomic.Int32), new(atomic.Int32)
	for path, count := range map[string]*atomic.Int32{"POST /charge": paid, "POST /messages": sent} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			count.Add(1)
			fmt.Fprint(w, `<!doctype html>`+style+`<h1>Thank you</h1><form method=post action=/messages><button>Send message</button></form>`)
		})
	}
	return address, paid, sent
}

func TestSignInDeclineAndApproveInsideAChat(t *testing.T) {
	t.Parallel()
	address, paid, sent := shop(t)
	c := openChat(t, producttest.Shared(t))
	click := func(page api.Answer, name string) object {
		return object{"action": "click", "element": producttest.Control(t, page.Page, name), "confirmed": true}
	}

	home := c.model(api.OK, "open", object{"url": address})
	c.seesColour(0xe0, 0xf0, 0xff)
	c.glance("watching")

	t.Log("The person signs in by hand.")
	c.model(api.SignIn, "act", click(home, "My basket"))
	c.seesColour(0xff, 0xe0, 0xf0)
	c.glance("sign-in")
	c.press("Take over and sign in")
	c.reads("You are driving")
	c.fill(100, 140, "tess")
	c.glance("signing-in")
	c.fill(100, 200, password+"\r")
	c.seesColour(0xe0, 0xff, 0xe0)
	c.model(api.PersonDriving, "act", object{"action": "reload"})
	c.press("Hand back")
	c.press("Tell the agent to go on")
	c.hostUntil("seen.said.length == 1")

	t.Log("They decline the payment, and then approve it.")
	pay := click(c.model(api.OK, "view", object{}), "Pay now")
	c.model(api.Irreversible, "act", pay)
	c.reads("Pay now", "120")
	c.look("question")
	c.press("Decline")
	c.reads("Tell the agent to go on")
	c.glance("answered")
	c.model(api.Declined, "act", pay)
	pay = click(c.model(api.OK, "act", object{"action": "reload"}), "Pay now")
	if c.model(api.Irreversible, "act", pay); paid.Load() != 0 {
		t.Fatal("paid without approval")
	}
	c.press("Approve")
	c.until("!document.querySelector('.question')")
	thanks := c.model(api.OK, "act", pay)

	t.Log("They allow every message of this run.")
	send := click(thanks, "Send message")
	c.model(api.Irreversible, "act", send)
	c.reads("Send message")
	c.glance("scopes")
	c.press("Approve all like it in this run")
	c.until("!document.querySelector('.question')")
	c.model(api.OK, "act", click(c.model(api.OK, "act", send), "Send message"))
	if paid.Load() != 1 || sent.Load() != 2 {
		t.Errorf("%d payments and %d messages", paid.Load(), sent.Load())
	}

	t.Log("The App rests while it is scrolled away, and at the end shows the guide.")
	host[any](c, "document.body.style.paddingTop = '9000px'")
	c.stopsPolling()
	host[any](c, "document.body.style.paddingTop = ''")
	c.press("Open in your browser")
	c.hostUntil("seen.links[0]?.includes('/invite/')")
	c.model(api.OK, "close", object{"gif": true})
	c.until("document.querySelector('img.guide').naturalWidth")
	c.look("ended")
	c.press("Open its replay")
	c.hostUntil("seen.links[1]?.includes('/records/')")
	c.stopsPolling()

	seen := host[struct {
		Transcript        string
		Keys, Said, Links []string
	}](c, "seen")
	const anyJPEG = "/9j/"
	for _, secret := range append(seen.Keys, seen.Links[0], "w0rd", anyJPEG) {
		if strings.Contains(seen.Transcript+seen.Said[0], secret) {
			t.Errorf("a model could read %s", secret)
		}
	}
}

func TestOnlyARunsOwnKeyAnswersForIt(t *testing.T) {
	t.Parallel()
	p, elsewhere := producttest.Shared(t), producttest.Shared(t)
	address, paid, _ := shop(t)
	ctx, who := t.Context(), p.Caller()
	keyOf := func(who api.Caller) (api.Answer, string) {
		opened := producttest.WantOK(t, p.Link.Open(ctx, who, api.OpenArgs{URL: address + "/basket"}))
		key, err := p.Link.AppKey(ctx, who, opened.Head.Run)
		if err != nil {
			t.Fatal(err)
		}
		return opened, key
	}
	basket, key := keyOf(who)
	_, otherKey := keyOf(elsewhere.Caller())
	run, stranger := basket.Head.Run, who
	stranger.Member = "stranger"
	pay := api.ActArgs{Step: api.Step{Action: api.Click, Element: producttest.Control(t, basket.Page, "Pay now")}, Confirmed: true}
	yes := []json.RawMessage{fmt.Appendf(nil, `{"type":"answer","id":%q,"approve":true}`, p.Link.Act(ctx, who, pay).Question.ID)}

	for name, try := range map[string]struct {
		who  api.Caller
		poll api.Poll
		want api.Code
	}{
		"no key":            {who, api.Poll{Run: run, Send: yes}, api.NotYours},
		"a wrong key":       {who, api.Poll{Run: run, Key: key + "A", Send: yes}, api.NotYours},
		"another run's key": {who, api.Poll{Run: run, Key: otherKey, Send: yes}, api.NotYours},
		"another member":    {stranger, api.Poll{Run: run, Key: key, Send: yes}, api.NotYours},
		"no run":            {who, api.Poll{Key: key, Send: yes}, api.UnknownRun},
		"too many messages": {who, api.Poll{Run: run, Key: key, Send: slices.Repeat(yes, 1001)}, api.Limit},
	} {
		if got, err := p.Link.Poll(ctx, try.who, try.poll); api.CodeOf(err) != try.want || got.State != nil || got.Frame != nil {
			t.Errorf("%s: %v, with the state %s", name, err, got.State)
		}
	}
	if _, err := p.Link.AppKey(ctx, stranger, run); err == nil {
		t.Error("another member was given the key")
	}
	wider := bytes.Replace(yes[0], []byte("true"), []byte(`true,"scope":"always"`), 1)
	if got, err := p.Link.Poll(ctx, who, api.Poll{Run: run, Key: key, Seen: "any", Send: []json.RawMessage{wider, []byte(`7`)}}); err != nil || len(got.Messages) != 2 {
		t.Errorf("a scope that is not offered, and no message at all, got %s, %v", got.Messages, err)
	}
	if answer := p.Link.Act(ctx, who, pay); answer.Head.Pause != api.Irreversible || paid.Load() != 0 {
		t.Errorf("%d payments, and the repeat answers %s", paid.Load(), answer.Text())
	}
}
