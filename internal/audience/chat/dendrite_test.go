//go:build dendrite

package chat_test

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"html"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/roombrowser/roombrowser/internal/audience/chat"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

const (
	botAccount = 1
	botID      = "@user1:localhost"
)

const dendriteConfig = `version: 2
global: {server_name: localhost, private_key: key.pem, disable_federation: true, trusted_third_party_id_servers: [], jetstream: {storage_path: ./, in_memory: true}}
client_api: {registration_disabled: false, rate_limiting: {enabled: false}}
federation_api: {key_perspectives: [], database: {connection_string: "file:federation.db"}}
key_server: {database: {connection_string: "file:keys.db"}}
media_api: {base_path: ./media, database: {connection_string: "file:media.db"}}
mscs: {database: {connection_string: "file:mscs.db"}}
relay_api: {database: {connection_string: "file:relay.db"}}
room_server: {database: {connection_string: "file:rooms.db"}}
sync_api: {database: {connection_string: "file:sync.db"}}
user_api: {bcrypt_cost: 4, account_database: {connection_string: "file:accounts.db"}}
logging: [{type: std, level: error}]
`

// matrix is a real homeserver on loopback: the Dendrite that `make test-matrix` builds.
type matrix struct {
	t      *testing.T
	url    string
	tokens map[int]string
	rooms  map[int]string
	files  map[string][]byte
}

func newMatrix(t *testing.T) *matrix {
	dir := t.TempDir()
	key := pem.EncodeToMemory(&pem.Block{Type: "MATRIX PRIVATE KEY", Headers: map[string]string{"Key-ID": "ed25519:test"}, Bytes: []byte(rand.Text() + rand.Text())})
	for name, content := range map[string][]byte{"key.pem": key, "dendrite.yaml": []byte(dendriteConfig)} {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	free, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	free.Close()
	var logs bytes.Buffer
	server := exec.Command(os.Getenv("DENDRITE"), "-really-enable-open-registration", "-http-bind-address", free.Addr().String())
	server.Dir, server.Stdout, server.Stderr = dir, &logs, &logs
	if err := server.Start(); err != nil {
		t.Fatalf("%v. Run this test with: make test-matrix", err)
	}
	t.Cleanup(func() {
		_ = server.Process.Kill()
		if _ = server.Wait(); t.Failed() {
			t.Logf("Dendrite's log ends:\n%s", logs.Bytes()[max(0, logs.Len()-2000):])
		}
	})
	m := &matrix{t: t, url: "http://" + free.Addr().String(), tokens: map[int]string{}, rooms: map[int]string{}, files: map[string][]byte{}}
	producttest.Eventually(t, "Dendrite starts", func() bool {
		response, err := http.Get(m.url + "/_matrix/client/versions")
		return err == nil && response.Body.Close() == nil
	})
	for _, person := range []int{botAccount, owner, stranger} {
		m.tokens[person] = m.field(person, "POST client/v3/register", "access_token", object{"username": fmt.Sprint("user", person), "password": rand.Text(), "auth": object{"type": "m.login.dummy"}})
	}
	return m
}

func (m *matrix) call(person int, route string, in any) []byte {
	m.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	body, _ := json.Marshal(in)
	request, _ := http.NewRequestWithContext(m.t.Context(), method, m.url+"/_matrix/"+path, bytes.NewReader(body))
	if token := m.tokens[person]; token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		m.t.Fatal(err)
	}
	defer response.Body.Close()
	if body, _ = io.ReadAll(response.Body); response.StatusCode != http.StatusOK {
		m.t.Fatalf("%s: %s %s", route, response.Status, body)
	}
	return body
}

func (m *matrix) field(person int, route, name string, in any) string {
	m.t.Helper()
	var answer object
	_ = json.Unmarshal(m.call(person, route, in), &answer)
	return fmt.Sprint(answer[name])
}

func (m *matrix) env() []string {
	return []string{"ROOMBROWSER_MATRIX_TOKEN=" + m.tokens[botAccount], "ROOMBROWSER_MATRIX_URL=" + m.url}
}

// createRoom returns once the bot has joined.
func (m *matrix) createRoom(person int, options object) string {
	m.t.Helper()
	room := m.field(person, "POST client/v3/createRoom", "room_id", options)
	producttest.Eventually(m.t, "the bot joins", func() bool {
		return bytes.Contains(m.call(person, "GET client/v3/rooms/"+room+"/joined_members", nil), []byte(botID))
	})
	return room
}

func (m *matrix) room(person int) string {
	if m.rooms[person] == "" {
		m.rooms[person] = m.createRoom(person, object{"preset": "trusted_private_chat", "is_direct": true, "invite": []string{botID}})
	}
	return m.rooms[person]
}

