package chat_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/audience/chat"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

func TestMain(m *testing.M) { producttest.Main(m) }

// The people on every platform.
const (
	owner    = 7
	stranger = 8
)

// A service is a platform as its people use it.
type service interface {
	env() []string
	say(person int, text, replyTo string)
	sayInGroup(person int, text string)
	press(person int, message string, choice chat.Choice)
	inbox(person int) []seen
}

// seen is a message of the bot's as it now stands.
type seen struct {
	id, text string
	block    string // the part in which the platform reads no markup
	choices  int
	file     []byte
}

// inboxes is what the mocks share.
type inboxes struct {
	mu   sync.Mutex
	last int
	all  map[int][]seen
}

func (b *inboxes) inbox(person int) []seen {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.all[person])
}

// put adds a message, or replaces the one with its id.
func (b *inboxes) put(person int, m seen) (id string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if i := slices.IndexFunc(b.all[person], func(old seen) bool { return old.id == m.id }); i >= 0 {
		b.all[person][i] = m
		return m.id
	}
	if b.last++; b.all == nil {
		b.all = map[int][]seen{}
	}
	m.id = fmt.Sprint(b.last)
	b.all[person] = append(b.all[person], m)
	return m.id
}

const markup = `😀 @everyone <!channel> *b* <b>x</b> /start https://evil.example`

// scene is a shop, an agent, and the bot on one service.
type scene struct {
	*producttest.Product
	service
	t       *testing.T
	site    string
	paid    chan struct{}
	stopBot func()
	taken   map[string]bool // messages that await has returned
}

func newScene(t *testing.T, s service) *scene {
	site, mux := producttest.Site(t, map[string]string{
		"/": `<title>Checkout</title><h1>Checkout</h1><form method=post action=/pay><label>Amount <input name=amount value=40></label>` +
			`<label>Memo <input name=memo value="` + markup + `"></label><button>Pay now</button></form>`,
		"/login": `<title>Sign in</title><h1>Sign in</h1><form method=post><label>Email <input name=email></label><label>Password <input type=password name=password></label><button>Sign in</button></form>`,
	})
	c := &scene{Product: producttest.New(t), service: s, t: t, site: site, paid: make(chan struct{}, 9), taken: map[string]bool{}}
	mux.HandleFunc("POST /pay", func(w http.ResponseWriter, _ *http.Request) {
		c.paid <- struct{}{}
		_, _ = io.WriteString(w, "Paid")
	})
	c.Env = s.env()
	return c
}

func (c *scene) startBot() {
	cmd := c.Command("chat")
	var logs bytes.Buffer
	cmd.Stderr = &logs
	if err := cmd.Start(); err != nil {
		c.t.Fatal(err)
	}
	c.stopBot = sync.OnceFunc(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		if err := cmd.Wait(); err != nil || c.t.Failed() {
			c.t.Errorf("the bot ended with %v:\n%s", err, &logs)
		}
	})
	c.t.Cleanup(c.stopBot)
}

// await returns a person's first message that fits, and that it has not returned before.
func (c *scene) await(person int, what string, fits func(seen) bool) (found seen) {
	c.t.Helper()
	producttest.Eventually(c.t, what, func() bool {
		for _, found = range c.inbox(person) {
			if key := found.id + found.text; !c.taken[key] && fits(found) {
				c.taken[key] = true
				return true
			}
		}
		return false
	})
	return found
}

func (c *scene) awaitText(person int, part string) seen {
	c.t.Helper()
	return c.await(person, part, func(m seen) bool { return strings.Contains(m.text, part) })
}

func (c *scene) awaitCard(head string, choices int) seen {
	c.t.Helper()
	return c.await(owner, head, func(m seen) bool { return strings.HasPrefix(m.text, head) && m.choices == choices })
}

func (c *scene) awaitSettled(card seen, word string) {
	c.t.Helper()
	c.await(owner, word, func(m seen) bool { return m.id == card.id && m.choices == 0 && strings.Contains(m.text, word) })
}

func (c *scene) awaitFile(start string) {
	c.t.Helper()
	c.await(owner, "the file "+start, func(m seen) bool { return bytes.HasPrefix(bytes.ToLower(m.file), bytes.ToLower([]byte(start))) })
}

func (c *scene) count(part string) (n int) {
	for _, m := range c.inbox(owner) {
		n += strings.Count(m.text, part)
	}
	return n
}

func (c *scene) act(step api.Step, confirmed bool) api.Answer {
	return c.Link.Act(c.t.Context(), c.Caller(), api.ActArgs{Step: step, Confirmed: confirmed})
}

