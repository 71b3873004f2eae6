package chatbot

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/roombrowser/roombrowser/internal/front/demo"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

func TestMain(m *testing.M) { producttest.Main(m) }

var link = regexp.MustCompile(`http\S+`)

// answer does what the invitation's page and the live view do when the member presses Approve or Decline.
func answer(t *testing.T, invitation, live string, approve bool) {
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, invitation, nil)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var joined struct{ Key string }
	if err := json.NewDecoder(response.Body).Decode(&joined); err != nil {
		t.Fatal(err)
	}
	socket, handshake, err := websocket.DefaultDialer.DialContext(t.Context(), strings.Replace(live, "http", "ws", 1)+"/ws", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer handshake.Body.Close()
	t.Cleanup(func() { _ = socket.Close() })
	err = socket.WriteJSON(map[string]any{"type": "hello", "key": joined.Key})
	for err == nil {
		var message []byte
		var state struct {
			You   string
			Pause struct{ ID string }
		}
		if _, message, err = socket.ReadMessage(); json.Unmarshal(message, &state) == nil && state.You == "owner" && state.Pause.ID != "" {
			if err = socket.WriteJSON(map[string]any{"type": "answer", "id": state.Pause.ID, "approve": approve}); err == nil {
				return
			}
		}
	}
	t.Fatal(err)
}

func TestBotTakesAMemberFromAPauseToTheirAnswer(t *testing.T) {
	var reminders atomic.Int32
	paperkite := demo.Handler()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			reminders.Add(1)
		}
		paperkite.ServeHTTP(w, r)
	}))
	defer site.Close()
	p := producttest.New(t)
	_, server := p.Serve()
	bot := Bot{Server: server, Token: p.OK("token", "--host", "chat"), Member: "maya", Room: "billing"}

	for _, turn := range []struct {
		approve bool
		want    string
		sent    int32
	}{{false, "declined", 0}, {true, "Reminder sent", 1}} {
		opened, err := bot.Call(t.Context(), "open", map[string]any{"url": site.URL + "/invoices/1042"})
		if err != nil || opened.Status != "ok" {
			t.Fatalf("%+v, %v", opened, err)
		}
		var invitation string
		bot.Whisper = func(text string) { invitation = link.FindString(text) }
		bot.Say = func(text string) { answer(t, invitation, link.FindString(text), turn.approve) }
		got, err := bot.Act(t.Context(), map[string]any{"run": opened.Run, "action": "click", "element": producttest.Control(t, opened.Page, "Send reminder")})
		if err != nil || !strings.Contains(got.Error+got.Page, turn.want) || reminders.Load() != turn.sent {
			t.Errorf("approve=%v: %+v, %v, with %d reminders sent", turn.approve, got, err, reminders.Load())
		}
	}
}

func TestManualQuotesThisCode(t *testing.T) {
	source, _ := os.ReadFile("bot.go")
	manual, _ := os.ReadFile("../../docs/team-server.md")
	if _, act, found := strings.Cut(string(source), "// Act does"); !found || !strings.Contains(string(manual), act) {
		t.Error("docs/team-server.md no longer shows Act as it is")
	}
}
