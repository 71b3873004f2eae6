// Package systemone asks a choice model: one that reads a state and answers each question with a
// probability or a label, and writes no text. A bnbloc room offers one, and a task can be led by one.
package systemone

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The service's limits.
const (
	MaxState  = 64 << 10 // bytes, as JSON
	MinLabels = 2
	MaxLabels = 255
)

const maxReply = 1 << 20

// Path is where a relay serves its model.
const Path = "/v1/systemone"

// DefaultModel is asked of a service outside a room, which needs a name.
const DefaultModel = "jev-latest"

// The types of Question, and the type of an Answer that the model would not give.
const (
	Noul    = "noul" // so spelt: yes or no, as a probability
	Choice  = "choice"
	Refusal = "refusal"
)

// Request is the body of a request.
type Request struct {
	Model     string              `json:"model,omitempty"`
	State     string              `json:"state"`
	Questions map[string]Question `json:"questions"`
}

// Question is one question about the state.
type Question struct {
	Type         string            `json:"type"`
	Instructions string            `json:"instructions"`
	Criteria     map[string]string `json:"criteria,omitempty"` // of a choice: label to description
}

// Response is the body of a response.
type Response struct {
	Answers map[string]Answer `json:"answers"`
}

// Answer is the answer to one Question.
type Answer struct {
	Type          string             `json:"type,omitempty"`
	Noul          float64            `json:"noul,omitempty"`
	Choice        string             `json:"choice,omitempty"`
	Probabilities map[string]float64 `json:"probabilities,omitempty"`
}

// Refused reports whether the model would not answer.
func (a Answer) Refused() bool { return a.Type == Refusal }

// Ranked lists a choice's labels: the chosen one, then the others from the likeliest down.
func (a Answer) Ranked() []string {
	if a.Choice == "" {
		return nil
	}
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(a.Probabilities)), func(label string) bool { return label == a.Choice })
	slices.SortStableFunc(others, func(x, y string) int { return cmp.Compare(a.Probabilities[y], a.Probabilities[x]) })
	return append([]string{a.Choice}, others...)
}

// StatusError is a response other than 200. 409 means that there is no model, and 429 is the rate limit.
type StatusError struct {
	Status     int
	RetryAfter time.Duration // 0 if the service did not say
}

func (e *StatusError) Error() string {
	return fmt.Sprintf("the choice model answered %d %s", e.Status, http.StatusText(e.Status))
}

// Client reaches one choice model.
type Client struct {
	HTTP  *http.Client
	URL   string
	Token string // optional
	Model string // a room chooses its own, and takes none
}

// Ask puts questions about state, which is cut to fit MaxState. It makes one attempt.
func (c Client) Ask(ctx context.Context, state string, questions map[string]Question) (map[string]Answer, error) {
	body, err := json.Marshal(Request{Model: c.Model, State: fit(state), Questions: questions})
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	response, err := c.HTTP.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
		return nil, &StatusError{Status: response.StatusCode, RetryAfter: time.Duration(max(seconds, 0)) * time.Second}
	}
	var reply Response
	if err := json.NewDecoder(io.LimitReader(response.Body, maxReply)).Decode(&reply); err != nil {
		return nil, fmt.Errorf("reading the choice model's answer: %w", err)
	}
	return reply.Answers, nil
}

// fit cuts state until its JSON form, escapes included, is within MaxState.
func fit(state string) string {
	for {
		encoded, _ := json.Marshal(state) // a string always encodes
		if len(encoded) <= MaxState {
			return state
		}
		keep := int(int64(len(state)) * MaxState / int64(len(encoded)))
		state = strings.ToValidUTF8(state[:keep], "")
	}
}
