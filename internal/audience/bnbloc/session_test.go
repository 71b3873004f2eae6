package bnbloc

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/testkit/propertytest"
	"github.com/roombrowser/roombrowser/internal/testkit/relaytest"
)

func TestARoomNeedsBothVariables(t *testing.T) {
	for _, c := range []struct {
		url, token string
		in         bool
	}{{"http://127.0.0.1:1/", "t", true}, {"http://127.0.0.1:1", "", false}, {"", "t", false}} {
		t.Setenv(envURL, c.url)
		t.Setenv(envToken, c.token)
		if relay, in := FromEnv(); in != c.in || in && relay.url != "http://127.0.0.1:1" {
			t.Errorf("FromEnv with %+v = %+v, %v", c, relay, in)
		}
	}
}

func TestEveryCallAsksWhoseTurnItIs(t *testing.T) {
	s := newStage(t)
	first := s.who()
	if first.Member != nameFor(relaytest.Owner) || first.Room != nameFor(relaytest.Room) || first.Workspace != "/work" || !first.Turn.ByOwner || first.Turn.Job != s.job {
		t.Errorf("caller = %+v in turn %+v", first, first.Turn)
	}
	s.Schedule(relaytest.Owner)
	if turn := s.who().Turn; turn.ByOwner || turn.MessageSeq <= first.Turn.MessageSeq {
		t.Errorf("a scheduled turn = %+v", turn)
	}
	s.Begin("user:owner")
	if _, err := s.caller(); api.CodeOf(err) != api.NotYours {
		t.Errorf("another person's turn: %v", err)
	}
	s.EndTurn()
	if _, err := s.caller(); api.CodeOf(err) != api.NotYours || !strings.Contains(err.Error(), "no turn bound") {
		t.Errorf("between turns: %v", err)
	}
}

func TestARelayThatFailsLetsNobodyIn(t *testing.T) {
	s := newStage(t)
	for status, code := range map[int]api.Code{
		302: api.Internal, 400: api.Internal, 401: api.NotYours, 403: api.NotYours, 404: api.Internal, 409: api.NotYours,
		413: api.Internal, 429: api.Internal, 500: api.Internal, 502: api.Internal, 503: api.Internal,
	} {
		s.Fail("/session", status)
		if _, err := s.caller(); err == nil || api.CodeOf(err) != code || !strings.Contains(err.Error(), `"as the test asked"`) {
			t.Errorf("%d: %v, want %s", status, err, code)
		}
	}
}

func TestTheRelayMustBeOnLoopback(t *testing.T) {
	// No scheme that the client knows, so nothing could be sent if the check failed.
	relay := &Relay{url: "none://relay.invalid", token: "t"}
	if _, err := relay.Caller(t.Context(), api.Caller{}); api.CodeOf(err) != api.BadInput {
		t.Errorf("err = %v", err)
	}
}

func TestIdsBecomeValidAndDistinctNames(t *testing.T) {
	if got := nameFor("ada.l-1"); got != "ada.l-1" {
		t.Errorf("a valid name became %q", got)
	}
	ids := rapid.OneOf(rapid.String(), rapid.StringMatching(`[aA:_-]{1,4}`), rapid.StringMatching(`x{70}[ab]`))
	propertytest.Check(t, func(t *rapid.T) {
		a, b := ids.Draw(t, "a"), ids.Draw(t, "b")
		if name, err := api.Name("member", nameFor(a)); err != nil || name != nameFor(a) {
			t.Fatalf("%q is not a name in its final form: %v", nameFor(a), err)
		}
		if a != b && nameFor(a) == nameFor(b) {
			t.Fatalf("both are %q", nameFor(a))
		}
	})
}

func TestOnlyALaterMessageOfTheOwnersAnswersATurn(t *testing.T) {
	s := newStage(t)
	asked := s.who().Turn
	s.Schedule(relaytest.Owner)
	scheduled := s.who().Turn
	s.Begin(relaytest.Owner)
	reply := s.who().Turn
	elsewhere := *reply
	elsewhere.Room = "another"
	if !reply.Answers(asked) || asked.Answers(asked) || asked.Answers(reply) || scheduled.Answers(asked) || elsewhere.Answers(asked) || reply.Answers(nil) {
		t.Errorf("asked in %+v, answered in %+v", asked, reply)
	}
}
