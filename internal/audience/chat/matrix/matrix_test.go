package matrix

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/roombrowser/roombrowser/internal/audience/chat"
)

func TestWhatIsHeard(t *testing.T) {
	for content, want := range map[string]string{
		`"m.reaction","content":{"m.relates_to":{"rel_type":"m.annotation","event_id":"$c","key":"♾"}}`:                                      "$c always ",
		`"m.reaction","content":{"m.relates_to":{"rel_type":"m.annotation","event_id":"$c","key":"👀"}}`:                                      "",
		`"m.room.message","content":{"msgtype":"m.text","body":"> <@b:x> a\n> b\n\nred","m.relates_to":{"m.in_reply_to":{"event_id":"$c"}}}`: "$c  red",
		`"m.room.message","content":{"msgtype":"m.text","body":"red","m.relates_to":{"rel_type":"m.thread","event_id":"$c"}}`:                "$c  red",
		`"m.room.message","content":{"msgtype":"m.text","body":"* red","m.relates_to":{"rel_type":"m.replace","event_id":"$c"}}`:             "",
		`"m.room.message","content":{"msgtype":"m.notice","body":"another bot"}`:                                                             "",
		`"m.room.message","content":{"msgtype":7,"body":[],"m.relates_to":"x"}`:                                                              "",
	} {
		var e event
		err, got := json.Unmarshal([]byte(`{"type":`+content+`}`), &e), ""
		if h, ok := heardOf(e); ok {
			got = fmt.Sprint(h.About, " ", h.Choice, " ", h.Text)
		}
		if err != nil || got != want {
			t.Errorf("%s: %q, %v", content, got, err)
		}
	}
}

func TestQuoteStaysText(t *testing.T) {
	content := render(chat.Message{Head: "Approve?", Quote: `</code></pre><a href="https://evil.example">@room</a>`})
	plain, rich := fmt.Sprint(content["body"]), fmt.Sprint(content["formatted_body"])
	if strings.Contains(plain+rich, "@room") || strings.Contains(plain+rich, "https://") || strings.Contains(rich, "<a") || strings.Count(rich, "</pre>") != 1 {
		t.Errorf("%v", content)
	}
}

func TestOnlyARoomOfTwoIsPrivate(t *testing.T) {
	member := func(id, membership string) string {
		return fmt.Sprintf(`,{"type":"m.room.member","state_key":%q,"content":{"membership":%q}}`, id, membership)
	}
	maya := member("@maya:x", "join")
	for state, private := range map[string]bool{
		maya: true, "": false, maya + member("@ben:x", "invite"): false, maya + member("@ben:x", "leave"): false,
		maya + `,{"type":"m.room.join_rules","content":{"join_rule":"restricted"}}`:                      false,
		maya + `,{"type":"m.room.history_visibility","content":{"history_visibility":"world_readable"}}`: false,
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, "[{}", member("@bot:x", "join"), state, "]")
		}))
		if partner, err := (&platform{server: server.URL, self: "@bot:x"}).partner(t.Context(), "!r"); (partner == "@maya:x") != private || !private && !errors.Is(err, errShared) {
			t.Errorf("%s: %q, %v", state, partner, err)
		}
		server.Close()
	}
}

func TestFailuresAreSorted(t *testing.T) {
	of := func(status int, body string) error {
		return explain(&http.Response{StatusCode: status, Body: io.NopCloser(strings.NewReader(body))})
	}
	if err := of(429, `{"retry_after_ms":1500}`); !errors.Is(err, chat.Busy(1500*time.Millisecond)) {
		t.Errorf("a rate limit: %v", err)
	}
	if !errors.Is(of(403, `{"errcode":"M_FORBIDDEN"}`), chat.ErrRefused) || errors.Is(of(404, "<h1>A proxy"), chat.ErrRefused) || errors.Is(of(502, ""), chat.ErrRefused) {
		t.Error("only the homeserver's own no is final")
	}
}

func TestAStrangersEncryptedRoomHoldsUpNoOther(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch path := r.URL.Path; {
		case strings.HasSuffix(path, "/sync"):
			fmt.Fprint(w, `{"next_batch":"2","rooms":{"join":{
				"!odd":{"timeline":{"events":[{"type":"m.room.encrypted","sender":"@maya:x"}]}},
				"!own":{"timeline":{"events":[{"type":"m.room.message","sender":"@maya:x","content":{"msgtype":"m.text","body":"link"}}]}}}}}`)
		case strings.HasSuffix(path, "/createRoom"):
			w.WriteHeader(http.StatusBadGateway)
		default:
			fmt.Fprint(w, `[{"type":"m.room.member","state_key":"@bot:x","content":{"membership":"join"}},
				{"type":"m.room.member","state_key":"@maya:x","content":{"membership":"join"}}]`)
		}
	}))
	defer server.Close()
	var logged, heard strings.Builder
	p := &platform{server: server.URL, self: "@bot:x", log: log.New(&logged, "", 0)}
	next, err := p.sync(t.Context(), "1", func(h chat.Heard) { heard.WriteString(h.Text) })
	if next != "2" || err != nil || heard.String() != "link" || !strings.Contains(logged.String(), "encrypted") {
		t.Errorf("next %q, %v; heard %q, logged %q", next, err, &heard, &logged)
	}
}
