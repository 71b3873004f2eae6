package chat

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/roombrowser/roombrowser/client"
	"github.com/roombrowser/roombrowser/internal/testkit/propertytest"
)

// The test binary also plays the bot, whose pace would take most of a journey's time.
func init() { interval = 50 * time.Millisecond }

func TestEachKindOfQuestionGetsItsChoices(t *testing.T) {
	for _, c := range []struct {
		question             client.Question
		choices              []Choice
		takesText, needsView bool
	}{
		{client.Question{Kind: "irreversible", Scopes: []string{"once"}}, []Choice{Once, Decline}, false, false},
		{client.Question{Kind: "irreversible", Scopes: []string{"once", "run", "always"}}, []Choice{Once, ForRun, Always, Decline}, false, false},
		{client.Question{Kind: "a later kind", Scopes: []string{"a later scope"}}, []Choice{Once, Decline}, false, false},
		{client.Question{Kind: "sign_in"}, []Choice{Decline}, false, true},
		{client.Question{Kind: "stopped"}, []Choice{GoOn}, true, false},
		{client.Question{Kind: "asked", Reason: "Which size? And your postal code?"}, []Choice{Done, Decline}, true, false},
		{client.Question{Kind: "asked", Reason: "I am stuck. What is your password?"}, []Choice{Done, Decline}, false, true},
		{client.Question{Kind: "asked", Reason: "Please send me the verification code from your phone."}, []Choice{Done, Decline}, false, true},
		{client.Question{Kind: "asked", Reason: "Wie lautet Ihr Passwort?"}, []Choice{Done, Decline}, false, true},
	} {
		if got := cardOf(c.question); !slices.Equal(got.Choices, c.choices) || got.takesText != c.takesText || got.needsView != c.needsView {
			t.Errorf("%s %q: %+v", c.question.Kind, c.question.Reason, got)
		}
	}
}

func TestWhatChangedIsNotCrowdedOffALongForm(t *testing.T) {
	unchanged := slices.Repeat([]client.Value{{Name: "Setting", Value: "as it was"}}, 200)
	if c := cardOf(client.Question{Values: unchanged, Edits: []client.Edit{{Name: "Payee", From: "Ann", To: "Ben"}}}); !strings.Contains(c.Quote, "Ben") {
		t.Error(c.Quote)
	}
}

func TestCardFitsAndLosesNothingInSilence(t *testing.T) {
	propertytest.Check(t, func(t *rapid.T) {
		q := client.Question{Kind: "irreversible", Reason: "Why"}
		for range rapid.IntRange(0, 40).Draw(t, "values") {
			piece := rapid.SampledFrom([]string{"x", "😀", "\nSite: bank.example", "\u202e"}).Draw(t, "piece")
			q.Values = append(q.Values, client.Value{Name: piece, Value: strings.Repeat(piece, rapid.IntRange(0, 400).Draw(t, "times")) + "END"})
		}
		c := cardOf(q)
		whole := c.Quote
		if c.whole != "" {
			whole = c.whole
		}
		if len(c.Quote) > maxQuote || !utf8.ValidString(c.Quote) || (c.whole != "") != strings.Contains(c.Foot, wholeName) {
			t.Fatalf("a quote of %d bytes, under which it says %q", len(c.Quote), c.Foot)
		}
		if strings.Count(whole, "END") != len(q.Values) || strings.Count(whole, "\n") != len(q.Values) || strings.Contains(whole, "\u202e") {
			t.Fatalf("a value is lost, or has lines or a direction of its own:\n%s", whole)
		}
	})
}

func TestOnlyALinkThatAnotherDeviceCanOpenIsSent(t *testing.T) {
	for server, sent := range map[string]bool{
		"http://127.0.0.1:7420": false, "http://[::1]:7420": false, "http://localhost": false, "https://browser.example.com/rb": true, "http://192.168.1.9:7420": true,
	} {
		if m := invitation(server+"/invite/x", "maya"); (m.Link != "") != sent {
			t.Errorf("%s: %+v", server, m)
		}
	}
}

func TestWhichTextsAnswer(t *testing.T) {
	now := time.Now()
	ask := &question{Sent: now, TakesText: true, Message: Message{Choices: []Choice{Done}}}
	stop := &question{Sent: now, TakesText: true, Message: Message{Choices: []Choice{GoOn}}}
	approval, signIn := &question{}, &question{NeedsView: true}
	for name, c := range map[string]struct {
		heard Heard
		open  []*question
		want  string
	}{
		"a reply":                {Heard{Text: "blue", About: "1"}, []*question{ask}, ""},
		"a message":              {Heard{Text: "blue", At: now}, []*question{ask}, ""},
		"older than the card":    {Heard{Text: "blue", At: now.Add(-time.Minute)}, []*question{ask}, useReply},
		"with two open":          {Heard{Text: "blue", At: now}, []*question{approval, ask}, useReply},
		"forwarded":              {Heard{Text: "blue", At: now, Forwarded: true}, []*question{ask}, useReply},
		"a sticker":              {Heard{At: now}, []*question{ask}, useReply},
		"a message at a stop":    {Heard{Text: "wait!", At: now}, []*question{stop}, useReply},
		"a reply to a stop":      {Heard{Text: "use the red one", About: "1"}, []*question{stop}, ""},
		"yes to an approval":     {Heard{Text: "yes", About: "1"}, []*question{approval}, useButtons},
		"beside a sign-in":       {Heard{Text: "hunter2", At: now}, []*question{ask, signIn}, notTaken},
		"a card number":          {Heard{Text: "use 4242 4242 4242 4242", About: "1"}, []*question{ask}, notTaken},
		"a reply to an old card": {Heard{Text: "blue", About: "1"}, nil, notOpen},
	} {
		if got := whyNoAnswer(c.heard, c.open); got != c.want {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}

func TestPaceAllowsABurstAndThenAMessageASecond(t *testing.T) {
	p, start := pace{}, time.Now()
	now := start
	for range burst + 10 {
		now = now.Add(p.wait("a", now))
		p.sent("a", now)
	}
	if took := now.Sub(start); took != 10*interval || p.wait("b", now) != 0 {
		t.Errorf("it took %v, and another chat waits %v", took, p.wait("b", now))
	}
	if p.failed("a", now, time.Hour); p.wait("a", now) != time.Hour {
		t.Errorf("asked for an hour, it waits %v", p.wait("a", now))
	}
}

func TestStateOfTheFirstFormatOpensAndANewerIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "telegram.json")
	load := func(content, bot string) (*state, error) {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return loadState(path, bot)
	}
	const first = "\uFEFF" + `{"version":1,"bot":"1","cursor":"9","open":{},"closing":{},` +
		`"questions":[{"to":{"member":"maya","account":"telegram:7","chat":"7"},"run":"r","id":"q","message_id":"5","message":{"head":"?","choices":["once"]}}]}`
	if s, err := load(first, "1"); err != nil || s.Cursor != "9" || s.Questions[0].MessageID != "5" || s.Questions[0].Message.Choices[0] != Once {
		t.Errorf("%+v, %v", s, err)
	}
	if s, err := load(first, "2"); err != nil || s.Cursor != "" || s.Questions != nil {
		t.Errorf("another bot took over the first's messages: %+v, %v", s, err)
	}
	for content, want := range map[string]string{`{"version":2,"open":7}`: "upgrade", `{"version":1`: "damaged"} {
		if _, err := load(content, "1"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", content, err)
		}
	}
}
