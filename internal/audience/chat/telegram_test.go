package chat_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/go-telegram/bot/models"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/audience/chat"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

type object = map[string]any

// telegram is a mock of the Bot API, written from what the library sends and reads.
type telegram struct {
	inboxes
	t   *testing.T
	url string

	state     sync.Mutex
	updates   []object
	arrived   chan struct{}
	limitNext bool      // the next message gets a 429
	notBefore time.Time // when that ends

	blockNextCard atomic.Bool // it gets a 403, as when the person has blocked the bot
}

func newTelegram(t *testing.T) *telegram {
	m := &telegram{t: t, arrived: make(chan struct{})}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func (m *telegram) env() []string {
	return []string{"ROOMBROWSER_TELEGRAM_TOKEN=1:token\r\n", "ROOMBROWSER_TELEGRAM_URL=" + m.url}
}

func (m *telegram) push(kind string, content object) {
	m.state.Lock()
	defer m.state.Unlock()
	m.updates = append(m.updates, object{"update_id": len(m.updates) + 1, kind: content})
	close(m.arrived)
	m.arrived = make(chan struct{})
}

func telegramMessage(person int, id, text string) object {
	n, _ := strconv.Atoi(id)
	return object{"message_id": n, "date": time.Now().Unix(), "from": object{"id": person}, "chat": object{"id": person, "type": "private"}, "text": text}
}

func (m *telegram) say(person int, text, replyTo string) {
	message := telegramMessage(person, "0", text)
	if replyTo != "" {
		message["reply_to_message"] = telegramMessage(person, replyTo, "")
	}
	m.push("message", message)
}

func (m *telegram) sayInGroup(person int, text string) {
	message := telegramMessage(person, "0", text)
	message["chat"] = object{"id": -100, "type": "supergroup"}
	m.push("message", message)
}

// press is on the person's own copy of the message, as it is after a forward.
func (m *telegram) press(person int, message string, choice chat.Choice) {
	m.push("callback_query", object{"id": "q", "from": object{"id": person}, "message": telegramMessage(person, message, ""), "data": choice})
}

func (m *telegram) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	answer := object{"ok": true}
	switch method := path.Base(r.URL.Path); {
	case !strings.HasPrefix(r.URL.Path, "/bot1:token/"):
		answer = object{"error_code": 401, "description": "Unauthorized"}
	case method == "getMe":
		answer["result"] = object{"id": 1, "username": "browser_bot"}
	case method == "getUpdates":
		answer["result"] = m.poll(r)
	case method == "answerCallbackQuery":
		answer["result"] = true
	case method == "sendMessage" && r.FormValue("reply_markup") != "" && m.blockNextCard.Swap(false):
		answer = object{"error_code": 403, "description": "Forbidden: bot was blocked by the user"}
	case m.limits():
		answer = object{"error_code": 429, "parameters": object{"retry_after": 1}}
	default:
		answer["result"] = m.take(r, method)
	}
	_ = json.NewEncoder(w).Encode(answer)
}

func (m *telegram) poll(r *http.Request) []object {
	offset, _ := strconv.Atoi(r.FormValue("offset"))
	_, _ = io.Copy(io.Discard, r.Body) // only then does the server notice a caller that has gone
	for r.Context().Err() == nil {
		m.state.Lock()
		updates, arrived := m.updates[max(offset, 1)-1:], m.arrived
		m.state.Unlock()
		if len(updates) > 0 {
			return updates
		}
		select {
		case <-arrived:
		case <-r.Context().Done():
		}
	}
	return nil
}

func (m *telegram) limits() (limited bool) {
	m.state.Lock()
	defer m.state.Unlock()
	if time.Now().Before(m.notBefore) {
		m.t.Error("the bot did not wait for retry_after")
	}
	if limited, m.limitNext = m.limitNext, false; limited {
		m.notBefore = time.Now().Add(time.Second)
	}
	return limited
}

