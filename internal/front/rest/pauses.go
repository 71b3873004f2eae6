package rest

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
)

// maxMessage bounds the small bodies: an answer and a pairing.
const maxMessage = 1 << 20

// Owners is what a chat bot needs to put a run's questions to its owner.
// A run that is not open is unknown_run, and another member's is not_yours.
type Owners interface {
	// Waiting lists a member's open questions, or with "" everyone's.
	Waiting(member string) []Waiting

	// Card describes the question with that id, or with "" the oldest. Without one it is not_found.
	Card(ctx context.Context, who api.Caller, run, id string) (Card, error)

	// Record is the replay or the guide of a run that has closed.
	Record(who api.Caller, run string, guide bool) (*os.File, error)
}

// Waiting names an open question.
type Waiting struct {
	Run    string    `json:"run"`
	Member string    `json:"member"`
	ID     string    `json:"id"`
	Kind   api.Pause `json:"kind"`
}

type waitingList struct {
	Pauses []Waiting `json:"pauses"`
}

// Card is all that the owner is shown of a question.
type Card struct {
	watch.Pause
	Dialog  string `json:"dialog,omitempty"`  // what a native dialog of the page's says
	Picture []byte `json:"picture,omitempty"` // a JPEG, with the control marked
	Live    string `json:"live"`
}

// ownersAnswer has a pointer so that a forgotten approve is no decline.
type ownersAnswer struct {
	ID      string    `json:"id"`
	Approve *bool     `json:"approve"`
	Scope   api.Scope `json:"scope,omitempty"`
	Text    string    `json:"text,omitempty"`
}

var errNotHost = api.Errorf(api.NotYours, "This route takes a host token, since a member's own may be in a model's hands. On the server, run: roombrowser token --host NAME")

// asHost admits a host token alone, and tells the route whom it names: a member or, as "", nobody.
func (c Config) asHost(serve route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		member, err := c.audience(r)
		switch {
		case !c.IsHost(r) && c.IsMember(r):
			err = errNotHost
		case err != nil:
			RefuseCaller(w, err)
			return
		default:
			err = serve(w, r, api.Caller{Member: member})
		}
		if err != nil {
			writeError(w, err)
		}
	}
}

// forOwner admits a host token that names a member.
func (c Config) forOwner(serve route) http.HandlerFunc {
	return c.asHost(func(w http.ResponseWriter, r *http.Request, _ api.Caller) error {
		c.asCaller(serve)(w, r)
		return nil
	})
}

func (c Config) waiting(w http.ResponseWriter, _ *http.Request, who api.Caller) error {
	writeJSON(w, http.StatusOK, waitingList{append([]Waiting{}, c.Owners.Waiting(who.Member)...)})
	return nil
}

func (c Config) card(w http.ResponseWriter, r *http.Request, who api.Caller) error {
	card, err := c.Owners.Card(r.Context(), who, r.PathValue("run"), r.URL.Query().Get("id"))
	if err == nil {
		writeJSON(w, http.StatusOK, card)
	}
	return err
}

func (c Config) answer(w http.ResponseWriter, r *http.Request, who api.Caller) error {
	var given ownersAnswer
	const shape = `{"id": "the pause's", "approve": true or false}, and optionally scope and text`
	if err := readJSON(w, r, &given, shape); err != nil {
		return err
	}
	if given.ID == "" || given.Approve == nil {
		return api.Errorf(api.BadInput, "An answer needs id and approve. Send %s.", shape)
	}
	err := c.Service.Reply(r.Context(), who, api.Reply{Run: r.PathValue("run"), ID: given.ID, Approve: *given.Approve, Scope: given.Scope, Text: given.Text})
	switch {
	case err == nil:
		writeAnswer(w, api.Answer{Head: api.Head{Run: r.PathValue("run"), Status: api.OK}})
	case api.CodeOf(err) == api.NotFound, api.CodeOf(err) == api.UnknownRun:
		writeJSON(w, http.StatusConflict, api.Failure(err).Head)
	default:
		return err
	}
	return nil
}

func (c Config) record(name string, guide bool) route {
	return func(w http.ResponseWriter, r *http.Request, who api.Caller) error {
		file, err := c.Owners.Record(who, r.PathValue("run"), guide)
		if err != nil {
			return err
		}
		defer file.Close()
		asAttachment(w, name)
		http.ServeContent(w, r, name, time.Time{}, file)
		return nil
	}
}

// readJSON reads a small body, and refuses a field that into does not have.
func readJSON(w http.ResponseWriter, r *http.Request, into any, shape string) error {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxMessage))
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(body, []byte("\uFEFF"))))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return api.Errorf(api.BadInput, "The body cannot be read (%.200s). Send %s.", err.Error(), shape)
	}
	return nil
}
