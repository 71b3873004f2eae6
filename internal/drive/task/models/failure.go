package models

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/roombrowser/roombrowser/internal/drive/task"
)

// overflow matches the ways in which servers say that a conversation is too long. Anthropic's has no code for it.
var overflow = regexp.MustCompile(`(?i)context[ _](length|size|window|limit)|prompt is too long`)

// beforeRetry tells the person why nothing is happening while an SDK waits to try again.
// It also bounds that wait, which Anthropic's SDK would sit out however long it is.
func (a access) beforeRetry(request *http.Request, next func(*http.Request) (*http.Response, error)) (*http.Response, error) {
	response, err := next(request)
	if err != nil || response.StatusCode < http.StatusBadRequest {
		return response, err
	}
	seconds, wait := retryAfter(response.Header), ""
	if seconds > task.LongestWait.Seconds() {
		response.Header.Set("X-Should-Retry", "false")
	}
	if seconds >= 1 {
		wait = fmt.Sprintf(", and asks for a wait of %.0f s", seconds)
	}
	if response.StatusCode == http.StatusTooManyRequests || response.StatusCode >= http.StatusInternalServerError {
		_, _ = fmt.Fprintf(a.progress, "     The model's API is busy or at its rate limit (%d)%s.\n", response.StatusCode, wait)
	}
	return response, nil
}

// retryAfter is the wait that a response asks for, read as the SDKs read it.
func retryAfter(header http.Header) (seconds float64) {
	if ms, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil {
		return ms / 1000
	}
	if date, err := time.Parse(time.RFC1123, header.Get("Retry-After")); err == nil {
		return time.Until(date).Seconds()
	}
	seconds, _ = strconv.ParseFloat(header.Get("Retry-After"), 64)
	return seconds
}

// failure is the outcome of a request that an SDK gave up on, with its last response, if any. The SDKs'
// own errors fit only their makers' format: a proxy's or a local server's loses its words, or even its status.
func (a access) failure(response *http.Response, err error) (task.Reply, error) {
	switch {
	case response == nil:
		return task.Reply{}, fmt.Errorf("no answer from the model's API; check the network and %s: %w", a.urlVariable, err)
	case response.StatusCode < http.StatusBadRequest:
		return task.Reply{}, fmt.Errorf("the answer is not one of a model's API; check %s: %w", a.urlVariable, err)
	}
	body, _ := io.ReadAll(response.Body) // the SDK has left it in memory
	return a.refusal(response.StatusCode, body)
}

// refusal is the outcome of an API's error.
func (a access) refusal(status int, body []byte) (task.Reply, error) {
	aboutTheAccount := slices.Contains([]int{http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusForbidden, http.StatusTooManyRequests}, status)
	code, message := explanation(body)
	if status == http.StatusRequestEntityTooLarge || !aboutTheAccount && overflow.MatchString(code+" "+message) {
		return task.Reply{Stop: task.Overflow}, nil
	}
	if a.key != "" { // some servers quote the key that they turned down
		message = strings.ReplaceAll(message, a.key, "…")
	}
	return task.Reply{}, &task.ModelError{Status: status, Message: message, Key: a.keyVariable}
}

func explanation(body []byte) (code, message string) {
	var nested struct {
		Error struct{ Code, Message string }
	}
	var flat struct{ Error, Message string }
	_, _ = json.Unmarshal(body, &nested), json.Unmarshal(body, &flat) // each keeps the fields that fit
	return nested.Error.Code, cmp.Or(nested.Error.Message, flat.Message, flat.Error, strings.TrimSpace(string(body)), "no explanation")
}
