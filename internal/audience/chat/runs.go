package chat

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/roombrowser/roombrowser/client"
	"github.com/roombrowser/roombrowser/internal/api"
)

const (
	gap     = "gap"
	stepped = api.RunStep

	// noEvent is an id that no engine has given, so that each sends all the events that it keeps.
	noEvent = "none"

	// outcomeWithin is how long the event that says how a question ended may lag behind the list that lacks it.
	outcomeWithin = time.Second

	// closedKept outlasts the events that may still tell of a run whose end a survey has found.
	closedKept = 256
)

// note takes in an event.
func (b *bot) note(event client.Event) {
	b.LastEvent = cmp.Or(event.ID, b.LastEvent)
	switch {
	case event.Type == gap:
		b.surveyDue = true
	case event.Type == api.RunResumed:
		b.end(event.Question, event.Outcome)
	case slices.Contains(b.Closed, event.Run):
	case event.Type == api.RunClosed:
		delete(b.Open, event.Run)
		b.Closing[event.Run] = event.Member
	default:
		b.Open[event.Run] = event.Member
	}
}

// end notes a question's outcome for every account that it was put to.
func (b *bot) end(id, outcome string) {
	for _, q := range b.Questions {
		if q.ID == id {
			q.Outcome = outcome
		}
	}
}

// pairings lists the accounts of this platform.
func (b *bot) pairings(ctx context.Context, engine client.Client) ([]client.Pairing, error) {
	all, err := engine.Pairings(ctx)
	return slices.DeleteFunc(all, func(p client.Pairing) bool { return !strings.HasPrefix(p.Account, b.Platform.Name()+":") }), err
}

// compare brings the state in line with the engine's.
func (b *bot) compare(ctx context.Context, engine client.Client) error {
	pairings, err := b.pairings(ctx, engine)
	if err != nil {
		return err
	}
	pauses, err := engine.Pauses(ctx)
	if err != nil {
		return err
	}
	if b.surveyDue {
		if err := b.survey(ctx, engine, pairings); err != nil {
			return err
		}
		b.surveyDue = false
	}
	b.endUnlisted(pauses, pairings)
	b.Outbox = slices.DeleteFunc(b.Outbox, func(p *parcel) bool { return p.Kind != noteParcel && !slices.Contains(pairings, p.To) })
	for _, to := range pairings {
		for _, pause := range pauses {
			if pause.Member == to.Member && !slices.ContainsFunc(b.Questions, func(q *question) bool { return q.ID == pause.ID && q.To == to }) {
				b.Questions = append(b.Questions, &question{To: to, Run: pause.Run, ID: pause.ID})
			}
		}
		for run, member := range b.Closing {
			if member == to.Member {
				b.Outbox = append(b.Outbox, &parcel{To: to, Kind: guideParcel, Run: run}, &parcel{To: to, Kind: replayParcel, Run: run})
			}
		}
	}
	b.Closed = slices.AppendSeq(b.Closed[max(0, len(b.Closed)-closedKept):], maps.Keys(b.Closing))
	clear(b.Closing)
	return nil
}

// survey finds the runs of paired members that have opened or closed unheard.
func (b *bot) survey(ctx context.Context, engine client.Client, pairings []client.Pairing) error {
	open := map[string]string{}
	for _, to := range pairings {
		runs, err := engine.For(to.Member).Runs(ctx)
		if err != nil {
			return err
		}
		for _, run := range runs {
			open[run.ID] = to.Member
		}
	}
	for run, member := range b.Open {
		if open[run] == "" && slices.ContainsFunc(pairings, func(p client.Pairing) bool { return p.Member == member }) {
			b.Closing[run] = member
		}
	}
	b.Open = open
	return nil
}

// endUnlisted ends the questions that are no longer open, or no longer that account's.
func (b *bot) endUnlisted(pauses []client.Pause, pairings []client.Pairing) {
	for _, q := range b.Questions {
		switch {
		case q.Outcome != "":
		case slices.Contains(pairings, q.To) && slices.ContainsFunc(pauses, func(p client.Pause) bool { return p.ID == q.ID }):
			q.missing = time.Time{}
		case q.MessageID == "" || !q.missing.IsZero() && time.Since(q.missing) >= outcomeWithin:
			q.Outcome = unknown
		default:
			q.missing = cmp.Or(q.missing, time.Now())
			b.soon(outcomeWithin)
		}
	}
}
