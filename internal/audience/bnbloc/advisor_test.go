package bnbloc

import (
	"slices"
	"strings"
	"testing"

	"github.com/roombrowser/roombrowser/internal/drive/systemone"
	"github.com/roombrowser/roombrowser/internal/testkit/relaytest"
)

func always(answer string) relaytest.Model {
	return relaytest.Each(func(string, relaytest.Question) string { return answer })
}

func TestTheRoomsModelAddsAPause(t *testing.T) {
	s := newStage(t)
	for answer, want := range map[string]bool{
		`{"noul":0.82}`: true, `{"noul":0.3}`: true, `{"type":"refusal"}`: true, `{"noul":0.29}`: false, `{}`: false, `{"noul":"much"}`: false,
	} {
		s.SetModel(always(answer))
		if got := s.who().Advisor.Irreversible(t.Context(), answer+strings.Repeat("<é>", 40_000)); got != want {
			t.Errorf("%s: %v", answer, got)
		}
	}
}

func TestTheRoomsModelRanksControls(t *testing.T) {
	s := newStage(t)
	const likelyThird = `{"choice":"c3","probabilities":{"c1":0.1,"c2":0.2,"c3":0.6,"c999":0.1}}`
	for _, c := range []struct {
		controls int
		answer   string
		want     []int
	}{
		{3, likelyThird, []int{2, 1, 0}},
		{300, likelyThird, []int{2, 1, 0}},
		{2, `{"choice":"c2"}`, []int{1}},
		{1, likelyThird, nil},
		{3, `{"type":"refusal"}`, nil},
	} {
		s.SetModel(always(c.answer))
		if got := s.who().Advisor.Rank(t.Context(), "cart", slices.Repeat([]string{`link "Basket"`}, c.controls)); !slices.Equal(got, c.want) {
			t.Errorf("%d controls, %s: %v", c.controls, c.answer, got)
		}
	}
}

func TestWithoutTheModelTheLocalRulesStand(t *testing.T) {
	s := newStage(t)
	s.SetModel(always(`{"noul":1}`))
	for status, asksAgain := range map[int]bool{400: true, 413: true, 500: true, 502: true, 503: true, 401: false, 403: false, 404: false, 409: false, 429: false} {
		s.Begin(relaytest.Owner)
		s.Fail(systemone.Path, status)
		if s.who().Advisor.Irreversible(t.Context(), "step") {
			t.Errorf("%d added a pause", status)
		}
		if got := s.who().Advisor.Irreversible(t.Context(), "step"); got != asksAgain {
			t.Errorf("after %d, asked again in the same turn: %v", status, got)
		}
	}
}
