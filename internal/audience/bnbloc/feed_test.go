package bnbloc

import (
	"bytes"
	"image"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/testkit/relaytest"
)

func ended(v relaytest.Post) bool { return v.End }

func TestTheRoomSeesTheRunUntilItEnds(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.Watch()
	s.call()
	view := s.awaitFrame(page(1, false))
	if view.Title != "Shop" || view.URL != "https://shop.example/" || view.Waiting != "" || view.Job != s.job {
		t.Errorf("view = %+v", view)
	}
	s.run.paint(page(3, false))
	s.awaitFrame(page(3, false))
	s.awaitPosts(2)
	if posts := s.Posts(); posts[len(posts)-1].Data != nil {
		t.Error("a still page's frame was sent again")
	}
	s.run.set(func(state *watch.State) { state.Ended = true })
	s.Await("the end", ended)
}

func TestCallersOutsideARoomGetNoFeed(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	who := s.rooms.Prepare(api.Caller{Member: s.run.Owner()})
	s.rooms.Called(who, "run_1", s.run)
	if who.Advisor != nil || len(s.rooms.feeds) > 0 {
		t.Errorf("advisor %v, feeds %v", who.Advisor, s.rooms.feeds)
	}
}

func TestAnUnjudgedPageFlashesNoCard(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.Watch()
	s.call()
	s.awaitFrame(page(1, false))
	s.run.paint(page(2, true))
	s.awaitPosts(3)
	if !bytes.Equal(s.View().Data, page(1, false).JPEG) {
		t.Error("the picture changed before the page was judged")
	}
}

func TestEveryPostRepeatsTheStatus(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.Watch()
	s.run.set(func(state *watch.State) {
		state.Pause = &watch.Pause{ID: "p1", Kind: api.Irreversible, Control: `Click "Pay ` + strings.Repeat("💶", 400)}
		state.Dialog, state.Crashed = &watch.Dialog{Kind: "prompt", Message: "Sure?", Default: "no"}, true
	})
	s.call()
	s.awaitPosts(2)
	for _, p := range s.Posts() {
		if !strings.Contains(p.Waiting, `Click "Pay`) || strings.Contains(p.Waiting, "\ufffd") || !p.Crashed ||
			p.Dialog == nil || *p.Dialog != (relaytest.Dialog{Kind: "prompt", Message: "Sure?", Default: "no"}) {
			t.Errorf("post = %+v", p)
		}
	}
}

func TestTheOwnersInputReachesTheRunWhole(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.Watch()
	s.call()
	s.Send(`{"type":"text","text":"from nobody in control"}`)
	s.awaitPosts(2)
	s.Take()
	s.Await("a long poll", func(v relaytest.Post) bool { return v.WaitInput })
	s.run.set(func(state *watch.State) { state.Dialog = &watch.Dialog{Kind: "credentials"} })
	s.Await("a prompt", func(v relaytest.Post) bool { return v.Dialog != nil && v.Dialog.Kind == "prompt" })
	s.HandBack(
		`{"type":"mouse","action":"down","x":0.5}`, `{"type":"mouse","action":"move","y":0.25}`, `{"type":"mouse","action":"up"}`,
		`{"type":"mouse","action":"move"}`, `{"type":"mouse","x":"left"}`, `{"type":"pinch"}`, `{"type":"wheel","deltaY":120}`,
		`{"type":"key","action":"down","code":"Space"}`, `{"type":"key","action":"down","key":"Enter","code":"Enter"}`,
		`{"type":"dialog","action":"accept","text":"ada:pass:word"}`, `{"type":"dialog","action":"dismiss"}`, `{"type":"focus"}`, `{"type":"reload"}`,
	)
	s.awaitPosts(2)
	want := []watch.Input{
		{Type: "mouse", Action: "down", X: 0.5, Button: "left", Clicks: 1},
		{Type: "mouse", Action: "move", Y: 0.25, Button: "left"},
		{Type: "mouse", Action: "up", Button: "left", Clicks: 1},
		{Type: "mouse", Action: "move"},
		{Type: "wheel", DeltaY: 120},
		{Type: "key", Action: "down", Key: " ", Code: "Space", Text: " "},
		{Type: "key", Action: "down", Key: "Enter", Code: "Enter"},
		{Type: "dialog", Accept: true, User: "ada", Text: "pass:word"},
		{Type: "dialog"}, {Type: "focus"}, {Type: "reload"},
	}
	got, _ := s.run.received()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestClosingTheViewEndsAnAskAndApprovesNothing(t *testing.T) {
	t.Parallel()
	for kind, answers := range map[api.Pause]int{api.Asked: 1, api.Irreversible: 0, api.Uploading: 0, api.LeavingSite: 0} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			s := newStage(t)
			s.run.set(func(state *watch.State) { state.Pause = &watch.Pause{ID: "p1", Kind: kind} })
			s.call()
			s.Release()
			s.Take()
			s.Send(`{"type":"close"}`)
			s.Await("the end", ended)
			s.awaitUnwatched()
			state, _ := s.run.State()
			if _, answered := s.run.received(); len(answered) != answers || state.Controller != "" {
				t.Errorf("answered %v, controller %q", answered, state.Controller)
			}
		})
	}
}

