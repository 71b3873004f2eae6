package chat_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/slack-go/slack/slacktest"

	"github.com/roombrowser/roombrowser/internal/audience/chat"
)

// slack is the library's slacktest, with what that lacks: Socket Mode's envelopes, edits, files and the checking of tokens.
type slack struct {
	inboxes
	t         *testing.T
	server    *slacktest.Server
	envelopes chan object
	uploaded  sync.Map
}

func newSlack(t *testing.T) *slack {
	s := &slack{t: t, envelopes: make(chan object)}
	s.server = slacktest.NewTestServer(func(c slacktest.Customize) {
		route := func(method string, answer func(r *http.Request) object) {
			c.Handle(method, func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Content-Type", "application/json")
				_ = json.NewEncoder(w).Encode(answer(r))
			})
		}
		c.Handle("/ws", s.socket)
		route("/apps.connections.open", func(r *http.Request) object {
			if r.Header.Get("Authorization") != "Bearer xapp-1" {
				return object{"error": "invalid_auth"}
			}
			return object{"ok": true, "url": "ws://" + r.Host + "/ws"}
		})
		route("/chat.postMessage", s.take)
		route("/chat.update", s.take)
		route("/files.getUploadURLExternal", func(r *http.Request) object {
			return object{"ok": true, "file_id": "F1", "upload_url": "http://" + r.Host + "/upload"}
		})
		route("/upload", func(r *http.Request) object {
			if file, _, err := r.FormFile("file"); err == nil {
				content, _ := io.ReadAll(file)
				s.uploaded.Store("F1", content)
			}
			return object{"ok": true}
		})
		route("/files.completeUploadExternal", func(r *http.Request) object {
			stored, _ := s.uploaded.LoadAndDelete("F1")
			content, _ := stored.([]byte)
			s.put(personIn(r.FormValue("channel_id")), seen{text: r.FormValue("initial_comment"), file: content})
			return object{"ok": true, "files": []object{{"id": "F1"}}}
		})
	})
	s.server.Start()
	t.Cleanup(s.server.Stop)
	return s
}

func personIn(channel string) int {
	person, _ := strconv.Atoi(strings.TrimPrefix(channel, "D"))
	return person
}

func (s *slack) env() []string {
	return []string{"ROOMBROWSER_SLACK_APP_TOKEN=xapp-1", "ROOMBROWSER_SLACK_BOT_TOKEN=xoxb-1", "ROOMBROWSER_SLACK_URL=" + s.server.GetAPIURL()}
}

// socket hands over one envelope and then asks for a new connection, as Slack does every few hours.
// An envelope that is not acknowledged goes to the next connection.
func (s *slack) socket(w http.ResponseWriter, r *http.Request) {
	conn, err := (&websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer conn.Close()
	acknowledged := make(chan bool, 1)
	go func() {
		var ack struct {
			ID string `json:"envelope_id"`
		}
		acknowledged <- conn.ReadJSON(&ack) == nil && ack.ID == "e1"
	}()
	_ = conn.WriteJSON(object{"type": "hello"})
	select {
	case <-acknowledged: // the bot has gone
	case envelope := <-s.envelopes:
		if _ = conn.WriteJSON(envelope); !<-acknowledged {
			go s.push(envelope)
		}
		_ = conn.WriteJSON(object{"type": "disconnect", "reason": "refresh_requested"})
	}
}

func (s *slack) push(envelope object) {
	select {
	case s.envelopes <- envelope:
	case <-time.After(time.Minute):
		s.t.Error("the bot never connected")
	}
}

func (s *slack) post(person int, channel, kind, text, thread string) {
	text = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(text)
	s.push(object{"type": "events_api", "envelope_id": "e1", "payload": object{"type": "event_callback", "event": object{
		"type": "message", "user": fmt.Sprint("U", person), "channel": channel, "channel_type": kind, "text": text, "thread_ts": thread, "ts": fmt.Sprint(time.Now().Unix(), ".1"),
	}}})
}

func (s *slack) say(person int, text, replyTo string) {
	s.post(person, fmt.Sprint("D", person), "im", text, replyTo)
}

func (s *slack) sayInGroup(person int, text string) { s.post(person, "C1", "mpim", text, "") }

func (s *slack) press(person int, message string, choice chat.Choice) {
	s.push(object{"type": "interactive", "envelope_id": "e1", "payload": object{
		"type": "block_actions", "user": object{"id": fmt.Sprint("U", person)},
		"container": object{"type": "message", "channel_id": fmt.Sprint("D", owner), "message_ts": message},
		"actions":   []object{{"type": "button", "block_id": "b", "action_id": choice, "value": choice}},
	}})
}

func (s *slack) take(r *http.Request) object {
	type element struct {
		Type     string
		Text     any
		Elements []element
	}
	var blocks []element
	if err := json.Unmarshal([]byte(r.FormValue("blocks")), &blocks); err != nil || r.FormValue("unfurl_links") != "false" || strings.Contains(r.FormValue("text"), "evil") {
		s.t.Errorf("a message allows markup or a preview: %v", r.Form)
		return object{"error": "invalid_blocks"}
	}
	message := seen{id: r.FormValue("ts")}
	for _, part := range blocks[0].Elements {
		if message.text += fmt.Sprintln(part.Elements[0].Text); part.Type == "rich_text_preformatted" {
			message.block = fmt.Sprint(part.Elements[0].Text)
		}
	}
	if len(blocks) > 1 {
		message.choices = len(blocks[1].Elements)
	}
	return object{"ok": true, "channel": r.FormValue("channel"), "ts": s.put(personIn(r.FormValue("channel")), message)}
}

func TestSlack(t *testing.T) {
	t.Parallel()
	service := newSlack(t)
	wantRefusedSettings(t, "connections:write", append(service.env(), "ROOMBROWSER_SLACK_APP_TOKEN=xapp-s3cret")...)
	journey(t, service)
}
