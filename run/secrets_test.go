package run

import (
	"strings"
	"sync/atomic"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
)

const checkout = `<h1>Checkout</h1><p>Total $737.00 on 12/28</p><div style="font:bold 24px monospace;color:#f0f"><div id=preview></div><div id=back></div></div>
	<input aria-label="Card number" oninput="preview.textContent = this.value.replace(/.{4}/g, '$& ')"><input aria-label=CVC oninput="back.textContent = this.value">`

func TestACardThatAPersonTypesIsInNoFrameButTheirs(t *testing.T) {
	const number = "4242424242424242"
	s := newStage(t, map[string]string{"/": checkout})
	o := s.tapped()
	var latest atomic.Pointer[watch.Frame]
	defer s.run.Frames(func(frame watch.Frame) { latest.Store(&frame) })()
	s.ok(s.open("/"))
	s.ok(s.act(s.click("Card number")))
	s.run.SetController("maya")
	for _, digit := range number {
		s.run.Input(watch.Input{Type: "text", Text: string(digit)})
	}
	s.run.Input(watch.Input{Type: "key", Action: "down", Key: "Tab", Code: "Tab"})
	s.run.Input(watch.Input{Type: "text", Text: "737"})
	s.eventually("the owner sees what they type", func() bool {
		frame := latest.Load()
		return frame != nil && frame.Masked != nil && hasMagenta(frame.JPEG)
	})
	s.run.SetController("")
	o.say("an answer", s.ok(s.act(api.Step{Action: api.Wait})))
	o.say("an answer", s.ok(s.view(), "$737.00 on 12/28", `"CVC" secret filled`))
	if strings.Contains(strings.ReplaceAll(s.said, "$737", ""), "\n737") {
		t.Error("an answer holds the code")
	}
	o.show("the App's frame", latest.Load().Masked())
	tab := s.run.tabs.Current()
	still, err := s.run.film.takeStill(tab)
	if err != nil {
		t.Fatal(err)
	}
	o.show("the video's still", still)
	s.steps()
	o.readFolder(t, s.run.config.Journal.Dir())
	o.keptOut(t, planting{value: number})
}

func TestAPageWithNoSecretIsNotSearchedForOne(t *testing.T) {
	s := onPage(t, fleet(60))
	s.steps()
	page := s.run.tabs.Current().Main()
	if _, err := page.Evaluate(t.Context(), `globalThis.calls = {}; globalThis.counted = () => calls;
		for (const name of ['glanceKnowing', 'maskTrail', 'textNodes', 'drawnEchoes']) {
			const own = globalThis[name];
			globalThis[name] = (...args) => { calls[name] = (calls[name] ?? 0) + 1; return own(...args) };
		}`); err != nil {
		t.Fatal(err)
	}
	s.ok(s.act(s.typing("Narrow", "1234567890123456")))
	s.steps()
	s.ok(s.act(s.click("Shuffle")))
	s.steps()
	var calls map[string]int
	if err := page.Call(t.Context(), &calls, "counted"); err != nil {
		t.Fatal(err)
	}
	// Each picture needs one glance anyway, for the box of its control.
	if len(calls) != 1 || calls["glanceKnowing"] != 2 || s.run.masks.secretsVersion() != 0 {
		t.Errorf("two steps made the calls %v, and met %d secrets", calls, s.run.masks.secretsVersion())
	}
}

func TestASignInsPauseAndCardNameTheCommand(t *testing.T) {
	s := newStage(t, nil)
	answer := s.paused(s.open("/sign-in?login_hint=maya.private"), api.SignIn)
	state, _ := s.run.State()
	for _, text := range []string{answer.Text(), state.Pause.Reason} {
		if !strings.Contains(text, "roombrowser sign-in") || !strings.Contains(text, "--member maya") {
			t.Errorf("no word of the command in %q", text)
		}
	}
	if state.URL != s.origin("shop") {
		t.Errorf("guests get the address %q", state.URL)
	}
	s.keptOut("maya.private")
}

func TestTheSignInCommandOpensTheRunsOwnProfile(t *testing.T) {
	for _, c := range []struct {
		owner        api.Caller
		origin, want string
	}{
		{api.Caller{Member: "maya", Profile: "work"}, "https://id.example.com:8443", "roombrowser sign-in https://id.example.com:8443 --member maya --profile work"},
		{api.Caller{Member: "maya"}, "https://a$(b).example.com", "roombrowser sign-in URL --member maya"},
		{api.Caller{Member: "maya", Ephemeral: true}, "https://example.com", ""},
		{api.Caller{Member: "maya", Browser: api.Browser{Endpoint: "http://127.0.0.1:9222"}}, "https://example.com", ""},
	} {
		if got := signInCommand(c.owner, c.origin); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestATextThatIsCutShortDoesNotEndInASecretsStart(t *testing.T) {
	filler := strings.Repeat("Visa ", 10)
	s := onPage(t, `<select aria-label=Method><option>`+filler+`4242-4242-4242-4242</select><input aria-label="Card number" value=4242424242424242>
		<button onclick="alert('.'.repeat(990) + '4242 4242 4242 4242')">Tell</button>`)
	s.act(s.click("Tell"))
	s.neverSaid("4242")
}