func TestStatusesThatEndTheFeedUntilTheNextTurn(t *testing.T) {
	t.Parallel()
	for _, status := range []int{400, 401, 403, 404, 409, 503} {
		t.Run(strconv.Itoa(status), func(t *testing.T) {
			t.Parallel()
			s := newStage(t)
			s.signIn()
			s.call()
			s.Look()
			s.Click(0.5, 0.5)
			s.awaitController(s.run.Owner())
			s.Fail(live, status)
			s.awaitUnwatched()
			if state, _ := s.run.State(); state.Controller != "" {
				t.Error("the agent did not get control back")
			}
			before := s.Requests(live)
			s.call()
			if s.Requests(live) != before {
				t.Error("the feed went on in the same turn")
			}
			next := s.Begin(relaytest.Owner)
			s.call()
			if s.View().Job != next {
				t.Error("the next turn got no view")
			}
		})
	}
}

func TestOtherStatusesAreRetriedWithTheFrame(t *testing.T) {
	t.Parallel()
	for _, status := range []int{413, 429, 500, 502, 504} {
		t.Run(strconv.Itoa(status), func(t *testing.T) {
			t.Parallel()
			s := newStage(t)
			s.run.set(func(state *watch.State) { state.Pause = &watch.Pause{Kind: api.Asked, Reason: "Pick a seat"} })
			s.Fail(live, status)
			s.call()
			if view := s.View(); !strings.Contains(view.Waiting, "Pick a seat") || !bytes.Equal(view.Data, page(1, false).JPEG) {
				t.Errorf("when the pausing call returned, the view was %+v", view)
			}
		})
	}
}

func TestAViewThatWaitsForNothingEndsWithItsTurn(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.Watch()
	s.call()
	s.awaitFrame(page(1, false))
	s.EndTurn()
	s.awaitUnwatched()
	next := s.Begin(relaytest.Owner)
	s.call()
	s.Await("the next turn", func(v relaytest.Post) bool { return v.Job == next })
}

func TestSeqDoesNotFallWhenTheEngineRestarts(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.signIn()
	s.call()
	s.rooms.Close()
	last := s.View()
	if !last.End {
		t.Error("a stopping engine left its view in the room")
	}
	s.rooms = &Rooms{}
	t.Cleanup(s.rooms.Close)
	s.call()
	if view := s.View(); view.End || view.Seq < last.Seq {
		t.Errorf("seq %d after %d, end %v", view.Seq, last.Seq, view.End)
	}
}

func TestFramesShrinkToWhatTheRoomTakes(t *testing.T) {
	t.Parallel()
	noise := image.NewGray(image.Rect(0, 0, 640, 400))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	heavy := *encode(noise)
	s := newStage(t)
	s.Watch()
	s.run.paint(heavy)
	s.Fail(live, http.StatusRequestEntityTooLarge)
	s.call()
	s.Await("a lighter frame", func(v relaytest.Post) bool { return v.Data != nil && len(v.Data) <= len(heavy.JPEG)/2 })

	s.run.paint(*encode(image.NewGray(image.Rect(0, 0, 6000, 20))))
	s.Await("a narrower frame", func(v relaytest.Post) bool { return v.Width > 4000 })
}
