package models

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/roombrowser/roombrowser/internal/drive/task"
)

const (
	requestTimeout = 10 * time.Minute // allows for a local model on a slow machine
	firstBackOff   = 500 * time.Millisecond
	maxAnswer      = 32 << 20
)

// post sends a request, and repeats it after a lost connection or a failure that may pass, as the makers' own clients do.
func (a access) post(ctx context.Context, d dialect, request []byte) (status int, body []byte, err error) {
	for retries := 0; ; retries++ {
		status, header, body, err := a.attempt(ctx, d, request)
		wait, asked := retryAfter(header)
		if !asked {
			wait = firstBackOff << retries
			wait -= rand.N(wait / 4) // so that clients that failed together do not return together
		}
		if status == http.StatusTooManyRequests || status >= http.StatusInternalServerError {
			a.sayBusy(status, wait, asked)
		}
		if !mayPass(status, header, err) || retries == task.Retries || wait > task.LongestWait {
			return status, body, err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return 0, nil, ctx.Err()
		}
	}
}

func (a access) attempt(ctx context.Context, d dialect, body []byte) (int, http.Header, []byte, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, a.url, bytes.NewReader(body))
	if err != nil {
		return 0, nil, nil, err
	}
	request.URL.Path = strings.TrimRight(request.URL.Path, "/") + d.path
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json")
	if a.key != "" {
		request.Header.Set("Authorization", "Bearer "+a.key)
	}
	for name, value := range d.header {
		request.Header.Set(name, value)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, nil, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxAnswer))
	return response.StatusCode, response.Header, answer, err
}

// mayPass reports whether the same request is worth sending again.
func mayPass(status int, header http.Header, err error) bool {
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	switch hint := header.Get("X-Should-Retry"); {
	case hint == "false" || tooLarge:
		return false
	case err != nil:
		return !errors.Is(err, context.DeadlineExceeded) && !errors.Is(err, context.Canceled)
	case status < http.StatusBadRequest:
		return false
	case hint == "true":
		return true
	}
	return status >= http.StatusInternalServerError && status != http.StatusNotImplemented ||
		slices.Contains([]int{http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests}, status)
}

// retryAfter is the wait that a response asks for.
func retryAfter(header http.Header) (wait time.Duration, asked bool) {
	const day = 24 * 60 * 60 // longer waits are all alike, and would overflow a Duration
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		wait, asked = time.Until(date), true
	}
	if seconds, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil {
		wait, asked = time.Duration(min(seconds, day)*float64(time.Second)), true
	}
	if ms, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil {
		wait, asked = time.Duration(min(ms/1000, day)*float64(time.Second)), true
	}
	return max(wait, 0), asked
}

// sayBusy tells the person why nothing is happening.
func (a access) sayBusy(status int, wait time.Duration, asked bool) {
	asks := ""
	if asked && wait >= time.Second {
		asks = fmt.Sprintf(", and asks for a wait of %.0f s", wait.Seconds())
	}
	_, _ = fmt.Fprintf(a.progress, "     The model's API is busy or at its rate limit (%d)%s.\n", status, asks)
}
