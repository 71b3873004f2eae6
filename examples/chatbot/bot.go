// Package chatbot is the part of a chat bot that talks to a roombrowser team server.
package chatbot

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
)

// Bot speaks for one member in one room, with a host token.
type Bot struct {
	Server, Token string
	Member, Room  string
	Say           func(text string) // to the room
	Whisper       func(text string) // to the member alone
}

// Answer is what the bot reads of the server's answers.
type Answer struct {
	Run, Status, Pause, Error, Reason, Live, Page, URL string
}

// Call posts to a route under /v1. An error of the run's is in the Answer.
func (b Bot) Call(ctx context.Context, route string, arguments map[string]any) (answer Answer, err error) {
	body, err := json.Marshal(arguments)
	if err != nil {
		return answer, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, b.Server+"/v1/"+route, bytes.NewReader(body))
	if err != nil {
		return answer, err
	}
	request.Header.Set("Authorization", "Bearer "+b.Token)
	request.Header.Set("Roombrowser-Member", b.Member)
	request.Header.Set("Roombrowser-Room", b.Room)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return answer, err
	}
	defer response.Body.Close()
	err = json.NewDecoder(response.Body).Decode(&answer)
	return answer, err
}

// Act does a step. If it pauses, Act brings the member in and waits for them.
func (b Bot) Act(ctx context.Context, step map[string]any) (Answer, error) {
	paused, err := b.Call(ctx, "act", step)
	if err != nil || paused.Status != "needs_human" {
		return paused, err
	}
	invitation, err := b.Call(ctx, "invite", nil)
	if err != nil || invitation.URL == "" {
		return invitation, err
	}
	b.Whisper("Open this to answer: " + invitation.URL) // whoever holds it can approve
	b.Say(fmt.Sprintf("Waiting for %s. Watch at %s", b.Member, paused.Live))

	answer := paused
	for err == nil && answer.Status == "needs_human" { // one wait lasts 45 s at most
		answer, err = b.Call(ctx, "act", map[string]any{"run": paused.Run, "action": "wait"})
	}
	if err != nil || answer.Status != "ok" || paused.Pause == "sign_in" || paused.Pause == "asked" {
		return answer, err
	}
	repeat := maps.Clone(step)
	repeat["confirmed"] = true
	return b.Call(ctx, "act", repeat) // it happens once, or answers declined
}
