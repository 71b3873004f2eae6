package relaytest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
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

// room is the state of the live views. Each job has its own.
type room struct {
	posts    []Post
	view     Post
	seqs     map[string]int64 // by run
	open     map[string]bool  // the jobs whose view has not been ended
	watching bool
	looking  bool   // the owner has the view open
	control  string // the job whose view the owner controls
	input    []json.RawMessage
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

// Shows reports whether the view of that job is still in the room.
func (r *Relay) Shows(job string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.open[job]
}

// Watch has somebody other than the owner open the view.
func (r *Relay) Watch() { r.update(func() { r.watching = true }) }

// Look has the owner open the view. Whenever it waits, the room gives them control by itself.
func (r *Relay) Look() {
	r.update(func() {
		if r.watching, r.looking = true, true; r.view.Waiting != "" {
			r.control = r.view.Job
		}
	})
}

// Take has the owner open the view and press Take control.
func (r *Relay) Take() {
	r.update(func() { r.watching, r.looking, r.control = true, true, r.view.Job })
}

// Send queues input, each a JSON object.
func (r *Relay) Send(input ...string) { r.update(func() { r.queue(input) }) }

// AwaitInputTaken waits until the component has fetched the input, and posted again.
func (r *Relay) AwaitInputTaken() {
	r.t.Helper()
	taken := -1
	r.Until("its input taken", func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		if taken < 0 && len(r.input) == 0 {
			taken = len(r.posts)
		}
		return taken >= 0 && len(r.posts) > taken
	})
}

// Click queues a click at those fractions of the frame.
func (r *Relay) Click(x, y float64) {
	const click = `{"type":"mouse","action":%q,"x":%v,"y":%v,"button":"left","clicks":1}`
	r.Send(fmt.Sprintf(click, "down", x, y), fmt.Sprintf(click, "up", x, y))
}

// HandBack queues the owner's last input, and ends their control in the same instant.
func (r *Relay) HandBack(input ...string) {
	r.t.Helper()
	if r.View().Waiting != "" {
		r.t.Fatal("a view that waits has no Hand back")
	}
	r.update(func() {
		r.queue(input)
		r.control = ""
	})
}

// Leave has the owner go away from the view.
func (r *Relay) Leave() { r.update(func() { r.looking, r.control = false, "" }) }

// Continue presses that button. It sends a chat message of the owner's, and leaves them in control.
func (r *Relay) Continue() (job string) {
	r.t.Helper()
	if r.View().Waiting == "" {
		r.t.Fatal("only a view that waits has Continue")
	}
	return r.Begin(Owner)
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
	p.Job = request.URL.Query().Get("job")
	if refused := cmp.Or(s.admit(&p), r.check(p)); refused != nil {
		return nil, refused
	}
	p.Controlled = r.control == p.Job
	r.show(p)
	if p.WaitInput {
		r.awaitInput()
	}
	answer := map[string]any{"watching": r.watching}
	if r.control == p.Job {
		answer["controller"] = Owner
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
	if p.Data == nil && !p.End && p.Job == r.view.Job {
		p.Data, p.Width, p.Height = r.view.Data, r.view.Width, r.view.Height
	}
	r.view, r.open[p.Job] = p, !p.End
	switch {
	case p.End && r.control == p.Job:
		r.control, r.input = "", nil
	case p.Waiting != "" && r.looking:
		r.control = p.Job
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
