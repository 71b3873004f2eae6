package rest

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/front/tools"
)

// statuses holds the HTTP status of each error code. Any other is a 500.
var statuses = map[api.Code]int{
	api.BadInput:      http.StatusBadRequest,
	api.NotYours:      http.StatusForbidden,
	api.Declined:      http.StatusForbidden,
	api.BlockedSite:   http.StatusForbidden,
	api.UnknownRun:    http.StatusNotFound,
	api.NoSuchElement: http.StatusNotFound,
	api.NotFound:      http.StatusNotFound,
	api.Covered:       http.StatusConflict,
	api.NoEffect:      http.StatusConflict,
	api.PersonDriving: http.StatusConflict,
	api.DialogOpen:    http.StatusConflict,
	api.Limit:         http.StatusTooManyRequests,
	api.LoadFailed:    http.StatusBadGateway,
	api.BrowserGone:   http.StatusServiceUnavailable,
	api.Timeout:       http.StatusGatewayTimeout,
}

// RefuseCaller answers a request whose caller could not be told: 400 for a bad_input error,
// such as a malformed member name, and 401 for any other.
func RefuseCaller(w http.ResponseWriter, err error) {
	if api.CodeOf(err) == api.BadInput {
		writeError(w, err)
		return
	}
	w.Header().Set("WWW-Authenticate", `Bearer realm="roombrowser"`)
	writeJSON(w, http.StatusUnauthorized, api.Failure(err).Head)
}

func writeError(w http.ResponseWriter, err error) {
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		refusal := api.Errorf(api.Limit, "The body is larger than %d MB. Send less.", tooLarge.Limit>>20)
		writeJSON(w, http.StatusRequestEntityTooLarge, api.Failure(refusal).Head)
		return
	}
	writeAnswer(w, api.Failure(err))
}

func writeAnswer(w http.ResponseWriter, answer api.Answer) {
	status := http.StatusOK
	if answer.Head.Status == api.Failed {
		status = cmp.Or(statuses[answer.Head.Error], http.StatusInternalServerError)
	}
	writeJSON(w, status, tools.ResultOf(answer))
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(body) // it fails only when the client has gone
}
