package live

import (
	"bytes"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/gorilla/websocket"
	"go.uber.org/goleak"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
)

func TestRunIsFollowedOnceAndOnlyWhileWatched(t *testing.T) {
	th := newTheatre(t)
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	guest := th.dial()
	guest.sees("first")
	if th.server.Load().OwnerWatching("TOKEN") {
		t.Error("a guest passed for the owner")
	}
	olga := th.join("olga")
	olga.sees("first")
	if th.run.watched() != 1 || !th.server.Load().OwnerWatching("TOKEN") || olga.state.Guests != 1 {
		t.Errorf("%d subscriptions; owner watching: %v; state %+v", th.run.watched(), th.server.Load().OwnerWatching("TOKEN"), olga.state)
	}
	_, _ = guest.conn.Close(), olga.conn.Close()
	eventually(t, "frames stop", func() bool { return th.run.watched() == 0 })
}

func TestPrivatePageReachesTheOwnerAlone(t *testing.T) {
	th := newTheatre(t)
	olga, others := th.join("olga"), []*client{th.dial(), th.join("maya")}

	th.run.show(watch.Frame{JPEG: []byte("unjudged"), Private: true})
	olga.sees("unjudged")
	th.run.change(func(s *watch.State) {
		s.Private, s.Pause, s.Options, s.Dialog = true, payment(), []string{"olga@example.com"}, &watch.Dialog{Kind: "credentials"}
	})
	th.run.show(watch.Frame{JPEG: []byte("sign-in")})
	olga.sees("sign-in")
	olga.until("the dialog", func() bool { return olga.state.Dialog != nil && !olga.state.Hidden })
	others = append(others, th.dial())
	for _, c := range others {
		c.until("it is hidden", func() bool { return c.state.Hidden })
		if s := c.state; s.Title != "" || s.Dialog != nil || s.Options != nil || s.Pause.Control != "" || s.Pause.Box != nil {
			t.Errorf("a %s was told %+v, %+v", s.You, s, s.Pause)
		}
	}

	th.run.show(watch.Frame{JPEG: []byte("account")})
	th.run.change(func(s *watch.State) { s.Private = false })
	for _, c := range others {
		c.sees("account")
		if slices.Contains(c.frames, "unjudged") || slices.Contains(c.frames, "sign-in") {
			t.Errorf("a %s saw %q", c.state.You, c.frames)
		}
	}
}

func TestOwnerWhoSaysHelloGetsTheStillPrivateFrame(t *testing.T) {
	th := newTheatre(t)
	th.run.change(func(s *watch.State) { s.Private = true })
	th.run.show(watch.Frame{JPEG: []byte("sign-in"), Private: true})
	th.join("olga").sees("sign-in")
}

func TestFormValuesAreForTheOwner(t *testing.T) {
	th := newTheatre(t)
	th.run.change(func(s *watch.State) { s.Pause = payment() })
	if diff := cmp.Diff(payment(), th.join("olga").state.Pause); diff != "" {
		t.Error(diff)
	}
	public := payment()
	public.Values, public.Request = nil, ""
	if diff := cmp.Diff(public, th.join("maya").state.Pause); diff != "" {
		t.Error(diff)
	}
}

func TestSlowViewerSkipsFramesAndHoldsNobodyUp(t *testing.T) {
	th := newTheatre(t)
	slow, quick := th.dial(), th.dial()
	const frames = 60 // of 1 MB, far more than the sockets' buffers hold
	for i := range frames {
		quick.frames = nil
		th.run.show(watch.Frame{JPEG: bytes.Repeat([]byte{byte(i)}, 1<<20)})
		quick.sees(strings.Repeat(string(rune(i)), 20))
	}
	th.run.show(watch.Frame{JPEG: []byte("last")})
	slow.sees("last")
	if len(slow.frames) >= frames {
		t.Errorf("the slow viewer was sent %d frames", len(slow.frames))
	}
}

func TestPacedViewerIsSentFewFramesAhead(t *testing.T) {
	th := newTheatre(t)
	page, other := th.dial(pacedProtocol), th.dial()
	page.sees("first")
	for i := 1; i <= 10; i++ {
		th.run.show(watch.Frame{JPEG: []byte(strconv.Itoa(i))})
		other.sees(strconv.Itoa(i))
		if i < maxUnshown {
			page.sees(strconv.Itoa(i))
		}
	}
	page.send(`{"type":"shown"}`)
	page.sees("10")
	if want := []string{"first", "1", "2", "3", "10"}; !slices.Equal(page.frames, want) {
		t.Errorf("frames %q, want %q", page.frames, want)
	}
}

func TestStepsAreSentOnce(t *testing.T) {
	th := newTheatre(t)
	add := func(s *watch.State) { s.Steps = append(s.Steps, watch.Step{N: len(s.Steps) + 1}) }
	for range maxSteps + 5 {
		th.run.change(add)
	}
	guest := th.dial()
	guest.until("the story so far", func() bool { return len(guest.steps) == 1 })
	th.run.change(add)
	guest.until("the next step", func() bool { return len(guest.steps) == 2 })
	if first, next := guest.steps[0], guest.steps[1]; len(first) != maxSteps || first[0].N != 6 || len(next) != 1 || next[0].N != maxSteps+6 {
		t.Errorf("got %d steps from %d, then %v", len(first), first[0].N, next)
	}
}

func TestViewersHearOfTheEnd(t *testing.T) {
	th := newTheatre(t)
	guest := th.dial()
	th.run.change(func(s *watch.State) { s.Ended = true })
	guest.closedWith(websocket.CloseNormalClosure)
	if !guest.state.Ended {
		t.Error("the last state does not say so")
	}

	th = newTheatre(t)
	guest = th.dial()
	th.goDown()
	guest.closedWith(websocket.CloseGoingAway)
}

func TestFullRunStillSeatsItsOwner(t *testing.T) {
	th := newTheatre(t)
	for range maxViewers {
		th.dial()
	}
	if status, body := th.fetch(http.MethodGet, th.link+"/ws", ""); status != http.StatusTooManyRequests || !strings.Contains(body, `"error":"limit"`) {
		t.Errorf("one viewer too many: %d %s", status, body)
	}
	th.dial(pacedProtocol, keyProtocol+th.key("olga")).take()
}

func TestTooMuchEndsOnlyThatConnection(t *testing.T) {
	th := newTheatre(t)
	olga, large, flood := th.join("olga"), th.dial(), th.dial()
	large.send("%s", strings.Repeat(" ", maxMessageBytes+1))
	large.closedWith(websocket.CloseMessageTooBig)
	go func() {
		for flood.conn.WriteMessage(websocket.TextMessage, []byte(`{"type":"shown"}`)) == nil {
			continue
		}
	}()
	flood.closedWith(websocket.ClosePolicyViolation)
	olga.refused(api.BadInput, `{"type":`)
	olga.take()
}