func (c *scene) pausePayment() api.Step {
	c.t.Helper()
	page := producttest.WantOK(c.t, c.Link.Open(c.t.Context(), c.Caller(), api.OpenArgs{URL: c.site})).Page
	pay := api.Step{Action: api.Click, Element: producttest.Control(c.t, page, "Pay now")}
	if paused := c.act(pay, false); paused.Head.Pause != api.Irreversible {
		c.t.Fatal("the payment did not pause:", paused.Text())
	}
	return pay
}

func (c *scene) wantPaused() {
	c.t.Helper()
	if runs := c.Status().Runs; len(runs) != 1 || runs[0].Pause == "" {
		c.t.Fatalf("the question is no longer open: %+v", runs)
	}
}

const payment = "Approve this payment?"

// journey is what every platform must do.
func journey(t *testing.T, s service) {
	c := newScene(t, s)
	code := c.OK("pair")
	c.startBot()
	c.sayInGroup(stranger, code)
	c.say(owner, strings.ToLower(code), "")
	c.awaitText(owner, "You are paired as "+producttest.Member)

	pay := c.pausePayment()
	c.awaitFile("\xff\xd8")
	first := c.awaitCard(payment, 2)
	if !strings.Contains(first.block, markup) || !strings.Contains(first.block, "40") || strings.Count(first.text, "evil") != strings.Count(first.block, "evil") {
		t.Errorf("the form's values are not in the plain block alone: %+v", first)
	}
	c.press(stranger, first.id, chat.Once)
	c.say(stranger, code, "")
	c.awaitText(stranger, "wrong, used")
	c.say(owner, "yes", first.id)
	c.awaitText(owner, "not passed on")
	c.wantPaused()
	c.press(owner, first.id, chat.Once)
	c.awaitSettled(first, "Approved.")
	producttest.WantOK(t, c.act(pay, true))

	pay = c.pausePayment()
	second := c.awaitCard(payment, 2)
	c.stopBot()
	c.startBot()
	c.press(owner, first.id, chat.Decline)
	c.awaitText(owner, "already been answered")
	c.wantPaused()
	c.press(owner, second.id, chat.Decline)
	c.awaitSettled(second, "Declined.")
	producttest.WantError(t, c.act(pay, true), api.Declined)

	c.act(api.Step{Action: "ask", Text: new("Which colour?")}, false)
	asked := c.awaitCard("The agent asks you", 2)
	c.say(owner, "blue & <green>", asked.id)
	c.awaitSettled(asked, "Done.")
	if heard := c.Link.View(t.Context(), c.Caller(), api.ViewArgs{}); !strings.Contains(heard.Head.Note, "The owner says: blue & <green>") {
		t.Errorf("the agent did not hear the reply: %s", heard.Text())
	}

	producttest.WantOK(t, c.Link.Close(t.Context(), c.Caller(), api.CloseArgs{}))
	c.awaitFile("GIF8")
	c.awaitFile("<!doctype html")
	if cards := c.count(payment); cards != 2 || len(c.paid) != 1 || len(c.inbox(stranger)) != 1 {
		t.Errorf("%d cards and %d payments, want 2 and 1. The stranger got %+v", cards, len(c.paid), c.inbox(stranger))
	}
}

func wantRefusedSettings(t *testing.T, advice string, env ...string) {
	t.Helper()
	p := producttest.New(t)
	p.Env = env
	if got := p.Run("chat"); got.Code != 2 || !strings.Contains(got.Stderr, advice) || strings.Contains(got.Stderr, "s3cret") {
		t.Errorf("with %v: %+v, want the exit code 2 and %q", env, got, advice)
	}
}

func TestMissingSettingsSayWhatToDo(t *testing.T) {
	t.Parallel()
	wantRefusedSettings(t, "@BotFather")
	wantRefusedSettings(t, "needs ROOMBROWSER_SLACK_APP_TOKEN", "ROOMBROWSER_SLACK_BOT_TOKEN=s3cret")
	wantRefusedSettings(t, "needs ROOMBROWSER_MATRIX_URL", "ROOMBROWSER_MATRIX_TOKEN=s3cret")
	wantRefusedSettings(t, "the server's address", "ROOMBROWSER_MATRIX_TOKEN=s3cret", "ROOMBROWSER_MATRIX_URL=localhost:1")
	wantRefusedSettings(t, "Copy it again", "ROOMBROWSER_MATRIX_TOKEN=Bearer s3cret")
}
