package rest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
)

// Event is an event with the id from which a stream can go on.
type Event struct {
	ID string `json:"id"`
	api.Event
}

// Gap is the type of the event that stands for those which can no longer be sent.
const Gap = "gap"

// keepAlive is well under the minute after which proxies drop a silent connection.
const keepAlive = 20 * time.Second

// audience says whose events the request may hear: one member's or, as "", everyone's.
func (c Config) audience(r *http.Request) (member string, err error) {
	if r.Header.Get(MemberHeader) == "" && c.IsHost(r) {
		return "", nil
	}
	who, err := c.Who(r)
	return who.Member, err
}

func (c Config) events(w http.ResponseWriter, r *http.Request) {
	member, err := c.audience(r)
	if err != nil {
		RefuseCaller(w, err)
		return
	}
	events := c.Events(r.Context(), r.Header.Get("Last-Event-ID"))
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no") // or nginx holds events back
	send := func(message string) bool {
		if _, err := c.audience(r); err != nil {
			return false // the token has been revoked
		}
		_, err := fmt.Fprint(w, message, "\n\n")
		return err == nil && http.NewResponseController(w).Flush() == nil
	}
	ticker := time.NewTicker(keepAlive)
	defer ticker.Stop()
	for open := send(": connected"); open; {
		select {
		case <-r.Context().Done():
			return
		case <-ticker.C:
			open = send(": alive")
		case event, ok := <-events:
			if open = ok; ok && (member == "" || event.Member == member || event.Type == Gap) {
				data, _ := json.Marshal(event) // plain data always encodes
				open = send(fmt.Sprintf("id: %s\nevent: %s\ndata: %s", event.ID, event.Type, data))
			}
		}
	}
}
