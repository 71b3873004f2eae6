package run

import (
	"net/url"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/judge/secret"
	"github.com/roombrowser/roombrowser/internal/record/journal"
)

// secrets is the one place that the run's words pass through on their way out: to the agent, the audience or the journal.
// Its pictures pass through masks. Until the run has met a secret, neither costs anything.
type secrets struct{ known *secret.Known }

// ownWords are the fields that hold no text of a page or a person. Programs go by them, so they stay as they are.
var ownWords = []string{"ID", "Kind", "Action", "Direction", "Role", "By", "For", "ApprovedBy", "Question", "Permission", "Site", "Method", "URL", "Address"}

// learn takes note of what is secret by its look in words that the agent or a person wrote.
func (s secrets) learn(texts ...string) {
	for _, text := range texts {
		for _, value := range secret.Values(text) {
			s.known.Learn(secret.Seen{Value: value})
		}
	}
}

// learnPassword takes note of one that went into no field, such as an answer to Chrome's own dialog.
func (s secrets) learnPassword(value string) { s.known.Learn(secret.Seen{Value: value}) }

func (s secrets) hide(text string) string { return s.known.Hide(text) }

// inPageText is for a site's text that no reading has passed: a dialog's, a script's value, a log.
func (s secrets) inPageText(lines ...string) []string {
	for _, line := range lines {
		for _, value := range secret.Printed(line) {
			s.known.Learn(secret.Seen{Value: value})
		}
	}
	return s.known.HideLines(lines)
}

// brief is a site's text on one line of at most so many characters. What is left of a secret that was cut would not be known.
func (s secrets) brief(text string, most int) string { return oneLine(s.inPageText(text)[0], most) }

// inAnswer takes the secrets out of an answer, and returns the lines for its fence without them.
func (s secrets) inAnswer(answer *api.Answer, lines []string) []string {
	lines = s.inPageText(lines...)
	if answer.Head.Note = s.hide(answer.Head.Note); answer.Head.Status == api.Failed {
		answer.Head.Reason = s.hide(answer.Head.Reason)
	}
	answer.Question = secret.Without(s.known, answer.Question, ownWords...)
	return lines
}

// inReply is for the owner's words to the agent. They may hand it a key, but it can do nothing with a card's number.
func (s secrets) inReply(text string) string {
	for _, number := range secret.Cards(text) {
		s.learn(number)
	}
	return s.hide(text)
}

// withoutKeys is the owner's words for the journal. Their keys are not learnt, since the agent has yet to hear them.
func withoutKeys(text string) string {
	for _, key := range secret.Values(text) {
		text = strings.ReplaceAll(text, key, secret.Hidden)
	}
	return text
}

func (s secrets) inStep(entry journal.Step) journal.Step {
	if entry.Dialog != nil {
		s.inPageText(entry.Dialog.Message)
	}
	entry.Reply = withoutKeys(entry.Reply)
	typed := entry.Input
	entry = secret.Without(s.known, entry, ownWords...)
	entry.URL, entry.Address = s.known.HideInAddress(entry.URL), s.known.HideInAddress(entry.Address)
	entry.BeforeURL = s.known.HideInAddress(entry.BeforeURL)
	if typed != nil && typed.Action == api.Type && typed.Typed() != entry.Input.Typed() { // or a procedure would type the dots
		entry.Secret, entry.Input.Text = true, nil
	}
	return entry
}

func (s secrets) inState(state watch.State) watch.State {
	if state.Dialog != nil {
		s.inPageText(state.Dialog.Message, state.Dialog.Default)
	}
	// The steps have passed already, and a picker and the clipboard serve the person who drives.
	state = secret.Without(s.known, state, append(slices.Clip(ownWords), "OwnerURL", "Steps", "Picker", "Copied", "Controller", "Replay", "Guide")...)
	state.URL, state.OwnerURL = s.known.HideInAddress(state.URL), s.known.HideInAddress(state.OwnerURL)
	return state
}

// withoutQuery is an address's origin and path.
func withoutQuery(address string) string {
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		return address[:end]
	}
	return address
}

// atSignIn cuts the addresses of a step that ended on a sign-in. Its line, which guests read, keeps only the host.
func atSignIn(entry journal.Step) journal.Step {
	entry.URL = withoutQuery(entry.URL)
	asked := &entry.Address
	if entry.Input != nil && entry.Input.Action == api.NewTab {
		step := *entry.Input
		step.Text = new(step.Typed())
		entry.Input, asked = &step, step.Text
	}
	if *asked == "" {
		return entry
	}
	entry.Line = strings.ReplaceAll(entry.Line, shortAddress(*asked), shortAddress(originOf(*asked)))
	if strings.TrimSuffix(withoutQuery(*asked), "/") == strings.TrimSuffix(entry.URL, "/") {
		*asked = withoutQuery(*asked)
	} else if u, err := url.Parse(*asked); err == nil && u.RawQuery != "" { // it led there, and a procedure must open it again
		u.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(u.RawQuery, "&"), secret.NamesPerson), "&")
		*asked = u.String()
	}
	return entry
}
