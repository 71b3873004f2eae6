package task

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/roombrowser/roombrowser/internal/front/tools"
)

// How a request to any model is repeated after a rate limit, an overload or a lost connection.
const (
	Retries     = 4
	LongestWait = 2 * time.Minute // an API that asks for a longer one is given up on
)

// Model is a model that writes text and calls tools. Package models has the makers'.
type Model interface {
	// Begin starts a conversation. offered may be empty.
	Begin(system string, offered []tools.Tool) Conversation
}

// Conversation only ever grows. A maker may refuse one whose earlier messages have changed, and
// its prompt cache would miss, so the loop begins a new one when it needs room.
type Conversation interface {
	// Send adds message and the model's reply. Unless that reply is Finished it adds neither,
	// so the same message can be sent again. A refused request is a *ModelError.
	Send(ctx context.Context, message Message) (Reply, error)
}

// Message is our turn: the results of the model's last calls, then any text.
type Message struct {
	Results []ToolResult
	Text    string
}

// ToolResult answers the ToolCall with that ID.
type ToolResult struct {
	ID     string
	Text   string
	JPEG   []byte
	Failed bool
}

// Reply is the model's turn.
type Reply struct {
	Stop   Stop
	Text   string // of a refusal: why, if the maker says
	Calls  []ToolCall
	Tokens Tokens
}

// ToolCall is a call that the model asks for.
type ToolCall struct {
	ID        string
	Name      string
	Arguments []byte
}

// Stop says why a reply ended.
type Stop int

// The reasons why a reply ends. Only a Finished one's calls may be made.
const (
	Finished Stop = iota
	CutOff        // it ran out of tokens, or is broken in another way
	Refused
	Overflow // the conversation no longer fits the model
)

// Tokens counts what a model read and wrote.
type Tokens struct {
	Input  int64 `json:"input"`
	Output int64 `json:"output"`
}

func (t *Tokens) add(more Tokens) {
	t.Input += more.Input
	t.Output += more.Output
}

// ModelError is a request that a model's API refused, after any retries.
type ModelError struct {
	Status  int
	Message string
	Key     string // the variable that holds the key
}

func (e *ModelError) Error() string {
	next := "Try again later."
	switch e.Status {
	case http.StatusUnauthorized, http.StatusForbidden:
		next = "Check " + e.Key + "."
	case http.StatusPaymentRequired:
		next = "Check the account's credit and spend limit."
	case http.StatusTooManyRequests:
		next = "That is its rate limit or your quota, and it does not lift soon. Try again later."
	case http.StatusOK, http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusConflict, http.StatusUnprocessableEntity:
		next = "Check the model's name and address."
	}
	return fmt.Sprintf("The model's API answered %d %.300q. %s", e.Status, e.Message, next)
}
