package models

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/drive/task"
)

// overflow matches the ways in which servers say that a conversation is too long. Anthropic's has no code for it.
var overflow = regexp.MustCompile(`(?i)context[ _](length|size|window|limit)|prompt is too long`)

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