func (m *telegram) take(r *http.Request, method string) object {
	message := seen{id: r.FormValue("message_id"), text: r.FormValue("text") + r.FormValue("caption")}
	if file, _, err := r.FormFile(strings.ToLower(strings.TrimPrefix(method, "send"))); err == nil {
		message.file, _ = io.ReadAll(file)
	} else if r.FormValue("parse_mode") != "" || !strings.Contains(r.FormValue("link_preview_options"), `"is_disabled":true`) {
		m.t.Errorf("%s allows markup or a preview: %v", method, r.Form)
	}
	var keyboard models.InlineKeyboardMarkup
	var entities []models.MessageEntity
	_, _ = json.Unmarshal([]byte(r.FormValue("reply_markup")), &keyboard), json.Unmarshal([]byte(r.FormValue("entities")), &entities)
	if message.choices = len(keyboard.InlineKeyboard); len(entities) == 1 && entities[0].Type == models.MessageEntityTypePre {
		message.block = string(utf16.Decode(utf16.Encode([]rune(message.text))[entities[0].Offset:][:entities[0].Length]))
	}
	person, _ := strconv.Atoi(r.FormValue("chat_id"))
	return telegramMessage(person, m.put(person, message), "")
}

func TestTelegram(t *testing.T) {
	t.Parallel()
	journey(t, newTelegram(t))
}

func TestWrongTelegramToken(t *testing.T) {
	t.Parallel()
	wantRefusedSettings(t, "/token to @BotFather", append(newTelegram(t).env(), "ROOMBROWSER_TELEGRAM_TOKEN=1:s3cret")...)
}

func TestBotOutlastsEnginesLimitsAndItsOwnAbsence(t *testing.T) {
	t.Parallel()
	service := newTelegram(t)
	service.limitNext = true
	c := newScene(t, service)
	c.pausePayment() // before there is a bot
	c.startBot()
	c.say(owner, "/start "+c.OK("pair"), "")
	lost := c.awaitCard(payment, 2)
	if first := c.inbox(owner)[0]; !strings.Contains(first.text, "You are paired") {
		t.Errorf("the greeting does not come first: %q", first.text)
	}

	c.OK("stop")
	c.await(owner, "the card's end", func(m seen) bool { return m.id == lost.id && m.choices == 0 })
	if c.Status().Running {
		t.Error("the bot has started an engine that nobody needs")
	}
	service.blockNextCard.Store(true)
	c.pausePayment()
	producttest.Eventually(t, "the card is refused", func() bool { return !service.blockNextCard.Load() })
	c.say(owner, "/start", "")
	again := c.awaitCard(payment, 2)
	c.stopBot()
	c.act(api.Step{Action: "reload"}, false)
	c.startBot()
	c.awaitSettled(again, "Withdrawn.")

	c.Link.Open(t.Context(), c.Caller(), api.OpenArgs{URL: c.site + "/login"})
	signIn := c.awaitCard("A page needs you to sign in", 1)
	c.awaitText(owner, "--public-url")
	c.say(owner, "hunter2", signIn.id)
	c.awaitText(owner, "no passwords")
	c.wantPaused()

	c.stopBot()
	closed := producttest.WantOK(t, c.Link.Close(t.Context(), c.Caller(), api.CloseArgs{})).Head.Closed[0]
	c.OK("stop")
	c.startBot()
	c.OK("runs")
	c.awaitFile("<!doctype html")
	if replay := string(c.File(closed.Replay)); strings.Contains(replay, "hunter2") || c.count(payment) != 2 || c.count("The replay") != 1 {
		t.Errorf("the password was passed on, or something came twice: %.2000s", fmt.Sprint(c.inbox(owner)))
	}
}

func TestPublicEngineInvitesAndRevokeHoldsAtOnce(t *testing.T) {
	t.Parallel()
	c := newScene(t, newTelegram(t))
	c.Serve("--public-url", "https://browser.test/rb")
	c.startBot()
	c.say(owner, c.OK("pair"), "")
	c.say(owner, "Link", "")
	c.awaitText(owner, "https://browser.test/rb/invite/")
	if second := c.Run("chat"); second.Code != 2 || !strings.Contains(second.Stderr, "End that one first") {
		t.Errorf("a second bot: %+v", second)
	}
	c.OK("revoke")
	c.say(owner, "link", "")
	c.awaitText(owner, "To pair")
}
