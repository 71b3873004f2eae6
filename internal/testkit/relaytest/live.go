package relaytest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"image/jpeg"
	"net/http"
	"slices"
	"time"
	"unicode/utf8"
)

const longPoll = 500 * time.Millisecond

// Post is a post to the live view that the relay accepted.
type Post struct {
	Run        string  `json:"run"`
	Seq        int64   `json:"seq"`
	MimeType   string  `json:"mimeType"`
	Data       []byte  `json:"data"`
	Width      int     `json:"width"`
	Height     int     `json:"height"`
	Title      string  `json:"title"`
	URL        string  `json:"url"`
	Waiting    string  `json:"waiting"`
	Ready      bool    `json:"ready"`
	Dialog     *Dialog `json:"dialog"`
	Crashed    bool    `json:"crashed"`
	WaitInput  bool    `json:"waitInput"`
	LeaveInput bool    `json:"leaveInput"`
	End        bool    `json:"end"`

	Job        string `json:"-"`
	Controlled bool   `json:"-"` // the owner held control when it came
}

// Dialog is a native dialog as a room shows it.
type Dialog struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
	Default string `json:"default"`
}

// room is the state of the live view.
type room struct {
	posts      []Post
	view       Post
	seqs       map[string]int64 // by run
	watching   bool
	controller string
	input      []json.RawMessage
}

// Posts lists the accepted posts, oldest first.
func (r *Relay) Posts() []Post {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.posts)
}

// View is what the room shows now: the last post, with the last frame.
func (r *Relay) View() Post {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.view
}

// Await waits until the room's view passes the test, and returns it.
func (r *Relay) Await(what string, test func(Post) bool) (view Post) {
	r.t.Helper()
	r.Until(what, func() bool {
		view = r.View()
		return test(view)
	})
	return view
}

// Watch has somebody open the view.
func (r *Relay) Watch() { r.update(func() { r.watching = true }) }

// Take gives the owner control.
func (r *Relay) Take() { r.update(func() { r.watching, r.controller = true, Owner }) }

// Send queues input, each a JSON object.
func (r *Relay) Send(input ...string) { r.update(func() { r.queue(input) }) }

// LetGo queues the owner's last input, and ends their control in the same instant.
func (r *Relay) LetGo(input ...string) {
	r.update(func() {
		r.queue(input)
		r.controller = ""
	})
}

func (r *Relay) queue(input []string) {
	for _, in := range input {
		r.input = append(r.input, json.RawMessage(in))
	}
}

func (r *Relay) live(s *session, request *http.Request) (any, *refusal) {
	var p Post
	if err := decode(request, &p); err != nil {
		if request.Context().Err() != nil {
			return nil, &refusal{http.StatusBadRequest, "the component hung up"}
		}
		return nil, r.malformed(http.StatusBadRequest, "live: %v", err)
	}
	p.Job, p.Controlled = request.URL.Query().Get("job"), r.controller != ""
	if refused := cmp.Or(s.admit(&p), r.check(p)); refused != nil {
		return nil, refused
	}
	r.show(p)
	if p.WaitInput {
		r.awaitInput()
	}
	answer := map[string]any{"watching": r.watching}
	if r.controller != "" {
		answer["controller"] = r.controller
	}
	if !p.LeaveInput && len(r.input) > 0 {
		answer["input"], r.input = r.input, nil
	}
	return answer, nil
}

// admit applies the rules on jobs and turns.
func (s *session) admit(p *Post) *refusal {
	switch {
	case p.Job != "" && !s.jobs[p.Job]:
		return &refusal{http.StatusForbidden, "foreign job"}
	case s.turn != nil && (p.Job == "" || p.Job == s.turn.JobID):
		p.Job = s.turn.JobID
		s.held[p.Job] = p.Waiting != ""
	case !p.End && (p.Waiting == "" || !s.held[p.Job]):
		return errNoTurn
	}
	return nil
}

func (r *Relay) check(p Post) *refusal {
	const bad = http.StatusBadRequest
	switch {
	case p.Run == "":
		return r.malformed(bad, "live: no run")
	case p.Seq < max(r.seqs[p.Run], 1):
		return r.malformed(bad, "live: seq %d after %d", p.Seq, r.seqs[p.Run])
	case utf8.RuneCountInString(p.Waiting) > 300:
		return r.malformed(bad, "live: waiting is too long: %q", p.Waiting)
	case p.Dialog != nil && !slices.Contains([]string{"alert", "confirm", "prompt", "beforeunload"}, p.Dialog.Kind):
		return r.malformed(bad, "live: a dialog of kind %q", p.Dialog.Kind)
	case p.Data == nil:
		return nil
	case len(p.Data) > 1<<20:
		return r.malformed(http.StatusRequestEntityTooLarge, "live: a frame of %d bytes", len(p.Data))
	}
	size, err := jpeg.DecodeConfig(bytes.NewReader(p.Data))
	if err != nil || p.MimeType != "image/jpeg" || size.Width != p.Width || size.Height != p.Height || max(p.Width, p.Height) > 4096 {
		return r.malformed(bad, "live: %s of %d×%d holds %d×%d (%v)", p.MimeType, p.Width, p.Height, size.Width, size.Height, err)
	}
	return nil
}

func (r *Relay) show(p Post) {
	r.posts, r.seqs[p.Run] = append(r.posts, p), p.Seq
	if p.Data == nil && !p.End {
		p.Data, p.Width, p.Height = r.view.Data, r.view.Width, r.view.Height
	}
	r.view = p
	if p.End {
		r.controller, r.input = "", nil
	}
	r.notify()
}

// awaitInput lets go of the lock while it waits.
func (r *Relay) awaitInput() {
	deadline := time.After(longPoll)
	for waiting := true; waiting && len(r.input) == 0; {
		changed := r.changed
		r.mu.Unlock()
		select {
		case <-changed:
		case <-deadline:
			waiting = false
		}
		r.mu.Lock()
	}
}
