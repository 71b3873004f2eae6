package live

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api/watch"
)

func TestASeatIsToldThatACopyWasCut(t *testing.T) {
	th := newTheatre(t)
	seat := must(th.server.Load().Seat("TOKEN", th.run))
	defer seat.Leave()
	seat.Send([]json.RawMessage{[]byte(`{"type":"take"}`)})
	th.run.change(func(s *watch.State) { s.Copied = watch.Copy{N: 1, For: "olga", Text: "the start", Cut: true} })

	seen := Seen{Steps: 1}
	var messages []json.RawMessage
	eventually(t, "the copy arrives", func() bool {
		news, _, _ := seat.News(&seen)
		messages = news.Messages
		return len(messages) > 0
	})
	if want := `{"type":"clipboard","text":"the start","cut":true}`; !slices.Equal(messages[0], []byte(want)) {
		t.Errorf("got %s, want %s", messages[0], want)
	}
}