func (m *matrix) send(person int, room, kind string, content object) {
	m.call(person, "PUT client/v3/rooms/"+room+"/send/"+kind+"/"+rand.Text(), content)
}

func (m *matrix) say(person int, text, replyTo string) {
	content := object{"msgtype": "m.text", "body": text}
	if replyTo != "" {
		content["body"], content["m.relates_to"] = "> <"+botID+"> The card\n> quoted\n\n"+text, object{"m.in_reply_to": object{"event_id": replyTo}}
	}
	m.send(person, m.room(person), "m.room.message", content)
}

func (m *matrix) sayInGroup(person int, text string) {
	for _, options := range []object{
		{"preset": "private_chat", "invite": []string{botID, fmt.Sprintf("@user%d:localhost", owner)}},
		{"preset": "public_chat", "invite": []string{botID}},
	} {
		m.send(person, m.createRoom(person, options), "m.room.message", object{"msgtype": "m.text", "body": text})
	}
}

func (m *matrix) press(person int, message string, choice chat.Choice) {
	key := map[chat.Choice]string{chat.Once: "✅\uFE0F", chat.Decline: "❌"}[choice]
	m.send(person, m.room(person), "m.reaction", object{"m.relates_to": object{"rel_type": "m.annotation", "event_id": message, "key": key}})
}

// inbox puts a room together as a client does, with its edits and the bot's reactions that have not been redacted.
func (m *matrix) inbox(person int) (all []seen) {
	type content struct {
		HTML string `json:"formatted_body"`
		Body string
		URL  string
		Info struct {
			Mimetype string
			W, H     int
		}
		New      *content `json:"m.new_content"`
		Relation struct {
			To string `json:"event_id"`
		} `json:"m.relates_to"`
	}
	var room struct {
		Chunk []struct {
			ID           string `json:"event_id"`
			Type, Sender string
			Content      content
		}
	}
	_ = json.Unmarshal(m.call(person, "GET client/v3/rooms/"+m.room(person)+"/messages?dir=b&limit=500", nil), &room)
	show := func(s *seen, c content) {
		_, block, _ := strings.Cut(c.HTML, "<pre><code>")
		block, _, _ = strings.Cut(block, "<")
		s.text, s.block = c.Body, strings.ReplaceAll(html.UnescapeString(block), "\u2060", "") // it does not show
	}
	for _, e := range slices.Backward(room.Chunk) {
		about := slices.IndexFunc(all, func(s seen) bool { return s.id == e.Content.Relation.To })
		switch c := e.Content; {
		case e.Sender != botID:
		case e.Type == "m.reaction" && about >= 0:
			all[about].choices++
		case c.New != nil:
			show(&all[about], *c.New)
		case e.Type == "m.room.message":
			if strings.HasPrefix(c.Info.Mimetype, "image/") && c.Info.W*c.Info.H == 0 {
				m.t.Fatalf("%s has no size, so a client would distort it", c.Body)
			}
			if c.URL != "" && m.files[c.URL] == nil {
				m.files[c.URL] = m.call(person, "GET media/v3/download/"+strings.TrimPrefix(c.URL, "mxc://"), nil)
			}
			all = append(all, seen{id: e.ID, file: m.files[c.URL]})
			show(&all[len(all)-1], c)
		}
	}
	return all
}

func TestMatrix(t *testing.T) {
	service := newMatrix(t)
	wantRefusedSettings(t, "access_token", append(service.env(), "ROOMBROWSER_MATRIX_TOKEN=s3cret")...)
	journey(t, service)
}

func TestMatrixLeavesAnEncryptedRoomAndHearsWhatCameWhileItWasAway(t *testing.T) {
	m := newMatrix(t)
	c := newScene(t, m)
	c.startBot()
	m.send(owner, m.room(owner), "m.room.encrypted", object{"algorithm": "m.megolm.v1.aes-sha2", "ciphertext": "x", "body": 7})
	c.awaitText(owner, "cannot read an encrypted room")
	producttest.Eventually(t, "an invitation", func() bool {
		var sync struct{ Rooms struct{ Invite object } }
		_ = json.Unmarshal(m.call(owner, "GET client/v3/sync", nil), &sync)
		for room := range sync.Rooms.Invite {
			m.rooms[owner] = m.field(owner, "POST client/v3/rooms/"+room+"/join", "room_id", object{})
		}
		return len(sync.Rooms.Invite) > 0
	})
	c.say(owner, c.OK("pair"), "")
	pay := c.pausePayment()
	card := c.awaitCard(payment, 2)
	c.stopBot()
	c.press(owner, card.id, chat.Once)
	c.startBot()
	c.awaitSettled(card, "Approved.")
	producttest.WantOK(t, c.act(pay, true))
}
