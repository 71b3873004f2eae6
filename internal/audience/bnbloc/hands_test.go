package bnbloc

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/testkit/relaytest"
)

const scroll = `{"type":"wheel","deltaY":40}`

// do has the owner give that input, and waits until the feed has acted on it.
func (s *stage) do(input ...string) {
	s.t.Helper()
	s.Send(input...)
	s.AwaitInputTaken()
}

func (s *stage) wantDriver(member string, inputs int) {
	s.t.Helper()
	state, _ := s.run.State()
	if got, _ := s.run.received(); state.Controller != member || len(got) != inputs {
		s.t.Fatalf("%q drives, and the page got %v; want %q, and %d inputs", state.Controller, got, member, inputs)
	}
}

func (s *stage) wantUnseen(frame watch.Frame) {
	s.t.Helper()
	if slices.ContainsFunc(s.Posts(), func(p relaytest.Post) bool { return bytes.Equal(p.Data, frame.JPEG) }) {
		s.t.Fatal("the room saw a private page")
	}
}

func (s *stage) askToPay() {
	s.run.set(func(state *watch.State) {
		state.Pause = &watch.Pause{ID: "p1", Kind: api.Irreversible, Control: `Click "Pay"`}
	})
	s.call()
}

func TestAnOwnerWhoOnlyLooksDoesNotDrive(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.askToPay()
	s.Look()
	s.do(`{"type":"mouse","action":"move","x":0.5}`, `{"type":"key","action":"down","key":"Alt"}`, `{"type":"key","action":"up","key":"Tab"}`)
	s.wantDriver("", 0)
	s.do(scroll)
	s.wantDriver(s.run.Owner(), 1)
}

func TestOnlyTheOwnersNextTurnTakesAWaitingViewBack(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.askToPay()
	s.Look()
	s.do(scroll)
	s.call()
	s.Release()
	s.Schedule(relaytest.Owner)
	s.call()
	s.do(scroll)
	if s.wantDriver(s.run.Owner(), 2); s.View().Job != s.job {
		t.Error("a scheduled turn took the view from the owner")
	}

	next := s.Continue()
	s.rooms.Calling(s.who(), "run_1")
	s.wantDriver("", 2) // before the call begins
	s.call()
	if s.Shows(s.job) || !s.Shows(next) {
		t.Errorf("the old view shows: %v; the new one: %v", s.Shows(s.job), s.Shows(next))
	}
	s.awaitPosts(2)
	s.wantDriver("", 2)
}

func TestAPlainTakeoverKeepsItsHandBack(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.call()
	s.awaitFrame(page(1, false))
	s.Take()
	s.do(scroll)
	s.wantDriver(s.run.Owner(), 1)
	s.HandBack()
	s.awaitController("")
}

func TestASignInShowsOnlyAfterAClickOnItsCard(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	secret, token := s.signIn(), s.Token()
	s.call()
	card := s.View()
	if !strings.Contains(card.Waiting, clickShows) || card.Data == nil || card.URL != "" || card.Title == "Sign in" {
		t.Fatalf("when the pausing call returned, the view was %+v", card)
	}
	s.Release()
	s.Look()
	s.do(scroll, `{"type":"text","text":"blind"}`)
	s.wantUnseen(secret)
	s.wantDriver("", 0)

	s.Click(0.5, 0.5)
	if shown := s.awaitFrame(secret); !strings.Contains(shown.Waiting, roomCanSee) || shown.URL != "https://idp.example" {
		t.Errorf("it is shown as %q at %q", shown.Waiting, shown.URL)
	}
	s.wantDriver(s.run.Owner(), 0)
	s.do(`{"type":"text","text":"ada"}`)
	s.wantDriver(s.run.Owner(), 1)

	s.run.set(func(state *watch.State) { state.Private, state.Pause = false, nil })
	s.run.paint(page(4, false))
	s.awaitFrame(page(4, false))
	s.Await("ready", func(v relaytest.Post) bool {
		return v.Ready && strings.Contains(v.Waiting, "Continue") && v.Job == s.job
	})
	if !s.Alive(token) {
		t.Error("a post without waiting killed the token")
	}

	t.Log("A further sign-in needs a click of its own.")
	further := page(6, true)
	s.run.paint(further)
	s.run.set(func(state *watch.State) { state.Private = true })
	s.awaitFrame(watch.Frame{JPEG: card.Data})
	s.wantUnseen(further)
}

func TestTheCardIsBackOnceTheOwnerHasLeft(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	first := s.signIn()
	s.call()
	card := s.View()
	s.Look()
	s.Click(0.5, 0.5)
	s.awaitFrame(first)
	s.Leave()
	later := page(5, true)
	s.run.paint(later)
	s.awaitFrame(watch.Frame{JPEG: card.Data})
	s.Look()
	s.awaitPosts(3)
	s.wantUnseen(later)
	s.wantDriver("", 0)
}

func TestAClickMeantForThePageBeforeDoesNotLiftTheCard(t *testing.T) {
	t.Parallel()
	h := hands{run: newStage(t).run}
	click := reply{Controller: "ada", Input: []json.RawMessage{[]byte(`{"type":"mouse","action":"down"}`)}}
	h.apply(click, true) // it came with the reply to the card's own post
	h.apply(click, true) // the second of a double click
	if h.now().revealed {
		t.Error("the page was shown")
	}
}
