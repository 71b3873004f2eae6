package client

import (
	"context"
	"net/http"
	"net/url"
)

// Everything in this file takes a host token, and what concerns a run takes one that speaks for its owner.

// Pause names an open question.
type Pause struct {
	Run    string `json:"run"`
	Member string `json:"member"`
	ID     string `json:"id"`
	Kind   string `json:"kind"`
}

// Question is the card that a run's owner is shown, and nobody else.
type Question struct {
	ID      string   `json:"id"`
	Kind    string   `json:"kind"` // irreversible, upload, leaving_site, sign_in, asked or stopped
	Harm    string   `json:"harm"`
	For     string   `json:"for"`     // the member whose step it holds; "" for the agent's
	Scopes  []string `json:"scopes"`  // how far an approval may reach: once, run, always
	Window  bool     `json:"window"`  // it can only be done in Chrome's own window
	Live    string   `json:"live"`    // the watch-only link
	Picture []byte   `json:"picture"` // a JPEG with the control marked, if there is one

	// The rest may hold a site's or the agent's words. Show it as plain text.
	Reason   string    `json:"reason"`
	Summary  string    `json:"summary"` // what would happen, in a sentence
	Site     string    `json:"site"`
	Control  string    `json:"control"`
	Dialog   string    `json:"dialog"`
	Items    []string  `json:"items"`  // the rows that it concerns
	Values   []Value   `json:"values"` // the form's, less secrets
	Edits    []Edit    `json:"edits"`
	Request  string    `json:"request"` // what is held, in a line
	Requests []Request `json:"requests"`
}

// Value is a field of a form or a request.
type Value struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Edit is a field that has changed since the page loaded. Of a secret one, it only says so.
type Edit struct {
	Name   string `json:"name"`
	From   string `json:"from"`
	To     string `json:"to"`
	Secret bool   `json:"secret"`
}

// Request is what a step would send, less secrets.
type Request struct {
	Method string  `json:"method"`
	Route  string  `json:"route"`
	Query  []Value `json:"query"`
	Body   []Value `json:"body"`
	Cut    bool    `json:"cut"` // the body is longer than what is shown
}

// Reply is the owner's own answer to the question with that ID.
type Reply struct {
	ID      string `json:"id"`
	Approve bool   `json:"approve"`
	Scope   string `json:"scope,omitempty"` // by default once
	Text    string `json:"text,omitempty"`  // for the agent
}

// Pairing says that an account on a chat platform is a member.
type Pairing struct {
	Member  string `json:"member"`
	Account string `json:"account"` // the platform and its own id, such as telegram:7
	Chat    string `json:"chat"`    // where the bot reaches it in private
}

func ofRun(run, route string) string { return "runs/" + url.PathEscape(run) + "/" + route }

// Pauses lists the member's open questions or, with no member, everyone's.
func (c Client) Pauses(ctx context.Context) ([]Pause, error) {
	var list struct{ Pauses []Pause }
	err := c.call(ctx, http.MethodGet, "pauses", nil, &list)
	return list.Pauses, err
}

// Question reads a run's open question with that id, or with "" its oldest. With none, the Error has the status 404.
func (c Client) Question(ctx context.Context, run, id string) (question Question, err error) {
	err = c.call(ctx, http.MethodGet, ofRun(run, "pause?id="+url.QueryEscape(id)), nil, &question)
	return question, err
}

// Reply answers a question. Call it only on the owner's own word, never on a model's.
// Once the question is not open, the Error has the status 409.
func (c Client) Reply(ctx context.Context, run string, reply Reply) error {
	return c.call(ctx, http.MethodPost, ofRun(run, "answer"), reply, new(Answer))
}

// Invite makes the member's link to the live view, good once and for 15 minutes. It lands on that run, if one is named.
// Whoever opens it can approve, so send it in private.
func (c Client) Invite(ctx context.Context, run string) (string, error) {
	var invitation struct{ URL string }
	err := c.call(ctx, http.MethodPost, "invite?run="+url.QueryEscape(run), nil, &invitation)
	return invitation.URL, err
}

// Replay fetches a closed run's replay, a page of HTML that needs no other file.
func (c Client) Replay(ctx context.Context, run string) ([]byte, error) {
	return c.fetch(ctx, http.MethodGet, ofRun(run, "replay"), nil)
}

// Guide fetches a closed run's guide, a GIF. If it left none, the Error has the status 404.
func (c Client) Guide(ctx context.Context, run string) ([]byte, error) {
	return c.fetch(ctx, http.MethodGet, ofRun(run, "guide"), nil)
}

// Pair spends a code from `roombrowser pair` on the account that sent it. An Error's Reason is fit to send back.
func (c Client) Pair(ctx context.Context, code, account, chat string) (pairing Pairing, err error) {
	err = c.call(ctx, http.MethodPost, "pairings", Args{"code": code, "account": account, "chat": chat}, &pairing)
	return pairing, err
}

// Pairings lists the member's accounts or, with no member, everyone's.
func (c Client) Pairings(ctx context.Context) ([]Pairing, error) {
	var list struct{ Pairings []Pairing }
	err := c.call(ctx, http.MethodGet, "pairings", nil, &list)
	return list.Pairings, err
}
