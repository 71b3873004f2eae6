package bnbloc

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/judge/site"
)

// session is the agent turn that the relay is bound to now.
type session struct {
	JobID       string `json:"jobId"`
	RoomID      string `json:"roomId"`
	ChannelID   string `json:"channelId"`
	Requester   string `json:"requester"`
	Owner       string `json:"owner"`
	MessageSeq  int64  `json:"messageSeq"`
	ByRequester bool   `json:"byRequester"`
}

// Caller returns base with the member, room and turn of this call. One process can serve many
// turns, so a front asks before every call. Anyone but the machine's owner is refused.
func (r *Relay) Caller(ctx context.Context, base api.Caller) (api.Caller, error) {
	if address, err := url.Parse(r.url); err != nil || !site.IsLoopback(address.Hostname()) {
		return api.Caller{}, api.Errorf(api.BadInput, "%s must be a loopback address, such as http://127.0.0.1:4100. Unset it to run outside a room.", envURL)
	}
	var s session
	if err := r.call(ctx, http.MethodGet, "/session", nil, &s); err != nil {
		return api.Caller{}, sessionError(err)
	}
	if s.JobID == "" || s.RoomID == "" || s.Owner == "" {
		return api.Caller{}, api.Errorf(api.Internal, "The room's relay did not name the turn, the room and the machine's owner, so nothing was done. The bnbloc host may need an update.")
	}
	if s.Requester != s.Owner {
		return api.Caller{}, api.Errorf(api.NotYours, "This browser belongs to the owner of this machine, and only their own requests may use it or approve its steps. Nothing was done. Ask the owner to make the request.")
	}
	base.Member = nameFor(s.Owner)
	base.Room = nameFor(s.RoomID)
	if s.ChannelID != "" {
		base.Room = nameFor(s.RoomID + "/" + s.ChannelID)
	}
	base.Turn = &api.Turn{Job: s.JobID, Room: s.RoomID, MessageSeq: s.MessageSeq, ByOwner: s.ByRequester, RelayURL: r.url, RelayToken: r.token}
	return base, nil
}

func sessionError(err error) error {
	refusal, ok := errors.AsType[*statusError](err)
	if !ok {
		return api.Errorf(api.Internal, "The room's relay did not say who is asking (%v), so nothing was done. Try again; if it goes on, the owner should restart the bnbloc host.", err)
	}
	switch refusal.status {
	case http.StatusUnauthorized, http.StatusForbidden:
		return api.Errorf(api.NotYours, "The room's relay refused this process (%v), so nothing was done. A new message in the room starts a new turn.", refusal)
	case http.StatusConflict:
		return api.Errorf(api.NotYours, "No turn is in progress in the room (%v), so nothing was done. The browser works only while the agent answers its owner.", refusal)
	}
	return api.Errorf(api.Internal, "The room's relay failed (%v), so nothing was done. Try again.", refusal)
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// nameFor turns one of bnbloc's ids into a valid name. An id that is one already stays as it is.
// Any other keeps what is readable of it and gains a hash, so that two ids never share a profile.
func nameFor(id string) string {
	if name, err := api.Name("member", id); err == nil && name == id {
		return id
	}
	readable := notInName.ReplaceAllString(strings.ToLower(id), "-")
	hash := sha256.Sum256([]byte(id))
	return strings.TrimLeft(fmt.Sprintf("%.40s-%x", strings.Trim(readable, "-"), hash[:8]), "-")
}
